export type JobKind = "orchestration" | "transformation";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** What a file held that Millrace does not understand, kept so that it can be written back. */
export type Extra = { [key: string]: Json };

export type Position = { x: number; y: number };

/** Cells by column key. A grid whose columns come from another property keys them "0", "1", ... */
export type GridRow = Record<string, string>;

/** A grid variable in place of a list or grid: which of its columns fills each of the property's. */
export type GridBinding = { gridVariable: string; columns: GridRow };

/** A value in a shape that no property kind has, such as a tree of fields. */
type StructuredValue = { structured: Json };

/** Scalars are text as typed, because any of them may hold `${...}`. */
export type PropertyValue = string | string[] | GridRow[] | GridBinding | StructuredValue;

/** After the component ends, `variable` takes `value`, such as `${sysvar.thisComponent.rowCount}`. */
export type ScalarExport = { variable: string; value: string };

/** After the component ends, the grid variable `variable` takes the rows of the grid `source`. */
export type GridExport = { variable: string; source: string; columns: GridRow };

export interface Component {
  id: string;
  type: string;
  name: string;
  position: Position;
  /** A property that is absent has its declared default. */
  properties: Record<string, PropertyValue>;
  disabled?: boolean;
  exports?: ScalarExport[];
  gridExports?: GridExport[];
  extra?: Extra;
}

/** A transformation has only `data` links. An `iteration` link goes to the component that is repeated. */
export const linkKinds = ["data", "success", "failure", "unconditional", "true", "false", "iteration"] as const;
export type LinkKind = (typeof linkKinds)[number];

export interface Link {
  source: string;
  target: string;
  kind: LinkKind;
}

export interface Note {
  id: string;
  position: Position;
  size: { width: number; height: number };
  theme: string;
  /** Markdown. */
  text: string;
  extra?: Extra;
}

export const scalarTypes = ["text", "numeric", "datetime"] as const;
export type ScalarType = (typeof scalarTypes)[number];

interface VariableBase {
  id: string;
  name: string;
  description: string;
  scope: "copied" | "shared";
  visibility: "public" | "private";
  extra?: Extra;
}

export interface ScalarVariable extends VariableBase {
  type: ScalarType;
  defaultValue: string;
}

export interface GridVariable extends VariableBase {
  type: "grid";
  columns: { name: string; type: ScalarType }[];
  /** Cells by column name. */
  rows: GridRow[];
}

export type Variable = ScalarVariable | GridVariable;

/** A job's content as plain data. Its name and folder belong to the project that holds it. */
export interface Job {
  kind: JobKind;
  description: string;
  components: Component[];
  links: Link[];
  notes: Note[];
  variables: Variable[];
  extra?: Extra;
}

/** Where a job stands in its project. Properties that call a job hold its id. */
export interface JobHeader {
  id: string;
  kind: JobKind;
  name: string;
  /** Folder names joined by "/"; empty at the top. */
  folder: string;
}

export type ProjectJob = JobHeader & Job;

export function emptyJob(kind: JobKind): Job {
  return { kind, description: "", components: [], links: [], notes: [], variables: [] };
}

export function jobPath({ folder, name }: Pick<JobHeader, "folder" | "name">): string {
  return folder ? `${folder}/${name}` : name;
}

export function linkId({ source, target, kind }: Link): string {
  return `${source}/${kind}/${target}`;
}

export function isGridBinding(value: PropertyValue | undefined): value is GridBinding {
  return typeof value === "object" && "gridVariable" in value;
}

export function isGrid(value: PropertyValue | undefined): value is GridRow[] {
  return Array.isArray(value) && value.every((row) => typeof row === "object");
}

export function isList(value: PropertyValue | undefined): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
