import type { ThreeWays } from "@millrace/model";
import type { Milestone, Version } from "../store/generated/client.ts";
import type { Db } from "../store/store.ts";
import { loadManifest, type ManifestEntry } from "./manifests.ts";
import { byId, planMerge } from "./merge-plan.ts";
import { saveRevisions } from "./revisions.ts";

/** Records that a version now holds all of the source, as that manifest has it, and all that the source held. */
export async function adoptAncestors(tx: Db, versionId: string, sourceId: string, manifestId: string): Promise<void> {
  const { id } = await tx.milestone.create({ data: { manifestId, parentIds: await heldBy(tx, sourceId) } });
  await tx.version.update({ where: { id: sourceId }, data: { milestoneIds: [id] } });
  await tx.version.update({ where: { id: versionId }, data: { milestoneIds: { push: id } } });
}

/** The jobs as far as both versions hold them. */
export async function mergeBase(tx: Db, { id, projectId }: Version, other: Version): Promise<ManifestEntry[]> {
  const newestFirst = await tx.milestone.findMany({ where: { manifest: { projectId } }, orderBy: { id: "desc" } });

  // Where the two share several lines of work, no one milestone has it all, so the base is the merge of those.
  const baseOf = async (a: readonly number[], b: readonly number[]): Promise<ManifestEntry[]> => {
    const included: number[] = [];
    let jobs: ManifestEntry[] = [];
    for (const milestone of latestShared(newestFirst, a, b)) {
      const source = await loadManifest(tx, milestone.manifestId);
      if (included.length === 0) jobs = source;
      else jobs = await merged(tx, projectId, { base: await baseOf(included, [milestone.id]), source, target: jobs });
      included.push(milestone.id);
    }
    return jobs;
  };
  return baseOf(await heldBy(tx, id), await heldBy(tx, other.id));
}

async function heldBy(tx: Db, versionId: string): Promise<number[]> {
  return (await tx.version.findUniqueOrThrow({ where: { id: versionId } })).milestoneIds;
}

/** The milestones that both lists lead back to, except those that another such milestone holds. */
function latestShared(newestFirst: readonly Milestone[], a: readonly number[], b: readonly number[]): Milestone[] {
  const [inA, inB, superseded] = [new Set(a), new Set(b), new Set<number>()];
  return newestFirst.filter(({ id, parentIds }) => {
    const isShared = inA.has(id) && inB.has(id);
    for (const parentId of parentIds) {
      if (inA.has(id)) inA.add(parentId);
      if (inB.has(id)) inB.add(parentId);
      if (isShared) superseded.add(parentId);
    }
    return isShared && !superseded.has(id);
  });
}

/** A conflict takes neither side, since the two versions may each have settled it their own way. */
async function merged(tx: Db, projectId: string, manifests: ThreeWays<ManifestEntry[]>): Promise<ManifestEntry[]> {
  const { changes } = await planMerge(tx, manifests, new Map(), "neither");
  const entries = byId(manifests.target);
  for (const { before } of changes) if (before) entries.delete(before.id);
  const jobs = changes.flatMap(({ after }) => after ?? []);
  const revisionIds = await saveRevisions(tx, projectId, jobs);
  const changed = jobs.map(({ id, kind, name, folder }, at) => ({
    id,
    kind,
    name,
    folder,
    revisionId: revisionIds[at] ?? "",
  }));
  return [...entries.values(), ...changed];
}
