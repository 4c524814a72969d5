import type { Catalogue } from "./declaration.ts";
import { diffFields, linksNotIn } from "./diff.ts";
import { JobGraph } from "./graph.ts";
import { type Job, type Json, type Link, linkId } from "./job.ts";
import { fieldLabel, jobOfParts, layoutFields, type Part, partName, partsOf, sameValue } from "./parts.ts";

export type Side = "source" | "target";

/** What two sides came from, and what each has now. */
export type ThreeWays<Value> = Record<"base" | Side, Value>;

/** Both sides changed one thing, differently. Where one deleted it, the values are "deleted" and "edited". */
export interface Conflict extends ThreeWays<Json> {
  /** Unique within the job. */
  key: string;
  subject: string;
  /** The field's label. Absent for a deletion. */
  field?: string;
}

/**
 * Says which side to take. "neither" is for making the base of another merge: the result then differs from
 * whatever that merge's sides hold, so they are in conflict unless they agree.
 */
export type Settle = (conflict: Conflict) => Side | "neither";

/** The value to take, asking only if both sides changed it. */
export function mergeValue<Value extends Json>(
  about: Omit<Conflict, keyof ThreeWays<Json>>,
  values: ThreeWays<Json> & Record<Side, Value>,
  settle: Settle,
): Value | string {
  const { base, source, target } = values;
  if (sameValue(source, base) || sameValue(source, target)) return target;
  const side = sameValue(target, base) ? "source" : settle({ ...about, ...values });
  return side === "neither" ? `Either ${JSON.stringify(source)} or ${JSON.stringify(target)}` : values[side];
}

/** What becomes of something that `deletedBy` has deleted and the other side has edited. */
export function fateOfEdited(
  about: Pick<Conflict, "key" | "subject">,
  deletedBy: Side,
  settle: Settle,
): "kept" | "deleted" | "unsettled" {
  const side = settle({ ...about, base: null, source: "edited", target: "edited", [deletedBy]: "deleted" });
  return side === "neither" ? "unsettled" : side === deletedBy ? "deleted" : "kept";
}

/** Brings the source's changes into the target, property by property. */
export function mergeJobs({ base, source, target }: ThreeWays<Job>, catalogue: Catalogue, settle: Settle): Job {
  const jobs = { base, source: withTargetsVariableIds({ base, source, target }), target };
  const parts = { base: partsOf(jobs.base), source: partsOf(jobs.source), target: partsOf(jobs.target) };
  const newLinks = { source: linksNotIn(source.links, base.links), target: linksNotIn(target.links, base.links) };

  const merged = [...new Map([...parts.target, ...parts.source])].flatMap(([key, part]): Part | [] => {
    const sides = { base: parts.base.get(key), source: parts.source.get(key), target: parts.target.get(key) };
    if (sides.source && sides.target) return mergeFields(key, sides.target, sides, catalogue, settle);
    if (!sides.base) return part;
    const [keptBy, deletedBy] = sides.source ? (["source", "target"] as const) : (["target", "source"] as const);
    const isEdited =
      diffFields(sides.base, part).some((field) => !layoutFields.has(field.key)) ||
      (part.kind === "component" && newLinks[keptBy].some((link) => [link.source, link.target].includes(part.id)));
    const fate = isEdited ? fateOfEdited({ key, subject: partName(part) }, deletedBy, settle) : "deleted";
    if (fate === "unsettled") return { ...part, fields: new Map(part.fields).set(fate, true) };
    return fate === "kept" ? part : [];
  });

  // A link that went only because one of its ends did comes back if that end is kept.
  const removedBy = (side: Side): Job["links"] =>
    linksNotIn(base.links, jobs[side].links).filter((link) =>
      [link.source, link.target].every((id) => parts[side].has(`component/${id}`)),
    );
  const ids = new Set(merged.flatMap(({ kind, id }) => (kind === "component" ? id : [])));
  const links = linksNotIn(
    [...target.links, ...linksNotIn(source.links, target.links)],
    [...removedBy("source"), ...removedBy("target")],
  ).filter((link) => ids.has(link.source) && ids.has(link.target));
  return jobOfParts(merged, { kind: target.kind, links: withSourcesOrder(links, jobs) });
}

/** A component's inputs take the source's order, unless the target has changed them too. */
function withSourcesOrder(links: Link[], jobs: ThreeWays<Job>): Link[] {
  const [base, source, target] = [new JobGraph(jobs.base), new JobGraph(jobs.source), new JobGraph(jobs.target)];
  const merged = new JobGraph({ components: jobs.source.components, links });
  const reordered = new Map(
    jobs.source.components.flatMap(({ id }) => {
      if (!sameValue(base.incoming(id), target.incoming(id))) return [];
      const order = source.incoming(id).map(linkId);
      const place = (link: Link): number => order.indexOf(linkId(link));
      const inputs = merged.incoming(id);
      const sorted = inputs.toSorted((a, b) => place(a) - place(b));
      return inputs.map((link, at) => [link, sorted[at]] as const);
    }),
  );
  return links.map((link) => reordered.get(link) ?? link);
}

function mergeFields(
  partKey: string,
  part: Part,
  sides: ThreeWays<Part | undefined>,
  catalogue: Catalogue,
  settle: Settle,
): Part {
  const fields = new Map(part.fields);
  for (const { key, before: target, after: source } of diffFields(sides.target, sides.source)) {
    const about = { key: `${partKey}/${key}`, subject: partName(part), field: fieldLabel(part, key, catalogue) };
    const values = { base: sides.base?.fields.get(key) ?? null, source, target };
    // Two places on the canvas are not worth a question.
    const value = mergeValue(about, values, layoutFields.has(key) ? () => "target" : settle);
    if (value === null) fields.delete(key);
    else fields.set(key, value);
  }
  return { ...part, fields };
}

/** Jobs use variables by name, so two that were added under one name are one variable. */
function withTargetsVariableIds({ base, source, target }: ThreeWays<Job>): Job {
  const has = ({ variables }: Job, id: string): boolean => variables.some((variable) => variable.id === id);
  const variables = source.variables.map((variable) => {
    const twin = target.variables.find(({ id, name }) => name === variable.name && !has(base, id) && !has(source, id));
    return twin && !has(base, variable.id) && !has(target, variable.id) ? { ...variable, id: twin.id } : variable;
  });
  return { ...source, variables };
}
