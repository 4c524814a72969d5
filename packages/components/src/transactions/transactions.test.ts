import { expect, test } from "vitest";
import { Bench, fixedRows, orchestration, transformation, variable } from "../testing.ts";
import { call, log, loggingBench, loop, sql, step } from "../testing-steps.ts";

const [begin, commit, rollback] = ["begin", "commit", "rollback"].map((type) => (more) => step(type, {}, more));
const always = { link: "unconditional" };
const variables = [variable("i")];

test.each([
  [commit, ["a", "1", "2", "child", "model"]],
  [rollback, []],
])("spans steps, concurrent iterations and child jobs: %#", async (end, lines) => {
  const bench = await loggingBench();
  bench.workspace.environment.connections = 1;
  const job = orchestration(
    "job",
    {
      Begin: begin(),
      A: log("a"),
      Each: loop(2, { concurrency: "Concurrent" }),
      Log: log("${i}", { link: "iteration" }),
      Call: call("child", { from: ["Each"] }),
      Model: step("run-transformation", { transformationJob: "model" }),
      Seen: step("assert-table", { tableName: "LOG", rowCountValue: "5" }),
      End: end(),
    },
    variables,
  );
  const model = transformation("model", {
    Rows: fixedRows(["LINE"], [["model"]]),
    Out: step("table-output", { targetTable: "LOG" }),
  });
  expect(await bench.run([job, orchestration("child", { Log: log("child") }), model])).toMatchObject({
    status: "SUCCESS",
  });
  expect((await bench.lines()).toSorted()).toEqual(lines.toSorted());
});

test.each([
  ["a failure that wrote nothing", "FROM lost", ["a"]],
  ["a failure after writing", "INSERT INTO log VALUES ('b'); FROM lost", []],
  ["a failure that the warehouse aborts for", "SELECT line::INT FROM log", []],
])("Commit after %s", async (_, script, lines) => {
  const bench = await loggingBench();
  const { message } = await bench.run(
    orchestration("job", { Begin: begin(), A: log("a"), Bad: sql(script), Commit: commit(always) }),
  );
  expect(message).toMatch(lines.length > 0 ? /^Ran/ : /^Commit: .*aborted the transaction/);
  expect(await bench.lines()).toEqual(lines);
});

test("a run that ends or is cancelled inside a transaction rolls it back, and frees its tables", async () => {
  const bench = await loggingBench();
  bench.workspace.environment.connections = 1;
  const job = orchestration("job", { Begin: begin(), A: log("a"), End: step("end-success") });
  expect((await bench.run(job)).message).toMatch(/^Begin: .*neither Commit nor Rollback/);
  const controller = new AbortController();
  const onTask = ({ rowCount }) => rowCount && controller.abort();
  expect(await bench.run(job, { onTask, signal: controller.signal })).toMatchObject({ status: "CANCELLED" });
  await bench.run(orchestration("job", { B: log("b") }));
  expect(await bench.lines()).toEqual(["b"]);
});

test("a child job can begin a transaction for its caller, or end its caller's", async () => {
  const bench = await loggingBench();
  const job = orchestration("job", { Open: call("open"), A: log("a"), Undo: call("undo"), B: log("b") });
  const children = [orchestration("open", { Begin: begin() }), orchestration("undo", { Rollback: rollback() })];
  expect(await bench.run([job, ...children])).toMatchObject({ status: "SUCCESS" });
  expect(await bench.lines()).toEqual(["b"]);
});

test.each([
  ["snowflake", ["a"], [["LOG"], ["T"]], 'could not undo "A", "Create"'],
  ["redshift", [], [["LOG"]], /^Ran 6 steps.$/],
])("DDL inside a transaction acts as it would on %s", async (dialect, lines, tables, said) => {
  const bench = await loggingBench(dialect);
  const warnings = [];
  const job = orchestration("job", {
    Begin: begin(),
    A: log("a"),
    Create: sql("CREATE TABLE t (n INT)", always),
    B: log("b", always),
    Undo: rollback(always),
  });
  expect((await bench.run(job, { onWarning: (warning) => warnings.push(warning) })).message).toMatch(said);
  expect(warnings).toEqual(lines.map(() => expect.stringMatching(/^Create: This runs DDL/)));
  expect([await bench.lines(), await bench.sql("SHOW TABLES")]).toEqual([lines, tables]);
});

