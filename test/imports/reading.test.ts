import {
  fileInMemory,
  migrationReport,
  projectFolderFiles,
  readImport,
  readProjectFolder,
  sharedJobCallOf,
  withOnly,
  writeApiExport,
  zipOf,
} from "@millrace/formats";
import { migrationText } from "@millrace/model";
import { describe, expect, test } from "vitest";
import {
  component,
  fromGrid,
  gitFile,
  ids,
  orchestration,
  password,
  projectExport,
  salesExport,
  salesJobs,
  transformation,
  typedPassword,
  variable,
  zip,
} from "../support/matillion.ts";

/** One file is taken as chosen, and several as a folder's. */
function read(files, options = {}) {
  const entries = Object.entries(files);
  return readImport(
    entries.map(([path, content]) => fileInMemory(path, Buffer.from(content), entries.length === 1)),
    { name: "Sales", ...options },
  );
}

const filesOf = (project) => Object.fromEntries(projectFolderFiles(project));
const jobFilesOf = (project) => ({ ...filesOf(project), "millrace.yaml": "" });
const pathsOf = ({ jobs }) => jobs.map(({ folder, name }) => `${folder}/${name}`);

/** A step by itself, as it is read and as it is reported. */
async function step(id, settings, rest = {}, destination = {}) {
  const project = await read({
    "a.ORCHESTRATION": gitFile(orchestration("a", [component(id, "Step", settings, rest)])),
  });
  const { problems } = (await migrationReport(project, destination)).jobs[0].components[1];
  return { ...project.jobs[0].components[1], problems };
}

const yamlJob = (...steps) =>
  `type: orchestration\npipeline:\n  components:\n    Start: { type: start }\n${steps.map((each) => `    ${each}\n`).join("")}`;

