import { appendAt } from "@millrace/model";
import {
  anyColumn,
  type Dialect,
  nameKey,
  type Origin,
  otherColumn,
  type Role,
  runtimeReason,
  withoutMarks,
} from "@millrace/sql";
import { withoutCredentials } from "./credentials.ts";
import type { Findings, Flow, Holder, StepName } from "./findings.ts";

export interface Edge {
  from: Point;
  to: Point;
  role: Role;
}

/** One column of a holder, or with no name which rows it has. */
export interface Point {
  place: Place;
  name?: string;
  incoming: Edge[];
  outgoing: Edge[];
}

export interface Place {
  holder: Holder;
  rows: Point;
  /** By the key of the name. */
  columns: Map<string, Point>;
  /** Whether a step of the project makes it or puts rows into it. */
  isWritten: boolean;
}

/** Every column of a project, and what bears on each. */
export class ColumnGraph {
  readonly places = new Map<string, Place>();
  readonly #holders = new Map<string, Holder>();
  /** The flows that fill columns whose names they do not know, by the holder that they fill and by those that they pass on. */
  readonly #filling = new Map<string, Flow[]>();
  readonly #passing = new Map<string, Flow[]>();
  /** Columns that those flows have yet to be told of. */
  readonly #fresh: Point[] = [];

  private constructor(
    readonly dialect: Dialect,
    private readonly redact: (text: string) => string,
  ) {}

  static async of(
    all: readonly Findings[],
    dialect: Dialect,
    redact: (text: string) => string,
    pause: () => Promise<void>,
  ): Promise<ColumnGraph> {
    const graph = new ColumnGraph(dialect, redact);
    for (const { holders } of all) for (const [id, holder] of holders) graph.#holders.set(id, holder);
    for (const { flows } of all) {
      for (const flow of flows) graph.#addFlow(flow);
      await pause();
    }
    graph.#nameOthers();
    return graph;
  }

  #addFlow(flow: Flow): void {
    const { into, step, traced, alters } = flow;
    const place = this.#place(into);
    place.isWritten ||= !alters;
    this.#link(traced.rows, place.rows, step);
    for (const { name, origins } of traced.columns) {
      const reason = runtimeReason(name);
      this.#link(reason ? [...origins, { role: "value", reason }] : origins, this.#column(place, name), step);
    }
    if (!traced.others) return;
    this.#link(traced.others, this.#column(place, anyColumn), step);
    appendAt(this.#filling, into, flow);
    for (const origin of traced.others) {
      if ("holder" in origin && origin.column === anyColumn && origin.role === "value")
        appendAt(this.#passing, origin.holder, flow);
    }
  }

  /** A column that one end of a `SELECT *` turns out to have is at the other end too. */
  #nameOthers(): void {
    for (const point of this.#fresh) {
      const { place, name = anyColumn } = point;
      if (name === anyColumn) continue;
      const key = nameKey(this.dialect, name);
      for (const { traced, step } of this.#filling.get(place.holder.id) ?? []) {
        const isNamed = traced.columns.some((column) => nameKey(this.dialect, column.name) === key);
        if (!isNamed) this.#link(otherColumn(traced.others ?? [], name), point, step);
      }
      // What is outside has only the columns that something takes from it.
      if (["file", "database", "api"].includes(place.holder.kind)) continue;
      for (const { into } of this.#passing.get(place.holder.id) ?? []) this.#column(this.#place(into), name);
    }
    for (const { columns } of this.places.values()) {
      const others = columns.get(anyColumn);
      const uses = others?.outgoing.filter(({ to, role }) => to.name !== anyColumn || role !== "value") ?? [];
      for (const { to, role } of uses)
        for (const from of columns.values()) if (from !== others) connect(from, to, role);
    }
  }

  #link(origins: readonly Origin[], to: Point, step: StepName): void {
    for (const origin of origins) {
      const place = "reason" in origin ? this.#unknown(origin.reason, step) : this.#place(origin.holder);
      const name = "column" in origin ? origin.column : undefined;
      connect(name === undefined ? place.rows : this.#column(place, name), to, origin.role);
    }
  }

  #unknown(cause: string, step: StepName): Place {
    const reason = withoutCredentials(this.redact(runtimeReason(cause) ?? cause));
    const id = `unknown ${step.jobId} ${step.componentId} ${reason}`;
    this.#holders.set(id, { id, kind: "unknown", name: "Unknown", step, reason });
    return this.#place(id);
  }

  #place(id: string): Place {
    let place = this.places.get(id);
    if (!place) {
      const holder = this.#holders.get(id);
      if (!holder) throw new Error(`Lineage has no holder ${id}.`);
      place = { holder, columns: new Map(), isWritten: false } as Place;
      place.rows = { place, incoming: [], outgoing: [] };
      this.places.set(id, place);
    }
    return place;
  }

  #column(place: Place, marked: string): Point {
    const name = withoutMarks(marked);
    const key = nameKey(this.dialect, name);
    let point = place.columns.get(key);
    if (!point) {
      point = { place, name, incoming: [], outgoing: [] };
      place.columns.set(key, point);
      this.#fresh.push(point);
    }
    return point;
  }
}

function connect(from: Point, to: Point, role: Role): void {
  const edge = { from, to, role };
  from.outgoing.push(edge);
  to.incoming.push(edge);
}
