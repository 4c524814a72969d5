/** A repository over HTTP, through the guard. What is fetched stays in memory, so nothing in it can reach the disk. */
import type { Guard } from "@millrace/connectors";
import { UserError } from "@millrace/model";
import git, { type HttpClient, type PromiseFsClient } from "isomorphic-git";
import { limits } from "../../limits.ts";
import { checkPack, tooLarge } from "./packs.ts";
import { branchMoved, decodedAs, fileError, fileSystemOf, type ReadOptions, type Remote } from "./remote.ts";

interface WebAccess {
  guard: Guard;
  login?: { username: string; password: string };
  signal: AbortSignal;
}

export async function openOnWeb(url: string, access: WebAccess): Promise<Remote> {
  const store = { fs: inMemory(), gitdir: "/repository", cache: {} };
  const server = { http: httpOf(access), url };
  const origin = { ...store, ...server, remote: "origin" };
  // Not listServerRefs, which takes an empty repository for one that speaks version 2.
  const { refs = [] } = await git.getRemoteInfo2({ ...server, protocolVersion: 1 });
  await git.init({ ...store, bare: true });
  await git.addRemote({ ...store, remote: "origin", url });

  return {
    store,
    defaultBranch: async () => refs.find(({ ref }) => ref === "HEAD")?.target?.replace("refs/heads/", ""),

    async tipOf(branch) {
      const ref = `refs/heads/${branch}`;
      if (!refs.some((each) => each.ref === ref)) return undefined;
      return (await git.fetch({ ...origin, ref, remoteRef: ref, singleBranch: true, depth: 1 })).fetchHead ?? undefined;
    },

    // The server is told which commit is being replaced, and refuses if that is no longer so.
    async advance(branch, from, to) {
      const ref = `refs/heads/${branch}`;
      await git.writeRef({ ...store, ref, value: to, force: true });
      const expected = from ?? "0".repeat(40);
      await git
        .push({ ...origin, ref, remoteRef: ref, onPrePush: ({ remoteRef }) => remoteRef.oid === expected })
        .catch((error) => {
          if (error instanceof git.Errors.UserCanceledError) throw branchMoved(branch);
          if (!(error instanceof git.Errors.GitPushError)) throw error;
          const reason = error.data.result.refs[ref]?.error ?? error.data.result.error;
          throw new UserError(`The repository refused the push to "${branch}": ${reason?.slice(0, 500)}.`);
        });
    },
  };
}

function httpOf({ guard, login, signal }: WebAccess): HttpClient {
  const authorization = login && `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`;
  return {
    async request({ url, method = "GET", headers, body }) {
      const response = await guard.fetch(url, {
        method,
        headers: { ...headers, ...(authorization && { authorization }) },
        body: body && (await collected(body)),
        signal,
      });
      const { status } = response;
      if (status !== 200) {
        await response.body?.cancel();
        const advice = [401, 403].includes(status)
          ? "Check the username and password, and what they may do"
          : "Check its address";
        throw new UserError(`The repository answered ${status}. ${advice}.`);
      }
      const bytes = await collected(response.body ?? []);
      const answer = (async function* (): AsyncGenerator<Uint8Array> {
        yield bytes;
      })();
      return {
        url,
        method,
        statusCode: status,
        statusMessage: "OK",
        headers: Object.fromEntries(response.headers),
        body: answer,
      };
    },
  };
}

async function collected(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Buffer<ArrayBuffer>> {
  const all: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limits.git.transferBytes) throw tooLarge("The branch", limits.git.transferBytes);
    all.push(chunk);
  }
  return Buffer.concat(all);
}

function inMemory(): PromiseFsClient {
  const files = new Map<string, Buffer>();
  const namesIn = (folder: string): string[] =>
    [...files.keys()].flatMap((path) =>
      path.startsWith(`${folder}/`) ? path.slice(folder.length + 1).split("/", 1) : [],
    );
  async function stat(path: string): Promise<object> {
    const isFile = files.has(path);
    // Looking for folders among the objects would take time that grows with their square.
    if (!isFile && (/objects\/\w\w\//.test(path) || namesIn(path).length === 0)) throw fileError("ENOENT");
    return { isFile: () => isFile, isDirectory: () => !isFile, isSymbolicLink: () => false };
  }
  return fileSystemOf({
    stat,
    lstat: stat,
    mkdir: async () => undefined,
    readdir: async (path: string) => [...new Set(namesIn(path))],
    unlink: async (path: string) => files.delete(path),
    async readFile(path: string, options: ReadOptions) {
      const bytes = files.get(path);
      if (!bytes) throw fileError("ENOENT");
      return decodedAs(bytes, options);
    },
    async writeFile(path: string, content: string | Uint8Array) {
      const bytes = Buffer.from(content);
      if (path.startsWith("/repository/objects/pack/") && path.endsWith(".pack")) checkPack(bytes, true);
      files.set(path, bytes);
    },
  });
}