describe("containers", () => {
  test("a project's export gives its folders, layout, notes, calls, variables and environments", async () => {
    const project = await read({ "sales.json": salesExport });
    const [, main, model] = project.jobs;
    expect(pathsOf(project)).toEqual(["Sales/Fetch", "Sales/Main", "Sales/Model"]);
    expect(project.folders).toEqual(["Sales", "Empty"]);
    expect(main).toMatchObject({
      description: "About Main",
      components: [{ position: { x: -480, y: 72 } }, { properties: { transformationJob: model.id } }],
      links: [{ kind: "unconditional" }],
      notes: [
        {
          text: "**Nightly** build",
          theme: "green",
          position: { x: -510, y: -165 },
          size: { width: 420, height: 135 },
        },
      ],
    });
    expect(project.variables).toMatchObject([{ name: "factor", type: "numeric", scope: "shared" }]);
    expect(project.environments).toEqual([
      { name: "Live", defaultDatabase: "DW", defaultSchema: "GOLD", values: { factor: "10" } },
      { name: "Test", defaultDatabase: "TEST", defaultSchema: "S", values: { factor: "2" } },
    ]);
  });

  const bare = salesJobs.map(({ name, type, body }) => ({ name, type, body }));
  const git = Object.fromEntries(
    bare.map((job) => [`repository/ROOT/Sales/${job.name} (1).${job.type}`, gitFile(job)]),
  );
  const api = {
    objects: bare.map(({ name, type, body }) => ({ jobObject: body, info: { name, type }, path: ["ROOT", "Sales"] })),
  };
  const { jobsTree, orchestrationJobs, transformationJobs } = JSON.parse(
    salesExport.replaceAll("About ", "").replace(/"description":"\w+"/g, '"description":""'),
  );
  const backup = {
    groups: [
      { name: "G", orchestrationJobs, transformationJobs, projects: [{ name: "P", versions: { 1: { jobsTree } } }] },
    ],
  };
  test.each([
    ["an API export", async () => ({ "api.json": JSON.stringify(api) })],
    ["a backup", async () => ({ "backup.json": JSON.stringify(backup) })],
    [
      "a zip with litter",
      async () => ({ "r.zip": await zip({ ...git, "__MACOSX/._a.ORCHESTRATION": "\0", "package.json": "{" }) }),
    ],
    [
      "UTF-16 under another name",
      async () => ({ "export.txt": Buffer.from(`\ufeff${JSON.stringify(api, null, 1)}`, "utf16le") }),
    ],
    [
      "a byte order mark and CRLF",
      async () => ({ export: `\ufeff${JSON.stringify(api, null, 1).replaceAll("\n", "\r\n")}` }),
    ],
  ])("%s gives the same jobs as Git files", async (_, files) => {
    const expected = await read(git);
    expect(pathsOf(expected)).toEqual(["Sales/Fetch", "Sales/Main", "Sales/Model"]);
    expect(jobFilesOf(await read(await files()))).toEqual(jobFilesOf(expected));
  });

  test("the dialect is the one recorded, or else the one that the labels show", async () => {
    const plain = gitFile(orchestration("a", []));
    const sorted = gitFile(orchestration("a", [component(ids.createTable, "T", { "Distribution Style": "Even" })]));
    expect(
      (await read({ "ROOT/a.ORCHESTRATION": plain, ".build_version": '{"environment":"redshift"}' })).dialect,
    ).toBe("redshift");
    expect((await read({ "a.ORCHESTRATION": sorted })).dialect).toBe("redshift");
    expect((await read({ "a.ORCHESTRATION": plain })).dialect).toBe("snowflake");
  });

  test("a job for Databricks is known despite its Offset, and gives its edition to one that shows none", async () => {
    const input = component(ids.tableInput, "In", { Table: "t", "-Offset Type": "None", "-Offset": "" });
    const constant = component(ids.calculator, "Add", { Calculations: [['"text"', "c"]] });
    const { jobs } = await read({
      "a.TRANSFORMATION": gitFile(transformation("a", [input])),
      "b.TRANSFORMATION": gitFile(transformation("b", [constant])),
    });
    expect(jobs[1].components[0].properties.calculations).toMatchObject([{ expression: "'text'" }]);
  });

  test("the report names the variables that an export without environments leaves blank", async () => {
    const { notes } = await read({ a: projectExport([], { variables: [{ name: "target_schema", type: "TEXT" }] }) });
    expect(notes).toEqual([expect.stringContaining("no value for target_schema")]);
  });

  test("jobs of one name are numbered, and each export's calls stay within it", async () => {
    const project = await read({ "a.json": salesExport, "b.json": salesExport });
    const named = (name) => project.jobs.find((job) => job.name === name);
    expect(named("Main 2").components[1].properties.transformationJob).toBe(named("Model 2").id);
    expect(named("Main").components[1].properties.transformationJob).toBe(named("Model").id);
  });

  test("a name that no file can have is changed, and its callers follow", async () => {
    const caller = orchestration("..", [
      component(ids.runOrchestration, "Call", { "Orchestration Job": "../In/Out " }),
    ]);
    const project = await read({ "a.json": projectExport([caller, orchestration("../In/Out ", [])]) });
    expect(pathsOf(project)).toEqual(["Sales/..-In-Out", "Sales/Unnamed"]);
    expect(project.jobs[1].components[1].properties.orchestrationJob).toBe(project.jobs[0].id);
  });

  test("a folder from within a YAML project finds its calls and its scripts", async () => {
    const project = await read({
      "main.orch (1).yaml": yamlJob(
        "Call: { type: run-orchestration, parameters: { orchestrationJob: Top/Sub/child.orch.yaml } }",
      ),
      "Sub/child.orch.yml": yamlJob(
        "Run: { type: sql-executor, parameters: { scriptLocation: File, fileName: sql/a.sql } }",
      ),
      "sql/a.sql": "SELECT 1",
      "sql/unused.sql": "SELECT 2",
    });
    expect(pathsOf(project)).toEqual(["Sub/child", "/main"]);
    expect(project.jobs[1].components[1].properties.orchestrationJob).toBe(project.jobs[0].id);
    expect([...project.files]).toEqual([["sql/a.sql", "SELECT 1"]]);
  });

  test("a .melt file gives its shared job, and a call of one keeps its values", async () => {
    const call = component(-1180878087, "Inner", { "Job Name": "Helper", "Melt Name": "Audit", "Melt Revision": "3" });
    const parameterMetadata = [
      {
        slot: 2,
        variableName: "t",
        variableType: "SCALAR",
        displayName: "Table",
        required: true,
        defaultValue: [{ values: { 1: "x" } }],
      },
    ];
    const metadata = {
      identifier: { packageName: "acme.logs", name: "Audit", revision: 3 },
      description: "Logs",
      imageMetadata: { componentIcon: "AAAA" },
      rootJobReference: { name: "Root", parameterMetadata },
    };
    const orchestrationJobs = {
      Helper: orchestration("", []).body,
      Root: orchestration("", [call], { variables: variable("t", "") }).body,
    };
    const { melts } = await read({
      "a.melt": JSON.stringify({ objects: [{ metadata, orchestrationJobs, transformationJobs: {} }] }),
    });
    expect(melts).toMatchObject([
      {
        packageName: "acme.logs",
        name: "Audit",
        revision: 3,
        icon: "AAAA",
        parameters: [{ variable: "t", displayName: "Table", required: true }],
        jobs: [{ name: "Root", variables: [{ defaultValue: "x" }] }, { name: "Helper" }],
      },
    ]);
    expect(melts[0].jobs[0].components[1]).toMatchObject({
      type: "run-orchestration",
      properties: { orchestrationJob: melts[0].jobs[1].id },
    });
    expect(sharedJobCallOf(await step(12345, { Table: "orders" }))).toEqual({
      implementationId: 12345,
      values: { Table: "orders" },
    });
  });
});

