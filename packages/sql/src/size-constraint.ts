/** DuckDB forgets a VARCHAR's size, so a CHECK constraint keeps it. */
import { type Dialect, doubleQuoted } from "./dialect.ts";

const unlimitedSize = 16_777_216;

type Sized = { kind: string; size?: number };

/** A test that `text` fits the type in the project's dialect, where it might not. */
function fitsSize(text: string, { kind, size }: Sized, { textSizeUnit }: Dialect): string | undefined {
  if (kind !== "text" || !size || size >= unlimitedSize || !textSizeUnit) return undefined;
  // Redshift, which counts bytes, drops blanks that do not fit.
  return `${textSizeUnit === "bytes" ? `strlen(rtrim(${text}, ' '))` : `length(${text})`} <= ${size}`;
}

export function sizeConstraint({ name, type }: { name: string; type: Sized }, project: Dialect): string | undefined {
  const fits = fitsSize(doubleQuoted(name), type, project);
  return fits && `CHECK (${fits})`;
}

const constraint =
  /(?:, )?CHECK ?\(\((length|strlen)\((?:rtrim\()?("(?:[^"]|"")+"|[^\s"(),]+)(?:, ' '\))?\) <= (\d+)\)\)/g;

/** The constraints in DuckDB's text of a table or of a failure. `text` is each as it stands there, with its comma. */
export function sizeConstraintsIn(sql: string): { name: string; size: number; unit: string; text: string }[] {
  return [...sql.matchAll(constraint)].map(([text, measure, name = "", size]) => ({
    name: name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name,
    size: Number(size),
    unit: measure === "length" ? "characters" : "bytes",
    text,
  }));
}
