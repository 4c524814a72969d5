import { createHash } from "node:crypto";
import { registry } from "@millrace/components";
import {
  type Conflict,
  emptyJob,
  fateOfEdited,
  jobPath,
  mergeJobs,
  mergeValue,
  type ProjectJob,
  type Settle,
  type Side,
  sameValue,
  type ThreeWays,
} from "@millrace/model";
import { inFreePlaces } from "../projects/tree.ts";
import type { Db } from "../store/store.ts";
import { loadJobs, type ManifestEntry } from "./manifests.ts";

export interface MergeConflict extends Conflict {
  /** Covers both sides' values, so a choice made for values that have since changed does not apply. */
  id: string;
  jobId: string;
  jobPath: string;
  /** The side that was chosen, if one was. */
  taken?: Side;
}

/** One job of the target: `before` is unset where the merge adds it, and `after` where it deletes it. */
interface MergeChange {
  before?: ProjectJob;
  after?: ProjectJob;
}

export interface MergePlan {
  changes: MergeChange[];
  conflicts: MergeConflict[];
}

/** What merging would do to the target. A conflict with no choice is planned as `unchosen` says. */
export async function planMerge(
  db: Db,
  manifests: ThreeWays<ManifestEntry[]>,
  choices: ReadonlyMap<string, Side>,
  unchosen: ReturnType<Settle> = "target",
): Promise<MergePlan> {
  const [base, source, target] = [byId(manifests.base), byId(manifests.source), byId(manifests.target)];
  // Only the jobs that the source has changed are read.
  const ids = [...new Set([...base.keys(), ...source.keys()])].filter(
    (id) => !sameValue(source.get(id), base.get(id)) && !sameValue(source.get(id), target.get(id)),
  );
  const load = async (entries: Map<string, ManifestEntry>): Promise<Map<string, ProjectJob>> =>
    byId(
      await loadJobs(
        db,
        ids.flatMap((id) => entries.get(id) ?? []),
      ),
    );
  const jobs = { base: await load(base), source: await load(source), target: await load(target) };

  const conflicts: MergeConflict[] = [];
  const changes = ids.flatMap((jobId): MergeChange | [] => {
    const sides = { base: jobs.base.get(jobId), source: jobs.source.get(jobId), target: jobs.target.get(jobId) };
    const known = sides.target ?? sides.source;
    if (!known) return [];
    const after = mergeOne(sides, known, (conflict) => {
      const id = createHash("sha256")
        .update(JSON.stringify([jobId, conflict]))
        .digest("base64url");
      conflicts.push({ ...conflict, id, jobId, jobPath: jobPath(known), taken: choices.get(id) });
      return choices.get(id) ?? unchosen;
    });
    return sameValue(after, sides.target) ? [] : { before: sides.target, after };
  });

  // Two jobs that were given one name stay two jobs, and the target's keeps the name.
  const arriving = changes.flatMap(({ before, after }) =>
    after && (!before || jobPath(before) !== jobPath(after)) ? after : [],
  );
  const leaving = new Set(
    [...arriving, ...changes.flatMap(({ before, after }) => (after ? [] : (before ?? [])))].map(({ id }) => id),
  );
  const placed = byId(
    inFreePlaces(
      arriving,
      manifests.target.filter(({ id }) => !leaving.has(id)),
    ),
  );
  return {
    conflicts,
    changes: changes.map(({ before, after }) => ({ before, after: after && (placed.get(after.id) ?? after) })),
  };
}

function mergeOne(
  { base, source, target }: ThreeWays<ProjectJob | undefined>,
  known: ProjectJob,
  settle: Settle,
): ProjectJob | undefined {
  const subject = jobPath(known);
  if (!source || !target) {
    if (!base) return known;
    if (sameValue(base, known)) return undefined;
    const fate = fateOfEdited({ key: "job", subject }, source ? "target" : "source", settle);
    if (fate === "unsettled") return { ...known, extra: { ...known.extra, [fate]: true } };
    return fate === "kept" ? known : undefined;
  }
  const place = (key: "name" | "folder", field: string): string => {
    const values = { base: base?.[key] ?? null, source: source[key], target: target[key] };
    return mergeValue<string>({ key, subject, field }, values, settle);
  };
  const header = { id: known.id, name: place("name", "Name"), folder: place("folder", "Folder") };
  return {
    ...mergeJobs({ base: base ?? emptyJob(known.kind), source, target }, registry.catalogue, settle),
    ...header,
  };
}

export function byId<Item extends { id: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}
