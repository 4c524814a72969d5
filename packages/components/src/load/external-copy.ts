/** An external table in a warehouse that cannot read files in place: a copy of their rows, with its definition as its comment. */
import type { FileStore } from "@millrace/connectors";
import { MissingError, type Running } from "@millrace/engine";
import { type Column, UserError } from "@millrace/model";
import { type SqlWriter, type TableName, tableLabel } from "@millrace/sql";
import type { ExternalTable } from "@millrace/warehouses";
import { matchingFiles } from "./matching-files.ts";

/** The number is that of the stored shape. */
const commentStart = "External table, format 1: ";

type CopiedTable = ExternalTable & { location: string };

export async function definitionOfCopy(table: TableName, { commentOf }: Running): Promise<CopiedTable> {
  const comment = await commentOf(table);
  if (comment === undefined) throw new UserError(`The table ${tableLabel(table)} does not exist.`);
  try {
    if (comment.startsWith(commentStart)) return JSON.parse(comment.slice(commentStart.length));
  } catch {
    // Someone has edited the comment, so the table is an ordinary one now.
  }
  throw new UserError(`The table ${tableLabel(table)} is not an external table.`);
}

export async function copyFiles(
  table: TableName,
  definition: CopiedTable,
  mode: "create" | "replace" | "truncate",
  { running, store, sql }: { running: Running; store: FileStore; sql: SqlWriter },
): Promise<number> {
  const { location, pattern, format, values, partitions } = definition;
  const files = await matchingFiles(store, location, pattern).catch((error: unknown) => {
    // An external table may well be made before its files arrive.
    if (error instanceof MissingError) return [];
    throw error;
  });
  const isWhole = definition.columns.length === 0;
  const value: Column = { name: sql.project.foldName("value"), type: sql.type({ kind: "variant" }) };
  const { rowCount } = await running.load({
    kind: "files",
    table,
    columns: [...(isWhole ? [value] : definition.columns), ...partitions],
    mode,
    comment: commentStart + JSON.stringify(definition),
    files,
    format,
    values,
    match: isWhole ? "whole" : format.type === "csv" ? "position" : "name",
    metadata: partitions.map(({ name }) => ({ partition: name })),
    onError: { action: "fail", limit: 0 },
    force: true,
  });
  return rowCount;
}
