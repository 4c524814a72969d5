import { countOf } from "@millrace/model";
import { Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { useState } from "react";
import { editsJob } from "../commands/registry.ts";
import { GridEditor } from "../grid/grid-editor.tsx";
import { wholeRows } from "../grid/rows.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, DoneFooter } from "../ui/dialog.tsx";
import { SharedInput } from "../ui/shared-input.tsx";
import { useOpenJob } from "../workspace/open-job.tsx";
import { type FieldPlace, useSuggestions } from "./use-suggestions.ts";

interface NestedRowsProps {
  rows: readonly string[][];
  gridName: string;
  /** Where the grid is named. Each suggestion there lists its columns as its detail. */
  place: FieldPlace;
  onChange: (text: string) => void;
}

/** A cell that holds the rows for another job's grid variable. */
export function NestedRows({ rows, gridName, place, onChange }: NestedRowsProps): ReactNode {
  const { isEditable } = useOpenJob();
  const [isOpen, setOpen] = useState(false);
  const headings =
    useSuggestions(place, true)
      .data?.find(({ value }) => value === gridName)
      ?.detail?.split(", ") ?? [];
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), headings.length);
  const columns = Array.from({ length: width }, (_, at) => ({
    key: String(at),
    label: headings[at] ?? `Column ${at + 1}`,
  }));
  const grid = wholeRows(
    columns,
    rows.map((cells) => Object.fromEntries(cells.entries())),
    (next) =>
      onChange(next.length > 0 ? JSON.stringify(next.map((row) => columns.map(({ key }) => row[key] ?? ""))) : ""),
  );
  return (
    <>
      <Button variant="ghost" icon={Table2} disabled={width === 0} onClick={() => setOpen(true)}>
        {rows.length > 0 ? countOf(rows.length, "typed row") : "Or type its rows"}
      </Button>
      {isOpen && (
        <Dialog wide title={`Rows for ${gridName}`} onClose={() => setOpen(false)}>
          <div {...editsJob}>
            <GridEditor
              label={`Rows for ${gridName}`}
              grid={grid}
              readOnly={!isEditable}
              cell={(row, { key, label }) => (
                <SharedInput
                  aria-label={label}
                  value={row.cells[key] ?? ""}
                  readOnly={!isEditable}
                  onChange={(value) => grid.setCell(row, key, value)}
                />
              )}
            />
          </div>
          <DoneFooter onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