describe("settings", () => {
  test.each([
    [
      "labels with other spellings, in any order",
      ids.s3Load,
      { "TABLE.": "t", " S3 object prefix ": "s3://b/" },
      { targetTable: "t", s3ObjectPrefix: "s3://b/" },
    ],
    ["a later version's number", ids.python + 131, { Script: "pass" }, { script: "pass" }],
    ["Jython, which has no timeout", ids.python, { Script: "pass", "-Timeout": "360" }, { timeout: "0" }],
    [
      "a repeated label, by what is shown",
      ids.s3Load,
      { Table: "t", Stage: "S", "File Type": "JSON", "-Trim Space#csv": "False", "Trim Space": "True" },
      { trimSpace1: "True" },
    ],
    [
      "a repeated label, by its shape",
      ids.if,
      { Mode: "Advanced", "-Condition#grid": [["a", "Is", "Blank", ""]], Condition: "1 < 2" },
      { condition1: "1 < 2" },
    ],
    [
      "Redshift's load",
      ids.s3Load,
      {
        "Target Table Name": "t",
        "S3 URL Location": "s3://b",
        "S3 Object Prefix": "in/x",
        "Data File Type": "Delimited",
        Delimiter: "|",
        Escape: "Yes",
        "Ignore Header Rows": "1",
      },
      {
        s3ObjectPrefix: "s3://b/in/x",
        fieldDelimiter: "|",
        fieldOptionallyEnclosed: "",
        escapeUnenclosedField: "\\\\",
        forceLoad: "True",
        skipHeader: "1",
      },
    ],
    [
      "Redshift's columns",
      ids.createTable,
      { "New Table Name": "t", "Table Metadata": [["id", "Numeric", "9", "2", "LZO", "False", "0"]] },
      { columns: [{ name: "id", type: "Numeric", size: "9", scale: "2", default: "0", notNull: "Yes" }] },
    ],
    [
      "BigQuery's columns",
      ids.createTable,
      {
        Project: "p",
        Dataset: "d",
        "Table Name": "t",
        "Table Metadata": [["id", "INTEGER", "REQUIRED"]],
        Partitioning: "None",
      },
      { database: "p", schema: "d", columns: [{ name: "id", type: "BIGINT", notNull: "Yes" }] },
    ],
    [
      "a grid variable",
      ids.createTable,
      { "New Table Name": "t", Columns: fromGrid("g", "a", "b") },
      { columns: { gridVariable: "g", columns: { name: "a", type: "b" } } },
    ],
    [
      "the grids that a call sets",
      ids.runOrchestration,
      {
        "Orchestration Job": "b",
        "Set Grid Variables": [
          ["x", "grid", fromGrid("g", "a", "b")],
          ["y", "values", [["1", "2"]]],
        ],
      },
      {
        setGridVariables: [
          { variable: "x", source: "g", columns: "a, b" },
          { variable: "y", rows: '[["1","2"]]' },
        ],
      },
    ],
    ...[
      ["load options with gaps", ["On", undefined, "Off", undefined, "On"], ["On", "", "Off", "", "On"]],
      [
        "load options by name",
        [
          ["Comp Update", "On"],
          ["Recreate Target Table", "Off"],
        ],
        ["", "", "Off", "", ""],
      ],
    ].map(([name, given, loadOptions]) => [
      name,
      ids.apiQuery,
      {
        Profile: "p",
        "Data Source": "s",
        "Target Table": "t",
        "Load Options": given,
        "Connection Options": [
          ["AuthScheme", "Basic"],
          ["User ", "me"],
        ],
      },
      { loadOptions, authenticationMethod: "User/Password", username: "me", connectionOptions: [] },
    ]),
  ])("%s", async (_, id, settings, properties) => {
    expect(await step(id, settings)).toMatchObject({ properties, problems: [] });
  });

  test("variables, grids, exports, iterators and disabled steps come over", async () => {
    const exportMappings = { 1: { fromName: "Row Count", mapTo: "n" }, 2: { fromName: "total", mapTo: "n" } };
    const gridExportMappings = { 1: { fromGrid: "theirs", toGrid: "g", columnMapToFrom: { a: "b" } } };
    const steps = [
      component(ids.fixedIterator, "Each", { "Variables to Iterate": ["n"], "Iteration Values": [["1"], ["2"]] }),
      component(ids.runOrchestration, "Call", {}, { exportMappings, gridExportMappings, activationStatus: "DISABLED" }),
    ];
    const grids = {
      g: {
        definition: {
          scope: "BRANCH",
          definitions: [
            { name: "2", type: "DECIMAL" },
            { name: "1", type: "TEXT" },
          ],
        },
        values: [{ values: ["5", null] }],
      },
    };
    const links = [
      ["unconditionalConnectors", 0, 1],
      ["iterationConnectors", 1, 2],
    ];
    const variables = variable("n", null, { type: "DECIMAL", scope: "TASKBATCH", visibility: "PRIVATE" });
    const [job] = (await read({ a: gitFile(orchestration("a", steps, { links, variables, grids })) })).jobs;
    expect(job.links.map(({ kind }) => kind)).toEqual(["unconditional", "iteration"]);
    expect(job.components[2]).toMatchObject({
      disabled: true,
      exports: [{ value: "${sysvar.thisComponent.rowCount}" }, { value: "${sysvar.childPipeline.vars.total}" }],
      gridExports: [{ variable: "g", source: "theirs", columns: { a: "b" } }],
    });
    expect(job.variables).toMatchObject([
      { name: "n", type: "numeric", scope: "shared", visibility: "private", defaultValue: "" },
      { name: "g", columns: [{ name: "2", type: "numeric" }, { name: "1" }], rows: [{ 2: "5", 1: "" }] },
    ]);
  });

  test("of two components with one name, a join means the one that is linked in", async () => {
    const input = (name) => component(ids.tableInput, name, { "Table Name": "t" });
    const join = component(ids.join, "Join", {
      "Main Table": "A",
      "Main Table Alias": "a",
      Joins: [["B", "b", "Left"]],
      "Join Expressions": [["1 = 1", "a_Left_b"]],
    });
    const links = [
      ["connectors", 1, 3],
      ["connectors", 2, 3],
    ];
    const [{ components }] = (
      await read({ a: gitFile(transformation("a", [input("A"), input("A"), input("B"), join], { links })) })
    ).jobs;
    expect(components[1].name).toBe("A 2");
    expect(components[3].properties).toMatchObject({
      mainTable: components[1].id,
      joins: [{ input: components[2].id, condition: "1 = 1" }],
    });
  });

  test("Databricks' SQL is put in Snowflake's quotes once, and is marked for a check", async () => {
    const project = await read({
      "a.orch.yaml": yamlJob(
        "Make: { type: create-table-v2, parameters: { catalog: c, table: orders, tableMetadata: [[placed, DATE]] } }",
        `Ask: { type: sql-executor, parameters: { sqlScript: "SELECT DATEDIFF(NOW(), \`Placed\`), \\"it's\\", 'orders' FROM Orders -- \`x\`" } }`,
      ),
    });
    expect(project.jobs[0].components[2].properties.sqlScript).toBe(
      `SELECT DATEDIFF(day, "placed", NOW()), 'it''s', 'orders' FROM "orders" -- \`x\``,
    );
    expect((await migrationReport(project)).jobs[0].components[2].problems.at(-1)).toContain("written for Databricks");
    expect(jobFilesOf(await read({ "a.orch.yaml": filesOf(project)["a.orch.yaml"] }))).toEqual(jobFilesOf(project));
  });
});

