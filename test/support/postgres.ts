import { execFile, execFileSync } from "node:child_process";
import { chownSync, existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "./ports.ts";
import { program } from "./programs.ts";
import { atExit, temporaryFolder } from "./server.ts";

export interface TestPostgres {
  port: number;
  /** Makes an empty database, and gives its URL. */
  createDatabase(): Promise<string>;
  /** Ends it without a checkpoint, as a crash would, and starts it again. */
  crashAndRestart(): Promise<void>;
  stop(): Promise<void>;
}

/** PostgreSQL refuses to run as root. */
function owner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (option: string): number => Number(execFileSync("id", [option, "postgres"]));
  return { uid: id("-u"), gid: id("-g") };
}

/** Starts a real PostgreSQL on loopback, whose user `postgres` needs no password. */
export async function startPostgres(settings: Record<string, string> = {}): Promise<TestPostgres> {
  const folder = temporaryFolder();
  const user = owner();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, PGDATA: join(folder, "data") } };
  const run = (name: string, ...args: string[]) => promisify(execFile)(program(name), args, options);

  const port = await freePort();
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: folder, fsync: "off", ...settings };
  const flags = Object.entries(all).map(([name, value]) => `-c ${name}=${value}`);
  const start = () => run("pg_ctl", "start", "--log", join(folder, "log"), "--options", flags.join(" "));
  const halt = ["stop", "--mode", "immediate"];

  await run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync");
  await start();
  atExit(() => {
    if (existsSync(join(folder, "data/postmaster.pid"))) execFileSync(program("pg_ctl"), halt, options);
  });

  const urlOf = (database: string): string => `postgres://postgres@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    port,
    async createDatabase() {
      const name = `test_${++databases}`;
      const client = new pg.Client(urlOf("postgres"));
      await client.connect();
      await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    async crashAndRestart() {
      await run("pg_ctl", ...halt);
      await start();
    },
    async stop() {
      await run("pg_ctl", ...halt);
    },
  };
}
