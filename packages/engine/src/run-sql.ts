import { UserError } from "@millrace/model";
import type { SchemaName, StatementKind } from "@millrace/sql";
import type { Executed, PinnedSession, Reading } from "@millrace/warehouses";
import { type SqlWorkspace, sessionOf, translatorOf } from "./toolkit.ts";

/** Runs a script in the project's dialect on a connection of its own, and gives the last statement's result. */
export async function runSql(workspace: SqlWorkspace, script: string, options: Reading = {}): Promise<Executed> {
  const session = await sessionOf(workspace).pin();
  try {
    const runner = new SqlRunner(workspace, session);
    const { last } = await runner.run(script, options);
    runner.finish();
    return last;
  } finally {
    await session.close();
  }
}

interface ScriptResult {
  last: Executed;
  statements: number;
  /** By the statements that insert, update or delete, where there are any. */
  rowsChanged?: number;
}

/** Runs users' statements, one at a time, on a connection that may be in a Begin component's transaction. */
export class SqlRunner {
  readonly #isWithinBegin: boolean;
  /** Kept here, since other steps may share the connection and must not follow a script's USE. */
  #using?: SchemaName;

  constructor(
    private readonly workspace: SqlWorkspace,
    private readonly session: PinnedSession,
  ) {
    this.#isWithinBegin = session.inTransaction;
  }

  async run(script: string, options: Reading): Promise<ScriptResult> {
    const translator = translatorOf(this.workspace);
    const statements = translator.split(script);
    let last: Executed | undefined;
    let rowsChanged: number | undefined;
    for (const [index, statement] of statements.entries()) {
      options.signal?.throwIfAborted();
      const kind = translator.kindOf(statement);
      const maxRows = index === statements.length - 1 ? options.maxRows : 0;
      try {
        last = await this.#statement(statement, kind, { ...options, maxRows });
      } catch (error) {
        if (!(error instanceof UserError) || statements.length === 1) throw error;
        throw new UserError(`Statement ${index + 1} of ${statements.length}: ${error.message}`);
      }
      if (kind === "dml") rowsChanged = (rowsChanged ?? 0) + last.rowCount;
    }
    if (!last) throw new UserError("There is no statement to run.");
    return { last, statements: statements.length, rowsChanged };
  }

  /** Fails if the statements left a transaction of their own open, which closing the connection rolls back. */
  finish(): void {
    if (this.session.inTransaction && !this.#isWithinBegin) {
      throw new UserError("The script ended inside a transaction, which was rolled back. End it with COMMIT.");
    }
  }

  async #statement(text: string, kind: StatementKind, options: Reading): Promise<Executed> {
    const { session } = this;
    if (kind !== "begin" && kind !== "commit" && kind !== "rollback") {
      const statement = await translatorOf(this.workspace).statement(text, session, this.#using);
      this.#using = statement.uses ?? this.#using;
      return session.execute(statement, { ...options, ddl: kind === "ddl" });
    }
    // Such as ROLLBACK TO SAVEPOINT, which must not be taken for a plain one.
    if (!/^\w+(\s+(TRANSACTION|WORK))?$/i.test(text)) throw new UserError(`"${text}" is not supported.`);
    if (kind === "begin") await session.begin();
    else {
      try {
        await session[kind]();
      } catch (error) {
        if (this.#isWithinBegin) await session.begin({ renewed: true }).then(() => session.abort());
        throw error;
      }
      if (this.#isWithinBegin) await session.begin({ renewed: true });
    }
    return { columns: [], rows: [], rowCount: 0 };
  }
}
