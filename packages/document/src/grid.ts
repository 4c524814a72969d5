import { compareText, type GridRow, newId } from "@millrace/model";
import { generateNKeysBetween } from "fractional-indexing";
import * as Y from "yjs";
import { cellKey, type FieldRecord, itemField, readField, rowPrefix, writeField } from "./records.ts";

export interface StoredRow {
  id: string;
  /** A fractional index. Rows that two people put in one place share it, and sort by id. */
  order: string;
  cells: GridRow;
}

/** The live rows of every grid in a record, in order. */
export function readGrids(record: FieldRecord): Map<string, StoredRow[]> {
  const cellsByRow = new Map<string, [string, string][]>();
  for (const key of record.keys()) {
    if (!key.startsWith("row/")) continue;
    const split = key.lastIndexOf("/") + 1;
    const cells = cellsByRow.get(key.slice(0, split)) ?? [];
    cellsByRow.set(key.slice(0, split), cells);
    const value = readField(record, key);
    if (key[split] !== "$" && typeof value === "string") cells.push([decodeURIComponent(key.slice(split)), value]);
  }

  const grids = new Map<string, StoredRow[]>();
  for (const [prefix, cells] of cellsByRow) {
    if (record.get(`${prefix}$live`) !== true || record.has(prefix + itemField)) continue;
    const [, grid = "", id = ""] = prefix.split("/");
    const rows = grids.get(decodeURIComponent(grid)) ?? [];
    grids.set(decodeURIComponent(grid), rows);
    cells.sort(([a], [b]) => compareText(a, b));
    rows.push({ id, order: String(record.get(`${prefix}$order`)), cells: Object.fromEntries(cells) });
  }
  for (const rows of grids.values()) rows.sort((a, b) => compareText(a.order, b.order) || compareText(a.id, b.id));
  return grids;
}

/** The rows of one grid, stored cell by cell so that two people can edit it at once. */
export class StoredGrid {
  /** `codeColumns` hold a Y.Text, made with the row: one made later could overwrite a colleague's. */
  constructor(
    private readonly record: FieldRecord,
    private readonly name: string,
    private readonly codeColumns: readonly string[] = [],
  ) {}

  rows(): StoredRow[] {
    return readGrids(this.record).get(this.name) ?? [];
  }

  /** True of a deleted row too: an edit of it is kept, for when the deletion is undone. */
  has(rowId: string): boolean {
    return this.record.has(`${rowPrefix(this.name, rowId)}$order`);
  }

  insert(rows: readonly GridRow[], index?: number): string[] {
    const existing = this.rows();
    const orders = this.#makeRoom(existing, index ?? existing.length, rows.length);
    return rows.map((cells, at) => {
      const id = newId();
      this.record.set(`${rowPrefix(this.name, id)}$live`, true);
      this.record.set(`${rowPrefix(this.name, id)}$order`, orders[at] ?? "");
      for (const column of this.codeColumns) this.record.set(cellKey(this.name, id, column), new Y.Text());
      for (const [column, value] of Object.entries(cells)) this.setCell(id, column, value);
      return id;
    });
  }

  setCell(rowId: string, column: string, value: string | null): void {
    writeField(this.record, cellKey(this.name, rowId, column), value);
  }

  remove(rowId: string): void {
    writeField(this.record, `${rowPrefix(this.name, rowId)}$live`, false);
  }

  move(rowId: string, index: number): void {
    const others = this.rows().filter(({ id }) => id !== rowId);
    this.#setOrder(rowId, this.#makeRoom(others, index, 1)[0]);
  }

  /** Makes the grid hold `wanted`, leaving alone the rows at either end that already match. */
  replace(wanted: readonly GridRow[]): void {
    const current = this.rows();
    const shared = Math.min(current.length, wanted.length);
    let head = 0;
    while (head < shared && sameCells(current[head]?.cells, wanted[head])) head++;
    let tail = 0;
    while (tail < shared - head && sameCells(current.at(-1 - tail)?.cells, wanted.at(-1 - tail))) tail++;

    const changed = wanted.slice(head, wanted.length - tail);
    const reusable = current.slice(head, current.length - tail);
    for (const [at, row] of reusable.entries()) {
      const cells = changed[at];
      if (cells) this.#setCells(row, cells);
      else this.remove(row.id);
    }
    if (changed.length > reusable.length) this.insert(changed.slice(reusable.length), head + reusable.length);
  }

  /** Orders for `count` rows before `rows[index]`. Rows that tie with the one before are moved along. */
  #makeRoom(rows: readonly StoredRow[], index: number, count: number): string[] {
    const before = rows[index - 1]?.order;
    const tied = rows.slice(index).filter(({ order }) => order === before);
    const orders = generateNKeysBetween(before, rows[index + tied.length]?.order, count + tied.length);
    for (const [at, { id }] of tied.entries()) this.#setOrder(id, orders[count + at]);
    return orders.slice(0, count);
  }

  #setCells({ id, cells }: StoredRow, wanted: GridRow): void {
    const values = new Map(Object.entries(wanted));
    for (const column of Object.keys({ ...cells, ...wanted })) this.setCell(id, column, values.get(column) ?? null);
  }

  #setOrder(rowId: string, order: string | undefined): void {
    writeField(this.record, `${rowPrefix(this.name, rowId)}$order`, order ?? "");
  }
}

function sameCells(a: GridRow = {}, b: GridRow = {}): boolean {
  return Object.keys({ ...a, ...b }).every((column) => a[column] === b[column]);
}
