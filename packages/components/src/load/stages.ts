/** Snowflake's named stages. Elsewhere, a stage is the folder of its name among the project's files, as a bucket is. */
import { blaming, MissingError } from "@millrace/engine";
import { type LocationField, UserError } from "@millrace/model";
import { namePartsOf, type TableName, tableLabel } from "@millrace/sql";
import type { Metadata } from "@millrace/warehouses";

const custom = "[Custom]";

const stageProperty = {
  key: "stage",
  label: "Stage",
  kind: "text",
  default: custom,
  advanced: true,
  help: "An external Snowflake stage, in place of the location. On other warehouses, it is the folder of that name in the project's files.",
} as const;

const withoutStage = { shownWhen: { property: "stage", is: [custom, ""] } } as const;

const locationProperty = { label: "Location", kind: "text", ...withoutStage, required: true } as const;

/** Where the files are: at a stage, or else at a location. */
export function placeProperties<Key extends string>(
  key: Key,
  location: LocationField,
  help: string,
): readonly [typeof stageProperty, typeof locationProperty & { key: Key; location: LocationField; help: string }] {
  return [stageProperty, { key, ...locationProperty, location, help }];
}

export function folderOfStage({ name }: TableName): string {
  return `project://${name}/`;
}

/** The location, or else where the stage points. */
export async function locationOf(location: string | undefined, stage: string, metadata: Metadata): Promise<string> {
  if (location !== undefined) return location;
  return blaming({ property: "stage" }, async () => {
    const [name = "", schema, database] = namePartsOf(stage.trim().replace(/^@/, "")).reverse();
    const named = { database, schema, name };
    if (!metadata.stageUrl) return folderOfStage(named);
    const url = await metadata.stageUrl(named);
    if (url === undefined) throw new MissingError(`The stage ${tableLabel(named)} does not exist.`, {});
    if (!url)
      throw new UserError(`${tableLabel(named)} is an internal stage. Only one that points to a bucket is supported.`);
    return url;
  });
}
