/**
 * A document of 200 components is open in 50 or 200 clients, which share one process on loopback. Ten of them move
 * components, 50 times a second in all, for 8 s. Each time is from one edit to its arrival at one other client, and the
 * figure is the median of three runs' 95th percentiles. Millrace commits each edit to the embedded store, and to disk,
 * before it sends it on. Hocuspocus keeps it in memory. Every edit must reach every client, and Millrace's must all be
 * there after a kill.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { WebSocket } from "ws";
import type * as Y from "yjs";
import { Api, startServerWithAdmin } from "../support/api.ts";
import { EditorClient } from "../support/editor-client.ts";
import { freePort } from "../support/ports.ts";
import { atExit } from "../support/server.ts";
import { alternately, compared, type Figure, median, percentile } from "./figure.ts";
import { peerFolder } from "./peers/install.ts";

const [components, writers, edits, editEveryMs] = [200, 10, 400, 20];
const ids = Array.from({ length: components }, (_, index) => `c${index}`);

interface Client {
  doc: Y.Doc;
  move(id: string, x: number): void;
  xOf(id: string): number;
}

async function arrivalP95(clients: Client[]): Promise<number> {
  const sentAt: number[] = [];
  const times: number[] = [];
  for (const [at, client] of clients.entries()) {
    const awaited = new Set<number>();
    let known = 0;
    client.doc.on("update", () => {
      for (; known < sentAt.length; known++) if (known % writers !== at) awaited.add(known);
      for (const edit of awaited) {
        if (client.xOf(ids[edit % components]) <= edit) continue;
        times.push(performance.now() - sentAt[edit]);
        awaited.delete(edit);
      }
    });
  }
  await setTimeout(1000);
  const start = performance.now();
  for (let edit = 0; edit < edits; edit++) {
    await setTimeout(Math.max(0, start + edit * editEveryMs - performance.now()));
    sentAt.push(performance.now());
    clients[edit % writers].move(ids[edit % components], edit + 1);
  }
  await setTimeout(1000);
  const expected = edits * (clients.length - 1);
  if (times.length !== expected) throw new Error(`${times.length} of ${expected} edits arrived.`);
  return percentile(times, 0.95);
}

async function millrace(count: number): Promise<number> {
  const server = await startServerWithAdmin();
  const admin = await Api.logIn(server.url);
  const project = await admin.createProject("Together");
  const job = await admin.createJob(project.id, "Shared");
  await admin.edit(job, ...ids.map((id) => ({ addComponent: { id, type: "filter", position: { x: 0, y: 0 } } })));
  // An editor's role is checked at each commit, which an administrator is spared.
  const editor = await admin.addUser("editor", project.id, "EDITOR");
  const sockets = Array.from({ length: count }, () => new EditorClient(editor, job.room));
  for (const { provider } of sockets) provider.awareness.setLocalState(null);
  await Promise.all(sockets.map((socket) => socket.saved()));
  const p95 = await arrivalP95(
    sockets.map(({ doc, editor }) => ({
      doc,
      move: (id, x) => editor.move([[id, { x, y: 0 }]]),
      xOf: (id) => doc.getMap<Y.Map<{ x: number }>>("components").get(id).get("position").x,
    })),
  );
  for (const socket of sockets) socket.close();

  await server.kill();
  await startServerWithAdmin({ data: server.data, port: server.port }).then(async (again) => {
    const stored = (await admin.read(job, "components { position { x } }")).components;
    await again.kill();
    if (stored.some(({ position }) => position.x <= edits - components)) throw new Error("An edit was lost.");
  });
  return p95;
}

async function hocuspocus(count: number): Promise<number> {
  const dependencies = { "@hocuspocus/server": "3.4.4", "@hocuspocus/provider": "3.4.4", yjs: "13.6.33" };
  const folder = peerFolder("hocuspocus", { dependencies });
  const port = await freePort();
  const serve = `new (await import("@hocuspocus/server")).Server({ quiet: true }).httpServer.listen(${port}, "127.0.0.1", () => console.log())`;
  const server = spawn(process.execPath, ["--input-type=module", "--eval", serve], { cwd: folder });
  atExit(() => server.kill());
  await once(server.stdout, "data");

  writeFileSync(
    join(folder, "client.mjs"),
    'export * from "@hocuspocus/provider"; export { Map as Fields } from "yjs";',
  );
  const { HocuspocusProvider, HocuspocusProviderWebsocket, Fields } = await import(join(folder, "client.mjs"));
  const providers = Array.from({ length: count }, () => {
    const websocketProvider = new HocuspocusProviderWebsocket({
      url: `ws://127.0.0.1:${port}`,
      WebSocketPolyfill: WebSocket,
    });
    const provider = new HocuspocusProvider({ websocketProvider, name: "shared" });
    provider.awareness.setLocalState(null);
    provider.attach();
    return provider;
  });
  const maps = providers.map(({ document }) => document.getMap("components"));
  maps[0].doc.transact(() => {
    for (const id of ids)
      maps[0].set(id, new Fields(Object.entries({ type: "filter", name: id, position: { x: 0, y: 0 } })));
  });
  while (maps.some(({ size }) => size < components)) await setTimeout(50);
  const p95 = await arrivalP95(
    maps.map((map) => ({
      doc: map.doc,
      move: (id, x) => map.get(id).set("position", { x, y: 0 }),
      xOf: (id) => map.get(id).get("position").x,
    })),
  );
  for (const provider of providers) provider.configuration.websocketProvider.destroy();
  for (const provider of providers) provider.destroy();
  server.kill();
  return p95;
}

export async function measure(): Promise<Figure[]> {
  const figures = [];
  for (const count of [50, 200]) {
    const [ours, theirs] = (
      await alternately(
        3,
        () => millrace(count),
        () => hocuspocus(count),
      )
    ).map(median);
    const work = `Edit to arrival, p95, ${count} clients, committed first`;
    figures.push(compared(work, { ours, peer: "Hocuspocus in memory", theirs, most: 2 }));
  }
  return figures;
}