describe("the report", () => {
  const load = { "Target Table": "t", "S3 Object Prefix": "s3://b/" };
  test.each([
    [ids.salesforce, {}, 'no component "salesforce-query"'],
    [ids.s3Load, { ...load, "Fixed Width Spec": "a:3" }, '"fixedWidthSpec" is kept, and has no effect'],
    [ids.s3Load, { ...load, "File Type": "JSON", "Skip Header": "2" }, '"unusedSkipHeader" is kept'],
    [ids.s3Load, { ...load, "File Type": "XML" }, "File Type: Only CSV"],
    [ids.s3Load, { ...load, "On Error": "Shrug" }, 'On Error: "Shrug" is not supported'],
    [ids.s3Load, { ...load, "Target Table": null }, "Table: It is required"],
    [
      ids.sqlScript,
      { "SQL Script": "SELECT 1; CREATE MASKING POLICY p" },
      "CREATE MASKING runs only on Snowflake itself",
    ],
    [ids.sqlScript, { "SQL Script": "INSERT INTO ${t} SELECT HASH(a) FROM b" }, "HASH runs only on Snowflake itself"],
  ])("component %d with %j is not supported", async (id, settings, cause) => {
    expect((await step(id, settings)).problems).toEqual([expect.stringContaining(cause)]);
  });

  test("SQL is not held against a job where a variable hides it, or where nothing is translated", async () => {
    expect((await step(ids.sqlScript, { "SQL Script": "${statement}; SELECT a FROM t ${clause} b" })).problems).toEqual(
      [],
    );
    expect((await step(ids.sqlScript, { "SQL Script": "CREATE TAG t" }, {}, { isNative: true })).problems).toEqual([]);
  });

  test("a job may declare dt, as Matillion's do", async () => {
    const project = await read({
      a: gitFile(orchestration("a", [], { variables: variable("dt", "1900-01-01", { type: "DATETIME" }) })),
    });
    expect((await migrationReport(project)).jobs[0].ready).toBe(true);
  });

  test("an unknown component keeps its settings through the YAML", async () => {
    const files = filesOf(
      await read({
        a: gitFile(
          orchestration("a", [
            component(ids.salesforce, "S", { "Data Selection": ["Id", "Name"], Filter: [["a", "b"]] }),
          ]),
        ),
      }),
    );
    expect((await read(files)).jobs[0].components[1].extra.parameters).toEqual({
      dataSelection: ["Id", "Name"],
      filter: [["a", "b"]],
    });
  });

  test("it names what is missing, and holds back the callers of a job that needs work", async () => {
    const caller = orchestration("Top", [component(ids.runOrchestration, "Call", { "Orchestration Job": "Fetch" })]);
    const mail = orchestration("Mail", [
      component(ids.apiQuery, "Ask", {
        Profile: "shop",
        "Data Source": "${job_name}",
        "Target Table": "t",
        "Authentication Method": "Bearer Token",
        "Bearer Token": "shop token",
      }),
    ]);
    const project = await read({ a: projectExport([...salesJobs, caller, mail]) });
    const report = await migrationReport(project, { has: (kind, name) => kind === "variables" && name === "factor" });
    expect(report.missing).toEqual({
      variables: ["since"],
      secrets: ["shop token"],
      jobs: ["Not exported"],
      apiProfiles: ["shop"],
      files: [],
    });
    expect(report.jobs.filter(({ ready }) => ready).map(({ name }) => name)).toEqual(["Main", "Model"]);
    expect(report.jobs.at(-1).problems).toEqual(['It calls "Sales/Fetch", which needs work.']);
  });
});

