import { catalogueOf, emptyJob } from "@millrace/model";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as Y from "yjs";
import { JobEditor } from "./editor.ts";
import { JobProjection, projectJob } from "./projection.ts";

const catalogue = catalogueOf([
  {
    type: "calc",
    label: "Calculator",
    properties: [
      { key: "sql", kind: "code" },
      { key: "mode", kind: "text" },
      {
        key: "rows",
        kind: "grid",
        columns: [
          { key: "expression", kind: "code" },
          { key: "name", kind: "text" },
        ],
      },
      { key: "columns", kind: "grid", columns: [{ key: "name", kind: "text" }] },
      { key: "values", kind: "matrix", columnsFrom: { property: "columns", column: "name" } },
      { key: "names", kind: "list", item: { kind: "text" } },
      { key: "iterations", kind: "matrix", columnsFrom: { property: "names" } },
    ],
  },
]);

/** Two people with the same job, who see each other's edits only at `sync`. */
function pair(properties = {}) {
  const [a, b] = [new JobEditor(new Y.Doc(), catalogue), new JobEditor(new Y.Doc(), catalogue)];
  const sync = () => {
    Y.applyUpdate(b.doc, Y.encodeStateAsUpdate(a.doc));
    Y.applyUpdate(a.doc, Y.encodeStateAsUpdate(b.doc));
    expect(JSON.stringify(projectJob(a.doc))).toBe(JSON.stringify(projectJob(b.doc)));
    return projectJob(a.doc);
  };
  a.replace(emptyJob("transformation"));
  a.addComponent({ id: "c", type: "calc", properties });
  a.addComponent({ id: "d", type: "calc" });
  sync();
  return { a, b, sync, merged: () => sync().components[0].properties };
}

describe("two people at once", () => {
  it("keep different properties of one component", () => {
    const { a, b, sync } = pair();
    a.properties("c").set("mode", "fast");
    b.updateComponent("c", { name: "Tax" });
    expect(sync().components[0]).toMatchObject({ name: "Tax", properties: { mode: "fast" } });
  });

  it("keep different cells of one row, and both of their new rows", () => {
    const { a, b, merged } = pair({ rows: [{ expression: "1", name: "x" }] });
    const [{ id }] = a.properties("c").rows("rows");
    a.properties("c").setCell("rows", id, "expression", "2");
    b.properties("c").setCell("rows", id, "name", "y");
    a.properties("c").insertRows("rows", [{ name: "a" }]);
    b.properties("c").insertRows("rows", [{ name: "b" }]);
    const [first, ...added] = merged().rows;
    expect(first).toEqual({ expression: "2", name: "y" });
    expect(added.map(({ name }) => name).sort()).toEqual(["a", "b"]);

    a.properties("c").insertRows("rows", [{ name: "between" }], 2);
    expect(merged().rows.map(({ name }) => name)).toEqual(["y", added[0].name, "between", added[1].name]);
  });

  it("keep the items that each adds to a list, and one's removal through the other's reordering", () => {
    const { a, b, merged } = pair({ names: ["x", "y", "z"] });
    a.properties("c").set("names", ["x", "y", "z", "a"]);
    b.properties("c").set("names", ["x", "y", "z", "b"]);
    const added = merged().names.slice(3);
    expect(added.toSorted()).toEqual(["a", "b"]);

    a.properties("c").set("names", ["z", "x", "y", added[0], "between", added[1]]);
    b.properties("c").set("names", ["x", "z", ...added]);
    expect(merged().names).toEqual(["z", "x", added[0], "between", added[1]]);
  });

  it("keep the exports, and the columns of a grid variable, that each adds", () => {
    const { a, b, sync } = pair();
    const grid = { id: "g", name: "g", type: "grid", description: "", scope: "copied", visibility: "public", rows: [] };
    a.setVariable({ ...grid, columns: [] });
    sync();
    for (const [name, editor] of Object.entries({ a, b })) {
      editor.updateComponent("c", {
        exports: [{ variable: name, value: "1" }],
        gridExports: [{ variable: name, source: "rows", columns: {} }],
      });
      editor.setVariable({ ...grid, columns: [{ name, type: "text" }] });
    }
    const { components, variables } = sync();
    for (const list of [components[0].exports, components[0].gridExports, variables[0].columns])
      expect(list.map(({ variable, name }) => variable ?? name).sort()).toEqual(["a", "b"]);
  });

  it("see any list as it was set, whatever both did to it before", () => {
    const lists = fc.array(fc.constantFrom("", "x", "y", "z"), { maxLength: 6 });
    const check = fc.property(fc.array(fc.tuple(lists, lists), { maxLength: 5 }), (rounds) => {
      const { a, b, sync } = pair();
      for (const round of rounds) {
        for (const [at, editor] of [a, b].entries()) {
          editor.properties("c").set("names", round[at]);
          expect(projectJob(editor.doc).components[0].properties.names).toEqual(round[at]);
        }
        sync();
      }
    });
    fc.assert(check, { seed: 1, numRuns: 25 });
  });

  it("keep their typing in one SQL text that began empty", () => {
    const { a, b, merged } = pair();
    a.properties("c").set("sql", "SELECT a FROM t");
    merged();
    a.properties("c").set("sql", "SELECT a, b FROM t");
    b.properties("c").text("sql").insert(15, " WHERE a");
    expect(merged().sql).toBe("SELECT a, b FROM t WHERE a");
  });

  it("make one link when both draw it", () => {
    const { a, b, sync } = pair();
    for (const editor of [a, b]) editor.addLink({ source: "c", target: "d", kind: "data" });
    expect(sync().links).toHaveLength(1);
  });

  it("hide an edit and a link that race with a deletion", () => {
    const { a, b, sync } = pair();
    a.removeComponent("c");
    b.properties("c").set("mode", "late");
    b.addLink({ source: "c", target: "d", kind: "data" });
    expect(sync()).toMatchObject({ components: [{ id: "d" }], links: [] });
  });
});

