/** For tests: the steps of orchestrations written briefly, and a table that shows what they did. */
import { spawnSync } from "node:child_process";
import { sandboxProblem, systemPath } from "@millrace/engine";
import type { Cell, GridVariable, PropertyValue, ScalarType } from "@millrace/model";
import type { DialectName } from "@millrace/sql";
import type { TestContext } from "vitest";
import { Bench, type Sketch } from "./testing.ts";

export function step(type: string, properties: Record<string, PropertyValue> = {}, more: Partial<Sketch> = {}): Sketch {
  return { type, properties, ...more };
}

export function sql(sqlScript: string, more?: Partial<Sketch>): Sketch {
  return step("sql-executor", { sqlScript }, more);
}

export function log(line: string, more?: Partial<Sketch>): Sketch {
  return sql(`INSERT INTO log VALUES ('${line}')`, more);
}

export function fail(more?: Partial<Sketch>): Sketch {
  return sql("SELECT * FROM no_such_table", more);
}

export function set(values: Record<string, string>, more?: Partial<Sketch>): Sketch {
  const scalarsToUpdate = Object.entries(values).map(([variable, value]) => ({ variable, value }));
  return step("update-scalar", { scalarsToUpdate }, more);
}

export function print(names: string[], more?: Partial<Sketch>): Sketch {
  return step(
    "print-variables",
    { variablesToPrint: names.map((variable) => ({ variable })), includeVariableName: "No" },
    more,
  );
}

/** Repeats the next step for `i` from 1 to `end`. */
export function loop(end: number, properties: Record<string, PropertyValue> = {}, more?: Partial<Sketch>): Sketch {
  return step("loop-iterator", { variableToIterate: "i", endValue: String(end), ...properties }, more);
}

export function call(job: string, more?: Partial<Sketch>): Sketch {
  return step("run-orchestration", { orchestrationJob: job }, more);
}

/** A column is written "name" or "name type". */
export function grid(
  name: string,
  columns: string[],
  rows: string[][] = [],
  more: Partial<GridVariable> = {},
): GridVariable {
  const declared = columns.map((column) => {
    const [name = "", type = "text"] = column.split(" ");
    return { name, type: type as ScalarType };
  });
  const cells = rows.map((row) => Object.fromEntries(declared.map((column, index) => [column.name, row[index] ?? ""])));
  return {
    id: name,
    name,
    type: "grid",
    description: "",
    scope: "copied",
    visibility: "public",
    columns: declared,
    rows: cells,
    ...more,
  };
}

/** A bench with the table that `log` writes to. DuckDB's own dialect needs no translator, and so starts sooner. */
export async function loggingBench(dialect: DialectName = "duckdb"): Promise<Bench & { lines(): Promise<Cell[]> }> {
  const bench = await Bench.open(dialect);
  await bench.sql('CREATE TABLE "LOG" ("LINE" VARCHAR)');
  return Object.assign(bench, { lines: async () => (await bench.sql("FROM log")).flat() });
}

/** Skips a test unless scripts can use these programs on this machine, except in CI, where it fails. */
export async function needs({ skip }: TestContext, ...programs: string[]): Promise<void> {
  for (const program of programs) {
    const isMissing = spawnSync(program, ["--version"], { env: { PATH: systemPath } }).error;
    const problem = isMissing ? `${program} is not installed` : program === "bwrap" && (await sandboxProblem());
    if (problem && process.env.CI) throw new Error(`CI cannot skip this test: ${problem}.`);
    if (problem) skip(problem);
  }
}
