import type { Column } from "@millrace/model";
import { parenthesised } from "@millrace/sql";
import type { Connection } from "../remote/connection.ts";
import { quoteText } from "./names.ts";

/**
 * A query's columns, for a table that is to hold its rows and compare them as the query would. The library drops
 * the collations that come with a result, so Snowflake is asked for them, over no rows.
 */
export async function withCollations(
  connection: Connection,
  columns: readonly Column[],
  query: string,
): Promise<Column[]> {
  if (!columns.some(({ type }) => type.kind === "text")) return [...columns];
  const asked = columns.map(({ type }, at) =>
    type.kind === "text" ? `COLLATION(COALESCE(MAX($${at + 1} || ''), ''))` : "NULL",
  );
  const [collations = []] = await connection.rows(
    `SELECT ${asked.join(", ")} FROM (SELECT * FROM ${parenthesised(query)} LIMIT 0)`,
  );
  return columns.map(({ name, type }, at) => ({
    name,
    type: collations[at] ? { ...type, native: `${type.native} COLLATE ${quoteText(String(collations[at]))}` } : type,
  }));
}
