import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Bucket } from "@millrace/connectors";
import { fileReaderOf } from "@millrace/engine";
import { isSharedJobPath, readSharedJob } from "@millrace/formats";
import { type ProjectJob, type SharedJob, type Side, sharedName, UserError } from "@millrace/model";
import type { Actor } from "../accounts/tokens.ts";
import { projectFiles } from "../files/project-files.ts";
import { exportedScriptsOf } from "../imports/exports.ts";
import { changeTree } from "../projects/tree.ts";
import type { Services } from "../services.ts";
import { announceSharedJob, installSharedJob, lacksRevision } from "../shared-jobs/install.ts";
import type { Db } from "../store/store.ts";
import { currentJobs, loadJobs, loadManifest, type ManifestEntry } from "../versions/manifests.ts";
import { announceMerge, applyMerge } from "../versions/merge.ts";
import { type MergePlan, planMerge } from "../versions/merge-plan.ts";
import { type Base, entriesOf, saveBase } from "./base.ts";
import { type BranchRequest, committedProject, onBranch } from "./commit.ts";
import type { Branch } from "./connection.ts";
import type { Aliases } from "./ids-file.ts";
import { readJobs } from "./read-jobs.ts";
import {
  labelOf,
  partsOfKey,
  planSettings,
  readSettings,
  type Settings,
  type SettingsPlan,
  saveSettings,
  settingsOf,
} from "./settings.ts";

export interface PullRequest extends BranchRequest {
  /** By conflict id. */
  choices: ReadonlyMap<string, Side>;
  /** The commit that was previewed. The pull fails if the branch has moved on. */
  commit?: string | null;
}

export interface Pull extends MergePlan {
  branch: string;
  commit: string;
  /** What changes for every version of the project, such as "API profile Orders". */
  projectChanges: string[];
}

/** All that the branch holds, read and checked before anything is changed. */
interface Arriving {
  branch: Branch;
  base: Base;
  baseJobs: ManifestEntry[];
  jobs: ProjectJob[];
  settings: SettingsPlan;
  sharedJobs: SharedJob[];
  newAliases: Aliases;
}

function readBranch(services: Services, request: PullRequest): Promise<Arriving> {
  const { db } = services;
  const { projectId } = request.version;
  return onBranch(services, request, async ({ name, branch, base, aliases }) => {
    if (!branch.commit) throw new UserError(`The repository has no branch "${name}" to pull.`);
    if (request.commit && request.commit !== branch.commit)
      throw new UserError(`Someone has pushed to "${branch.source}" since the preview. Look at it again.`);
    const project = await committedProject(services, request.version);
    const baseJobs = base.manifestId ? await loadManifest(db, base.manifestId) : [];
    const oldAliases = new Map(aliases);
    const jobs = await readJobs(branch, {
      projectId,
      identities: await db.job.findMany({ where: { projectId } }),
      current: project.jobs,
      base: base.manifestId ? { jobs: await loadJobs(db, baseJobs), files: base.files } : undefined,
      aliases,
    });

    const scripts = exportedScriptsOf([...jobs, ...project.jobs]);
    const bucket = projectFiles(services, projectId);
    const files = new Map<string, string>();
    for (const path of scripts) if (await bucket.stat(path)) files.set(path, await fileReaderOf(bucket)(path));
    const sides = {
      base: base.settings,
      source: await readSettings(branch, scripts),
      target: settingsOf({ ...project, files }),
    };

    const sharedJobs: SharedJob[] = [];
    for (const [path, id] of branch.files) {
      if (!isSharedJobPath(path) || base.files.get(path) === id) continue;
      const shared = await readSharedJob(await branch.read(path), path);
      const isNew = await lacksRevision(db, projectId, shared).catch((error: unknown) => {
        throw error instanceof UserError ? new UserError(`${path}: ${error.message}`) : error;
      });
      if (isNew) sharedJobs.push(shared);
    }
    const newAliases = new Map([...aliases].filter(([key, id]) => oldAliases.get(key) !== id));
    return { branch, base, baseJobs, jobs, settings: planSettings(sides, request.choices), sharedJobs, newAliases };
  });
}

