/** A job's YAML knows things only by name. This file beside it gives their ids, so that a rename is seen as one. */
import { formatYaml, inFile, jobFilePath, parseYaml, Section, withRest } from "@millrace/formats";
import { compareText, idPattern, type ProjectJob, UserError } from "@millrace/model";

export const idsFileName = "millrace-ids.yaml";

export interface RecordedIds {
  id?: string;
  /** These two are by name. */
  components: ReadonlyMap<string, string>;
  variables: ReadonlyMap<string, string>;
}

/** The repository's id for each of the project's that differs, by "job" or "job/part". */
export type Aliases = Map<string, string>;

export function aliasesOf({ aliases }: { aliases: unknown }): Aliases {
  return new Map(Object.entries(aliases as Record<string, string>));
}

export function writeIdsFile(jobs: readonly ProjectJob[], aliases: Aliases): string {
  const sorted = <Value>(entries: [string, Value][]): Map<string, Value> =>
    new Map(entries.sort(([a], [b]) => compareText(a, b)));
  const entries = jobs.map((job): [string, unknown] => {
    const idsOf = (parts: readonly { id: string; name: string }[]): Map<string, string> =>
      sorted(parts.map(({ id, name }) => [name, aliases.get(`${job.id}/${id}`) ?? id]));
    const ids = {
      id: aliases.get(job.id) ?? job.id,
      components: idsOf(job.components),
      variables: idsOf(job.variables),
    };
    return [jobFilePath(job), withRest(ids, undefined)];
  });
  return `# Millrace keeps this file, to tell a renamed job or component from a new one.\n${formatYaml(sorted(entries))}`;
}

/** By each job's path. */
export function readIdsFile(text: string): Map<string, RecordedIds> {
  const idAt = (section: Section, key: string): string => {
    const id = section.text(key);
    if (!idPattern.test(id)) throw new UserError(`${section.pathOf(key)} is not an id.`);
    return id;
  };
  const idsIn = (section: Section): Map<string, string> =>
    new Map(section.keys().map((name) => [name, idAt(section, name)]));
  return inFile(idsFileName, () => {
    const file = new Section(parseYaml(text));
    return new Map(
      file.keys().map((path) => {
        const entry = file.detach(path);
        const parts = { components: idsIn(entry.detach("components")), variables: idsIn(entry.detach("variables")) };
        return [path, { id: idAt(entry, "id"), ...parts }];
      }),
    );
  });
}
