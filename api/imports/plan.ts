/** What an import would do to a version's jobs, worked out before anything is written. */
import { randomUUID } from "node:crypto";
import { findJobs } from "@millrace/engine";
import { withCalls } from "@millrace/formats";
import { type ImportChoices, type JobHeader, jobPath, type ProjectJob } from "@millrace/model";
import { cleanFolder, inFreePlaces } from "../projects/tree.ts";

interface ImportPlan {
  /** These two have the ids that they will have in the store. */
  added: ProjectJob[];
  replaced: ProjectJob[];
  /** The imported jobs whose places are taken, and those of them that no choice settles. */
  clashes: ProjectJob[];
  unsettled: ProjectJob[];
}

function placeOf(job: JobHeader): string {
  return `${job.kind}/${jobPath(job)}`;
}

/** A call of a job that is skipped or replaced goes to the one that has its place. */
export function planImport(
  jobs: readonly ProjectJob[],
  existing: readonly JobHeader[],
  { folder = "", clashes: chosen = {}, onClash }: ImportChoices,
): ImportPlan {
  const holders = new Map(existing.map((job) => [placeOf(job), job]));
  const entries = jobs.map((given) => {
    const job = { ...given, folder: cleanFolder(`${folder}/${given.folder}`) };
    const holder = holders.get(placeOf(job));
    const choice = holder && (chosen[job.id] ?? onClash);
    return { job, holder, choice, id: holder && choice !== "rename" ? holder.id : randomUUID() };
  });
  const ids = new Map(entries.map(({ job, id }) => [job.id, id]));
  const calledId = (reference: string, kind: JobHeader["kind"]): string | undefined => {
    if (ids.has(reference)) return ids.get(reference);
    const [found, another] = reference.includes("${") ? [] : findJobs(existing, reference, kind);
    return another ? undefined : found?.id;
  };
  const stored = (wanted: (entry: (typeof entries)[number]) => unknown): ProjectJob[] =>
    entries.filter(wanted).map(({ job, id }) => ({ ...withCalls(job, calledId), id }));
  const free = stored(({ holder }) => !holder);
  return {
    added: [
      ...free,
      ...inFreePlaces(
        stored(({ choice }) => choice === "rename"),
        [...existing, ...free],
      ),
    ],
    replaced: stored(({ choice }) => choice === "replace"),
    clashes: entries.flatMap(({ job, holder }) => (holder ? job : [])),
    unsettled: entries.flatMap(({ job, holder, choice }) => (holder && !choice ? job : [])),
  };
}
