/**
 * Runs a command beside a PostgreSQL of its own. There, `$EMPTY_POSTGRES` is a command that prints the URL of a new,
 * empty database:
 *
 *     tsx scripts/test-postgres.ts sh -c 'node run.mjs --warehouse-from "$EMPTY_POSTGRES"'
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "../test/support/postgres.ts";
import { program } from "../test/support/programs.ts";

const [command = "sh", ...args] = process.argv.slice(2);
const { port, stop } = await startPostgres({ synchronous_commit: "off", full_page_writes: "off" });
const create = `${program("createdb")} --host=127.0.0.1 --port=${port} --username=postgres --strategy=file_copy`;
const name = "case_$(od -An -N6 -tx1 /dev/urandom | tr -d ' ')";
const EMPTY_POSTGRES = `name=${name} && ${create} $name && echo postgres://postgres@127.0.0.1:${port}/$name`;
const [code] = await once(spawn(command, args, { stdio: "inherit", env: { ...process.env, EMPTY_POSTGRES } }), "exit");
await stop();
process.exitCode = code ?? 1;