describe("a matrix", () => {
  it("follows the rows that head it", () => {
    const { a, merged } = pair({
      values: [{ 0: "1", 1: "2", 2: "3" }],
      columns: [{ name: "a" }, { name: "b" }, { name: "c" }],
    });
    const [first, , last] = a.properties("c").rows("columns");
    a.properties("c").removeRow("columns", first.id);
    expect(merged().values).toEqual([{ 0: "2", 1: "3" }]);
    a.properties("c").moveRow("columns", last.id, 0);
    expect(merged().values).toEqual([{ 0: "3", 1: "2" }]);
  });

  it("follows the list that heads it, through a rename too", () => {
    const { a, merged } = pair({ names: ["x", "y"], iterations: [{ 0: "1", 1: "2" }] });
    a.properties("c").set("names", ["x", "z"]);
    expect(merged().iterations).toEqual([{ 0: "1", 1: "2" }]);
    a.properties("c").set("names", ["new", "z", "x"]);
    expect(merged().iterations).toEqual([{ 1: "2", 2: "1" }]);
  });

  it("keeps each person's cells under the heading that they added", () => {
    const { a, b, merged } = pair({ names: ["x"], iterations: [{ 0: "of x" }] });
    for (const [editor, name] of [
      [a, "p"],
      [b, "q"],
    ]) {
      const properties = editor.properties("c");
      properties.set("names", ["x", name]);
      properties.setCell("iterations", properties.rows("iterations")[0].id, "1", `of ${name}`);
    }
    const { names, iterations } = merged();
    expect(names.toSorted()).toEqual(["p", "q", "x"]);
    expect(iterations).toEqual([{ ...names.map((name) => `of ${name}`) }]);
  });

  it("has one heading where two people added the same", () => {
    const { a, b, merged } = pair({ names: ["x"] });
    for (const editor of [a, b]) editor.properties("c").set("names", ["x", "y"]);
    expect(merged().names).toEqual(["x", "y"]);
  });

  it("gives cells that had no heading to those that arrive", () => {
    const { a, merged } = pair({ iterations: [{ 0: "1", 1: "2", 2: "3" }] });
    a.properties("c").set("names", ["x", "y"]);
    a.properties("c").set("names", ["y", "x"]);
    expect(merged().iterations).toEqual([{ 0: "2", 1: "1", 2: "3" }]);
  });
});

it("keeps a grid's rows behind a grid variable", () => {
  const { a, merged } = pair({ columns: [{ name: "a" }] });
  a.properties("c").set("columns", { gridVariable: "g", columns: { name: "n" } });
  expect(merged().columns).toEqual({ gridVariable: "g", columns: { name: "n" } });
  a.properties("c").showRows("columns");
  expect(merged().columns).toEqual([{ name: "a" }]);
});

it("holds a whole job, odd keys included, and replaces it without touching what is the same", () => {
  const position = { x: 1, y: 2 };
  const variable = { description: "", scope: "copied", visibility: "public" };
  const job = {
    kind: "orchestration",
    description: "All of it",
    extra: { origin: ["x"] },
    components: [
      {
        id: "b",
        type: "unknown",
        name: "B",
        position,
        disabled: true,
        properties: { "a/b $": [{ "c/d": "1" }], empty: [] },
      },
      {
        id: "a",
        type: "unknown",
        name: "A",
        position,
        exports: [{ variable: "n", value: "1" }],
        properties: { tree: { structured: [1] } },
      },
    ],
    links: [{ source: "b", target: "a", kind: "failure" }],
    notes: [{ id: "n", position, size: { width: 1, height: 2 }, theme: "red", text: "😀 note" }],
    variables: [
      { ...variable, id: "v", name: "n", type: "numeric", defaultValue: "" },
      { ...variable, id: "g", name: "g", type: "grid", columns: [{ name: "c", type: "text" }], rows: [{ c: "1" }] },
    ],
  };
  const editor = new JobEditor(new Y.Doc(), catalogue);
  editor.replace(job);
  expect(projectJob(editor.doc)).toEqual(job);

  const before = Y.encodeStateAsUpdate(editor.doc);
  editor.replace(job);
  expect(Y.encodeStateAsUpdate(editor.doc)).toEqual(before);

  editor.replace(emptyJob("orchestration"));
  expect(projectJob(editor.doc)).toEqual(emptyJob("orchestration"));
  editor.replace(job);
  expect(projectJob(editor.doc)).toEqual(job);
});

it("numbers the names of new components", () => {
  expect(
    pair()
      .sync()
      .components.map(({ name }) => name),
  ).toEqual(["Calculator", "Calculator 2"]);
});

it("projects untouched components to the same objects", () => {
  const { a } = pair();
  const projection = new JobProjection(a.doc);
  const before = projection.job;
  a.properties("d").text("sql").insert(0, "1");
  expect(projection.job.components[0]).toBe(before.components[0]);
  expect(projection.job.components[1].properties.sql).toBe("1");
});
