/** The steps of docs/tutorial.md. The browser test checks them, and tutorial-screenshots.ts takes their pictures. */
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import type { Builder } from "./builder.ts";

/** Called wherever the tutorial has a picture. */
type Pause = (picture: string) => Promise<unknown>;

/** What the tutorial gives its reader to paste. */
function blockOf(language: string) {
  return readFileSync("docs/tutorial.md", "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];
}

export async function declareVariables(builder: Builder, pause: Pause) {
  const { person, page } = builder;
  await builder.newProject("Calendar");
  await person.createJob("transformation", "Date dimension");
  const job = await builder.variables("Job");
  await builder.addRow(job, { Name: "first_day", Default: "2024-01-01" }, "Add variable");
  await builder.addRow(job, { Name: "more_days", Type: "Numeric", Default: "1,095" }, "Add variable");
  await person.button("Use 1095").click();

  const environment = await builder.variables("Environment");
  await builder.addRow(environment, { Name: "mart", Default: "marts", Development: "dev_marts" }, "Add variable");

  const grid = await builder.variables("Grid");
  await person.button("Add grid variable").click();
  await page.keyboard.type("months");
  await builder.textMode(grid.getByRole("group", { name: "Columns" }), "month\tNumeric\nmonth_name\tText");
  await builder.paste(await builder.openTextMode(grid.getByRole("group", { name: "Default rows" })), blockOf("tsv"));
  await person.button("Apply").click();
  await pause("variables");
  await builder.done();
}

export async function buildDateDimension(builder: Builder, pause: Pause) {
  const { person, page } = builder;
  await builder.add("Generate Sequence", "Days", 0, 0);
  await builder.field("Start").fill("0");
  await builder.useVariable("End", "more_days");
  await expect(person.property("End")).toContainText("${more_days} is 1095");

  await builder.add("Calculator", "Dates", 1, 0);
  await person.link("Days", "Dates");
  await person.component("Dates").click();
  await person.property("Include Input Columns").getByRole("switch").click();
  await person.button("Expand Calculations").click();
  await builder.addRow(builder.dialog, { Expression: `DATEADD(day, "sequence", '\${first_day}'::DATE)`, Name: "day" });
  await builder.addRow(builder.dialog, { Expression: 'YEAR("day")', Name: "year" });
  await builder.addRow(builder.dialog, { Name: "month" });
  await builder.dialog.getByLabel("Expression").last().click();
  await builder.dialog.getByRole("tab", { name: "Functions" }).click();
  await person.button(/^MONTH \(/, builder.dialog).click();
  await builder.dialog.getByRole("tab", { name: "Columns" }).click();
  await person.button(/^"day"/, builder.dialog).click();
  await expect(builder.dialog.getByLabel("Expression").last()).toHaveText('MONTH("day")');
  await builder.dialog.getByRole("tab", { name: "Functions" }).click();
  await builder.dialog.getByLabel("Search the lists").fill("date");
  await expect(builder.dialog.locator("[data-severity]")).toHaveCount(0);
  await pause("expression");
  await builder.done();

  await builder.add("Fixed Flow", "Months", 1, 1);
  await builder.textMode(person.property("Columns"), "month\tINTEGER\nmonth_name");
  await builder.useVariable("Values", "months");

  await builder.add("Join", "Name months", 2, 0);
  await person.link("Dates", "Name months");
  await person.link("Months", "Name months");
  await person.component("Name months").click();
  await builder.field("Main Input").selectOption({ label: "Dates" });
  await builder.addRow(person.property("Joins"), { Input: "Months", Condition: '"main"."month" = "other"."month"' });
  await builder.textMode(person.property("Output Columns"), "main.day\nmain.year\nmain.month\nother.month_name");

  await builder.add("Window Calculation", "Count days", 3, 0);
  await person.link("Name months", "Count days");
  await person.component("Count days").click();
  await builder.addRow(person.property("Functions"), { Function: "Count", Column: "day", Name: "days_in_month" });
  await person.button("Choose", person.property("Partition By")).click();
  await builder.dialog.getByLabel("Available", { exact: true }).selectOption(["year", "month"]);
  await person.button("Add", builder.dialog).click();
  await builder.done();

  await builder.add("Rewrite Table", "Write", 4, 0);
  await builder.useVariable("Schema", "mart");
  await builder.field("Table").fill("dim_date");
  await person.link("Count days", "Write");

  await person.component("Count days").click();
  const sample = await person.tab("Sample");
  await person.button("Sample", sample).click();
  await person.button("Count rows").click();
  await expect(sample).toContainText("100 of 1,096 rows");
  await person.button("Profile").click();
  await expect(page.getByRole("row", { name: /^days_in_month/ })).toContainText(/2831/);
  await pause("transformation");
}

export async function buildOrchestration(builder: Builder, pause: Pause) {
  const { person, page } = builder;
  await person.createJob("orchestration", "Build calendar");
  await builder.addRow(await builder.variables("Job"), { Name: "written", Type: "Numeric" }, "Add variable");
  await builder.done();
  const { x, y } = await person.canvas.boundingBox();
  await person.component("Start").hover();
  await page.mouse.down();
  await page.mouse.move(x + 64, y + 118, { steps: 30 });
  await page.mouse.up();

  await builder.add("Begin", "Begin", 1, 0);
  await builder.add("Run Transformation", "Build dates", 2, 0);
  await builder.field("Transformation Job").selectOption({ label: "Date dimension" });
  const exports = await person.tab("Exports");
  await person.button("Add export").click();
  await person.pick(exports.getByRole("combobox", { name: "Variable" }), "written");
  await person.pick(exports.getByRole("combobox", { name: "Value" }), "Row Count");
  await person.tab("Properties");
  await builder.add("Commit", "Commit", 3, 0);
  await builder.add("Rollback", "Rollback", 3, 1);
  await builder.add("If", "Enough days", 4, 0);
  await builder.addRow(person.property("Conditions"), {
    Variable: "written",
    Comparator: "Greater than",
    Value: "365",
  });
  await builder.add("End Success", "Done", 5, 0);
  await builder.add("End Failure", "Failed", 5, 1);

  await builder.link("Start", "Unconditional", "Begin");
  await builder.link("Begin", "Success", "Build dates");
  await builder.link("Build dates", "Success", "Commit");
  await builder.link("Build dates", "Failure", "Rollback");
  await builder.link("Commit", "Success", "Enough days");
  await builder.link("Enough days", "True", "Done");
  await builder.link("Enough days", "False", "Failed");
  await builder.link("Rollback", "Unconditional", "Failed");
  await person.run("Done");
  await person.component("Build dates").click();
  await person.tab("Exports");
  await page.mouse.move(0, 0);
  await pause("orchestration");
  await person.tab("Properties");
}

export async function lookAtTheTable(builder: Builder, pause: Pause) {
  const environment = builder.page.getByRole("region", { name: "Environment", exact: true });
  await builder.person.button("dev_marts", environment).click();
  await builder.person.button("dim_date", environment).click();
  await expect(environment).toContainText("days_in_month");
  const panel = await builder.runSql(blockOf("sql").trim());
  await expect
    .poll(() => builder.rowsIn(panel))
    .toEqual([
      ["February", "28", "56"],
      ["February", "29", "29"],
      ["January", "31", "93"],
    ]);
  await pause("console");
}
