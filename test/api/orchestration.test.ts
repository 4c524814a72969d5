import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { needs } from "../../packages/components/src/testing-steps.ts";
import { runUpdatesQuery } from "../support/api.ts";
import { temporaryFolder } from "../support/server.ts";
import { sharedServer } from "../support/shared-server.ts";

const scene = sharedServer({ env: { SERVER_ONLY: "in the server's environment" } });

/** Start, then the steps one after another. Their ids are "0", "1", ... */
async function chain(...steps) {
  const job = await scene.newJob({ kind: "ORCHESTRATION" });
  const [start] = (await scene.admin.read(job)).components;
  const edits = steps.flatMap(([type, properties], at) => [
    { addComponent: { id: String(at), type, name: `Step ${at}`, properties } },
    { addLink: { source: at ? String(at - 1) : start.id, target: String(at), kind: "UNCONDITIONAL" } },
  ]);
  await scene.admin.edit(job, ...edits);
  return job;
}

async function run(job, options = {}) {
  return scene.admin.finished((await scene.admin.call("startRun", { jobId: job.id, ...options }, "id")).id);
}

const print = (...names) => ["print-variables", { variablesToPrint: names.map((variable) => ({ variable })) }];
const lastMessage = async (job, options?) => (await run(job, options)).tasks.at(-1).message;
const editVariables = (args) =>
  scene.admin.call("editEnvironmentVariables", { projectId: scene.project.id, ...args }, "variables { name }");

it("gives a variable its value in each environment, and refuses one of the wrong type by name", async () => {
  const other = await scene.admin.call(
    "createEnvironment",
    { projectId: scene.project.id, settings: { name: "Other" } },
    "id",
  );
  const limit = { name: "limit", type: Symbol("NUMERIC"), defaultValue: "10" };
  await editVariables({ set: [{ ...limit, values: [{ environmentId: other.id, value: "20" }] }] });
  const job = await chain(print("limit", "environment_name"));
  expect(await lastMessage(job)).toMatch(/limit\D+10.*Development/s);
  expect(await lastMessage(job, { environmentId: other.id })).toMatch(/limit\D+20.*Other/s);

  await expect(
    editVariables({ set: [{ ...limit, values: [{ environmentId: other.id, value: "3,000" }] }] }),
  ).rejects.toThrow(/limit.*3000/);
  await expect(editVariables({ set: [{ name: "limit", type: Symbol("DATETIME") }] })).rejects.toThrow(
    '"limit" in Other is not datetime',
  );
  expect(await editVariables({ set: [{ ...limit, name: "most", oldName: "limit" }] })).toEqual({
    variables: [{ name: "most" }],
  });
  expect(await editVariables({ remove: ["most"] })).toEqual({ variables: [] });
});

it("manages a job's grid variables and exports", async () => {
  await scene.admin.call(
    "saveProjectFile",
    { projectId: scene.project.id, path: "sql/two.sql", text: "SELECT 1 UNION ALL SELECT 2" },
    "id",
  );
  const job = await chain(
    ["sql-executor", { scriptLocation: "File", fileName: "sql/two.sql" }],
    print("rows", "cities"),
  );
  const { exportSources } = await scene.admin.read(job, 'exportSources(componentId: "0")');
  const { value } = exportSources.scalars.find(({ label }) => label === "Row Count");
  const cities = { name: "cities", type: "GRID", columns: [{ name: "city", type: "text" }], rows: [{ city: "Oslo" }] };
  await scene.admin.edit(
    job,
    { setVariable: { name: "rows", type: "NUMERIC" } },
    { setVariable: cities },
    { updateComponent: { id: "0", exports: [{ variable: "rows", value }] } },
  );
  expect((await scene.admin.read(job, "variables { name type columns rows }")).variables[1]).toEqual(cities);
  expect(await lastMessage(job)).toMatch(/rows\D+2.*Oslo/s);
});

