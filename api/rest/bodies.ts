import { messageOf, UserError } from "@millrace/model";
import * as z from "zod";

export const text = z
  .string()
  .refine((each) => !/[\0\p{Cs}]/u.test(each), "Text cannot hold a NUL or half of a character");

/** JSON's numbers are doubles, which are sure to keep only 15 digits. */
const shortNumber = z
  .number()
  .refine(
    (number) => Math.abs(number) < 1e15 && Number(number.toPrecision(15)) === number,
    "Put a number of more than 15 digits in quotes",
  );

const value = z
  .union([text, shortNumber, z.boolean(), z.null()], "Give text, a number or null")
  .transform((each) => String(each ?? ""));

export const scalarValues = z
  .record(text, value)
  .nullish()
  .transform((values) => values ?? {});

export const gridValues = z
  .record(text, z.array(z.array(value)))
  .nullish()
  .transform((grids) => grids ?? undefined);

/** `what` names it in messages. */
export function parseJson<Schema extends z.ZodType>(json: string, schema: Schema, what: string): z.output<Schema> {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new UserError(`The ${what} is not JSON: ${messageOf(error)}`);
  }
  const { success, data, error } = schema.safeParse(parsed);
  if (success) return data;
  const [{ path = [], message = "" } = {}] = error.issues;
  throw new UserError(`The ${what} is wrong${path.length > 0 ? ` at ${path.join(".")}` : ""}: ${message}.`);
}
