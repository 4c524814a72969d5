/**
 * Writes the fixture of a release: a backup of a small installation, and what the API says of it.
 * Run `tsx test/stored/make-backup.ts` before a release that stores anything new, and never change an earlier one's.
 * Then format its JSON with Biome.
 */
import { rmSync, writeFileSync } from "node:fs";
import { version } from "../../api/installation.ts";
import { Api, startServerWithAdmin } from "../support/api.ts";
import { chain, millrace, sql } from "../support/production.ts";
import { temporaryFolder } from "../support/server.ts";

const server = await startServerWithAdmin({ data: temporaryFolder(), env: { MILLRACE_LOG_LEVEL: "error" } });
const admin = await Api.logIn(server.url);
for (const { id, name } of (await admin.query("{ projects { id name } }")).projects)
  await admin.call("deleteProject", { id, confirmName: name });

const project = await admin.createProject("Sales", "Shop");
const [projectId, versionId, environmentId] = [project.id, project.defaultVersion.id, project.defaultEnvironment.id];
const editor = await admin.addUser("editor", projectId, "EDITOR");
await admin.call("setRetention", { runDays: 36_500 }, "__typename");
await admin.call("saveSecret", { projectId, name: "hook", value: "a stored secret" }, "name");
await admin.call("saveProjectFile", { projectId, path: "shop/orders.csv", text: "1,Zoë\n2,Åsa\n" }, "id");
await admin.call(
  "editEnvironmentVariables",
  { projectId, set: [{ name: "region", defaultValue: "north", values: [{ environmentId, value: "south" }] }] },
  "__typename",
);
const definition = {
  authentication: { kind: "bearer", secret: "hook" },
  endpoints: [{ name: "orders", url: "https://api.example.com/orders" }],
};
await admin.call("saveApiProfile", { projectId, name: "Shop", definition }, "name");
const warehouse = {
  kind: "postgres",
  host: "db.example.com",
  database: "sales",
  user: "etl",
  password: "a warehouse's password",
};
const live = await admin.call(
  "createEnvironment",
  { projectId, settings: { name: "Live", restricted: true, warehouse } },
  "id",
);
await admin.call(
  "setCloudCredentials",
  { id: live.id, aws: { accessKeyId: "not-a-key", secretAccessKey: "not-a-secret" } },
  "id",
);
await admin.call("setBucketMappings", { id: live.id, mappings: [{ bucket: "s3://live", folder: "shop" }] }, "id");

const greet = await admin.createJob(
  projectId,
  "Greet",
  chain({ Add: sql("INSERT INTO orders VALUES (3, '${who}')") }, { who: "nobody" }),
);
await admin.call(
  "publishSharedJob",
  { jobId: greet.id, package: "shop", name: "Greet", parameters: [{ variable: "who" }] },
  "number",
);
const steps = {
  Make: sql("CREATE TABLE orders (id INT, name VARCHAR(20))"),
  Load: ["s3-load", { s3ObjectPrefix: "s3://shop/orders.csv", targetTable: "ORDERS" }],
  Name: ["update-scalar", { scalarsToUpdate: [["who", "${region}"]] }],
  Check: sql("SELECT * FROM ready"),
  Greet: ["run-shared-pipeline", { pipelineName: "shop#Greet", version: "1", setScalarVariables: [["who", "${who}"]] }],
};
const load = await admin.createJob(projectId, "Load", { folder: "Daily/Orders", ...chain(steps, { who: "" }) });
await admin.finished(await admin.startRun(load));
await admin.call(
  "createSchedule",
  {
    projectId,
    settings: { name: "Nightly", enabled: false, cron: "30 2 * * *", timeZone: "Europe/Oslo", jobId: load.id },
  },
  "id",
);
await admin.call("deleteJob", { id: (await admin.createJob(projectId, "Deleted")).id });

const model = await admin.createJob(projectId, "Model");
const note = (text: string) => ({ setNote: { position: { x: 0, y: 0 }, text } });
await admin.edit(model, { addComponent: { id: "orders", type: "table-input", properties: { targetTable: "ORDERS" } } });
const branch = await admin.call("createVersion", { parentId: versionId, name: "Branch" }, "id");
await admin.edit({ id: model.id, versionId: branch.id }, note("On the branch"));
await admin.edit(model, note("To be undone"));
await editor.edit(model, note("To be redone"));
await editor.undo(model);

const query = `{
  users { username name isAdministrator }
  settings { retention { runDays } }
  auditLog(search: "saveSecret") { at username action details }
  secrets(projectId: "${projectId}") { name source updatedAt }
  apiProfiles(projectId: "${projectId}") { name definition }
  projectFile(projectId: "${projectId}", path: "shop/orders.csv")
  sharedJobs(projectId: "${projectId}") { fullName revision { number dialect jobs parameters { variable required } } }
  runs(projectId: "${projectId}") { id number status message queuedAt tasks { componentName status rowCount variables } }
  project(id: "${projectId}") {
    id name dialect group { name } grants { role user { username } } variables { name defaultValue }
    schedules { name cron timeZone enabled jobId }
    environments { id name restricted clouds warehouse warehouseSecrets values { name value } bucketMappings { bucket folder } }
    versions {
      id name parentId folders recycleBin { id path }
      jobs { id versionId name folder kind yaml history { at summary user { username } } }
    }
  }
}`;
const base = `test/stored/${version}`;
writeFileSync(`${base}.json`, `${JSON.stringify({ query, data: await admin.query(query) }, null, 2)}\n`);
await server.stop();
rmSync(`${base}.zip`, { force: true });
console.log((await millrace(["backup", `${base}.zip`, "--data", server.data])).output);