it("runs one component, or from one on", async () => {
  const job = await chain(...["SELECT 1", "SELECT 2", "SELECT 3"].map((sqlScript) => ["sql-executor", { sqlScript }]));
  const namesRun = async (options) => (await run(job, options)).tasks.map(({ componentName }) => componentName);
  expect(await namesRun({ componentId: "1" })).toEqual(["Step 1"]);
  expect(await namesRun({ componentId: "1", onward: true })).toEqual(["Step 1", "Step 2"]);
});

describe("scripts on the server", () => {
  beforeEach((context) => needs(context, "python3", "bwrap"));

  it("cannot read the data folder, the store's socket or the server's environment, or reach the server", async () => {
    const probe = `
import glob, os, socket
def attempt(act):
    try: return act()
    except OSError: return "refused"
print("key", attempt(lambda: open(${JSON.stringify(join(scene.server.data, "secret.key"))}).read()))
print("folder", attempt(lambda: os.listdir(${JSON.stringify(scene.server.data)})))
print("sockets", glob.glob("/tmp/**/.s.PGSQL.*", recursive=True))
print("environment", [path for path in glob.glob("/proc/*/environ") if b"SERVER_" + b"ONLY" in attempt(lambda: open(path, "rb").read())])
print("network", attempt(lambda: socket.create_connection(("127.0.0.1", ${scene.server.port}), 2)))`;
    const message = await lastMessage(await chain(["python-script", { script: probe }]));
    expect(message.trim().split("\n")).toEqual([
      "key refused",
      "folder refused",
      "sockets []",
      "environment []",
      "network refused",
    ]);
    expect(
      await lastMessage(await chain(["bash-script", { script: `env; ls ${scene.server.data}/store` }])),
    ).not.toMatch(/SERVER_ONLY|PG_VERSION/);
  });

  it("stream their output, and stop when the run is cancelled", async () => {
    const runId = await scene.admin.startRun(await chain(["bash-script", { script: "echo begun; sleep 600" }]));
    let status = "";
    for await (const { runUpdates } of scene.admin.subscribe(runUpdatesQuery, { runId })) {
      status = runUpdates.run.status;
      if (runUpdates.tasks.some((task) => task.status === "RUNNING" && task.message?.includes("begun"))) {
        await scene.admin.call("cancelRun", { id: runId }, "id");
      }
    }
    expect(status).toBe("CANCELLED");
  });

  it("get the cloud credentials only when they ask, and never show them", async () => {
    const aws = { accessKeyId: "AKIDEXAMPLE", secretAccessKey: "a-secret-access-key" };
    await scene.admin.call("setCloudCredentials", { id: scene.project.defaultEnvironment.id, aws }, "clouds");
    const script = 'echo "length ${#AWS_SECRET_ACCESS_KEY} $AWS_SECRET_ACCESS_KEY"';
    expect(await lastMessage(await chain(["bash-script", { script }]))).toContain("length 0");
    const message = await lastMessage(await chain(["bash-script", { script, cloudCredentials: "Yes" }]));
    expect(message).toContain("length 19");
    expect(message).not.toContain(aws.secretAccessKey);
  });

  it("use the Python environment that an administrator chose", async () => {
    const python = join(temporaryFolder(), "team");
    execFileSync("python3", ["-m", "venv", "--without-pip", python]);
    const packages = execFileSync(join(python, "bin/python"), ["-c", "import site; print(site.getsitepackages()[0])"])
      .toString()
      .trim();
    mkdirSync(packages, { recursive: true });
    writeFileSync(join(packages, "team_tools.py"), 'greeting = "from the team"');

    const job = await chain(["python-script", { script: "import team_tools\nprint(team_tools.greeting)" }]);
    expect(await lastMessage(job)).toContain("No module named");
    await scene.admin.call("setScriptSettings", { python, allowNetwork: false }, "scripts { python }");
    expect(await lastMessage(job)).toContain("from the team");
  });
});

it("has logged no fault", () => {
  expect(scene.server.output).not.toMatch(/"level":"(?!info")/);
});
