import { UserError } from "@millrace/model";
import type { Outside } from "../outside.ts";
import { sending } from "./failure.ts";

export interface MailServer {
  host: string;
  port: number;
  /** "tls" from the start, "starttls" or fail, or "none". */
  security: "tls" | "starttls" | "none";
  username?: string;
  password?: string;
}

interface Mail {
  from: string;
  /** Each may hold several addresses, with commas or semicolons between. */
  to: readonly string[];
  cc?: readonly string[];
  replyTo?: string;
  subject: string;
  text: string;
}

/** Gives the addresses that it went to. It fails if the server refuses any of them. */
export function sendMail(outside: Outside, server: MailServer, mail: Mail, signal?: AbortSignal): Promise<string[]> {
  const { host, port, security, username, password = "" } = server;
  outside.conceal(password);
  return sending(outside, `Sending mail through ${host}`, signal, async () => {
    const { createTransport } = await import("nodemailer");
    const connection = await outside.guard.connect(host, port, signal);
    const cancel = (): void => void connection.destroy(new Error("Cancelled."));
    signal?.addEventListener("abort", cancel);
    try {
      const transport = createTransport({
        host,
        port,
        connection: connection.on("error", () => {}),
        secure: security === "tls",
        requireTLS: security === "starttls",
        ignoreTLS: security === "none",
        auth: username ? { user: username, pass: password } : undefined,
        socketTimeout: 120_000,
        disableFileAccess: true,
        disableUrlAccess: true,
      });
      const { accepted, rejected } = await transport.sendMail({
        ...mail,
        to: mail.to.join(","),
        cc: mail.cc?.join(","),
      });
      if (rejected.length === 0) return accepted.map(String);
      throw new UserError(`${host} refused ${rejected.join(", ")}. The mail went to ${accepted.join(", ")}.`);
    } finally {
      signal?.removeEventListener("abort", cancel);
      connection.destroy();
    }
  });
}
