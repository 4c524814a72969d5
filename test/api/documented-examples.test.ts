import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { Api, adminPassword } from "../support/api.ts";
import { sharedServer } from "../support/shared-server.ts";

const scene = sharedServer();

it("runs the examples of docs/api.md in order", async () => {
  const blocks = [...readFileSync("docs/api.md", "utf8").matchAll(/```\w*\n(.*?)```/gs)].map(([, text]) => text);
  const [curl, logIn, token, projects, create, edit, change, read, start, wait, follow, join, ...untested] = blocks;
  expect(untested).toEqual([]);

  const { url } = scene.server;
  const stranger = new Api(url);
  const login = await stranger.post(logIn, { username: "admin", password: adminPassword });
  const issued = await stranger.post(token, {}, { cookie: login.headers.getSetCookie()[0].split(";")[0] });
  const api = new Api(url, (await issued.json()).data.createApiToken.secret);
  const outputOf = async (program, args, variables = {}) => {
    const env = { PATH: process.env.PATH, MILLRACE_URL: url, MILLRACE_TOKEN: api.token, ...variables };
    return (await promisify(execFile)(program, args, { env })).stdout;
  };
  const node = (script, variables) => outputOf(process.execPath, ["--input-type=module", "-e", script], variables);

  const [{ id: projectId, name }] = (await api.query(projects)).projects;
  expect(JSON.parse(await outputOf("sh", ["-c", curl])).data.projects).toContainEqual({ id: projectId, name });

  const jobId = (await api.query(create, { projectId })).createJob.id;
  await api.query(edit, { jobId });
  await api.query(change, { jobId });
  expect((await api.query(read, { jobId })).job).toMatchObject({
    inspection: { diagnostics: [] },
    sample: { rows: [1, 2, 3].map((n) => [n, n * n]) },
  });

  const runId = (await api.query(start, { jobId })).startRun.id;
  const { room } = (await api.query("query ($jobId: ID!) { job(id: $jobId) { room } }", { jobId })).job;
  const [waited, followed, joined] = await Promise.all([
    node(wait, { JOB_ID: jobId }),
    node(follow, { RUN_ID: runId }),
    node(join, { ROOM: room }),
  ]);
  expect(waited).toMatch(/^SUCCESS .*10 rows/);
  expect(followed).toContain("Rewrite Table SUCCESS 10\n");
  // An empty document has two bytes.
  expect(joined).toMatch(/^\d{3,} bytes/);
});
