import { randomUUID } from "node:crypto";
import { parseLocation, type StoredFile } from "@millrace/connectors";
import { chunksOf, UserError } from "@millrace/model";
import { type Dialect, dialects, type TableName } from "@millrace/sql";
import type { Load, LoadFiles } from "../load.ts";
import { creationOf, mergeOf } from "../loading/load-plan.ts";
import type { Connection } from "../remote/connection.ts";
import type { RecordSite } from "../remote/loaded-files.ts";
import { stepsOfPreparations, uniqueName } from "../remote/row-changes.ts";
import type { Copy, Loader, LoadPlan } from "../remote/staged-load.ts";
import { runSteps } from "../remote/steps.ts";
import type { ColumnDetails } from "../warehouse.ts";
import { type Site, stepsOfChanges, swapStatement } from "./batch.ts";
import { formatOptions, type Reach } from "./buckets.ts";
import { objectNamed, snowflakeCatalogue } from "./catalogue.ts";
import { type Options, optionList } from "./features.ts";
import type { SnowflakeLink } from "./link.ts";
import { quoteName, quoteText } from "./names.ts";
import { recordsOf } from "./result.ts";
import { fill, Scratch } from "./scratch.ts";
import { createStatement, statementsOfChanges } from "./statements.ts";

const filesPerCopy = 1000;

export class SnowflakeRecordSite implements RecordSite {
  readonly dialect = dialects.snowflake;
  readonly connection: Connection<SnowflakeLink>;

  constructor(protected readonly site: Site) {
    this.connection = site.connection;
  }

  readonly qualify = (table: TableName): string => this.site.names.target(table);

  readonly identify = async (table: TableName): Promise<string | undefined> => {
    const created = (await objectNamed(this.connection, table, this.site.names))?.created_on;
    return created && `${table.name} ${created}`;
  };

  define(sql: string): Promise<unknown> {
    return this.connection.isInTransaction ? this.site.aside(sql) : this.connection.run(sql, 0);
  }
}

export class SnowflakeLoader extends SnowflakeRecordSite implements Loader {
  /** In the user's own stage, which takes no right and no DDL. */
  #folder?: string;

  constructor(
    site: Site,
    private readonly load: Load,
    readonly project: Dialect,
    private readonly reach: Reach,
  ) {
    super(site);
  }

  columns(): Promise<ColumnDetails[]> {
    return snowflakeCatalogue(this.site.names).columns(this.connection, this.load.table);
  }

  async direct(load: LoadFiles, files: readonly StoredFile[], fillsEveryColumn: boolean): Promise<Copy | undefined> {
    const { match, format, values, columns } = load;
    const byName = fillsEveryColumn && (match === "name" || match === "exactName");
    const isWhole = match === "whole" && columns.length === 1 && columns[0]?.type.kind === "variant";
    const options = formatOptions(format, values);
    const bucket = await this.reach(files[0]?.url ?? "");
    if (!bucket || !options || !(format.type === "csv" ? match === "position" : byName || isWhole)) return undefined;

    const keys = files.map(({ url }) => parseLocation(url).key);
    const folder = commonFolder(keys);
    const copying = {
      TRUNCATECOLUMNS: values.truncate || undefined,
      MATCH_BY_COLUMN_NAME: byName ? (match === "name" ? "CASE_INSENSITIVE" : "CASE_SENSITIVE") : undefined,
    };
    return async (table) => {
      let count = 0;
      for (const some of chunksOf(keys, filesPerCopy)) {
        const names = some.map((key) => quoteText(key.slice(folder.length)));
        const from = `${bucket.urlOf(folder)} ${bucket.access}\nFILES = (${names.join(", ")})`;
        count += await this.#copy(byName ? table : this.#withColumns(table), from, options, copying);
      }
      return count;
    };
  }

