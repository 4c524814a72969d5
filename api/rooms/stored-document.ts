import { registry } from "@millrace/components";
import { documentFormat, JobEditor, Replica } from "@millrace/document";
import { type Job, UserError } from "@millrace/model";
import * as Y from "yjs";
import { limits } from "../limits.ts";
import { notFound } from "../refusal.ts";
import { Prisma } from "../store/generated/client.ts";
import type { Db } from "../store/store.ts";
import { loadRevision, saveRevisions } from "../versions/revisions.ts";
import type { StepRecorder } from "./step-recorder.ts";

export interface JobKey {
  versionId: string;
  jobId: string;
}

export function roomName({ versionId, jobId }: JobKey): string {
  return `${versionId}/${jobId}`;
}

/** Throws if a document could not hold the job. */
export function seedReplica(job: Job): Replica {
  const replica = new Replica();
  const edit = replica.edit((doc) => new JobEditor(doc, registry.catalogue).replace(job));
  checkSize(edit?.update.length ?? 0);
  return replica;
}

function checkSize(bytes: number): void {
  if (bytes > limits.documentBytes) throw new UserError(`A job holds at most ${limits.documentBytes / 2 ** 20} MiB.`);
}

/** A job's rows in the store, with the replica that they add up to. Discard it when a transaction on it fails. */
export class StoredDocument {
  /** The last number given to an update, as far as this process knows. */
  #sequence: number;
  /** At least the size of the replica's state. */
  #bytes: number;

  private constructor(
    readonly id: string,
    readonly key: JobKey,
    readonly projectId: string,
    readonly replica: Replica,
    sequence: number,
    bytes: number,
  ) {
    this.#sequence = sequence;
    this.#bytes = bytes;
  }

  /** Seeds the document from the job's revision if it has never been opened. */
  static async load(tx: Db, key: JobKey): Promise<StoredDocument> {
    const where = { versionId_jobId: key };
    const job = await tx.versionJob.findUnique({ where, include: { job: true, document: { select: { id: true } } } });
    if (!job || job.binEntryId) notFound("job");
    if (!job.document) {
      const snapshot = Buffer.from(Y.encodeStateAsUpdate(seedReplica(await loadRevision(tx, job.revisionId)).doc));
      await tx.document.createMany({ data: { ...key, format: documentFormat, snapshot }, skipDuplicates: true });
    }
    // Held, so that the snapshot and the updates are not compacted between the two reads.
    await tx.$executeRaw`SELECT FROM "Document" WHERE "versionId" = ${key.versionId} AND "jobId" = ${key.jobId} FOR SHARE`;
    const { id, snapshot, sequence, updates } = await tx.document.findUniqueOrThrow({
      where,
      include: { updates: { orderBy: { sequence: "asc" } } },
    });
    const parts = [snapshot, ...updates.map(({ bytes }) => bytes)];
    const bytes = parts.reduce((sum, part) => sum + part.length, 0);
    return new StoredDocument(id, key, job.job.projectId, new Replica(parts), sequence, bytes);
  }

  /**
   * Takes the row lock that orders writers, and reserves `count` sequence numbers.
   * Returns the first of them, and the updates from other processes that it has just replayed.
   */
  async lock(tx: Db, count: number): Promise<{ firstSequence: number; unseen: Uint8Array[] }> {
    const [row] = await tx.$queryRaw<{ sequence: number; snapshotSequence: number; deleted: boolean }[]>`
      /* prepared */ UPDATE "Document" d SET sequence = d.sequence + ${count}
      FROM "VersionJob" j
      WHERE d.id = ${this.id} AND j."versionId" = d."versionId" AND j."jobId" = d."jobId"
      RETURNING d.sequence, d."snapshotSequence", j."binEntryId" IS NOT NULL AS deleted`;
    if (!row || (row.deleted && count > 0)) notFound("job");
    const unseen = row.sequence - count > this.#sequence ? await this.#readUnseen(tx, row.snapshotSequence) : [];
    this.replica.replay(unseen);
    this.#sequence = row.sequence;
    return { firstSequence: row.sequence - count + 1, unseen };
  }

