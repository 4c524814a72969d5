import { expect, it } from "vitest";
import { runColumns } from "../../../api/runs/history.ts";
import { Random } from "../../support/random.ts";
import { admin, at, newEditor, project, storeRuns } from "./scene.ts";

export function historyTests() {
  const read = async (api, more, variables = {}) =>
    (
      await api.query(
        `query ($after: ID) { runs(projectId: "${project.id}", after: $after, ${more}) { id number } }`,
        variables,
      )
    ).runs;

  it("pages through every column in both directions, with blanks last", async () => {
    const random = new Random(7);
    const pick = (...values) => random.pick(values);
    const other = await newEditor();
    const [statuses, triggers] = [
      ["SUCCESS", "FAILED", "CANCELLED"],
      ["MANUAL", "SCHEDULE", "REST"],
    ];
    const time = (...more) => pick(at("06-01T00:00"), at("06-02T00:00"), ...more);
    const stored = await storeRuns(
      Array.from({ length: 17 }, () => ({
        status: pick(...statuses),
        trigger: pick(...triggers),
        jobName: pick("a", "b"),
        versionName: pick("a", "b"),
        environmentName: pick("a", "b"),
        startedById: pick(admin.userId, other.userId),
        queuedAt: time(),
        startedAt: time(null),
        finishedAt: time(null),
        durationMs: pick(0, 5, null),
        rowCount: pick(0, 5, null),
        message: pick("a", "b", null),
      })),
    );
    const ranks = {
      status: (run) => statuses.indexOf(run.status),
      trigger: (run) => triggers.indexOf(run.trigger),
      startedBy: (run) => Number(run.startedById === other.userId),
    };
    for (const column of runColumns) {
      const rank = ranks[column] ?? ((run) => run[column]);
      for (const sign of [1, -1]) {
        const expected = stored.toSorted((a, b) => {
          const [x, y] = [rank(a), rank(b)];
          return (x === null) - (y === null) || sign * ((x > y) - (x < y) || a.number - b.number);
        });
        const sort = `sort: ${column.replace(/[A-Z]/g, "_$&").toUpperCase()}, descending: ${sign < 0}, first: 5`;
        const found = [];
        for (let page = 0; page < 4; page++) found.push(...(await read(admin, sort, { after: found.at(-1)?.id })));
        expect(
          found.map(({ number }) => number),
          sort,
        ).toEqual(expected.map(({ number }) => number));
      }
    }
  });

  it("filters by text as typed and by ranges, and tells nothing of a restricted environment's messages", async () => {
    const editor = await newEditor();
    const [a, b] = await storeRuns([
      { jobName: "100% of_it", message: "zebra", durationMs: 10, finishedAt: at("06-01T00:00") },
      { jobName: "1000 of it", message: "apple", durationMs: 20, status: "FAILED", startedById: editor.userId },
    ]);
    const numbers = async (api, more) => (await read(api, more)).map(({ number }) => number);
    for (const filter of [
      'jobName: "0% OF_"',
      "durationMs: { to: 10 }",
      'message: "zeb"',
      'finishedAt: { from: "2026-06-01T00:00:00Z" }',
      'startedBy: "adm"',
      "status: SUCCESS",
    ])
      expect(await numbers(editor, `filter: { ${filter} }`), filter).toEqual([a.number]);
    expect(await numbers(editor, "sort: MESSAGE")).toEqual([a.number, b.number]);
    await admin.call("updateEnvironment", { id: project.defaultEnvironment.id, settings: { restricted: true } }, "id");
    expect(await numbers(editor, 'filter: { message: "zeb" }')).toEqual([]);
    expect(await numbers(editor, "sort: MESSAGE")).toEqual([b.number, a.number]);
  });
}
