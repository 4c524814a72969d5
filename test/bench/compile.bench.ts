/**
 * The whole `millrace check` of a chain of 1,000 components in Snowflake's dialect: it reads the YAML, translates each
 * expression, and types every column. It alternates with the whole `dataform compile` of a chain of 1,000 views, which
 * checks no SQL. The figures are medians of five.
 */
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../support/server.ts";
import { chainYaml } from "./chain.ts";
import { alternately, compared, type Figure, median } from "./figure.ts";
import { peerFolder } from "./peers/install.ts";
import { command, costOf } from "./processes.ts";

const length = 1000;
const core = { "@dataform/core": "3.0.62" };

function dataform(): () => Promise<number> {
  const installed = peerFolder("dataform", { dependencies: { "@dataform/cli": "3.0.69", ...core } });
  const project = temporaryFolder();
  // With a core of its own, the project needs no download.
  cpSync(join(installed, "node_modules/@dataform/core"), join(project, "node_modules/@dataform/core"), {
    recursive: true,
  });
  writeFileSync(join(project, "package.json"), JSON.stringify({ dependencies: core }));
  writeFileSync(
    join(project, "workflow_settings.yaml"),
    JSON.stringify({ defaultProject: "p", defaultLocation: "US", defaultDataset: "d" }),
  );
  mkdirSync(join(project, "definitions"));
  for (let index = 0; index < length; index++) {
    const sql = index
      ? `SELECT id, amount + ${index} AS amount FROM \${ref("step_${index - 1}")}`
      : "SELECT 1 AS id, 0 AS amount";
    writeFileSync(join(project, `definitions/step_${index}.sqlx`), `config { type: "view" }\n${sql}\n`);
  }
  return async () => {
    const { ms, output } = await costOf(
      [join(installed, "node_modules/@dataform/cli/bundle.js"), "compile", "--timeout", "100s"],
      project,
    );
    if (!output.includes(`${length} action(s)`)) throw new Error(`Dataform said: ${output.slice(0, 300)}`);
    return ms;
  };
}

export async function measure(): Promise<Figure[]> {
  const project = temporaryFolder();
  writeFileSync(join(project, "chain.tran.yaml"), chainYaml(length));
  const millrace = async (): Promise<number> => (await costOf([command, "check", "--strict"], project)).ms;
  const [ours, theirs] = (await alternately(5, millrace, dataform())).map(median);
  return [
    compared("Compile and validate 1,000 components", { ours, peer: "Dataform, 1,000 views", theirs, most: 0.2 }),
  ];
}
