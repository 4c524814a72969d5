import { countOf, jobPath } from "@millrace/model";
import { type ReactNode, useState } from "react";
import { compareNames } from "../ui/by-name.ts";
import { type Closable, FormDialog } from "../ui/dialog.tsx";
import { download } from "../ui/download.ts";
import { useRoom } from "../workspace/open-job.tsx";
import { useWorkspace } from "../workspace/workspace-context.ts";
import { JobChoices, toggled } from "./job-choices.tsx";
import { fetchExport } from "./transfer.ts";

/** The jobs within `folder` start out ticked. */
export function ExportDialog({ folder, onClose }: Closable & { folder: string }): ReactNode {
  const { project, version, jobs: entries } = useWorkspace();
  const room = useRoom();
  const jobs = entries
    .map((job) => ({
      ...job,
      kind: job.kind === "ORCHESTRATION" ? ("orchestration" as const) : ("transformation" as const),
    }))
    .sort((a, b) => compareNames(jobPath(a), jobPath(b)));
  const [chosen, setChosen] = useState(
    () => new Set(jobs.flatMap((job) => (!folder || jobPath(job).startsWith(`${folder}/`) ? job.id : []))),
  );
  const ids = jobs.flatMap(({ id }) => (chosen.has(id) ? id : []));
  async function save(): Promise<void> {
    await room?.flush();
    download(`${project.name}.zip`, await fetchExport(version.id, ids.length < jobs.length ? ids : undefined));
  }
  return (
    <FormDialog
      title="Export jobs"
      description="A zip of YAML files, with the project's variables, environments and API profiles. It holds no password."
      size="medium"
      submitLabel={`Export ${countOf(ids.length, "job")}`}
      onSubmit={save}
      onClose={onClose}
    >
      <JobChoices
        jobs={jobs}
        chosen={chosen}
        onChange={(changed, isChosen) => setChosen(toggled(chosen, changed, isChosen))}
      />
    </FormDialog>
  );
}
