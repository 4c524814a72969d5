import { UserError } from "@millrace/model";

const variant = /\bvariant_normalize\b|::\s*"?variant\b|\bAS\s+"?variant"?\s*(?:\[\d*\]\s*)*\)/i;
const stringOrComment = /("[^"]*")|'[^']*'|--.*|\/\*[\s\S]*?\*\//g;

/** DuckDB 1.5 takes the whole process down when it normalises or compares a VARIANT made of JSON with a repeated key. */
export function withoutCrashes(sql: string): string {
  if (/variant/i.test(sql) && variant.test(sql.replace(stringOrComment, "$1 "))) {
    throw new UserError("DuckDB's variant_normalize and casts to its VARIANT can crash it, and are refused. Use JSON.");
  }
  return sql;
}
