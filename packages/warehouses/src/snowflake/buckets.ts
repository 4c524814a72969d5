/** How Snowflake itself reaches a user's bucket, and reads the files in it. */
import { type FileFormat, type Outside, parseLocation, type ValueRules } from "@millrace/connectors";
import type { Options } from "./features.ts";
import { quoteName, quoteText } from "./names.ts";
import { exactName, type SnowflakeSettings } from "./settings.ts";

interface Bucket {
  /** A key's URL as Snowflake spells it, in quotes. */
  urlOf(key: string): string;
  /** May hold a secret, so it is never shown. */
  access: string;
}

export type Reach = (url: string) => Promise<Bucket | undefined>;

/** It gives nothing where Snowflake could not be let in, as with a machine's own role or a compatible store. */
export function reachOf({ storageIntegration }: SnowflakeSettings, outside: Outside): Reach {
  return async (url) => {
    const { scheme, bucket } = parseLocation(url);
    const { aws, azure, google } = await outside.cloud();
    const clouds = {
      s3: {
        root: `s3://${bucket}`,
        endpoint: aws?.endpoint,
        keys: aws?.secretAccessKey && {
          AWS_KEY_ID: aws.accessKeyId,
          AWS_SECRET_KEY: aws.secretAccessKey,
          AWS_TOKEN: aws.sessionToken,
        },
      },
      azure: {
        root: `azure://${bucket.replace("/", ".blob.core.windows.net/")}`,
        endpoint: azure?.endpoint,
        keys: azure?.sasToken && { AZURE_SAS_TOKEN: azure.sasToken },
      },
      gs: { root: `gcs://${bucket}`, endpoint: google?.endpoint, keys: undefined },
    };
    if (scheme !== "s3" && scheme !== "azure" && scheme !== "gs") return undefined;
    const { root, endpoint, keys } = clouds[scheme];
    if (endpoint || !(storageIntegration || keys)) return undefined;
    const pairs = Object.entries(keys || {}).flatMap(([name, value]) => (value ? `${name} = ${quoteText(value)}` : []));
    return {
      urlOf: (key) => quoteText(`${root}/${key}`),
      access: storageIntegration
        ? `STORAGE_INTEGRATION = ${quoteName(exactName(storageIntegration))}`
        : `CREDENTIALS = (${pairs.join(" ")})`,
    };
  };
}

const encodings =
  /^(UTF(8|16|16BE|16LE|32)|WINDOWS125[0-6]|ISO8859([1-9]|15)|KOI8R|SHIFTJIS|EUCJP|EUCKR|BIG5|GB18030)$/;

/** A file format's options. Nothing where Snowflake has no way to read files so. */
export function formatOptions(format: FileFormat, values: ValueRules): Options | undefined {
  const { dateFormat, timeFormat, timestampFormat } = values;
  if (
    values.blankIsNull ||
    values.zeroDateIsNull ||
    values.decimalMark ||
    values.cutDecimals ||
    /^epoch/i.test(timestampFormat ?? "")
  )
    return undefined;
  const common = { TRIM_SPACE: values.trim, NULL_IF: values.nullIf };
  if (format.type === "parquet") return { TYPE: "PARQUET", ...common, USE_LOGICAL_TYPE: true, BINARY_AS_TEXT: false };

  const encoding = format.encoding.toUpperCase().replace(/[-_]/g, "");
  if (format.replacement === "?" || !encodings.test(encoding)) return undefined;
  const text = {
    COMPRESSION: format.compression.toUpperCase(),
    ...common,
    DATE_FORMAT: dateFormat,
    TIME_FORMAT: timeFormat,
    TIMESTAMP_FORMAT: timestampFormat,
    REPLACE_INVALID_CHARACTERS: format.replacement !== undefined,
  };
  if (format.type === "json") {
    const json = {
      STRIP_OUTER_ARRAY: format.stripOuterArray,
      STRIP_NULL_VALUES: format.stripNulls,
      ALLOW_DUPLICATE: true,
    };
    return encoding === "UTF8" && !format.recordsKey ? { TYPE: "JSON", ...text, ...json } : undefined;
  }
  if (format.footerRows) return undefined;
  if (format.allowShortRows !== format.allowLongRows || !["", '"', "'"].includes(format.quote)) return undefined;
  return {
    TYPE: "CSV",
    ...text,
    ...csvMarks(format),
    ENCODING: encoding,
    SKIP_HEADER: format.skipLines,
    SKIP_BLANK_LINES: format.skipBlankLines,
    EMPTY_FIELD_AS_NULL: format.emptyIsNull,
    ERROR_ON_COLUMN_COUNT_MISMATCH: !format.allowShortRows,
  };
}

type Marks = Record<"delimiter" | "quote" | "escape", string> & { bareEscape?: string; recordDelimiter?: string };

export function csvMarks({ delimiter, recordDelimiter, quote, escape: escaping, bareEscape }: Marks): Options {
  return {
    FIELD_DELIMITER: delimiter === "\0" ? "NONE" : delimiter,
    RECORD_DELIMITER: recordDelimiter,
    FIELD_OPTIONALLY_ENCLOSED_BY: quote || "NONE",
    ESCAPE: escaping && escaping !== quote ? escaping : "NONE",
    ESCAPE_UNENCLOSED_FIELD: bareEscape ?? "NONE",
  };
}
