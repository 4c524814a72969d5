/** The licences of the libraries that are built into dist/, which must go wherever their code goes. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Locked {
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** For each of the `devDependencies` that `sources` import, and all that it depends on. So it errs towards too many. */
export function licencesFor(sources: readonly string[]): string {
  const locked: Record<string, Locked> = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
  const code = sources.map((file) => readFileSync(file, "utf8")).join("\n");
  const imported = Object.keys(locked[""]?.devDependencies ?? {}).filter(
    (name) => code.includes(`"${name}"`) || code.includes(`"${name}/`),
  );

  const find = (name: string, from: string): string => {
    const folder = join(from, "node_modules", name);
    if (folder in locked || !from) return folder;
    return find(name, from.slice(0, Math.max(0, from.lastIndexOf("/node_modules/"))));
  };
  const folders = new Set(imported.map((name) => find(name, "")));
  for (const folder of folders) {
    for (const name of Object.keys(locked[folder]?.dependencies ?? {})) folders.add(find(name, folder));
  }

  const entries = [...folders].sort().map((folder) => {
    const { version, license = "" } = locked[folder] ?? {};
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
      .map(({ name }) => readFileSync(join(folder, name), "utf8").trim());
    return [`${folder.split("node_modules/").at(-1)} ${version} ${license}`, ...texts].join("\n\n");
  });
  return `${entries.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