describe("passwords", () => {
  const source = (settings) => component(ids.databaseQuery, "Source", settings);
  const secret = "Zx81-k9Q!pw";
  test.each([
    ["a password cell", [source({ Password: password(secret) })]],
    ["a plain cell that is no name", [source({ Password: secret })]],
    ["an unknown component", [component(7, "Shared", { anything: password(secret), "Security Token": secret })]],
    ["a URL", [source({ "Connection URL": `jdbc:sqlserver://h;user=u;password=${secret};a=b` })]],
    ["a URL's login", [component(ids.s3Load, "Load", { "S3 Object Prefix": `sftp://me:${secret}@host/` })]],
    ["an option", [source({ "Connection Options": [["Password", secret]] })]],
    ["a header", [component(1043089869, "Ask", { "Header Params": [["X-API-Key", secret]] })]],
    ["a script", [component(ids.python, "Py", { Script: `db_password = "${secret}"\nprint(1)` })]],
    ["SQL", [component(ids.sqlScript, "Sql", { "SQL Script": `ALTER USER a SET PASSWORD = '${secret}'` })]],
    ["a call", [component(ids.runOrchestration, "Call", { "Set Scalar Variables": [["api_key", secret]] })]],
    ...[`PGPASSWORD=${secret} psql`, `curl -s -u me:${secret} https://h/`, `sshpass -p ${secret} sftp h`].map(
      (Script) => [Script, [component(ids.bash, "Sh", { Script })]],
    ),
    ["Oracle's URL", [source({ "Connection URL": `jdbc:oracle:thin:me/${secret}@h:1521:db` })]],
    [
      "a grid of options",
      [],
      {
        grids: {
          options: {
            definition: { definitions: [{ name: "option" }, { name: "value" }] },
            values: [{ values: ["Password", secret] }],
          },
        },
      },
    ],
    ["a signed URL", [], { notes: { 1: { text: `https://b.example/k?X-Amz-Expires=9&X-Amz-Signature=${secret}` } } }],
    ["a variable", [], { variables: variable("sftp_pwd", secret) }],
    ["a copy in a note", [source({ Password: password(secret) })], { notes: { 1: { text: `Log in with ${secret}` } } }],
    [
      "an environment",
      [],
      {},
      { environments: [{ name: "E", url: `jdbc:x://u:${secret}@h/`, variables: { client_secret: secret } }] },
    ],
  ])("one in %s is moved, and is in no file or report", async (_, steps, rest = {}, settings = {}) => {
    const project = await read({ a: projectExport([orchestration("a", steps, rest)], settings) });
    expect([...project.passwords.values()]).toEqual([secret]);
    const report = await migrationReport(project);
    expect(JSON.stringify([filesOf(project), project.jobs, report, migrationText(report)])).not.toContain(secret);
    expect(filesOf(await read(filesOf(project)))).toEqual(filesOf(project));
  });

  test.each(["sunshine", "Summer_2024", "correct horse battery"])(
    "%s is taken for a password, unless an entry has that name",
    async (word) => {
      const files = { a: gitFile(orchestration("a", [source({ Password: word })])) };
      const project = await read(files);
      expect([...project.passwords]).toEqual([["a Source Password", word]]);
      expect(JSON.stringify([filesOf(project), await migrationReport(project)])).not.toContain(word);
      expect(project.notes).toEqual([expect.stringContaining("plain words")]);
      expect((await read(files, { passwordNames: [word] })).jobs[0].components[1].properties.password).toBe(word);
    },
  );

  test("one in the default of a shared job's parameter is moved", async () => {
    const defaultValue = [{ values: { 1: `sftp://me:${secret}@host/` } }];
    const metadata = {
      identifier: { packageName: "acme", name: "Fetch" },
      rootJobReference: { name: "Root", parameterMetadata: [{ slot: 2, variableName: "url", defaultValue }] },
    };
    const orchestrationJobs = { Root: orchestration("", [], { variables: variable("url", "") }).body };
    const project = await read({ "a.melt": JSON.stringify({ objects: [{ metadata, orchestrationJobs }] }) });
    expect([...project.passwords.values()]).toEqual([secret]);
    expect(project.sharedJobs).toHaveLength(1);
    expect(JSON.stringify([filesOf(project), project])).not.toContain(secret);
  });

  test("a shared job keeps its password when its jobs are not chosen", async () => {
    const metadata = { identifier: { packageName: "acme", name: "Fetch" }, rootJobReference: { name: "Root" } };
    const orchestrationJobs = { Root: orchestration("", [source({ Password: password(secret) })]).body };
    const project = await read({ "a.melt": JSON.stringify({ objects: [{ metadata, orchestrationJobs }] }) });
    expect([...withOnly(project, []).passwords.values()]).toEqual([secret]);
  });

  test("the field names the new entry, which takes no name that is in use", async () => {
    const project = await read({ a: salesExport }, { passwordNames: ["Fetch Orders Password", "salesforce login"] });
    expect([...project.passwords]).toEqual([["Fetch Orders Password 2", typedPassword]]);
    expect(project.jobs[0].components[2].properties.password).toBe("Fetch Orders Password 2");
  });

  test("a variable that a secret field reads gets the entry's name", async () => {
    const project = await read({
      a: gitFile(
        orchestration("a", [source({ Password: password("${login}") })], { variables: variable("login", secret) }),
      ),
    });
    expect(project.passwords.get(project.jobs[0].variables[0].defaultValue)).toBe(secret);
  });

  test("names of secrets, and columns that are called password, are left alone", async () => {
    const project = await read({
      "a.ORCHESTRATION": gitFile(
        orchestration("a", [component(ids.sqlScript, "Sql", { "SQL Script": "SELECT 1 WHERE token = 'word'" })], {
          variables: variable("next_page_token", "first1"),
        }),
      ),
      "b.orch.yaml": yamlJob(
        "Mail: { type: send-email, parameters: { smtpPassword: smtp01 } }",
        "Map: { type: rename, parameters: { columnMapping: [[password, hashed]] } }",
      ),
    });
    expect(project.passwords.size).toBe(0);
    expect((await migrationReport(project)).missing.secrets).toEqual(["smtp01"]);
  });

  test("a job whose variable lost a password is not ready", async () => {
    const project = await read({ a: gitFile(orchestration("a", [], { variables: variable("api_key", secret) })) });
    expect((await migrationReport(project)).jobs).toMatchObject([
      { ready: false, problems: [expect.stringContaining('"api_key"')] },
    ]);
  });

  test("a component that lost a typed password is not supported", async () => {
    expect((await step(ids.python, { Script: `password = "${secret}"` })).problems).toEqual([
      expect.stringContaining('kept as "a Step Password"'),
    ]);
  });
});

