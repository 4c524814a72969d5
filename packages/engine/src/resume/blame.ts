import type { Component, JobGraph, Link } from "@millrace/model";
import type { StepDefinition } from "../contract/step.ts";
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

/** Marks the failures behind a branch once `link` binds it to reach an End Failure, since the process may die on the way. */
export function blameEarly(
  graph: JobGraph,
  link: Link,
  causes: Causes,
  roleOf: (component: Component) => StepDefinition["role"],
): void {
  if (causes.length === 0 || link.kind === "success" || link.kind === "unconditional") return;
  const roleAt = (id: string): StepDefinition["role"] => {
    const component = graph.component(id);
    return component && !component.disabled ? roleOf(component) : undefined;
  };
  const isSure = ({ kind, source }: Link): boolean =>
    (kind === "success" || kind === "unconditional") && roleAt(source) !== "and";
  const ahead = [link.target, ...graph.downstream(link.target, isSure)];
  if (ahead.some((id) => roleAt(id) === "reportFailure")) for (const { ending } of flattened(causes)) ending.blame?.();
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
