import type { ReactNode } from "react";
import type { Names } from "../comparison/change-list.tsx";
import { TextDiff } from "../comparison/text-diff.tsx";
import { valueText } from "../comparison/value-text.ts";
import type { ConflictFragment, MergeSide } from "../graphql/generated.ts";
import styles from "./merge.module.css";

interface ConflictCardProps {
  conflict: ConflictFragment;
  versionNames: Record<MergeSide, string>;
  names: Names;
  taken: MergeSide | undefined;
  onTake: (side: MergeSide) => void;
}

interface ConflictListProps extends Pick<ConflictCardProps, "versionNames" | "names"> {
  title: string;
  conflicts: readonly ConflictFragment[];
  /** By each conflict's id. */
  taken: Record<string, MergeSide>;
  onChange: (taken: Record<string, MergeSide>) => void;
}

export function ConflictList({ title, conflicts, taken, onChange, ...card }: ConflictListProps): ReactNode {
  return (
    <>
      {conflicts.length > 0 && <h3>{title}</h3>}
      {conflicts.map((conflict) => (
        <ConflictCard
          {...card}
          key={conflict.id}
          conflict={conflict}
          taken={taken[conflict.id]}
          onTake={(side) => onChange({ ...taken, [conflict.id]: side })}
        />
      ))}
    </>
  );
}

/** What each version did to one property, against what they both started from. */
function ConflictCard({ conflict, versionNames, names, taken, onTake }: ConflictCardProps): ReactNode {
  const { id, jobPath, subject, field, base } = conflict;
  const sides = [
    ["SOURCE", "Take", conflict.source],
    ["TARGET", "Keep", conflict.target],
  ] as const;
  return (
    <fieldset className={styles.conflict}>
      <legend>{[jobPath, subject !== jobPath && subject, field].filter(Boolean).join(" › ")}</legend>
      {sides.map(([side, verb, value]) => (
        <div key={side} className={styles.side} data-taken={taken === side}>
          <label>
            <input type="radio" name={id} checked={taken === side} onChange={() => onTake(side)} />
            <span>
              {verb} <strong>{versionNames[side]}</strong>
            </span>
          </label>
          {field === null ? (
            <p>{value === "deleted" ? "It is deleted." : "It stays, with its edits."}</p>
          ) : (
            <TextDiff before={valueText(base, names)} after={valueText(value, names)} />
          )}
        </div>
      ))}
    </fieldset>
  );
}
