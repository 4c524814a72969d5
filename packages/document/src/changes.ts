import type { Json } from "@millrace/model";
import type * as Y from "yjs";
import { type RecordPath, readField, recordAt, sameJson, underField, writeField } from "./records.ts";

/** One write of one field. Creating or deleting something is a change of its `live` field alone. */
export interface FieldChange {
  record: RecordPath;
  key: string;
  before: Json;
  after: Json;
}

export function inverted(changes: readonly FieldChange[]): FieldChange[] {
  return changes.map(({ record, key, before, after }) => ({ record, key, before: after, after: before }));
}

export function applyChanges(doc: Y.Doc, changes: readonly FieldChange[]): void {
  doc.transact(() => {
    for (const { record, key, after } of changes) {
      const fields = recordAt(doc, record);
      if (fields) writeField(fields, key, after);
    }
  });
}

/** Whether each field holds the value that its change starts from. */
export function canApply(doc: Y.Doc, changes: readonly FieldChange[]): boolean {
  return changes.every(({ record, key, before }) => {
    const fields = recordAt(doc, record);
    return fields !== undefined && sameJson(readField(fields, key), before);
  });
}

/** The records that changes concern. A link concerns the components at its ends. */
export function subjectsOf(changes: readonly FieldChange[]): string[] {
  return [...new Set(changes.flatMap(({ record, key }) => (record === "links" ? endsOf(key) : record)))];
}

/**
 * Whether making `changes` would take away something of `later`: a field that it wrote too,
 * or a component or row that it edited or linked to. Equal values do not excuse that.
 */
export function wouldRevert(changes: readonly FieldChange[], later: readonly FieldChange[]): boolean {
  const written = new Set(changes.map(({ record, key }) => `${record}#${key}`));
  const removed = new Set(
    changes.flatMap(({ record, key, after }) => {
      const isRemoval = after === false && (key === "live" || key.endsWith("/$live"));
      return isRemoval ? `${record}#${ownerOf(key)}` : [];
    }),
  );
  return later.some(({ record, key, after }) => {
    if (written.has(`${record}#${key}`)) return true;
    if (record === "links") return after !== null && endsOf(key).some((end) => removed.has(`${end}#`));
    const [, heading] = key.split(`/${underField}`);
    if (heading && [...removed].some((row) => row.startsWith(`${record}#`) && row.endsWith(`/${heading}`))) return true;
    return removed.has(`${record}#`) || removed.has(`${record}#${ownerOf(key)}`);
  });
}

/** The prefix of the row that a key belongs to, or "" for the record itself. */
function ownerOf(key: string): string {
  return key.startsWith("row/") ? key.slice(0, key.lastIndexOf("/")) : "";
}

export function endsOf(linkKey: string): [source: RecordPath, target: RecordPath] {
  const [source, , target] = linkKey.split("/");
  return [`components/${source}`, `components/${target}`];
}
