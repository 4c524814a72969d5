import { type ReactNode, useState } from "react";
import { request } from "../graphql/client.ts";
import {
  ConnectRepositoryDocument,
  DisconnectRepositoryDocument,
  type RepositoryFragment,
} from "../graphql/generated.ts";
import { SecretField } from "../secrets/secret-input.tsx";
import { Button } from "../ui/button.tsx";
import { type Closable, FormDialog } from "../ui/dialog.tsx";
import { FieldRow, type FormValues, TextField } from "../ui/form.tsx";
import { attempt } from "../ui/notify.ts";
import { Notice } from "../ui/states.tsx";
import { useWorkspace } from "../workspace/workspace-context.ts";

interface RepositoryProps extends Closable {
  saved: RepositoryFragment | null;
  onChanged: () => Promise<unknown>;
}

export function RepositoryDialog({ saved, onChanged, onClose }: RepositoryProps): ReactNode {
  const projectId = useWorkspace().project.id;
  const [passwordName, setPasswordName] = useState(saved?.passwordName ?? "");

  async function connect(value: FormValues): Promise<void> {
    const [url, folder, username] = [value("url"), value("folder"), value("username")];
    await request(ConnectRepositoryDocument, { projectId, url, folder, username, passwordName });
    await onChanged();
  }

  async function disconnect(): Promise<void> {
    await request(DisconnectRepositoryDocument, { projectId });
    await onChanged();
    onClose();
  }

  return (
    <FormDialog
      title="Git repository"
      description="Each version can be committed to one of its branches. Passwords never are."
      submitLabel="Connect"
      onSubmit={connect}
      onClose={onClose}
    >
      <TextField
        label="Address"
        name="url"
        required
        defaultValue={saved?.url}
        placeholder="https://example.com/team/etl.git"
        help="Or the full path of a bare repository on the server."
      />
      <TextField
        label="Folder"
        name="folder"
        defaultValue={saved?.folder}
        help="Where the project is in the repository. Leave it empty for the top."
      />
      <FieldRow>
        <TextField label="Username" name="username" defaultValue={saved?.username} />
        <SecretField
          label="Password or token"
          projectId={projectId}
          suggestedName="Git token"
          value={passwordName}
          onChange={setPasswordName}
        />
      </FieldRow>
      {saved && (
        <Notice tone="info" action={<Button onClick={() => attempt(disconnect)}>Disconnect</Button>}>
          After disconnecting, or with another address or folder, each version must pull afresh.
        </Notice>
      )}
    </FormDialog>
  );
}
