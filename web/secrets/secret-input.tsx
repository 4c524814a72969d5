import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import files from "../files/files.module.css";
import { request } from "../graphql/client.ts";
import { StorePasswordDocument } from "../graphql/generated.ts";
import { IconButton } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { type FormValues, Labelled, Select, TextField } from "../ui/form.tsx";
import { PasswordField } from "./password-field.tsx";
import { refreshSecrets, useSecrets } from "./use-secrets.ts";

interface SecretInputProps {
  projectId: string;
  id?: string;
  label?: string;
  /** For a new entry. */
  suggestedName: string;
  /** An entry's name. */
  value: string;
  invalid?: boolean;
  readOnly?: boolean;
  onChange: (name: string) => void;
}

/** Picks an entry of the password manager, or adds one. What is typed goes only to the server. */
export function SecretInput({
  projectId,
  id,
  label,
  suggestedName,
  value,
  invalid,
  readOnly,
  onChange,
}: SecretInputProps): ReactNode {
  const [isTyping, setTyping] = useState(false);
  const { data: entries, refetch } = useSecrets(projectId, !readOnly);
  const options = [{ value: "", label: "None" }, ...(entries ?? []).map(({ name }) => ({ value: name, label: name }))];
  if (!options.some((option) => option.value === value)) {
    options.push({ value, label: entries && !value.includes("${") ? `${value} (not found)` : value });
  }

  async function store(field: FormValues): Promise<void> {
    const entry = { projectId, name: field("name"), password: field("password") };
    const { storePassword: name } = await request(StorePasswordDocument, entry);
    await refreshSecrets();
    onChange(name);
  }

  return (
    <div className={files.bar}>
      <Select
        id={id}
        aria-label={label}
        aria-invalid={invalid}
        data-empty={!value}
        disabled={readOnly}
        value={value}
        options={options}
        onFocus={() => refetch()}
        onChange={({ target }) => onChange(target.value)}
      />
      {!readOnly && <IconButton label="Type a new password" icon={KeyRound} onClick={() => setTyping(true)} />}
      {isTyping && (
        <FormDialog
          title="New password"
          description="It is stored encrypted in the project's passwords, and never shown again. Jobs hold only its name."
          submitLabel="Store"
          onSubmit={store}
          onClose={() => setTyping(false)}
        >
          <PasswordField required />
          <TextField label="Name" name="name" defaultValue={suggestedName} required />
        </FormDialog>
      )}
    </div>
  );
}

export function SecretField({ label, help, ...input }: SecretInputProps & { label: string; help?: string }): ReactNode {
  return (
    <Labelled label={label} help={help}>
      {(id) => <SecretInput {...input} id={id} />}
    </Labelled>
  );
}
