import { environmentDefault } from "@millrace/model";

export const schemaProperties = [
  {
    key: "database",
    aliases: ["catalog"],
    label: "Database",
    kind: "name",
    of: "database",
    default: environmentDefault,
    advanced: true,
  },
  { key: "schema", label: "Schema", kind: "name", of: "schema", default: environmentDefault },
] as const;

export const tableProperties = [
  ...schemaProperties,
  { key: "targetTable", label: "Table", kind: "name", of: "table", required: true },
] as const;

export const warehouseProperty = {
  key: "warehouse",
  label: "Warehouse",
  kind: "text",
  default: environmentDefault,
  advanced: true,
  namesCompute: true,
  help: "The Snowflake warehouse that does the work. It has no bearing on the result, or anywhere else.",
} as const;

export const includeInputColumns = {
  key: "includeInputColumns",
  label: "Include Input Columns",
  kind: "boolean",
  default: "Yes",
} as const;

export const inputColumn = { kind: "name", of: "inputColumn" } as const;

export const tableColumn = { kind: "name", of: "tableColumn" } as const;

export const switchedOff = { kind: "boolean", default: "No", advanced: true } as const;

export const trimColumns = {
  key: "trimColumns",
  label: "Trim Columns",
  kind: "boolean",
  default: "No",
  advanced: true,
  help: "Removes the spaces around the values of text columns.",
} as const;

/** The options of a choice, from a table that is keyed by them. */
export function keysOf<Key extends string>(table: Readonly<Record<Key, unknown>>): Key[] {
  return Object.keys(table) as Key[];
}

/** For a setting that files may hold and Millrace cannot honour: any value but these is refused by name. */
export function onlySupports(...supported: string[]): { supported: string[]; advanced: true; help: string } {
  const help = supported.length > 0 ? `Only ${supported.join(" or ")} is supported so far.` : "Not supported yet.";
  return { supported, advanced: true, help };
}
