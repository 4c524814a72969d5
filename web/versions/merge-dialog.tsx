import { countOf } from "@millrace/model";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowLeftRight, Check, GitMerge } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { toast } from "sonner";
import review from "../comparison/review.module.css";
import { request } from "../graphql/client.ts";
import { MergePreviewDocument, type MergeSide, MergeVersionsDocument } from "../graphql/generated.ts";
import { QueryState } from "../graphql/query-state.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { type Closable, Dialog, DialogFooter, useDialog } from "../ui/dialog.tsx";
import { EmptyState, Notice } from "../ui/states.tsx";
import { useOptionalOpenJob } from "../workspace/open-job.tsx";
import { useWorkspace } from "../workspace/workspace-context.ts";
import { CompareDialog } from "./compare-dialog.tsx";
import { ConflictList } from "./conflict-list.tsx";
import { ChangedJobs } from "./job-changes.tsx";
import styles from "./merge.module.css";
import { likelyPair, VersionField } from "./version-field.tsx";

export function MergeDialog({ onClose }: Closable): ReactNode {
  const workspace = useWorkspace();
  const { project, jobs } = workspace;
  const openJob = useOptionalOpenJob();
  const [dialog, open] = useDialog();
  const { trunk, branch } = likelyPair(workspace);
  const [pair, setPair] = useState({ sourceId: branch.id, targetId: trunk.id });
  const { sourceId, targetId } = pair;
  // A conflict's id covers both sides' values, so a choice lapses by itself when either changes.
  const [taken, setTaken] = useState<Record<string, MergeSide>>({});
  const choices = Object.entries(taken).map(([conflictId, take]) => ({ conflictId, take }));
  const [source, target] = [sourceId, targetId].map((id) => project.versions.find((version) => version.id === id));
  const versionNames = { SOURCE: source?.name ?? "", TARGET: target?.name ?? "" };
  const components = openJob?.job.components;
  const names = useMemo(
    () => new Map([...jobs, ...(components ?? [])].map(({ id, name }) => [id, name])),
    [jobs, components],
  );

  const preview = useQuery({
    queryKey: ["comparison", "merge", pair, choices],
    queryFn: async () => {
      await openJob?.room.flush();
      return { pair, ...(await request(MergePreviewDocument, { ...pair, choices })).mergePreview };
    },
    placeholderData: (last) => (last?.pair.sourceId === sourceId && last.pair.targetId === targetId ? last : undefined),
    gcTime: 0,
  });
  const merge = useMutation({
    mutationFn: async () => {
      const { changes } = (await request(MergeVersionsDocument, { ...pair, choices })).mergeVersions;
      toast.success(`Merged into ${versionNames.TARGET}: ${countOf(changes.length, "job")} changed.`);
    },
    onSuccess: onClose,
    onError: () => preview.refetch(),
  });

  const { changes = [], conflicts = [] } = preview.data ?? {};
  const unsettled = conflicts.filter(({ id }) => !taken[id]).length;
  const hasWork = changes.length + conflicts.length > 0;
  const obstacle = target?.locked
    ? `${target.name} is locked. An owner can unlock it.`
    : unsettled > 0 && `Settle ${countOf(unsettled, "conflict")} first.`;
  const compare = (jobId: string): void =>
    open((close) => <CompareDialog start={{ fromId: targetId, toId: sourceId, jobId }} onClose={close} />);

  return (
    <Dialog
      title="Merge versions"
      description="Brings one version's changes into another, all or nothing. The first stays as it is."
      wide
      onClose={onClose}
    >
      <div className={review.toolbar}>
        <VersionField
          label="Take changes from"
          value={sourceId}
          onChange={(event) => setPair({ sourceId: event.target.value, targetId })}
        />
        <IconButton
          label="Swap"
          icon={ArrowLeftRight}
          onClick={() => setPair({ sourceId: targetId, targetId: sourceId })}
        />
        <VersionField
          label="Into"
          value={targetId}
          onChange={(event) => setPair({ sourceId, targetId: event.target.value })}
        />
      </div>
      <div className={styles.plan}>
        <QueryState of="the preview" query={preview} />
        {preview.data && !hasWork && (
          <EmptyState icon={Check} title="Nothing to merge">
            {versionNames.TARGET} already has every change of {versionNames.SOURCE}.
          </EmptyState>
        )}
        <ConflictList
          title="Both versions changed these"
          conflicts={conflicts}
          versionNames={versionNames}
          names={names}
          taken={taken}
          onChange={setTaken}
        />
        <ChangedJobs
          changes={changes}
          versionName={versionNames.TARGET}
          action={({ id, path }) => (
            <Button variant="ghost" aria-label={`Compare ${path}`} onClick={() => compare(id)}>
              Compare
            </Button>
          )}
        />
      </div>
      {merge.error && <Notice tone="error">{merge.error.message}</Notice>}
      <DialogFooter>
        <output className={styles.obstacle}>{obstacle}</output>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          icon={GitMerge}
          busy={merge.isPending}
          disabled={!hasWork || Boolean(obstacle)}
          onClick={() => merge.mutate()}
        >
          Merge
        </Button>
      </DialogFooter>
      {dialog}
    </Dialog>
  );
}
