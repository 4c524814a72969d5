import { roomClose } from "@millrace/document";
import type { Catalogue, Job } from "@millrace/model";
import { JobRoom } from "./job-room.ts";

interface RoomRequest {
  name: string;
  catalogue: Catalogue;
  /** The server will never take some edits. `job` is the only copy that holds them. */
  onRefused?: (reason: string, job: Job) => void;
}

interface Entry {
  room: JobRoom;
  request: RoomRequest;
  viewers: Set<(room: JobRoom) => void>;
}

/** The page's rooms. One that nobody looks at stays until its edits are saved, even across pages of the app. */
const entries = new Map<string, Entry>();

/** Calls `show` with the room, and again whenever a fresh one replaces it. Returns the way to leave. */
export function joinRoom(request: RoomRequest, show: (room: JobRoom) => void): () => void {
  const entry = entries.get(request.name) ?? open(request, new Set());
  entry.viewers.add(show);
  show(entry.room);
  return () => {
    entry.viewers.delete(show);
    entries.get(request.name)?.room.setPresence({ pointer: null, selection: [], dragging: null, focus: null });
    closeIfIdle(request.name);
  };
}

/** Resolves once the server has every edit that this page has made. */
export async function flushRooms(): Promise<void> {
  await Promise.all([...entries.values()].map(({ room }) => room.flush()));
}

function open(request: RoomRequest, viewers: Entry["viewers"]): Entry {
  const entry = { room: new JobRoom(request.name, request.catalogue), request, viewers };
  entries.set(request.name, entry);
  entry.room.saveState.subscribe(() => queueMicrotask(() => closeIfIdle(request.name)));
  entry.room.closure.subscribe(() => onClosed(entry));
  addEventListener("beforeunload", warnOfUnsavedEdits);
  return entry;
}

function closeIfIdle(name: string): void {
  const entry = entries.get(name);
  if (!entry || entry.viewers.size > 0 || entry.room.hasUnsavedEdits) return;
  entries.delete(name);
  entry.room.destroy();
}

/** A document with refused edits is of no more use, since later edits would depend on them. */
function onClosed({ room, request, viewers }: Entry): void {
  const closure = room.closure.get();
  const job = room.job.get();
  // After logging in again, the same document can carry on. A room that never opened would only close again.
  if (!closure || !job || closure.code === roomClose.unauthenticated) return;
  if (room.hasUnsavedEdits) request.onRefused?.(closure.reason, job);
  room.destroy();
  const fresh = open(request, viewers);
  for (const show of viewers) show(fresh.room);
  closeIfIdle(request.name);
}

function warnOfUnsavedEdits(event: BeforeUnloadEvent): void {
  if ([...entries.values()].some(({ room }) => room.hasUnsavedEdits)) event.preventDefault();
}
