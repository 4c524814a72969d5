import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { UserError } from "@millrace/model";
import { googleLogin } from "../clouds/google.ts";
import type { Outside } from "../outside.ts";
import type { Bucket, FileEntry, Listed } from "./bucket.ts";
import type { Access } from "./file-store.ts";

interface Resource {
  name: string;
  size: string;
  updated: string;
  generation: string;
}

interface Page {
  items?: Resource[];
  prefixes?: string[];
  nextPageToken?: string;
}

type Query = Record<string, string>;

/** Cloud Storage's JSON API, called directly so that each request passes the guard. With no name, it lists the buckets. */
export async function googleBucket(outside: Outside, name: string, { signal }: Access): Promise<Bucket> {
  if (!/^(\w[\w.-]*)?$/.test(name)) throw new UserError(`"${name}" is not the name of a bucket.`);
  const endpoint = (await outside.cloud()).google?.endpoint?.replace(/\/$/, "") ?? "https://storage.googleapis.com";
  const objects = `/storage/v1/b/${name}/o`;
  const pathOf = (key: string): string => `${objects}/${encodeURIComponent(key)}`;

  async function call(path: string, query: Query, init: RequestInit & { mayBeAbsent?: true } = {}): Promise<Response> {
    const { token } = await googleLogin(outside, signal);
    const headers = { authorization: `Bearer ${token}`, ...init.headers };
    const url = `${endpoint}${path}?${new URLSearchParams(query)}`;
    const response = await outside.guard.fetch(url, { ...init, headers, signal });
    if (response.ok) return response;
    const reply = (await response.json().catch(() => ({}))) as { error?: { message?: string } };
    if (response.status === 404 && init.mayBeAbsent) return response;
    throw new Error(reply.error?.message ?? `Cloud Storage answered with status ${response.status}.`);
  }

  async function* pages(path: string, query: Query): AsyncIterable<Page> {
    let pageToken: string | undefined;
    do {
      const page = (await (await call(path, { ...query, ...(pageToken && { pageToken }) })).json()) as Page;
      yield page;
      pageToken = page.nextPageToken;
    } while (pageToken);
  }

  return {
    async *list(prefix, deep): AsyncIterable<Listed> {
      if (!name) {
        const { project = "" } = await googleLogin(outside, signal);
        for await (const { items = [] } of pages("/storage/v1/b", { project })) {
          yield* items.map((bucket) => ({ folder: `${bucket.name}/` }));
        }
        return;
      }
      for await (const { items = [], prefixes = [] } of pages(objects, { prefix, ...(!deep && { delimiter: "/" }) })) {
        yield* prefixes.map((folder) => ({ folder }));
        yield* items.map(entryOf);
      }
    },

    async stat(key) {
      const response = key ? await call(pathOf(key), {}, { mayBeAbsent: true }) : undefined;
      return response?.ok ? entryOf((await response.json()) as Resource) : undefined;
    },

    read: async (key) => Readable.fromWeb((await call(pathOf(key), { alt: "media" })).body as ReadableStream),

    async write(key, content) {
      const headers = { "content-type": "application/octet-stream" };
      const request = { method: "POST", headers, body: content, redirect: "error" } as const;
      await (await call(`/upload${objects}`, { uploadType: "media", name: key }, request)).arrayBuffer();
    },

    delete: async (key) => void (await call(pathOf(key), {}, { method: "DELETE", mayBeAbsent: true })),
  };
}

function entryOf({ name, size, updated, generation }: Resource): FileEntry {
  return { key: name, size: Number(size), modifiedAt: new Date(updated), version: generation };
}
