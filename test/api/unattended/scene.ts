/** Two servers' parts share a real PostgreSQL, on a clock that the tests set. Runs are queued, and ended by hand. */
import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { log } from "../../../api/log.ts";
import type { Services } from "../../../api/services.ts";
import type { Api } from "../../support/api.ts";
import { startPostgres } from "../../support/postgres.ts";
import { chain, sql } from "../../support/production.ts";
import { removeLeftovers } from "../../support/server.ts";
import { openTestServices } from "../../support/services.ts";

export const never = new AbortController().signal;
export const at = (time) => new Date(`2026-${time}Z`);
export let servers: Awaited<ReturnType<typeof openTestServices>>[];
export let services: Services;
export let db: Services["db"];
export let admin: Api;
export let project: { id: string; defaultEnvironment: { id: string } };
export let job: { id: string; versionId: string };
let count = 0;

const newUser = async (username, isAdministrator = false) =>
  servers[0].as(await db.user.create({ data: { username, name: username, isAdministrator } }));
export const onBoth = (work) => Promise.all(servers.map((server) => work(server.services)));
export const runs = () => db.run.findMany({ where: { projectId: project.id }, orderBy: { number: "asc" } });

export async function newEditor() {
  const editor = await newUser(`editor${++count}`);
  await admin.setRole(editor.userId, project.id, "EDITOR");
  return editor;
}

export async function storeRuns(rows) {
  const { id, number, grids, ...model } = await db.run.findUnique({ where: { id: await admin.startRun(job) } });
  await db.run.delete({ where: { id } });
  return db.run.createManyAndReturn({ data: rows.map((row) => ({ ...model, status: "SUCCESS", ...row })) });
}

/** Sets the variables above: the servers once, and the project and its job anew for each test. */
export function useTwoServers() {
  const { level } = log;
  beforeAll(async () => {
    log.level = "silent";
    const location = {
      databaseUrl: await (await startPostgres()).createDatabase(),
      secretKey: randomBytes(32).toString("base64"),
    };
    servers = [await openTestServices(location), await openTestServices(location)];
    ({ services } = servers[0]);
    ({ db } = services);
    admin = await newUser("admin", true);
  });

  beforeEach(async () => {
    await db.project.deleteMany();
    project = await admin.createProject("Project");
    job = await admin.createJob(project.id, "Load", chain({ One: sql("SELECT 1") }, { region: "north" }));
  });

  afterAll(async () => {
    for (const server of servers) await server.close();
    removeLeftovers();
    log.level = level;
  });
}
