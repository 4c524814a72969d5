/** PostgreSQL's MERGE cannot be put in step with other writes, so every change is first worked out from the table as it stands. */
import type { Column } from "@millrace/model";
import { parenthesised, select } from "@millrace/sql";
import { contestedRowError } from "../parts.ts";
import type { Assignment, MergeRows } from "../write.ts";
import type { Postgres } from "./catalogue.ts";
import { quoteName } from "./names.ts";
import { keep } from "./transactions.ts";

const isPlanned = "changed.tableoid = change.part AND changed.ctid = change.place";

export class Merge {
  constructor(
    readonly write: MergeRows,
    readonly table: string,
    /** The table's, whose types the new values are kept in. */
    private readonly columns: readonly Column[],
    /** Names the temporary table that plays a role in this merge. */
    private readonly temporary: (role: "incoming" | "matched" | "added" | "moved") => string,
  ) {}

  /** To show to a user. */
  get statements(): string[] {
    const plans = this.#plans().map(([name, query]) => `CREATE TEMPORARY TABLE ${name} AS\n${query}`);
    return [...plans, ...this.#changes("delete"), ...this.#changes("update"), ...this.#inserts()];
  }

  async plan(connection: Postgres): Promise<void> {
    for (const [name, query] of this.#plans()) await keep(connection, name, query);
    const updates = this.write.whenMatched.flatMap(({ action }, index) => (action === "update" ? index : []));
    if (updates.length === 0) return;
    const contested = await connection.run(`
      SELECT ${this.write.key.map((name) => `changed.${quoteName(name)}`).join(", ") || "changed.*"}
      FROM ${this.table} AS changed JOIN (
        SELECT part, place FROM ${this.temporary("matched")} GROUP BY 1, 2
        HAVING count(*) > 1 AND bool_or(clause IN (${updates.join(", ")})) LIMIT 1
      ) AS change ON ${isPlanned}`);
    if (contested.rows.length > 0) {
      throw contestedRowError(contested);
    }
  }

  delete(connection: Postgres): Promise<number> {
    return writeAll(connection, this.#changes("delete"));
  }

  /** An update moves its row, so the plans of `later` merges into the same table are told where it went. */
  async update(connection: Postgres, later: readonly Merge[]): Promise<number> {
    const followers = later.filter(({ table, write }) => table === this.table && write.whenMatched.length > 0);
    if (followers.length === 0) return writeAll(connection, this.#changes("update"));
    const moved = this.temporary("moved");
    let count = 0;
    for (const update of this.#changes("update")) {
      const returning = "RETURNING change.part, change.place, changed.tableoid AS new_part, changed.ctid AS new_place";
      count += await connection.write(
        `CREATE TEMPORARY TABLE ${moved} AS WITH moves AS (${update} ${returning}) TABLE moves`,
      );
      for (const follower of followers) {
        await connection.run(`UPDATE ${follower.temporary("matched")} AS change SET part = new_part, place = new_place
          FROM ${moved} AS move WHERE move.part = change.part AND move.place = change.place`);
      }
      await connection.run(`DROP TABLE ${moved}`);
    }
    return count;
  }

  insert(connection: Postgres): Promise<number> {
    return writeAll(connection, this.#inserts());
  }

  #typed({ column, value }: Assignment): string {
    const type = this.columns.find(({ name }) => name === column)?.type;
    return type ? `CAST(${value} AS ${type.native})` : value;
  }

  #plans(): [name: string, query: string][] {
    const { query, on, whenMatched, insert, sourceAlias, targetAlias } = this.write;
    const source = `${this.temporary("incoming")} AS ${quoteName(sourceAlias)}`;
    const alias = quoteName(targetAlias);
    const target = `${this.table} AS ${alias}`;
    const plans: [string, string][] = [[this.temporary("incoming"), query]];
    if (whenMatched.length > 0) {
      const chosen = `CASE ${whenMatched.map(({ condition = "TRUE" }, index) => `WHEN ${condition} THEN ${index}`).join(" ")} END`;
      // A value that fails to convert matters only in the rows that take it.
      const values = whenMatched.flatMap((clause, index) =>
        (clause.action === "update" ? clause.values : []).map(
          (each, at) => `CASE WHEN ${chosen} = ${index} THEN ${this.#typed(each)} END AS value_${index}_${at}`,
        ),
      );
      const columns = [`${alias}.tableoid AS part`, `${alias}.ctid AS place`, `${chosen} AS clause`, ...values];
      const from = `${source}\nJOIN ${target} ON ${on}`;
      plans.push([this.temporary("matched"), select({ columns, from, where: `${chosen} IS NOT NULL` })]);
    }
    if (insert) {
      const columns = insert.values.map((each) => `${this.#typed(each)} AS ${quoteName(each.column)}`);
      const where = insert.where ?? `NOT EXISTS ${parenthesised(select({ columns: ["1"], from: target, where: on }))}`;
      plans.push([this.temporary("added"), select({ columns, from: source, where })]);
    }
    return plans;
  }

  #changes(action: "delete" | "update"): string[] {
    return this.write.whenMatched.flatMap((clause, index) => {
      if (clause.action !== action) return [];
      const planned = `${this.temporary("matched")} AS change WHERE ${isPlanned} AND change.clause = ${index}`;
      if (clause.action === "delete") return `DELETE FROM ${this.table} AS changed USING ${planned}`;
      const set = clause.values.map(({ column }, at) => `${quoteName(column)} = change.value_${index}_${at}`);
      return `UPDATE ${this.table} AS changed\nSET ${set.join(", ")}\nFROM ${planned}`;
    });
  }

  #inserts(): string[] {
    const names = this.write.insert?.values.map(({ column }) => quoteName(column));
    return names ? [`INSERT INTO ${this.table} (${names.join(", ")})\nSELECT * FROM ${this.temporary("added")}`] : [];
  }
}

export async function writeAll(connection: Postgres, statements: readonly string[]): Promise<number> {
  let count = 0;
  for (const statement of statements) count += await connection.write(statement);
  return count;
}
