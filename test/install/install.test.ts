import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, it } from "vitest";
import { Api, startServerWithAdmin } from "../support/api.ts";
import { removeLeftovers, temporaryFolder } from "../support/server.ts";

afterAll(removeLeftovers);

// Vitest's own NODE_ENV would change how the git install builds the editor. npm 12 refuses git URLs unless told.
const env = { ...process.env, NODE_ENV: undefined, npm_config_allow_git: "root" };
const run = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });

async function tarball() {
  const folder = temporaryFolder();
  const { stdout } = await run(".", "npm", "pack", "--silent", "--pack-destination", folder);
  return join(folder, stdout.trim().split("\n").at(-1));
}

/** Itself, and what is asked for by the two pinned libraries with native parts, which the package cannot hold. */
const unlocked = /^(millrace|detect-libc|asn1|bcrypt-pbkdf|tweetnacl|safer-buffer|cpu-features|buildcheck|nan)@/;

function releasesIn(lockFile) {
  const { packages } = JSON.parse(readFileSync(lockFile, "utf8"));
  return Object.entries(packages).map(([path, { version }]) => `${path.split("node_modules/").at(-1)}@${version}`);
}

const acceptance = resolve("../shared/acceptance");

it.each([
  ["a tarball", tarball],
  // This one has only what is committed.
  ["a git URL", async () => `git+${pathToFileURL(".").href.replace(/\/$/, "")}`],
])("a copy installed from %s runs the example and serves the editor", async (_name, source) => {
  const home = temporaryFolder();
  writeFileSync(join(home, "package.json"), "{}");
  await run(home, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", await source());
  const installed = join(home, "node_modules/millrace");
  const command = join(home, "node_modules/.bin/millrace");

  const tested = new Set(releasesIn("package-lock.json"));
  const untested = releasesIn(join(home, "node_modules/.package-lock.json")).filter((each) => !tested.has(each));
  expect(untested.filter((each) => !unlocked.test(each))).toEqual([]);

  const { stdout, stderr } = await run(
    home,
    command,
    "run",
    "Build warehouse",
    "--project",
    join(installed, "examples/flights"),
    "--json",
  );
  expect(JSON.parse(stdout).status).toBe("SUCCESS");
  expect(stderr).not.toContain("Warning");
  if (existsSync(acceptance)) {
    await run(installed, process.execPath, join(acceptance, "run.mjs"), join(acceptance, "cases/load/flights"));
  }

  const server = await startServerWithAdmin({ command, data: temporaryFolder() });
  const page = await (await fetch(`${server.url}/editor`)).text();
  const [script] = /\/_next\/static\/[^"]+\.js/.exec(page);
  expect((await fetch(server.url + script)).status).toBe(200);
  const admin = await Api.logIn(server.url);
  const { projects } = await admin.query("{ projects { defaultVersion { jobs { id name } } } }");
  const build = projects[0].defaultVersion.jobs.find(({ name }) => name === "Build warehouse");
  expect((await admin.finished(await admin.startRun(build))).status).toBe("SUCCESS");
  await server.stop();
  expect(server.output).not.toContain("Warning");
});
