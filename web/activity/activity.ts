/** What this page has done and been told. It is kept in the page alone. */
import { Store } from "../ui/store.ts";

interface Entry {
  id: number;
  at: Date;
  text: string;
  /** Such as the job, or why it failed. */
  detail?: string;
  tone?: "pending" | "success" | "error";
  open?: () => void;
}

const mostEntries = 200;
let lastId = 0;

/** The latest entries, newest first. */
export class Journal extends Store<readonly Entry[]> {
  constructor() {
    super([]);
  }

  /** One that repeats the last, as typing does, replaces it. */
  add(entry: Omit<Entry, "id" | "at">): number {
    const [last, ...earlier] = this.get();
    const isRepeat = !entry.tone && last?.text === entry.text && last.detail === entry.detail;
    this.set([{ ...entry, id: ++lastId, at: new Date() }, ...(isRepeat ? earlier : this.get())].slice(0, mostEntries));
    return lastId;
  }

  amend(id: number, changes: Partial<Entry>): void {
    this.set(this.get().map((entry) => (entry.id === id ? { ...entry, ...changes } : entry)));
  }
}

export const commandLog = new Journal();
export const notices = new Journal();
export const lastReadNotice = new Store(0);
