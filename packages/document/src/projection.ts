import {
  type Component,
  compareText,
  type Job,
  type Json,
  type Link,
  type LinkKind,
  type Note,
  type PropertyValue,
  type Variable,
} from "@millrace/model";
import type * as Y from "yjs";
import { readGrids } from "./grid.ts";
import { readLists } from "./list.ts";
import {
  type Collection,
  collectionOf,
  type FieldRecord,
  isLive,
  type RecordPath,
  readField,
  touchedRecords,
} from "./records.ts";

/**
 * A document as a plain job, the same on every replica. Deleted things and their links are hidden.
 * Parts that an edit did not touch keep their identity, so that views can skip them.
 */
export class JobProjection {
  readonly #doc: Y.Doc;
  readonly #parts = new Map<RecordPath, unknown>();
  #job: Job | undefined;

  constructor(doc: Y.Doc) {
    this.#doc = doc;
    doc.on("beforeObserverCalls", (transaction) => {
      for (const path of touchedRecords(transaction).keys()) {
        this.#parts.delete(path);
        this.#job = undefined;
      }
    });
  }

  get job(): Job {
    this.#job ??= assemble(this.#doc, (path, read) => {
      if (!this.#parts.has(path)) this.#parts.set(path, read());
      return this.#parts.get(path) as ReturnType<typeof read>;
    });
    return this.#job;
  }
}

/** Uncached, so it is right in the middle of a transaction too. */
export function projectJob(doc: Y.Doc): Job {
  return assemble(doc, (_path, read) => read());
}

type Cache = <Part>(path: RecordPath, read: () => Part) => Part;

function assemble(doc: Y.Doc, cached: Cache): Job {
  const all = <Part>(collection: Collection, read: (id: string, record: FieldRecord) => Part): Part[] =>
    [...collectionOf(doc, collection)]
      .filter(([, record]) => isLive(record))
      .sort(([a, first], [b, second]) => Number(first.get("order")) - Number(second.get("order")) || compareText(a, b))
      .map(([id, record]) => cached(`${collection}/${id}`, () => read(id, record)));

  const components = all("components", projectComponent);
  const ids = new Set(components.map(({ id }) => id));
  return {
    ...fieldsOf<Pick<Job, "kind" | "description" | "extra">>(doc.getMap("job"), ["kind", "description", "extra"]),
    components,
    links: cached("links", () => projectLinks(doc)).filter(({ source, target }) => ids.has(source) && ids.has(target)),
    notes: all("notes", projectNote),
    variables: all("variables", projectVariable),
  };
}

/** The server refuses documents of any other shape, which is what makes the cast sound. */
function fieldsOf<Shape>(record: FieldRecord, keys: readonly (keyof Shape & string)[]): Shape {
  const fields = keys.map((key) => [key, readField(record, key)]);
  return Object.fromEntries(fields.filter(([, value]) => value !== null)) as Shape;
}

export function projectComponent(id: string, record: FieldRecord): Component {
  const properties = new Map<string, Json>();
  for (const key of record.keys()) {
    const value = key.startsWith("property/") ? readField(record, key) : null;
    if (value !== null) properties.set(decodeURIComponent(key.slice("property/".length)), value);
  }
  // A grid variable or other value that was put in the place of a grid or a list hides its rows.
  const show = (property: string, rows: Json[]): void => {
    const value = properties.get(property) ?? [];
    if (Array.isArray(value) && value.length === 0) properties.set(property, rows);
  };
  for (const [property, rows] of readGrids(record))
    show(
      property,
      rows.map(({ cells }) => cells),
    );
  const ownLists: Record<string, Json[]> = {};
  for (const [key, items] of readLists(record)) {
    const values = items.map(({ value }) => value);
    if (key.startsWith("property/")) show(key.slice("property/".length), values);
    else ownLists[key] = values;
  }
  const fields = ["type", "name", "position", "disabled", "exports", "gridExports", "extra"] as const;
  return {
    id,
    ...fieldsOf<Omit<Component, "id" | "properties">>(record, fields),
    ...ownLists,
    properties: Object.fromEntries([...properties].sort(([a], [b]) => compareText(a, b))) as Record<
      string,
      PropertyValue
    >,
  };
}

function projectNote(id: string, record: FieldRecord): Note {
  return { id, ...fieldsOf<Omit<Note, "id">>(record, ["position", "size", "theme", "text", "extra"]) };
}

function projectVariable(id: string, record: FieldRecord): Variable {
  type Common = Omit<Variable, "id" | "type">;
  const common = { id, ...fieldsOf<Common>(record, ["name", "description", "scope", "visibility", "extra"]) };
  const own =
    record.get("type") === "grid"
      ? {
          columns: (readLists(record).get("columns") ?? []).map(({ value }) => value),
          rows: (readGrids(record).get("rows") ?? []).map(({ cells }) => cells),
        }
      : { defaultValue: readField(record, "defaultValue") ?? "" };
  return { ...common, type: record.get("type"), ...own } as Variable;
}

/** A link's key names both ends and its kind, so that two people who draw it make one. Its value is its order. */
function projectLinks(doc: Y.Doc): Link[] {
  return [...doc.getMap<number | null>("links")]
    .filter((entry): entry is [string, number] => entry[1] !== null)
    .sort(([a, first], [b, second]) => first - second || compareText(a, b))
    .map(([key]) => {
      const [source = "", kind, target = ""] = key.split("/");
      return { source, target, kind: kind as LinkKind };
    });
}
