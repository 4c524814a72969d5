import { type JobHeader, UserError } from "@millrace/model";
import { anyColumn, nameKey, type Role, type TableName } from "@millrace/sql";
import type { Holder } from "./findings.ts";
import type { ColumnGraph, Edge, Place, Point } from "./graph.ts";
import type { TableNames } from "./tables.ts";

type Direction = "upstream" | "downstream";

export interface TraceRequest {
  /** One of these three. */
  table?: TableName;
  component?: { jobId: string; componentId: string };
  nodeId?: string;
  /** With none, all of them. */
  column?: string;
  /** With none, both. */
  direction?: Direction;
  /** Leaves out what only filters, joins, groups or orders. */
  valuesOnly?: boolean;
  /** The most columns to give in each direction, nearest first and values before the rest. */
  limit?: number;
}

export interface TracedPoint {
  id: string;
  /** None for which rows its node has, and "*" for the columns whose names are not known. */
  name?: string;
  isStart: boolean;
  /** How it bears on the start, and how the start bears on it. */
  upstream?: Bearing;
  downstream?: Bearing;
}

/** By an unbroken chain of values; by one with a link that cannot be traced; or only by deciding rows. */
type Bearing = "value" | "unknown" | "indirect";

export interface Trace {
  nodes: (Holder & { columns: TracedPoint[] })[];
  edges: { from: string; to: string; role: Role }[];
  isCut: boolean;
}

interface ProjectFacts {
  jobs: readonly JobHeader[];
  calls: ReadonlyMap<string, ReadonlyMap<string, JobHeader>>;
  warehouseFailure?: string;
}

const bearings: readonly Bearing[] = ["value", "unknown", "indirect"];

/** The lineage of one version in one environment. */
export class Lineage {
  constructor(
    readonly graph: ColumnGraph,
    private readonly names: TableNames,
    readonly facts: ProjectFacts,
  ) {}

  /** All that cannot be traced, once each. */
  unknowns(): Holder[] {
    const all = [...this.graph.places.values()].flatMap(({ holder }) => (holder.reason ? holder : []));
    return [...new Map(all.map((each) => [JSON.stringify([each.step, each.name, each.reason]), each])).values()];
  }

  /** By the id of the component: its query once the project's tables exist, where every call of the job has the same. */
  queriesOf(jobId: string): Map<string, string | undefined> {
    const queries = new Map<string, string | undefined>();
    for (const { holder } of this.graph.places.values()) {
      const { step, sql } = holder;
      if (step?.jobId !== jobId || !sql) continue;
      queries.set(
        step.componentId,
        queries.has(step.componentId) && queries.get(step.componentId) !== sql ? undefined : sql,
      );
    }
    return queries;
  }

  /** The names of the columns that a trace can start from. */
  columnsOf(request: TraceRequest): string[] {
    const names = this.#placesOf(request).flatMap(({ columns }) =>
      [...columns.values()].flatMap(({ name }) => name ?? []),
    );
    return [...new Set(names)];
  }

  /** Empty where no job uses the table or the column. */
  trace(request: TraceRequest): Trace {
    const { column, direction, valuesOnly = false, limit = Number.POSITIVE_INFINITY } = request;
    const places = this.#placesOf(request);
    const starts = places.flatMap(({ columns }) =>
      column === undefined
        ? [...columns.values()]
        : (columns.get(nameKey(this.graph.dialect, column)) ?? columns.get(anyColumn) ?? []),
    );
    const points = new Map<Point, TracedPoint>();
    const noted = (point: Point): TracedPoint => {
      const found = points.get(point) ?? { id: String(points.size), name: point.name, isStart: false };
      points.set(point, found);
      return found;
    };
    for (const start of starts) noted(start).isStart = true;

    const edges = new Map<string, Trace["edges"][number]>();
    let isCut = false;
    for (const way of direction ? [direction] : (["upstream", "downstream"] as const)) {
      const withRows = !valuesOnly && (way === "upstream" || column === undefined);
      const rows = withRows
        ? (column === undefined ? places : starts.map(({ place }) => place)).map((each) => each.rows)
        : [];
      const reach = reached(starts, rows, way, valuesOnly, limit);
      isCut ||= reach.isCut;
      for (const [point, bearing] of reach.points) noted(point)[way] = bearing;
      for (const { from, to, role } of reach.edges) {
        const edge = { from: noted(from).id, to: noted(to).id, role };
        edges.set(`${edge.from} ${edge.to} ${role}`, edge);
      }
    }
    const nodes = new Map<Place, Trace["nodes"][number]>();
    for (const [{ place }, point] of points) {
      const node = nodes.get(place) ?? { ...place.holder, columns: [] };
      nodes.set(place, node).get(place)?.columns.push(point);
    }
    return { nodes: [...nodes.values()], edges: [...edges.values()], isCut };
  }

  #placesOf({ table, component, nodeId }: TraceRequest): Place[] {
    if ([table, component, nodeId].filter((each) => each !== undefined).length !== 1)
      throw new UserError("Give one of a table, a component and a node.");
    const { places } = this.graph;
    if (!component) return [places.get(table ? this.names.id(table) : (nodeId ?? "")) ?? []].flat();
    return [...places.values()].filter(
      ({ holder: { kind, step } }) =>
        kind === "component" && step?.jobId === component.jobId && step.componentId === component.componentId,
    );
  }
}

/** Breadth first, through each bearing in turn, so that a column gets the strongest that it has. */
function reached(
  starts: readonly Point[],
  rows: readonly Point[],
  way: Direction,
  valuesOnly: boolean,
  limit: number,
): { points: Map<Point, Bearing>; edges: Edge[]; isCut: boolean } {
  const waiting: Record<Bearing, Point[]> = { value: [...starts], unknown: [], indirect: [...rows] };
  const points = new Map<Point, Bearing>();
  const met: Edge[] = [];
  let isCut = false;
  for (const bearing of valuesOnly ? bearings.slice(0, 2) : bearings) {
    for (const point of waiting[bearing]) {
      if (points.has(point)) continue;
      isCut ||= points.size >= limit;
      if (isCut) break;
      points.set(point, bearing);
      for (const edge of way === "upstream" ? point.incoming : point.outgoing) {
        const decidesRows = edge.to.name === undefined || !["value", "unknown"].includes(edge.role);
        if (decidesRows && valuesOnly) continue;
        const next = decidesRows ? "indirect" : bearing === "value" && edge.role === "unknown" ? "unknown" : bearing;
        waiting[next].push(way === "upstream" ? edge.from : edge.to);
        met.push(edge);
      }
    }
  }
  return { points, edges: met.filter(({ from, to }) => points.has(from) && points.has(to)), isCut };
}
