import { countOf } from "@millrace/model";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowDownToLine, Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { request } from "../graphql/client.ts";
import { type MergeSide, PullPreviewDocument, PullVersionDocument } from "../graphql/generated.ts";
import { QueryState } from "../graphql/query-state.tsx";
import { Button } from "../ui/button.tsx";
import { type Closable, Dialog, DialogFooter } from "../ui/dialog.tsx";
import { EmptyState, Notice } from "../ui/states.tsx";
import { ConflictList } from "../versions/conflict-list.tsx";
import { ChangedJobs } from "../versions/job-changes.tsx";
import styles from "../versions/merge.module.css";
import { useOptionalOpenJob } from "../workspace/open-job.tsx";
import { useWorkspace } from "../workspace/workspace-context.ts";

export function PullDialog({
  branch,
  onPulled,
  onClose,
}: Closable & { branch: string; onPulled: () => Promise<unknown> }): ReactNode {
  const { version, jobs } = useWorkspace();
  const components = useOptionalOpenJob()?.job.components ?? [];
  const target = { versionId: version.id, branch };
  const [taken, setTaken] = useState<Record<string, MergeSide>>({});
  // Not again for each choice, since every preview fetches the branch.
  const preview = useQuery({
    queryKey: ["pull preview", target],
    queryFn: async () => (await request(PullPreviewDocument, target)).pullPreview,
    gcTime: 0,
  });
  const { changes = [], conflicts = [], projectChanges = [], commit, branch: source = branch } = preview.data ?? {};
  const pull = useMutation({
    mutationFn: async () => {
      const choices = Object.entries(taken).map(([conflictId, take]) => ({ conflictId, take }));
      const { pullVersion } = await request(PullVersionDocument, { ...target, commit, choices });
      toast.success(`Pulled ${source}: ${countOf(pullVersion.changes.length, "job")} changed.`);
      await onPulled();
    },
    onSuccess: onClose,
    onError: () => preview.refetch(),
  });
  const unsettled = conflicts.filter(({ id }) => !taken[id]).length;
  const names = new Map([...jobs, ...components].map(({ id, name }) => [id, name]));

  return (
    <Dialog
      wide
      title={`Pull ${source}`}
      description={`Merges the branch's changes into ${version.name}, all or nothing.`}
      onClose={onClose}
    >
      <div className={styles.plan}>
        <QueryState of="the preview" query={preview} />
        {preview.data && changes.length + conflicts.length + projectChanges.length === 0 && (
          <EmptyState icon={Check} title="No job changes">
            The branch's files differ in nothing that this version lacks. Pull to catch up with it.
          </EmptyState>
        )}
        <ConflictList
          title="Both the branch and the version changed these"
          conflicts={conflicts}
          versionNames={{ SOURCE: `the branch ${source}`, TARGET: `the version ${version.name}` }}
          names={names}
          taken={taken}
          onChange={setTaken}
        />
        <ChangedJobs changes={changes} versionName={version.name} />
        {projectChanges.length > 0 && (
          <>
            <h3>What changes in the project, for every version</h3>
            <ul className={styles.jobs}>
              {projectChanges.map((change) => (
                <li key={change}>{change}</li>
              ))}
            </ul>
          </>
        )}
      </div>
      {pull.error && <Notice tone="error">{pull.error.message}</Notice>}
      <DialogFooter>
        <output className={styles.obstacle}>
          {unsettled > 0 && `Settle ${countOf(unsettled, "conflict")} first.`}
        </output>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          icon={ArrowDownToLine}
          busy={pull.isPending}
          disabled={!preview.data || unsettled > 0}
          onClick={() => pull.mutate()}
        >
          Pull
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