  /** For a transaction of the caller's own. Rooms hear of its writes as they would of another process's. */
  static async loadLocked(
    tx: Db,
    key: JobKey,
    count: number,
  ): Promise<{ document: StoredDocument; firstSequence: number }> {
    // Held alone from the start: two that shared it and then both wanted it alone would deadlock.
    await tx.$executeRaw`SELECT FROM "Document" WHERE "versionId" = ${key.versionId} AND "jobId" = ${key.jobId} FOR NO KEY UPDATE`;
    const document = await StoredDocument.load(tx, key);
    return { document, firstSequence: (await document.lock(tx, count)).firstSequence };
  }

  /** Counts an update that the replica has taken, and throws if the job has grown too large. */
  grow(update: Uint8Array): void {
    this.#bytes += update.length;
    if (this.#bytes > limits.documentBytes) this.#bytes = Y.encodeStateAsUpdate(this.replica.doc).length;
    checkSize(this.#bytes);
  }

  /** Under the lock. */
  async append(tx: Db, update: Uint8Array): Promise<void> {
    await tx.$executeRaw`
      /* prepared */ INSERT INTO "DocumentUpdate" ("documentId", sequence, bytes)
      VALUES (${this.id}, ${this.#sequence}, ${update})`;
  }

  /** The number of the next write, unless another process has written. */
  get nextSequence(): number {
    return this.#sequence + 1;
  }

  /**
   * Locks, appends and saves the steps of `count` writes in one statement, which needs no transaction. It does none of
   * that unless `condition` holds, the version is unlocked and free, the job is there, and this replica is up to date.
   */
  async tryAppend(
    db: Db,
    { update, steps, count }: { update: Uint8Array; steps: StepRecorder; count: number },
    condition: Prisma.Sql,
  ): Promise<boolean> {
    const { versionId, jobId } = this.key;
    // It does not wait for the version, since it would not see what its holder had changed meanwhile.
    const appended = await db.$executeRaw`
      /* prepared */ WITH held AS (
        UPDATE "Document" SET sequence = sequence + ${count}
        WHERE id = ${this.id} AND sequence = ${this.#sequence} AND ${condition}
          AND EXISTS (SELECT FROM "Version" WHERE id = ${versionId} AND NOT locked FOR SHARE SKIP LOCKED)
          AND EXISTS (SELECT FROM "VersionJob" WHERE "versionId" = ${versionId} AND "jobId" = ${jobId} AND "binEntryId" IS NULL)
        RETURNING id, sequence
      ), steps AS (${steps.takeInsert(Prisma.sql`EXISTS (SELECT FROM held)`)})
      INSERT INTO "DocumentUpdate" ("documentId", sequence, bytes) SELECT id, sequence, ${update} FROM held`;
    if (appended > 0) this.#sequence += count;
    return appended > 0;
  }

  /** Under the lock: makes the present content the job's revision, and folds the updates into the snapshot. */
  async checkpoint(tx: Db): Promise<void> {
    const [revisionId] = await saveRevisions(tx, this.projectId, [this.replica.job]);
    await tx.versionJob.updateMany({ where: this.key, data: { revisionId } });
    // Yjs bytes are kept, since a document seeded again from JSON would not merge with open editors' copies.
    const snapshot = Buffer.from(Y.encodeStateAsUpdate(this.replica.doc));
    const data = { snapshot, snapshotSequence: this.#sequence };
    await tx.document.updateMany({ where: { id: this.id }, data });
    await tx.documentUpdate.deleteMany({ where: { documentId: this.id } });
    this.#bytes = snapshot.length;
  }

  async #readUnseen(tx: Db, snapshotSequence: number): Promise<Uint8Array[]> {
    const updates = await tx.documentUpdate.findMany({
      where: { documentId: this.id, sequence: { gt: this.#sequence } },
      orderBy: { sequence: "asc" },
    });
    const compacted = snapshotSequence > this.#sequence ? await tx.document.findMany({ where: { id: this.id } }) : [];
    return [...compacted.map(({ snapshot }) => snapshot), ...updates.map(({ bytes }) => bytes)];
  }
}
