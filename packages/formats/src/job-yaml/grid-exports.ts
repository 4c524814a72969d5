import { compareText, type GridExport } from "@millrace/model";
import { Section, type Tree } from "../yaml.ts";

const key = "updateGridVariables";
const ownKeys = ["variable", "source", "columns"];

/** No file of Matillion's was seen with a value here, so the shape is ours, and any other is left unread. */
export function readGridExports(postProcessing: Section): GridExport[] {
  const entries = postProcessing.peek(key);
  const isOurs = (entry: Tree): boolean =>
    entry instanceof Map && entry.has("source") && [...entry.keys()].every((name) => ownKeys.includes(name));
  if (!Array.isArray(entries) || !entries.every(isOurs)) return [];
  return postProcessing.list(key).map((tree) => {
    const entry = new Section(tree, postProcessing.pathOf(key));
    const columns = entry.section("columns");
    return {
      variable: entry.text("variable"),
      source: entry.text("source"),
      columns: Object.fromEntries(columns.keys().map((name) => [name, columns.text(name)])),
    };
  });
}

export function writeGridExports(gridExports: readonly GridExport[]): unknown {
  return gridExports.map(({ variable, source, columns }) => ({
    variable,
    source,
    columns: new Map(Object.entries(columns).sort(([a], [b]) => compareText(a, b))),
  }));
}
