import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { bytesOf, type CsvFormat, firstBytes, isPacked, type StoredFile, textOf } from "@millrace/connectors";
import { lineDensity } from "./direct-csv.ts";

interface Copy {
  path: Promise<string>;
  progress: { onRows?(count: number): void };
}

/**
 * A load's files as unpacked UTF-8 on disk. Each is fetched while the one before it loads, so two copies are kept at most.
 * DuckDB could unpack gzip itself, but on one thread, and without checking that the file is whole.
 */
export class PlainFiles {
  readonly #closed = new AbortController();
  readonly #signal: AbortSignal;
  #ahead: Copy | undefined;
  #started = 0;

  constructor(
    private readonly files: readonly StoredFile[],
    private readonly format: CsvFormat,
    private readonly scratchPath: string,
    signal: AbortSignal,
  ) {
    this.#signal = AbortSignal.any([signal, this.#closed.signal]);
  }

  /** The next file's own path where it is plain already, or else that of a copy, whose rows are estimated as they come. */
  async next(onRows: (count: number) => void): Promise<string> {
    const copy = this.#ahead ?? this.#start();
    if (!copy) throw new Error("The load has no more files.");
    copy.progress.onRows = onRows;
    const path = await copy.path;
    this.#ahead = this.#start();
    return path;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#ahead?.path.catch(() => undefined);
  }

  #start(): Copy | undefined {
    const file = this.files[this.#started++];
    if (!file) return undefined;
    const progress: Copy["progress"] = {};
    const path = this.#plainPath(file, `${this.scratchPath}.${this.#started % 2}`, progress);
    // Its failure waits for its turn.
    path.catch(() => undefined);
    return { path, progress };
  }

  async #plainPath(file: StoredFile, copyPath: string, progress: Copy["progress"]): Promise<string> {
    const { format } = this;
    const isUtf8 = format.encoding === "UTF-8";
    // DuckDB would take these characters for a pattern of names.
    if (isUtf8 && file.localPath && !/[*?[]/.test(file.localPath) && format.compression !== "gzip") {
      if (!isPacked(await firstBytes(file))) return file.localPath;
    }
    const content = isUtf8 ? bytesOf(file, format.compression, this.#signal) : textOf(file, format, this.#signal);
    async function* counted(): AsyncGenerator<Buffer | string> {
      let [length, density] = [0, 0];
      for await (const piece of content) {
        density ||= lineDensity(piece);
        length += piece.length;
        progress.onRows?.(Math.round(length * density));
        yield piece;
      }
    }
    await pipeline(counted(), createWriteStream(copyPath));
    return copyPath;
  }
}
