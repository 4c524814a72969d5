import { defineStep, mapRows } from "@millrace/engine";
import { countOf } from "@millrace/model";
import { step } from "../shared/ports.ts";
import { warehouseProperty } from "../shared/properties.ts";
import { tableListProperties } from "./table-list.ts";

export const truncateTable = defineStep({
  type: "truncate-table",
  label: "Truncate Table",
  group: "Tables",
  icon: "eraser",
  help: "Removes every row of some tables. Inside a transaction it can be rolled back.",
  ...step,
  properties: [...tableListProperties, warehouseProperty],

  async plan({ properties: { targetTable }, columnsOf }) {
    await mapRows("targetTable", targetTable, columnsOf);
    const changes = targetTable.map((table) => ({ kind: "truncate" as const, table }));
    return { changes, message: `Emptied ${countOf(changes.length, "table")}.` };
  },
});
