import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createFileStore, folderBucket, localOutside } from "../index.ts";

const root = mkdtempSync(join(tmpdir(), "millrace-test-"));
afterAll(() => rmSync(root, { recursive: true }));
mkdirSync(join(root, "files/bucket/in"), { recursive: true });
for (const path of ["secret", "files/bucket/in/b", "files/bucket/in/a", "files/bucket/index", "files/bucket/z"])
  writeFileSync(join(root, path), "");
symlinkSync(join(root, "secret"), join(root, "files/bucket/link"));
symlinkSync(root, join(root, "files/linked"));
const store = createFileStore({ outside: localOutside(), projectFiles: folderBucket(join(root, "files")) });

test("lists by prefix, as an object store does", async () => {
  expect((await store.list("s3://bucket/in")).map(({ key }) => key)).toEqual(["in/a", "in/b", "index"]);
  expect((await store.list("s3://bucket/in/a")).map(({ url }) => url)).toEqual(["s3://bucket/in/a"]);
});

test.each(["s3://../secret", "s3://bucket/../../secret", "s3://bucket/link", "s3://linked/"])(
  "never leaves its folder for %s",
  async (url) => {
    await expect(store.list(url)).rejects.toThrow("leads outside");
  },
);

test("names a missing bucket and a location that is not one", async () => {
  await expect(store.list("s3://lost/")).rejects.toThrow('bucket "lost"');
  await expect(store.list("bucket/in")).rejects.toThrow("not a location");
});
