import {
  type DuckDBConnection,
  type DuckDBMaterializedResult,
  type DuckDBPreparedStatement,
  type DuckDBType,
  type DuckDBValue,
  StatementType,
} from "@duckdb/node-api";
import { messageOf, UserError } from "@millrace/model";
import { withoutCrashes } from "./crashes.ts";
import { explainSizeFailure } from "./text-sizes.ts";

const interruptEveryMs = 10;
const progressEveryMs = 50;

type Admit = (type: StatementType) => void;

/** DuckDB's own account of a failure, with the cause alone as the message. */
export class StatementError extends UserError {
  constructor(readonly detail: string) {
    const [cause = detail] = detail.split(/\n+LINE \d+:|\n\s*Candidate functions:|\n\n/);
    super(explainSizeFailure(cause.replace(/^(Failed to [a-z ]+: )?[A-Za-z ]+ Error: /, "")).replace(/\s*\n\s*/g, " "));
  }
}

const readingTypes = new Set([
  StatementType.SELECT,
  StatementType.EXPLAIN,
  StatementType.SET,
  StatementType.TRANSACTION,
]);

/** A connection that runs one statement at a time, until its signal stops it. */
export class Connection {
  readonly #native: DuckDBConnection;
  /** That of the operation that has the connection. */
  signal: AbortSignal = new AbortController().signal;
  /** A transaction that spans operations, which each of them joins. `seen` holds the kinds of its statements. */
  outer?: { aborted: boolean; seen: Set<StatementType> };
  /** How many statements have written. */
  writeCount = 0;
  /** Whether the log holds what a kill must not find there. */
  needsCheckpoint = false;

  constructor(native: DuckDBConnection) {
    this.#native = native;
  }

  /** Runs exactly one statement. `admit` may refuse it first, by throwing. */
  run(sql: string, admit?: Admit): Promise<DuckDBMaterializedResult> {
    return this.#watching(async () => this.#runPrepared(await this.#native.prepare(withoutCrashes(sql)), admit));
  }

  /** The same for a user's statement, which DuckDB may rewrite as several, as it does PIVOT and some ALTERs. */
  runRewritten(sql: string, admit: Admit): Promise<DuckDBMaterializedResult> {
    return this.#watching(async () => {
      const parts = await this.#native.extractStatements(withoutCrashes(sql));
      // DuckDB puts SETs of its own around the parts.
      const admitPart: Admit = (type) => (parts.count > 1 && type === StatementType.SET ? undefined : admit(type));
      let result = await this.#runPrepared(await parts.prepare(0), admitPart);
      for (let index = 1; index < parts.count; index++)
        result = await this.#runPrepared(await parts.prepare(index), admitPart);
      return result;
    });
  }

  async #watching<T>(work: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    // An interrupt that comes before the statement has started is lost, so it is repeated.
    const watch = setInterval(() => this.signal.aborted && this.#native.interrupt(), interruptEveryMs);
    try {
      return await work();
    } catch (error) {
      this.signal.throwIfAborted();
      throw error instanceof UserError ? error : new StatementError(messageOf(error));
    } finally {
      clearInterval(watch);
    }
  }

  /** A query's rows, a chunk at a time. */
  async *stream(query: string): AsyncGenerator<DuckDBValue[][]> {
    const result = await this.#watching(async () => (await this.#native.prepare(withoutCrashes(query))).stream());
    for (;;) {
      const chunk = await this.#watching(() => result.fetchChunk());
      if (!chunk?.rowCount) return this.signal.throwIfAborted();
      yield chunk.getRows();
    }
  }

  /** The columns that a query would give. It is not run. */
  columnsOf(query: string): Promise<{ name: string; type: DuckDBType }[]> {
    return this.#watching(async () => {
      const statement = await this.#native.prepare(withoutCrashes(query));
      try {
        const count = statement.statementType === StatementType.SELECT ? statement.columnCount : 0;
        return Array.from({ length: count }, (_, at) => ({
          name: statement.columnName(at),
          type: statement.columnType(at),
        }));
      } finally {
        statement.destroySync();
      }
    });
  }

  async texts(sql: string): Promise<string[][]> {
    const rows = await (await this.run(sql)).getRows();
    return rows.map((row) => row.map(String));
  }

  /** The rows that a statement wrote, or 0 where it reports none. */
  async count(sql: string): Promise<number> {
    const [[count = 0] = []] = await this.texts(sql);
    return Number(count);
  }

  /** Tells `onProgress` what share of its input the statement of `work` has read, from 0 to 1. */
  async following<T>(work: () => Promise<T>, onProgress: (share: number) => void): Promise<T> {
    // The settings are locked, and these are not. Without a bar, DuckDB does not keep track.
    await this.control("PRAGMA disable_print_progress_bar; PRAGMA enable_progress_bar");
    const timer = setInterval(() => {
      const { percentage } = this.#native.progress;
      if (percentage > 0) onProgress(percentage / 100);
    }, progressEveryMs);
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  /** Never commits after a failure, since DuckDB's COMMIT of an aborted transaction reports success. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    if (this.outer) return work();
    this.signal.throwIfAborted();
    await this.control("BEGIN");
    let result: T;
    try {
      result = await work();
      this.signal.throwIfAborted();
    } catch (error) {
      await this.#native.run("ROLLBACK");
      throw error;
    }
    await this.control("COMMIT");
    return result;
  }

  /** Not interruptible, so that the caller always learns whether it happened. */
  async control(sql: string): Promise<void> {
    await this.#native.run(sql).catch((error: unknown) => {
      throw new StatementError(messageOf(error));
    });
  }

  /** Has the log emptied once the work is committed. */
  async checkpoint(): Promise<void> {
    this.needsCheckpoint = true;
  }

  close(): void {
    this.#native.closeSync();
  }

  async #runPrepared(statement: DuckDBPreparedStatement, admit?: Admit): Promise<DuckDBMaterializedResult> {
    try {
      const type = statement.statementType;
      admit?.(type);
      const result = await statement.run();
      if (!readingTypes.has(type)) this.writeCount++;
      this.outer?.seen.add(type);
      return result;
    } finally {
      statement.destroySync();
    }
  }
}