async function plan(
  tx: Db,
  { version, choices }: PullRequest,
  arriving: Arriving,
): Promise<Pull & { source: ManifestEntry[] }> {
  const { branch, baseJobs, jobs, settings, sharedJobs } = arriving;
  const source = await entriesOf(tx, version.projectId, jobs);
  const { changes, conflicts } = await planMerge(
    tx,
    { base: baseJobs, source, target: await currentJobs(tx, version.id) },
    choices,
  );
  return {
    source,
    changes,
    conflicts: [...conflicts, ...settings.conflicts],
    branch: branch.source,
    commit: branch.commit ?? "",
    projectChanges: [
      ...[...settings.taken.keys()].map(labelOf),
      ...sharedJobs.map((shared) => `Shared job ${sharedName(shared)}, revision ${shared.revision}`),
    ],
  };
}

export async function previewPull(services: Services, request: PullRequest): Promise<Pull> {
  const arriving = await readBranch(services, request);
  return services.db.$transaction((tx) => plan(tx, request, arriving));
}

/** All or nothing, as a merge of versions is. */
export async function pullVersion(services: Services, actor: Actor, request: PullRequest): Promise<Pull> {
  const { version } = request;
  const { id: versionId, projectId } = version;
  const before = await lastSync(services.db, versionId);
  const arriving = await readBranch(services, request);
  const { branch, settings, sharedJobs, newAliases } = arriving;

  const undoings: (() => Promise<void>)[] = [];

  const pulled = await changeTree(services, version, async (tx) => {
    if ((await lastSync(tx, versionId)) !== before)
      throw new UserError("Someone has pulled or committed this version meanwhile. Try again.");
    const planned = await plan(tx, request, arriving);
    await applyMerge(tx, actor, version, planned, { summary: `Pulled ${branch.source}`, sourceFolders: [] });
    await saveSettings(tx, projectId, settings.taken);
    for (const shared of sharedJobs) await installSharedJob(tx, projectId, shared, actor.name);
    await saveBase(tx, version, {
      branch: branch.source,
      snapshot: branch,
      jobs: planned.source,
      settings: settings.nextBase,
    });
    const aliases = JSON.stringify(Object.fromEntries(newAliases));
    await tx.$executeRaw`UPDATE "GitRepository" SET aliases = aliases || ${aliases}::jsonb WHERE "projectId" = ${projectId}`;
    // A shared store's files are in the transaction. A folder's are not, so a crash leaves a pull to be made again.
    const undos = services.isShared ? [] : undoings;
    await writeScripts(projectFiles({ ...services, db: tx }, projectId), settings.taken, undos);
    return planned;
  }).catch(async (error: unknown) => {
    // The commit may have happened, although its answer was lost.
    if (undoings.length > 0 && (await lastSync(services.db, versionId)) === before)
      for (const undo of undoings) await undo();
    throw error;
  });
  announceMerge(services, version, pulled);
  for (const shared of sharedJobs) await announceSharedJob(services, projectId, sharedName(shared));
  return pulled;
}

async function lastSync(db: Db, versionId: string): Promise<number> {
  return Number((await db.gitBase.findUnique({ where: { versionId } }))?.syncedAt ?? 0);
}

/** Adds to `undoings` a way to put back each file that it has written. */
async function writeScripts(files: Bucket, taken: Settings, undoings: (() => Promise<void>)[]): Promise<void> {
  for (const [key, text] of taken) {
    const [kind, path] = partsOfKey(key);
    if (kind !== "script") continue;
    const old = (await files.stat(path)) && (await buffer(await files.read(path)));
    await files.write(path, Readable.from([Buffer.from(String(text))]));
    undoings.push(() => (old ? files.write(path, Readable.from([old])) : files.delete(path)));
  }
}
