/** Which warehouse an environment has, and how to reach it. The editor's form and the manifest follow from these. */
import type { Outside } from "@millrace/connectors";
import { UserError } from "@millrace/model";
import type { SchemaName } from "@millrace/sql";
import * as z from "zod";
import type { EmbeddedSettings } from "./embedded/open.ts";
import { postgresSettings, serverFieldsOfUrl } from "./postgres/settings.ts";
import { redshiftFieldsOfUrl, redshiftSettings } from "./redshift/settings.ts";
import { addressOf, defaultsOf, snowflakeFieldsOfUrl, snowflakeSettings } from "./snowflake/settings.ts";
import type { Warehouse } from "./warehouse.ts";

const embeddedSettings = z.strictObject({ kind: z.literal("embedded") }).meta({ title: "Embedded" });

/** Each member is flat, and each of its fields has a `FieldMeta`. */
const warehouseSettings = z.discriminatedUnion("kind", [
  embeddedSettings,
  postgresSettings,
  snowflakeSettings,
  redshiftSettings,
]);

export type WarehouseSettings = z.infer<typeof warehouseSettings>;

const fieldsOfUrl: Record<string, (url: URL) => Promise<object>> = {
  postgres: async (url) => ({ kind: "postgres", ...(await serverFieldsOfUrl(url)) }),
  snowflake: snowflakeFieldsOfUrl,
  redshift: redshiftFieldsOfUrl,
};

interface WarehouseHost {
  outside: Outside;
  /** Where the embedded warehouse is kept. Others use only its scratch folder. */
  embedded: EmbeddedSettings;
}

export function concealSecrets(settings: WarehouseSettings, outside: Outside): void {
  for (const { key, secret } of fieldsOfKind(settings.kind)) {
    const value: unknown = Reflect.get(settings, key);
    if (secret && typeof value === "string") outside.conceal(value);
  }
}

/** For a job's automatic variables. */
export function addressOfWarehouse(settings: WarehouseSettings): {
  endpoint?: string;
  port?: number;
  username?: string;
  connected?: SchemaName;
} {
  if (settings.kind === "embedded") return {};
  const where =
    "host" in settings ? { endpoint: settings.host, port: settings.port } : { endpoint: addressOf(settings).hostname };
  const connected = settings.kind === "snowflake" ? defaultsOf(settings) : { database: settings.database };
  return { ...where, username: settings.user, connected };
}

/** Loads only that warehouse's library. One on the network is not reached until it is first used. */
export async function openWarehouse(settings: WarehouseSettings, host: WarehouseHost): Promise<Warehouse> {
  concealSecrets(settings, host.outside);
  switch (settings.kind) {
    case "embedded":
      return (await import("./embedded/open.ts")).openEmbeddedWarehouse(host.embedded);
    case "snowflake":
      return (await import("./snowflake/open.ts")).openSnowflake(settings, host.outside);
    case "redshift":
      return (await import("./redshift/open.ts")).openRedshift(settings, host.outside, host.embedded.filesFolder);
    case "postgres":
      return (await import("./postgres/open.ts")).openPostgres(settings, host.outside.guard);
  }
}

interface FieldMeta {
  title: string;
  description?: string;
  /** It is kept encrypted, and never shown or written to a project's files. */
  secret?: boolean;
  multiline?: boolean;
  shownWhen?: { key: string; values: string[] };
}

export interface WarehouseField extends FieldMeta {
  key: string;
  required: boolean;
  default?: string;
  options?: string[];
}

export interface WarehouseKind {
  kind: WarehouseSettings["kind"];
  title: string;
  fields: WarehouseField[];
  /** Whether its `features` can clone a database, which is known without opening it. */
  hasClones: boolean;
}

let kinds: WarehouseKind[] | undefined;

export function warehouseKinds(): WarehouseKind[] {
  kinds ??= warehouseSettings.options.map((member) => {
    const { title = "", hasClones, properties = {}, required = [] } = z.toJSONSchema(member, { io: "input" });
    const { kind: _, ...described } = properties as Record<string, FieldMeta & { default?: unknown; enum?: string[] }>;
    const fields = Object.entries(described).map(([key, field]): WarehouseField => {
      const { title, description, secret, multiline, shownWhen, enum: options } = field;
      const shown = { title, description, secret, multiline, shownWhen, options };
      return { key, ...shown, required: required.includes(key), default: field.default?.toString() };
    });
    return { kind: member.shape.kind.value, title, fields, hasClones: hasClones === true };
  });
  return kinds;
}

export function fieldsOfKind(kind: unknown): WarehouseField[] {
  return warehouseKinds().find((each) => each.kind === kind)?.fields ?? [];
}

/** Settings as a person gave them, in which a blank is a field left out. A failure never shows a value. */
export function parseWarehouseSettings(given: object): WarehouseSettings {
  const values = Object.fromEntries(Object.entries(given).filter(([, value]) => (value ?? "") !== ""));
  const { data, error } = warehouseSettings.safeParse(values);
  if (data) return data;
  const [issue] = error.issues;
  const key = issue?.path[0];
  if (key === "kind") {
    const names = warehouseKinds().map(({ kind }) => kind);
    throw new UserError(`The kind of warehouse must be one of ${names.join(", ")}.`);
  }
  if (issue?.code === "unrecognized_keys") throw new UserError(`This warehouse has no setting "${issue.keys[0]}".`);
  const field = fieldsOfKind(values.kind).find((each) => each.key === key);
  if (!field) throw new UserError(issue?.message ?? "The warehouse's settings are not valid.");
  const fault = field.key in values ? `is not valid: ${issue?.message}` : "is required";
  throw new UserError(`The warehouse's "${field.title}" ${fault}.`);
}

/** Nothing where `text` is not a URL, such as a file's path. `defaults` fill in what the URL leaves out. */
export async function settingsFromUrl(
  text: string,
  defaults: (kind: unknown) => object = () => ({}),
): Promise<WarehouseSettings | undefined> {
  // The URL itself may hold a password, so only its scheme is shown.
  const scheme = /^([a-z][\w+.-]+):\/\//i.exec(text)?.[1]?.toLowerCase().replace("postgresql", "postgres");
  if (!scheme) return undefined;
  const read = Object.hasOwn(fieldsOfUrl, scheme) ? fieldsOfUrl[scheme] : undefined;
  if (!read) {
    const known = Object.keys(fieldsOfUrl).map((each) => `${each}://`);
    throw new UserError(
      `There is no ${scheme} warehouse. Give a DuckDB file, or a URL that starts ${known.join(", ")}.`,
    );
  }
  if (!URL.canParse(text) || /%(?![\da-f]{2})/i.test(text)) {
    throw new UserError(
      "The warehouse's URL is not valid. In a password, write @ as %40, / as %2F, # as %23 and % as %25.",
    );
  }
  const fields = Object.fromEntries(
    Object.entries(await read(new URL(text))).filter(([, value]) => value !== undefined),
  );
  return parseWarehouseSettings({ ...defaults(fields.kind), ...fields });
}