  async staged(parts: AsyncIterable<string>, nullMark: string): Promise<Copy> {
    const folder = `@~/millrace/${randomUUID().replaceAll("-", "")}/`;
    for await (const path of parts) {
      this.#folder = folder;
      await this.connection.link.put(path, folder, this.connection.signal);
    }
    const format = {
      TYPE: "CSV",
      COMPRESSION: "GZIP",
      FIELD_OPTIONALLY_ENCLOSED_BY: '"',
      ESCAPE_UNENCLOSED_FIELD: "NONE",
      NULL_IF: [nullMark],
      BINARY_FORMAT: "HEX",
    };
    return async (table) => (this.#folder ? this.#copy(this.#withColumns(table), folder, format) : 0);
  }

  apply(plan: LoadPlan): Promise<number> {
    const scratch = new Scratch(this.connection, this.site.aside);
    const isBuilt = plan.isNew && !this.connection.isInTransaction;
    return scratch.dropAfter(() => (isBuilt ? this.#buildAndSwap(plan) : this.#fill(plan, scratch)));
  }

  async tidy(): Promise<void> {
    if (this.#folder) await this.connection.control(`REMOVE ${this.#folder}`).catch(() => undefined);
  }

  async #buildAndSwap({ copy, record }: LoadPlan): Promise<number> {
    const { connection, load } = this;
    const table = this.qualify(load.table);
    const built = `${this.site.names.schema(load.table)}.${uniqueName("new")}`;
    connection.link.noteScratch(built);
    await connection.run(createStatement({ ...creationOf(load), ifExists: "fail", layout: undefined }, built), 0);
    const count = await copy(built);
    if (load.mode === "merge")
      await runSteps(connection, stepsOfPreparations(mergeOf(load, built, this.dialect).checks), fill);
    await connection.write(swapStatement(table, built, load.mode !== "replace"));
    await record();
    return count;
  }

  async #fill({ isNew, added, copy, record }: LoadPlan, scratch: Scratch): Promise<number> {
    const { connection, load } = this;
    const { names } = this.site;
    const table = this.qualify(load.table);
    if (isNew) await this.define(createStatement(creationOf(load), table));
    if (added.length > 0 && connection.isInTransaction) {
      throw new UserError(
        `Adding the column "${added[0]?.name}" would commit the open transaction. Add it before Begin.`,
      );
    }
    const additions = added.map((column) => ({ kind: "addColumn" as const, table: load.table, column }));
    for (const sql of statementsOfChanges(additions, names)) await connection.write(sql);
    const incoming = load.mode === "merge" && uniqueName("incoming");
    if (incoming) await scratch.make(incoming, load.columns);

    return connection.transaction(async () => {
      if (load.mode === "truncate") await connection.write(`TRUNCATE TABLE ${table}`);
      const count = await copy(incoming || table);
      if (incoming) {
        const { checks, merge } = mergeOf(load, incoming, this.dialect);
        await runSteps(connection, [...stepsOfPreparations(checks), ...stepsOfChanges([merge], names)], fill);
      }
      await record();
      return count;
    });
  }

  #withColumns(table: string): string {
    return `${table} (${this.load.columns.map(({ name }) => quoteName(name)).join(", ")})`;
  }

  /** Forced, since Millrace has already left out the files that the table has had. */
  async #copy(into: string, from: string, format: Options, more: Options = {}): Promise<number> {
    const options = optionList({ ON_ERROR: "ABORT_STATEMENT", FORCE: true, ...more });
    const result = await this.connection.run(
      `COPY INTO ${into}\nFROM ${from}\nFILE_FORMAT = (${optionList(format)})\n${options}`,
    );
    this.connection.hasWritten = true;
    return recordsOf(result).reduce((sum, { rows_loaded }) => sum + Number(rows_loaded ?? 0), 0);
  }
}

/** A storage integration may allow nothing above it. */
function commonFolder(keys: readonly string[]): string {
  let folder = (keys[0] ?? "").replace(/[^/]*$/, "");
  for (const key of keys) while (!key.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}
