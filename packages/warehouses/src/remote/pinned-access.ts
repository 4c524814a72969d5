import { UserError } from "@millrace/model";
import pLimit from "p-limit";
import { abortedTransaction } from "../pinned-session.ts";
import type { Party } from "../table-locks.ts";
import { inTurn } from "../turns.ts";
import type { Access, Intent, Work } from "./access.ts";
import { Connection, rollBack } from "./connection.ts";
import type { Link } from "./driver.ts";
import type { Lane, RemoteWarehouse } from "./warehouse.ts";

const savepoint = "millrace_step";

/** Gives every operation the same link, one at a time, and keeps track of its transaction. */
export class PinnedAccess<L extends Link> implements Access<L> {
  readonly #turns = pLimit(1);
  #transaction?: { aborted: boolean; writesAtBegin: number };
  #renewed = false;
  #hasRun = false;
  #isClosed = false;
  writeCount = 0;

  constructor(
    private readonly warehouse: RemoteWarehouse<L>,
    private readonly link: L,
    readonly party: Party,
    private readonly ddlCommits: boolean,
    /** Serves the reads of a step that was still being planned when another branch ended the transaction. */
    private readonly afterClose: Access<L>,
  ) {}

  get seesShared(): boolean {
    return this.#isClosed || (!this.#hasRun && !this.inTransaction);
  }

  get inTransaction(): boolean {
    return this.#transaction !== undefined;
  }

  get settledCount(): number {
    return this.#transaction?.writesAtBegin ?? this.writeCount;
  }

  reading<T>(lane: Lane, signal: AbortSignal | undefined, work: Work<L, T>): Promise<T> {
    return inTurn(this.#turns, signal, () =>
      this.#isClosed ? this.afterClose.reading(lane, signal, work) : this.#using(signal, work),
    );
  }

  writing<T>({ tables, signal, ddl }: Intent, work: Work<L, T>): Promise<T> {
    const { warehouse } = this;
    return inTurn(this.#turns, signal, async () => {
      this.#assertUsable();
      this.#hasRun = true;
      const interrupts = ddl && this.ddlCommits && this.inTransaction;
      if (interrupts) await this.#end("COMMIT");
      try {
        await warehouse.tableLocks.take(this.party, tables, signal);
        return await this.#using(signal, work);
      } finally {
        if (!this.inTransaction) this.#settle();
        if (interrupts && this.#renewed) await this.#begin();
      }
    });
  }

  begin(renewed: boolean): Promise<void> {
    return this.#turns(async () => {
      if (this.inTransaction) return;
      this.#assertUsable();
      this.#renewed = renewed;
      await this.#begin();
    });
  }

  commit(): Promise<void> {
    return this.#turns(async () => {
      const aborted = this.#transaction?.aborted;
      await this.#end(aborted ? "ROLLBACK" : "COMMIT");
      if (aborted) throw new UserError(abortedTransaction.atCommit);
    });
  }

  rollback(): Promise<void> {
    return this.#turns(() => this.#end("ROLLBACK"));
  }

  abort(): void {
    if (this.#transaction) this.#transaction.aborted = true;
  }

  waitFor(parties: readonly Party[]): void {
    this.party.awaiting = parties;
    if (parties.length > 0) this.warehouse.tableLocks.failEndlessWaits();
  }

  close(): Promise<void> {
    return this.#turns(async () => {
      if (this.#isClosed) return;
      await this.#end("ROLLBACK");
      this.#isClosed = true;
      await this.warehouse.pool.give(this.link, this.#hasRun);
    });
  }

  #using<T>(signal: AbortSignal | undefined, work: Work<L, T>): Promise<T> {
    this.#assertUsable();
    const { driver } = this.warehouse;
    return this.warehouse.operations.run(signal, async (stop) => {
      const connection = new Connection(this.link, stop, this.inTransaction);
      const isGuarded = this.inTransaction && driver.usesSavepoints;
      try {
        if (isGuarded) await connection.control(`SAVEPOINT ${savepoint}`);
        const result = await work(connection);
        if (isGuarded) await connection.control(`RELEASE SAVEPOINT ${savepoint}`);
        return result;
      } catch (error) {
        if (connection.hasWritten || this.link.isBroken || driver.abortsTransaction(error)) this.abort();
        else if (isGuarded) await connection.control(`ROLLBACK TO SAVEPOINT ${savepoint}`).catch(() => this.abort());
        throw error;
      } finally {
        if (connection.hasWritten) this.writeCount++;
      }
    });
  }

  async #begin(): Promise<void> {
    const transaction = { aborted: true, writesAtBegin: this.writeCount };
    this.#transaction = transaction;
    await this.link.run("BEGIN", {});
    transaction.aborted = false;
  }

  async #end(statement: "COMMIT" | "ROLLBACK"): Promise<void> {
    if (!this.inTransaction) return;
    try {
      await (statement === "COMMIT" ? this.link.run(statement, {}) : rollBack(this.link));
    } finally {
      this.#transaction = undefined;
      this.#settle();
    }
  }

  #settle(): void {
    this.warehouse.refresh();
    this.warehouse.tableLocks.release(this.party);
  }

  #assertUsable(): void {
    if (this.#isClosed) throw new UserError("The transaction has ended.");
    if (this.#transaction?.aborted) {
      throw new UserError(abortedTransaction.atUse);
    }
  }
}