test("concurrent transactions take turns at a table, each seeing the last one's rows", async () => {
  const bench = await loggingBench();
  const job = orchestration(
    "job",
    { Each: loop(8, { concurrency: "Concurrent" }), Call: call("child", { link: "iteration" }) },
    variables,
  );
  const child = orchestration("child", {
    Begin: begin(),
    Read: sql("FROM log"),
    Add: sql("INSERT INTO log SELECT count(*) FROM log"),
    Commit: commit(),
  });
  expect(await bench.run([job, child])).toMatchObject({ status: "SUCCESS" });
  expect((await bench.lines()).join("")).toBe("01234567");
});

test.each([
  ["other", /^Ran/],
  ["log", /^Outside: The table "LOG" is held by a transaction that is waiting for this step/],
])("a transaction that waits at an And for a step that writes %s does not hang", async (table, message) => {
  const bench = await loggingBench("snowflake");
  bench.workspace.environment.connections = 1;
  await bench.sql('CREATE TABLE "OTHER" (line VARCHAR)');
  const job = orchestration("job", {
    Begin: begin(),
    Inside: log("inside"),
    Wait: step("or", {}, { from: ["Start"] }),
    Outside: sql(`INSERT INTO ${table} VALUES ('outside')`, always),
    And: step("and", {}, { from: ["Inside", "Outside"] }),
    Commit: commit(always),
  });
  expect((await bench.run(job)).message).toMatch(message);
  expect(await bench.lines()).toEqual(table === "log" ? [] : ["inside"]);
});

test.each([
  ["reaches it", "success", /^Ran/, ["inside", "outside"]],
  ["never does", "failure", /^Outside: The table "LOG" is held by a transaction/, []],
])(
  "a step that does not lead to a transaction's And waits for its table, where the other branch %s",
  async (_, link, message, lines) => {
    const bench = await loggingBench("snowflake");
    await bench.sql('CREATE TABLE "GATE" ("N" INT)');
    const job = orchestration("job", {
      Begin: begin(),
      Inside: log("inside"),
      Gate: sql("INSERT INTO gate VALUES (2)", { from: ["Start"] }),
      Outside: log("outside"),
      First: sql("SELECT 1", { from: ["Gate"] }),
      Second: sql("SELECT 2"),
      Third: sql("SELECT 3", { link }),
      And: step("and", {}, { from: ["Inside", "Third"] }),
      Commit: commit(always),
    });
    // Gate waits for a table that is held here until the job's transaction has its own.
    const { warehouse } = bench.workspace;
    const gate = await warehouse.session({ defaults: {}, dialect: warehouse.dialect }).pin();
    await gate.begin();
    await gate.write([{ kind: "insert", table: { name: "GATE" }, columns: ["N"], query: "SELECT 1" }]);
    const onTask = ({ componentName, status }) => componentName === "Inside" && status === "SUCCESS" && gate.close();
    expect((await bench.run(job, { onTask, stepsPerJob: 1 })).message).toMatch(message);
    expect(await bench.lines()).toEqual(lines);
  },
);

test("of two transactions that want each other's tables, one fails by name", async () => {
  const { workspace } = await Bench.open("duckdb");
  const session = workspace.warehouse.session({ defaults: {}, dialect: workspace.warehouse.dialect });
  const write = (on, name) => on.write([{ kind: "replace", table: { name }, columns: [], query: "SELECT 1" }]);
  const [one, two] = [await session.pin(), await session.pin()];
  await Promise.all([one.begin(), two.begin()]);
  await Promise.all([write(one, "a"), write(two, "b")]);
  const finish = (on, name) =>
    write(on, name)
      .then(() => on.commit())
      .finally(() => on.close());
  const results = await Promise.allSettled([finish(one, "b"), finish(two, "a")]);
  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    expect.stringMatching(/"[ab]" is held by a transaction/),
  ]);
  expect(await session.tables({})).toEqual(["a", "b"]);
});

test("steps that start as another branch commits go on outside the transaction", async () => {
  const bench = await loggingBench();
  const beside = { from: ["Begin"] };
  const job = orchestration("job", {
    Begin: begin(),
    Commit: commit(),
    Assert: step("assert-table", { tableName: "LOG" }, beside),
    Empty: step("truncate-table", { targetTable: ["LOG"] }, beside),
  });
  expect((await bench.run(job)).message).toBe("Ran 5 steps.");
});
