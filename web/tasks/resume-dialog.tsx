import { countOf } from "@millrace/model";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "../graphql/client.ts";
import {
  type ResumedStepFragment,
  ResumePlanDocument,
  ResumeRunDocument,
  type RunFragment,
} from "../graphql/generated.ts";
import { QueryState } from "../graphql/query-state.tsx";
import { flushRooms } from "../room/rooms.ts";
import { type Closable, Dialog, FormDialog } from "../ui/dialog.tsx";
import { CheckField } from "../ui/form.tsx";
import { Notice } from "../ui/states.tsx";
import { useRuns } from "./runs-context.tsx";

const namedSteps = 8;

export function ResumeDialog({ run, onClose }: Closable & { run: RunFragment }): ReactNode {
  const { follow } = useRuns();
  const plan = useQuery({
    queryKey: ["resume plan", run.id],
    queryFn: async () => (await request(ResumePlanDocument, { runId: run.id })).resumePlan,
    gcTime: 0,
  });
  const title = `Resume run ${run.number} of ${run.jobName}`;
  if (!plan.data) {
    return (
      <Dialog title={title} onClose={onClose}>
        <QueryState of="what is left to do" query={plan} />
      </Dialog>
    );
  }

  async function resume(fixed: boolean): Promise<void> {
    if (fixed) await flushRooms();
    follow((await request(ResumeRunDocument, { id: run.id, fixed })).resumeRun);
  }

  const { restarts, unfinished, laterRuns } = plan.data;
  return (
    <FormDialog
      title={title}
      description="Steps that had finished are not run again, and variables have the values that those steps gave them."
      submitLabel="Resume"
      onSubmit={(values) => resume(Boolean(values("fixed")))}
      onClose={onClose}
    >
      <p>It goes on from {restarts.length > 0 ? namesOf(restarts, run) : "the first step that had not started"}.</p>
      {unfinished.length > 0 && (
        <Notice tone="warning">
          When the run stopped, it was in the middle of {namesOf(unfinished, run)}. Check whether that wrote anything,
          since it will run again.
        </Notice>
      )}
      {laterRuns > 0 && (
        <Notice tone="warning">The job has had {countOf(laterRuns, "later run")} in this environment.</Notice>
      )}
      <CheckField name="fixed" label="Use the job as it is now" help="For after a fix. Otherwise it runs as it was." />
    </FormDialog>
  );
}

function namesOf(steps: readonly ResumedStepFragment[], run: RunFragment): string {
  const names = steps
    .slice(0, namedSteps)
    .map(({ componentName, iteration, jobName }) =>
      [`“${componentName}”`, iteration && `#${iteration}`, jobName !== run.jobName && `in ${jobName}`]
        .filter(Boolean)
        .join(" "),
    );
  return new Intl.ListFormat("en").format(steps.length > namedSteps ? [...names, "more"] : names);
}
