/** Builds whatever in dist/ is out of date. With arguments, builds the named parts: `npm run build -- workers command`. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { licencesFor } from "./licences.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/**
 * A library among `devDependencies` is built into dist/, with all that it imports. That suits those that every start
 * needs, since Node takes longer to find and link their hundreds of files than to run them. All that use graphql must
 * be there, since two copies of it refuse each other.
 */
const installedLibrariesOutside: Plugin = {
  name: "installed-libraries-outside",
  setup({ onResolve }) {
    onResolve({ filter: /^[^.#/]/ }, ({ path, importer }) => {
      const [name = ""] = /^(@[^/]+\/)?[^/]+/.exec(path) ?? [];
      const isOurImport = !relative(".", importer).startsWith("node_modules");
      const isNative = name in manifest.optionalDependencies;
      return isNative || (isOurImport && name in manifest.dependencies) ? { external: true } : undefined;
    });
  },
};

const nodeBundle: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "esm",
  plugins: [installedLibrariesOutside],
  // Its build for Node reads process.env at every token, which takes a fifth of its time.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // Bundled CommonJS still requires Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  outdir: "dist",
  logLevel: "warning",
};

/** The files at or below `path` that a build reads: no tests, and nothing that a build wrote. */
function sourcesIn(path: string): string[] {
  if (/^(\.next|out|generated(\.ts)?|next-env\.d\.ts)$|\.test\.ts$|\.tsbuildinfo$/.test(basename(path))) return [];
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => sourcesIn(join(path, name))) : [path];
}

function runTool(script: string, args: string[], env: NodeJS.ProcessEnv): void {
  execFileSync(process.execPath, [join("node_modules", script), ...args], {
    stdio: ["ignore", "inherit", "inherit"],
    env: { ...process.env, ...env },
  });
}

const parts = {
  // Generating needs no schema engine; naming any executable stops Prisma from downloading one.
  prisma: () =>
    runTool("prisma/build/index.js", ["generate", "--no-hints"], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: "1",
    }),

  workers: () => {
    const entryPoints = ["api", "packages"]
      .flatMap(sourcesIn)
      .filter((path) => path.endsWith(".worker.ts"))
      .map((path) => ({ in: path, out: basename(path, ".ts") }));
    return build({ ...nodeBundle, entryPoints });
  },

  command: async () => {
    // Splitting keeps the server out of `millrace run`.
    await build({ ...nodeBundle, entryPoints: ["packages/cli/src/main.ts"], splitting: true });
    await build({
      entryPoints: ["packages/cli/src/millrace.ts"],
      platform: "node",
      format: "cjs",
      outfile: "dist/millrace.cjs",
    });
  },

  operations: () => runTool("tsx/dist/cli.mjs", ["web/graphql/generate.ts"], {}),

  manual: () => {
    rmSync("dist/docs", { recursive: true, force: true });
    cpSync("docs", "dist/docs", { recursive: true });
    const pages = readdirSync("docs")
      .filter((file) => file.endsWith(".md"))
      .map((file) => ({ file, title: /^# (.+)/m.exec(readFileSync(join("docs", file), "utf8"))?.[1] ?? file }));
    writeFileSync("dist/docs/index.json", JSON.stringify({ version: manifest.version, pages }));
  },

  licences: () => {
    const sources = ["api", "packages", "web"].flatMap(sourcesIn).filter((path) => /\.(tsx?|css)$/.test(path));
    // The generated client, which is not among the sources, is what imports Prisma's.
    writeFileSync("dist/THIRD-PARTY-LICENCES.txt", licencesFor([...sources, "api/store/generated/client.ts"]));
  },

  web: () => {
    runTool("next/dist/bin/next", ["build", "web"], { NEXT_TELEMETRY_DISABLED: "1" });
    rmSync("dist/web", { recursive: true, force: true });
    cpSync("web/out", "dist/web", { recursive: true });
  },
} satisfies Record<string, () => unknown>;

type Part = keyof typeof parts;

async function buildIfStale(name: string, inputs: string[], steps: (() => unknown)[]): Promise<void> {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "scripts/build.ts", ...inputs].flatMap(sourcesIn)) {
    hash.update(file).update(readFileSync(file));
  }
  const [stamp, digest] = [`dist/.${name}.stamp`, hash.digest("hex")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  console.error(`Building the ${name} ...`);
  for (const step of steps) await step();
  writeFileSync(stamp, digest);
}

function removeOldBundles(): void {
  const bundles = existsSync("dist") ? readdirSync("dist").filter((name) => name.endsWith(".js")) : [];
  for (const name of bundles) rmSync(join("dist", name));
}

const wanted = process.argv.slice(2) as Part[];
for (const name of wanted) await parts[name]();
if (wanted.length === 0) {
  await buildIfStale(
    "server",
    ["api", "packages", "prisma"],
    [parts.prisma, removeOldBundles, parts.workers, parts.command, parts.licences],
  );
  await buildIfStale("manual", ["docs"], [parts.manual]);
  await buildIfStale(
    "editor",
    ["web", "packages/model", "packages/document", "api/schema.graphql"],
    [parts.operations, parts.web],
  );
}
