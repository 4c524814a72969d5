import { defineStep, mapRows } from "@millrace/engine";
import { countOf } from "@millrace/model";
import { step } from "../shared/ports.ts";
import { tableListProperties } from "./table-list.ts";

export const deleteTables = defineStep({
  type: "delete-tables",
  label: "Delete Tables",
  group: "Tables",
  icon: "trash",
  help: "Drops some tables, with their rows.",
  ...step,
  ddl: true,
  properties: [
    ...tableListProperties,
    {
      key: "ignoreMissing",
      label: "Ignore Missing",
      kind: "boolean",
      default: "No",
      help: "Otherwise a table that does not exist fails the step, and none is dropped.",
    },
    {
      key: "cascade",
      label: "Cascade",
      kind: "boolean",
      default: "No",
      advanced: true,
      help: "Also drop whatever the warehouse will not keep without them.",
    },
  ],

  async plan({ properties: { targetTable, ignoreMissing, cascade }, metadata, columnsOf }) {
    const found = await mapRows("targetTable", targetTable, async (table) =>
      (await (ignoreMissing ? metadata.columnsOf(table) : columnsOf(table))) ? [table] : [],
    );
    const tables = new Map(found.flat().map((table) => [metadata.qualify(table), table]));
    const changes = [...tables.values()].map((table) => ({ kind: "drop" as const, table, cascade }));
    return { changes, message: `Dropped ${countOf(changes.length, "table")}.` };
  },
});
