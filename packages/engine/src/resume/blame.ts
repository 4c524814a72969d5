import type { JobGraph, Link } from "@millrace/model";
import type { Ending } from "../orchestration/branch.ts";

interface Failure {
  componentId: string;
  ending: Ending;
}

/** The failures whose links led a branch here. An Or's list grows as later branches reach it. */
export type Causes = (Failure | Causes)[];

/** A failure that no link handled. */
export interface Unhandled extends Failure {
  causes: Causes;
  /** It exists to fail, as End Failure does. */
  onlyReports: boolean;
}

/**
 * Marks the steps from which a resumed run goes on. Where a failure link led only to the reporting of a failure,
 * that is the step that failed first. Where it led back into the job's work, that failure was dealt with.
 */
export function blame(graph: JobGraph, { componentId, ending, causes, onlyReports }: Unhandled): void {
  const reported = flattened(causes).filter((cause) => onlyReports || !afterSuccess(graph, cause).has(componentId));
  for (const cause of reported) cause.ending.blame?.();
  if (!onlyReports || reported.length === 0) ending.blame?.();
}

/** The failures that still account for where a branch is, once it has followed `link`. */
export function causesAfter(graph: JobGraph, link: Link, ending: Ending, causes: Causes = []): Causes {
  if (link.kind === "failure") return [{ componentId: link.source, ending }];
  if (link.kind !== "true" && link.kind !== "false") return causes;
  // A choice that the job would have made anyway shows that it is back at its work, whatever that choice leads to.
  const all = flattened(causes);
  const open = all.filter((cause) => !afterSuccess(graph, cause).has(link.source));
  return open.length === all.length ? causes : open;
}

function flattened(causes: Causes): Failure[] {
  return causes.flatMap((cause) => (Array.isArray(cause) ? flattened(cause) : cause));
}

function afterSuccess(graph: JobGraph, { componentId }: Failure): Set<string> {
  return graph.downstream(componentId, ({ kind }: Link) => kind !== "failure");
}
