import type { ReactNode } from "react";
import { ChangeMark, changeOf } from "../comparison/change.tsx";
import { JobIcon } from "../explorer/job-icon.tsx";
import type { JobChangeFragment } from "../graphql/generated.ts";
import { compareNames } from "../ui/by-name.ts";
import list from "../ui/list.module.css";
import styles from "./merge.module.css";

export function byPath(changes: readonly JobChangeFragment[]): JobChangeFragment[] {
  return changes.toSorted((a, b) => compareNames(a.path, b.path));
}

export function JobChangeLabel({ change: { kind, path, oldPath, status } }: { change: JobChangeFragment }): ReactNode {
  return (
    <>
      <ChangeMark change={changeOf(status)} />
      <JobIcon kind={kind} />
      <span className={list.name} title={path}>
        {oldPath && oldPath !== path ? `${path} (was ${oldPath})` : path}
      </span>
    </>
  );
}

interface ChangedJobsProps {
  versionName: string;
  changes: readonly JobChangeFragment[];
  action?: (change: JobChangeFragment) => ReactNode;
}

/** What a merge or a pull would do to a version. */
export function ChangedJobs({ versionName, changes, action }: ChangedJobsProps): ReactNode {
  if (changes.length === 0) return null;
  return (
    <>
      <h3>What changes in {versionName}</h3>
      <ul className={styles.jobs} aria-label="Jobs that change">
        {byPath(changes).map((change) => (
          <li key={change.id}>
            <JobChangeLabel change={change} />
            {action?.(change)}
          </li>
        ))}
      </ul>
    </>
  );
}
