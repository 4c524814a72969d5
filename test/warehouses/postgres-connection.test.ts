import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createOutside, Guard, localOutside } from "@millrace/connectors";
import { sessionOf } from "@millrace/engine";
import { openWarehouse, settingsFromUrl } from "@millrace/warehouses";
import { expect, onTestFinished, test, vi } from "vitest";
import { startPostgres } from "../support/postgres.ts";
import { directly } from "../support/postgres-warehouse.ts";
import { temporaryFolder } from "../support/server.ts";

test("a connection verifies its certificate, passes the guard, and says what to fix", async () => {
  const folder = temporaryFolder();
  const [key, certificate, rules] = ["key", "certificate", "rules"].map((name) => join(folder, name));
  const subject = ["-subj", "/CN=db.example", "-addext", "subjectAltName=DNS:db.example"];
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", key, "-out", certificate, ...subject],
    { stdio: "ignore" },
  );
  writeFileSync(rules, "host all postgres all trust\nhostssl all ann all scram-sha-256\n");
  chmodSync(folder, 0o755);
  if (process.getuid() === 0) execFileSync("chown", ["postgres", key]);
  const server = await startPostgres({ ssl: "on", ssl_key_file: key, ssl_cert_file: certificate, hba_file: rules });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await server.stop();
  });
  await directly(`postgres://postgres@127.0.0.1:${server.port}/postgres`, "CREATE USER ann PASSWORD 'p@ss'");
  vi.stubEnv("PGPASSWORD", "p@ss");

  const settings = await settingsFromUrl(`postgres://ann:p%40ss@db.example:${server.port}/postgres`);
  async function check(changes: object, allowsLoopback = true) {
    const guard = new Guard({ allowsLoopback: () => allowsLoopback, resolver: async () => ["127.0.0.1"] });
    const warehouse = await openWarehouse(
      { ...settings, ...changes },
      { outside: createOutside({ ...localOutside(), guard }) },
    );
    const checking = sessionOf({ warehouse, dialect: "snowflake", environment: {} }).check();
    return String(await checking.catch(String).finally(() => warehouse.close()));
  }
  const caCertificate = readFileSync(certificate, "utf8");
  expect(await check({})).toContain("Give its CA certificate");
  expect(await check({ caCertificate, host: "other.example" })).toContain('is not for "other.example"');
  expect(await check({ caCertificate }, false)).toContain("server's own machine");
  expect(await check({ tls: "off" })).toContain("without TLS");
  expect(await check({ caCertificate, password: "wrong" })).toContain("refused the password");
  expect(await check({ caCertificate, password: undefined })).toContain("needs a password");
  expect(await check({ caCertificate })).toMatch(
    /^ann cannot create tables in .*CREATE SCHEMA millrace AUTHORIZATION ann/,
  );
});
