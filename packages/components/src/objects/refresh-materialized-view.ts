import { defineStep, mapRows } from "@millrace/engine";
import { countOf } from "@millrace/model";
import { step } from "../shared/ports.ts";
import { schemaProperties } from "../shared/properties.ts";

export const refreshMaterializedView = defineStep({
  type: "refresh-materialized-view",
  label: "Refresh Materialized View",
  group: "Warehouse",
  icon: "refresh-cw",
  help: "Brings materialized views up to date, in order. On Snowflake and the embedded warehouse they always are.",
  ...step,
  ddl: true,
  properties: [
    ...schemaProperties,
    { key: "views", label: "Views", kind: "list", item: { kind: "name", of: "table" }, required: true },
  ],

  async plan({ properties: { views }, metadata, columnsOf, sql }) {
    await mapRows("views", views, columnsOf);
    const statements = views.flatMap((view) => metadata.features?.refreshView?.(view) ?? []);
    if (statements.length === 0) {
      return { run: () => ({ message: `${sql.warehouse.label} keeps its views up to date by itself.` }) };
    }
    const script = statements.join(";\n");
    return { sql: script, run: (running) => running.define(statements, `Refreshed ${countOf(views.length, "view")}.`) };
  },
});
