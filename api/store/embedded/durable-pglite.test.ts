import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { openDurablePglite } from "./durable-pglite.ts";

vi.mock("node:fs", async (original) => {
  const real = await original();
  const syncs = { fsyncSync: vi.fn(real.fsyncSync), fdatasyncSync: vi.fn(real.fdatasyncSync) };
  return { ...real, ...syncs, default: { ...real, ...syncs } };
});

it("reaches the disk before each commit returns, and with the names of the log's files", async () => {
  const folder = fs.mkdtempSync(join(tmpdir(), "millrace-test-"));
  const db = await openDurablePglite(folder);
  onTestFinished(() => db.close().then(() => fs.rmSync(folder, { recursive: true })));
  await db.exec("CREATE TABLE t (n int)");

  for (let n = 0; n < 5; n++) {
    fs.fdatasyncSync.mockClear();
    await db.query("INSERT INTO t VALUES ($1)", [n]);
    expect(fs.fdatasyncSync).toHaveBeenCalled();
  }

  const synced = [];
  const sync = fs.fsyncSync.getMockImplementation();
  fs.fsyncSync.mockImplementation((descriptor) => {
    synced.push(fs.fstatSync(descriptor).ino);
    sync(descriptor);
  });
  await db.exec("SELECT pg_switch_wal(); INSERT INTO t VALUES (5); CHECKPOINT");
  expect(synced).toContain(fs.statSync(join(folder, "pg_wal")).ino);
});
