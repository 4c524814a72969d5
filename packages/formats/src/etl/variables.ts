import type * as z from "zod";
import { withDistinctNames } from "../job-yaml/write.ts";
import { withRest } from "../yaml.ts";
import type { EtlJob, variableDefinition } from "./shapes.ts";

/** A data structure is text, which holds its definition. */
function typeOf(type: string): string {
  if (/^(decimal|numeric|number)$/i.test(type)) return "NUMBER";
  return /^datetime$/i.test(type) ? "DATETIME" : "TEXT";
}

/** In the shape of the YAML. */
export function metadataOf({ type, scope, description, visibility }: z.output<typeof variableDefinition>): object {
  return {
    type: typeOf(type),
    description,
    scope: /^(taskbatch|shared)$/i.test(scope) ? "SHARED" : "COPIED",
    visibility,
  };
}

export function variablesOf({ variables, grids }: EtlJob): Map<string, unknown> {
  const scalars = variables.map(([name, { definition, value, millrace }]): [string, unknown] => [
    name,
    withRest({ metadata: metadataOf(definition), defaultValue: value }, millrace),
  ]);
  const tables = grids.map(([name, { definition, values, millrace }]): [string, unknown] => {
    const columns = new Map(definition.definitions.map((column) => [column.name, { columnType: typeOf(column.type) }]));
    const metadata = { ...metadataOf(definition), type: "GRID", columns };
    return [name, withRest({ metadata, defaultValue: values.map((row) => row.values) }, millrace)];
  });
  return new Map(
    withDistinctNames([...scalars, ...tables].map(([name, entry]) => ({ name, entry }))).map(({ name, entry }) => [
      name,
      entry,
    ]),
  );
}
