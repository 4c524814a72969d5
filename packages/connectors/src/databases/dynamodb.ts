import { setTimeout as sleep } from "node:timers/promises";
import type { AttributeValue, DynamoDB } from "@aws-sdk/client-dynamodb";
import { messageOf, UserError } from "@millrace/model";
import type { TypeSpec } from "@millrace/sql";
import { awsClientConfig } from "../clouds/aws.ts";
import type { TextRow } from "../formats/format.ts";
import type { Outside } from "../outside.ts";
import { Digits, plainDecimal } from "../sources/numbers.ts";
import { limited, SourceError, type SourceRows } from "../sources/source.ts";
import { spooled } from "../sources/spool.ts";

interface DynamoAccess {
  outside: Outside;
  region?: string;
  signal?: AbortSignal;
}

export interface DynamoScan {
  table: string;
  /** With none, all that any item has. */
  attributes: readonly string[];
  /** The percentage of a provisioned table's read capacity to use. */
  readRatio: number;
  limit?: number;
}

/** An attribute's name, its kind, and its value as canonical text. */
type Item = [name: string, kind: TypeSpec["kind"], text: string][];

const mostAttributes = 2000;

async function withClient<Result>(access: DynamoAccess, work: (client: DynamoDB) => Promise<Result>): Promise<Result> {
  const config = await awsClientConfig(access.outside, access.region);
  const client = new (await import("@aws-sdk/client-dynamodb")).DynamoDB({ ...config, maxAttempts: 8 });
  return work(client).finally(() => client.destroy());
}

function failing({ signal }: DynamoAccess): (error: unknown) => never {
  return (error) => {
    signal?.throwIfAborted();
    throw new SourceError(`DynamoDB: ${messageOf(error)}`);
  };
}

export function dynamoTables(access: DynamoAccess): Promise<string[]> {
  return withClient(access, async (client) => {
    const names: string[] = [];
    let after: string | undefined;
    do {
      const page = await client.listTables({ ExclusiveStartTableName: after }).catch(failing(access));
      names.push(...(page.TableNames ?? []));
      after = page.LastEvaluatedTableName;
    } while (after);
    return names;
  });
}

/** Scans a table. Its items have no common shape, so the columns are known only once all have been seen. */
export function readDynamoTable<Result>(
  scan: DynamoScan,
  access: DynamoAccess,
  use: (rows: SourceRows) => Promise<Result>,
): Promise<Result> {
  const blank = (): { kinds: Set<TypeSpec["kind"]>; digits: Digits } => ({ kinds: new Set(), digits: new Digits() });
  const seen = new Map(scan.attributes.map((name) => [name, blank()]));

  function observe(items: Item[]): void {
    for (const [name, kind, text] of items.flat()) {
      const attribute = seen.get(name) ?? blank();
      seen.set(name, attribute);
      attribute.kinds.add(kind);
      if (kind === "number") attribute.digits.add(text);
    }
    if (seen.size > mostAttributes)
      throw new UserError(`The items have over ${mostAttributes} attributes. Choose those to load.`);
  }

  async function* rowsOf(batches: AsyncIterable<Item[]>): AsyncGenerator<TextRow[]> {
    const names = [...seen.keys()];
    for await (const items of batches) {
      yield items.map((item) => {
        const texts = new Map(item.map(([name, , text]) => [name, text]));
        return names.map((name) => texts.get(name) ?? null);
      });
    }
  }

  return withClient(access, async (client) => {
    const { Table } = await client
      .describeTable({ TableName: scan.table }, { abortSignal: access.signal })
      .catch(failing(access));
    for (const { AttributeName = "" } of scan.attributes.length > 0 ? [] : (Table?.KeySchema ?? []))
      seen.set(AttributeName, blank());
    const unitsPerSecond = ((Table?.ProvisionedThroughput?.ReadCapacityUnits || Infinity) * scan.readRatio) / 100;
    return spooled(limited(itemsOf(client, scan, unitsPerSecond, access), scan.limit), observe, (batches) => {
      const columns = [...seen].map(([name, { kinds, digits }]) => {
        const [kind = "text"] = kinds.size === 1 ? kinds : [];
        return { name, type: kind === "number" ? digits.type : { kind } };
      });
      return use({ columns, batches: rowsOf(batches) });
    });
  });
}

async function* itemsOf(
  client: DynamoDB,
  scan: DynamoScan,
  unitsPerSecond: number,
  access: DynamoAccess,
): AsyncGenerator<Item[]> {
  const { signal } = access;
  const isWanted = (name: string): boolean => scan.attributes.length === 0 || scan.attributes.includes(name);
  const input = { TableName: scan.table, Limit: scan.limit || undefined, ReturnConsumedCapacity: "TOTAL" } as const;
  let after: Record<string, AttributeValue> | undefined;
  for (;;) {
    const page = await client
      .scan({ ...input, ExclusiveStartKey: after }, { abortSignal: signal })
      .catch(failing(access));
    yield (page.Items ?? []).map((item) =>
      Object.entries(item).flatMap(([name, value]) => (isWanted(name) && !value.NULL ? [cellOf(name, value)] : [])),
    );
    after = page.LastEvaluatedKey;
    if (!after) return;
    await sleep((1000 * (page.ConsumedCapacity?.CapacityUnits ?? 0)) / unitsPerSecond, undefined, { signal }).catch(
      failing(access),
    );
  }
}

function cellOf(name: string, value: AttributeValue): Item[number] {
  if (value.S !== undefined) return [name, "text", value.S];
  if (value.N !== undefined) return [name, "number", jsonOf(value)];
  if (value.BOOL !== undefined) return [name, "boolean", jsonOf(value)];
  return value.B ? [name, "binary", Buffer.from(value.B).toString("hex")] : [name, "variant", jsonOf(value)];
}

/** Written by hand so that numbers keep their digits. Binary values are in base 64, and sets are arrays. */
function jsonOf(value: AttributeValue): string {
  if (value.N !== undefined) return plainDecimal(value.N) ?? value.N;
  if (value.M) return `{${Object.entries(value.M).map(([key, member]) => `${JSON.stringify(key)}:${jsonOf(member)}`)}}`;
  const items =
    value.L ?? value.SS?.map((S) => ({ S })) ?? value.NS?.map((N) => ({ N })) ?? value.BS?.map((B) => ({ B }));
  if (items) return `[${items.map(jsonOf)}]`;
  return JSON.stringify(value.B ? Buffer.from(value.B).toString("base64") : (value.S ?? value.BOOL ?? null));
}
