import type { Access } from "@millrace/connectors";

/** How S3 is to encrypt what a step writes. */
export function encryptionOf(
  choice: "None" | "S3 Encryption" | "KMS Encryption",
  keyId?: string,
): Access["encryption"] {
  if (choice === "KMS Encryption") return { kind: "kms", keyId: keyId || undefined };
  return choice === "S3 Encryption" ? { kind: "s3" } : undefined;
}
