/**
 * Millrace on its embedded store and n8n on SQLite, by one method, in turn. The figures are medians of three. A second
 * start is timed until the first page is served, and the memory of all its processes is read 15 s later. A step adds one
 * to a variable, through a JavaScript expression, and is saved in the run's history; its time is the slope between
 * chains of 20 and 200. In both, the caller waits for the run's end and does not watch its steps.
 * n8n saves after each step. Millrace waits for a save only before a step that writes, and saves these in batches.
 * n8n takes 2.3 GiB to install, needs a C++ compiler, and is run under bubblewrap with no network.
 */
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Api, startServerWithAdmin } from "../support/api.ts";
import { chain } from "../support/production.ts";
import type { TestServer } from "../support/server.ts";
import { alternately, asMemory, compared, type Figure, median, timeMs } from "./figure.ts";
import { peerFolder } from "./peers/install.ts";
import { residentMebibytes } from "./processes.ts";
import { idleAfterMs, perStepMs, type ServerFigures, untilServed } from "./server-method.ts";

async function millrace(): Promise<ServerFigures> {
  const first = await startServerWithAdmin();
  await first.stop();
  let server: TestServer;
  const startMs = await timeMs(async () => {
    server = await startServerWithAdmin({ data: first.data });
    await untilServed(server.url, "/_next/");
  });
  await setTimeout(idleAfterMs);
  const idleMebibytes = residentMebibytes(server.pid);

  const admin = await Api.logIn(server.url);
  const project = await admin.createProject("Steps");
  const [ended, feed] = [new Set<string>(), new EventEmitter()];
  const following = (async () => {
    const runs = admin.subscribe(`subscription { projectRuns(projectId: "${project.id}") { id finishedAt } }`);
    for await (const { projectRuns: run } of runs) if (run.finishedAt) feed.emit("end", ended.add(run.id));
  })();
  await setTimeout(500);
  const stepMs = await perStepMs(async (length) => {
    const add = ["update-scalar", { scalarsToUpdate: [["n", "${Number(n) + 1}"]] }];
    const steps = Object.fromEntries(Array.from({ length }, (_, at) => [`Add ${at}`, add]));
    const job = await admin.createJob(
      project.id,
      `${length} steps`,
      chain({ ...steps, End: ["end-success"] }, { n: "0" }),
    );
    return async () => {
      const id = await admin.startRun(job);
      while (!ended.has(id)) await once(feed, "end");
      const { run } = await admin.query(`{ run(id: "${id}") { tasks(after: ${length + 1}) { variables } } }`);
      return Number(run.tasks[0].variables.n);
    };
  });
  // The subscription ends with the server.
  await Promise.allSettled([following, server.stop()]);
  return { startMs, idleMebibytes, stepMs };
}

async function n8n(): Promise<ServerFigures> {
  // Its own xlsx is a tarball from outside the registry. No step that is measured uses it.
  const folder = peerFolder("n8n", { dependencies: { n8n: "2.8.4" }, overrides: { xlsx: "0.18.5" } }, (installed) =>
    execFileSync("npx", ["node-gyp", "rebuild"], { cwd: join(installed, "node_modules/sqlite3"), stdio: "ignore" }),
  );
  const offline = ["--unshare-net", "--unshare-pid", "--die-with-parent", "--dev-bind", "/", "/", "--proc", "/proc"];
  const script = [process.execPath, "--import", "tsx", "test/bench/peers/n8n.ts", folder];
  return JSON.parse(execFileSync("bwrap", [...offline, ...script], { encoding: "utf8" }));
}

export async function measure(): Promise<Figure[]> {
  const [ours, theirs] = await alternately(3, millrace, n8n);
  const both = (key: keyof ServerFigures) => ({
    ours: median(ours.map((figures) => figures[key])),
    peer: "n8n",
    theirs: median(theirs.map((figures) => figures[key])),
  });
  return [
    compared("One flow step on the server, history saved", { ...both("stepMs"), most: 0.1 }),
    compared("Warm start to first page", { ...both("startMs"), most: 0.5 }),
    compared("Idle memory", { ...both("idleMebibytes"), most: 1, format: asMemory }),
  ];
}
