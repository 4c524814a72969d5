import { expect, test } from "vitest";
import { gitFile, orchestration, salesExport, typedPassword, zip } from "../support/matillion.ts";
import { read, yamlJob } from "./reading.ts";

const changed = async (files, from, to) =>
  Buffer.from((await zip(files)).toString("latin1").replaceAll(from, to), "latin1");
/** The zip's directory claims another size for its file. */
async function claiming(size) {
  const bytes = await zip({ "a.json": salesExport + " ".repeat(2 ** 20) });
  bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}
test.each([
  ["cut.json", async () => salesExport.slice(0, 900), /^cut\.json: .*cut short/],
  ["cut.orch.yaml", async () => yamlJob('A: { type: "sta'), /^cut\.orch\.yaml: .*not valid YAML/],
  ["cut.zip", async () => (await zip({ "a.json": salesExport })).subarray(0, 300), /^cut\.zip: .*cut short/],
  ["empty.melt", async () => "", /^empty\.melt: The file is empty/],
  ["other.json", async () => '{"name":"x"}', /^other\.json: This is not a job/],
  [
    "latin.json",
    async () => Buffer.from(salesExport.replace("Nightly", "Crème"), "latin1"),
    /^latin\.json: .*not UTF-8/,
  ],
  [
    "typo.json",
    async () => salesExport.replace(`"${typedPassword}"`, typedPassword),
    /^typo\.json: This is not valid JSON[^&]*$/,
  ],
  [
    "shape.json",
    async () => salesExport.replace('"implementationID":444132438', '"implementationID":"x"'),
    /^shape\.json: .*implementationID/,
  ],
  [
    "loose.json",
    async () => salesExport.replace('"targetID":101', '"targetID":9'),
    /^loose\.json: Main: .*component 9/,
  ],
  [
    "many.json",
    async () => gitFile(orchestration("a", Array(10_001).fill({ implementationID: 1 }))),
    /^many\.json: .*10000 components/,
  ],
  ["deep.json", async () => "[".repeat(100_000), /^deep\.json: .*64 levels/],
  ["deep.tran.yaml", async () => `a: ${"[".repeat(500)}${"]".repeat(500)}`, /^deep\.tran\.yaml: .*64 levels/],
  ["big.orch.yaml", async () => "#".repeat(9 * 2 ** 20), /^big\.orch\.yaml: .*larger than 8 MB/],
  ["up.zip", () => changed({ "xx/a.json": salesExport }, "xx/", "../"), /^up\.zip: .*outside itself, "\.\.\/a\.json"/],
  ["root.zip", () => changed({ "xx/a.json": salesExport }, "xx/", "/x/"), /^root\.zip: .*outside itself/],
  ["bomb.zip", () => claiming(2 ** 31), /^bomb\.zip: .*more than 256 MB/],
  ["liar.zip", () => claiming(10), /^a\.json: The file cannot be read: too many bytes/],
  ["one bad.zip", () => zip({ "a.json": salesExport, "b.json": salesExport.slice(0, 900) }), /^b\.json: .*cut short/],
])("%s is refused by name", async (path, content, message) => {
  await expect(read({ [path]: await content() })).rejects.toThrow(message);
});
