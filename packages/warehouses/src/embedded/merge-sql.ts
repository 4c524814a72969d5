/** DuckDB's MERGE silently picks one of several source rows, and cannot be put in step with other writes. */
import { parenthesised, select } from "@millrace/sql";
import type { MergeRows } from "../write.ts";
import { quoteName } from "./names.ts";

/** In the order that they run. `plan` works out every change from the table as it stands. */
type MergeStatements = Record<"plan" | "delete" | "update" | "insert", string[]>;

/** Names the temporary table that plays a role in one merge. */
export type MergeTables = (role: "incoming" | "matched" | "added") => string;

export function mergeStatements(merge: MergeRows, table: string, temporary: MergeTables): MergeStatements {
  const { query, on, whenMatched, insert } = merge;
  const [incoming, matched, added] = [temporary("incoming"), temporary("matched"), temporary("added")];
  const source = `${incoming} AS ${quoteName(merge.sourceAlias)}`;
  const target = `${table} AS ${quoteName(merge.targetAlias)}`;
  const keep = (name: string, rows: string): string => `CREATE TEMPORARY TABLE ${name} AS\n${rows}`;
  const statements: MergeStatements = { plan: [keep(incoming, query)], delete: [], update: [], insert: [] };

  if (whenMatched.length > 0) {
    const clauses = whenMatched.map(({ condition = "TRUE" }, index) => `WHEN ${condition} THEN ${index}`);
    const isAlwaysFirst = whenMatched[0]?.condition === undefined;
    const chosen = isAlwaysFirst ? "0" : `CASE ${clauses.join(" ")} END`;
    const columns = [`${quoteName(merge.targetAlias)}.rowid AS row_id`, `${chosen} AS clause`];
    for (const [index, clause] of whenMatched.entries()) {
      const where = `changed.rowid = change.row_id AND change.clause = ${index}`;
      if (clause.action === "delete") {
        statements.delete.push(`DELETE FROM ${table} AS changed USING ${matched} AS change WHERE ${where}`);
        continue;
      }
      // A value that fails to convert matters only in the rows that take it.
      const guarded = (value: string): string =>
        isAlwaysFirst ? value : `CASE WHEN ${chosen} = ${index} THEN ${value} END`;
      columns.push(...clause.values.map(({ value }, at) => `${guarded(value)} AS value_${index}_${at}`));
      const set = clause.values.map(({ column }, at) => `${quoteName(column)} = change.value_${index}_${at}`);
      statements.update.push(
        `UPDATE ${table} AS changed\nSET ${set.join(", ")}\nFROM ${matched} AS change WHERE ${where}`,
      );
    }
    const from = `${source}\nJOIN ${target} ON ${on}`;
    statements.plan.push(
      keep(matched, select({ columns, from, where: isAlwaysFirst ? undefined : `${chosen} IS NOT NULL` })),
    );
  }

  if (insert) {
    const columns = insert.values.map(({ column, value }) => `${value} AS ${quoteName(column)}`);
    const where = insert.where ?? `NOT EXISTS ${parenthesised(select({ columns: ["1"], from: target, where: on }))}`;
    statements.plan.push(keep(added, select({ columns, from: source, where })));
    const names = insert.values.map(({ column }) => quoteName(column));
    statements.insert.push(`INSERT INTO ${table} (${names.join(", ")})\nSELECT * FROM ${added}`);
  }
  return statements;
}

/** Finds a row of the table that is to be updated, and that several incoming rows lay claim to. */
export function contestedRowQuery(merge: MergeRows, table: string, temporary: MergeTables): string {
  const contested = `SELECT row_id FROM ${temporary("matched")} GROUP BY row_id HAVING count(*) > 1 AND bool_or(${isUpdate(merge)})`;
  return `SELECT ${merge.key.map(quoteName).join(", ") || "*"} FROM ${table} WHERE rowid IN (${contested}) LIMIT 1`;
}

/** Counts the rows that are to be updated, and are still where the plan found them. */
export function pendingUpdatesQuery(merge: MergeRows, table: string, temporary: MergeTables): string {
  return `SELECT count(*) FROM ${table} WHERE rowid IN (SELECT row_id FROM ${temporary("matched")} WHERE ${isUpdate(merge)})`;
}

function isUpdate({ whenMatched }: MergeRows): string {
  return `clause IN (${whenMatched.flatMap(({ action }, index) => (action === "update" ? index : [])).join(", ")})`;
}
