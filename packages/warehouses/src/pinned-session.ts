import type { Party } from "./table-locks.ts";
import type { PinnedSession, Session, SessionSettings } from "./warehouse.ts";

export const abortedTransaction = {
  atCommit: "An earlier failure aborted the transaction, so it was rolled back.",
  atUse: "An earlier failure aborted the transaction, so it can only be rolled back.",
};

/** What holds a session's one connection, and keeps track of its transaction. */
interface Pin
  extends Pick<
    PinnedSession,
    "inTransaction" | "writeCount" | "settledCount" | "commit" | "rollback" | "abort" | "close"
  > {
  begin(renewed: boolean): Promise<void>;
  waitFor(parties: readonly Party[]): void;
}

type SessionClass<Host, Access, Made> = new (host: Host, settings: SessionSettings, access: Access) => Made;

/** The subclass of a warehouse's session that is given a pinned access, and leaves its transaction to that. */
export function pinnedSubclassOf<Host, Access>(
  Base: SessionClass<Host, Access, Session & { readonly party: Party }>,
): SessionClass<Host, Access & Pin, PinnedSession> {
  return class extends Base implements PinnedSession {
    override readonly keepsState = true;

    constructor(
      host: Host,
      settings: SessionSettings,
      private readonly pinned: Access & Pin,
    ) {
      super(host, settings, pinned);
    }

    get inTransaction(): boolean {
      return this.pinned.inTransaction;
    }

    get writeCount(): number {
      return this.pinned.writeCount;
    }

    get settledCount(): number {
      return this.pinned.settledCount;
    }

    begin({ renewed } = { renewed: false }): Promise<void> {
      return this.pinned.begin(renewed);
    }

    commit(): Promise<void> {
      return this.pinned.commit();
    }

    rollback(): Promise<void> {
      return this.pinned.rollback();
    }

    abort(): void {
      this.pinned.abort();
    }

    waitFor(sessions: readonly Session[]): void {
      this.pinned.waitFor(sessions.flatMap((session) => (session instanceof Base ? session.party : [])));
    }

    close(): Promise<void> {
      return this.pinned.close();
    }
  };
}
