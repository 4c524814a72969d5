import { dialects } from "@millrace/sql";
import { expect, test } from "vitest";
import { Expansion } from "./expansion.ts";

const values = {
  name: { type: "text", text: "ab" },
  nested: { type: "text", text: "${name}" },
  odd: { type: "text", text: `'"\\` },
  n: { type: "numeric", text: "-41" },
  big: { type: "numeric", text: "12345678901234567890" },
  none: { type: "numeric", text: null },
  day: { type: "datetime", text: "2016-01-31 00:00:00.000" },
  given: { type: "text", text: "1; DROP", untrusted: true },
  "sysvar.environment.name": { type: "text", text: "Live" },
};
const expand = (text) => Expansion.of(text, (name) => (Object.hasOwn(values, name) ? values[name] : undefined));

test.each([
  ["${ name }-${nested}", "ab-${name}"],
  ["${big} ${big + 1n}", "12345678901234567890 12345678901234567891"],
  ['${name.toUpperCase()} ${n + 1} ${{ a: "}" }.a}', "AB -40 }"],
  ['${day.add("months", 1).format("yyyy/MM/dd")}', "2016/02/29"],
  ['${dt.parse("dd.MM.yyyy", "02.03.2020") > day}', "true"],
  ["${sysvar.environment.name.toLowerCase()}", "live"],
  ["${typeof process} ${typeof require}", "undefined undefined"],
])("expands %s", async (typed, text) => {
  expect((await expand(typed)).text).toBe(text);
});

test.each([
  ["${lost}", '"lost" is not declared'],
  ["${lost + 1}", '"lost" is not declared'],
  ["${name", "no closing brace"],
  ["${name.size}", "undefined"],
  ['${day.add("moons", 1)}', '"moons" is not a unit'],
  ["${(() => { for (;;); })()}", "ran for more than"],
  ["${(function f() { return 1 + f(); })()}", "stack overflow"],
  ['${(function f(n) { return n ? 1 + f(n - 1) : JSON.parse("[".repeat(1e5)); })(28)}', "stack overflow"],
  ["${new ArrayBuffer(2 ** 28)}", "out of memory"],
])("refuses %s, and works afterwards", async (typed, message) => {
  await expect(expand(typed)).rejects.toThrow(message);
  expect((await expand("${(function f(n) { return n && 1 + f(n - 1); })(300)}")).text).toBe("300");
});

test.each([
  ["(globalThis.left = name)", "typeof left", "undefined"],
  ["name", "typeof globalThis['na' + 'me']", "undefined"],
  ["(String.prototype.trim = () => name, 1)", "' a '.trim()", "a"],
  ["(JSON.parse = null, Object.freeze(globalThis), 1)", "n + 1", "-40"],
  ["(globalThis.left = new Uint8Array(2e7).fill(97)).length", "new Uint8Array(2e7).includes(97)", "false"],
])("leaves nothing of %s for the next expression", async (first, next, text) => {
  await expand(`\${(${first})}`);
  expect((await expand(`\${${next}}`)).text).toBe(text);
});

test("gives a new random number each time", async () => {
  const [first, second] = (await expand("${Math.random()} ${Math.random()}")).text.split(" ");
  expect(first).not.toBe(second);
});

test.each([
  ["snowflake", "'${odd}' \"${odd}\"", `'''"\\\\' "'""\\"`],
  ["duckdb", "'${odd}' E'${odd}'", `'''"\\' E'''"\\\\'`],
  ["snowflake", "'it\\'s \\${odd}'", `'it\\'s \\\\''"\\\\'`],
  ["snowflake", "-- it's ${given}\n5-${n}, ${none}", "-- it's \n5- -41, NULL"],
  ["duckdb", "/* /* */ ' */ '${given}' ${raw(given)}", "/* /* */ ' */ '1; DROP' 1; DROP"],
])("escapes for %s in %s", async (dialect, typed, sql) => {
  expect((await expand(typed)).sql(dialects[dialect])).toBe(sql);
});

test.each(["${given}", "'a''' ${given}", "${given.trim()}", "${raw(name) + given}", "$$ ${given} $$"])(
  "keeps a caller's text out of %s",
  async (typed) => {
    const expansion = await expand(typed);
    expect(() => expansion.sql(dialects.snowflake)).toThrow("must be a name or a number");
  },
);