describe("bad input", () => {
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
    [
      "up.zip",
      () => changed({ "xx/a.json": salesExport }, "xx/", "../"),
      /^up\.zip: .*outside itself, "\.\.\/a\.json"/,
    ],
    ["root.zip", () => changed({ "xx/a.json": salesExport }, "xx/", "/x/"), /^root\.zip: .*outside itself/],
    ["bomb.zip", () => claiming(2 ** 31), /^bomb\.zip: .*more than 256 MB/],
    ["liar.zip", () => claiming(10), /^a\.json: The file cannot be read: too many bytes/],
    ["one bad.zip", () => zip({ "a.json": salesExport, "b.json": salesExport.slice(0, 900) }), /^b\.json: .*cut short/],
  ])("%s is refused by name", async (path, content, message) => {
    await expect(read({ [path]: await content() })).rejects.toThrow(message);
  });
});

describe("writing", () => {
  test.each([
    ["an export of Matillion's", () => read({ a: salesExport })],
    ["the example", () => readProjectFolder("examples/flights")],
    [
      "what Matillion ETL has no place for",
      () =>
        read({
          "a.orch.yaml": `${yamlJob("A: { type: new-thing, skipped: true, parameters: { tree: { a: [1, null] }, one: [x] }, postProcessing: { updateScalarVariables: [[v, plain]], updateOutputMessage: Hi } }")}design:\n  notes:\n    "1": { theme: light-green, content: x }\n`,
        }),
    ],
  ])("%s comes back the same from the API's form and from a zip", async (_, open) => {
    const project = await open();
    const exported = JSON.stringify(writeApiExport(project.jobs, { all: project.jobs, dialect: project.dialect }));
    expect(jobFilesOf(await read({ exported }))).toEqual(jobFilesOf(project));
    const zipped = await zipOf(projectFolderFiles(project));
    expect(await zipOf(projectFolderFiles(await read({ "p.zip": zipped })))).toEqual(zipped);
  });
});
