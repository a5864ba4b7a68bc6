import { diffWordsWithSpace, parsePatch, type StructuredPatchHunk } from "diff";

export type DiffRow = {
  kind: "same" | "removed" | "added" | "gap";
  before?: number;
  after?: number;
  /** `changed` marks the words that differ from the line that this one replaces, or is replaced by. */
  pieces: { text: string; changed?: boolean }[];
};

export type DiffFile = { path: string; added: number; removed: number; rows: DiffRow[] };

/** Past this many changed words, marking them would only repeat the colour of the line. */
const MOST_CHANGED_WORDS = 200;

/** A unified diff, as rows to draw. */
export function diffFiles(diff: string): DiffFile[] {
  return parsePatch(diff).map(({ newFileName = "", hunks }) => {
    const rows = hunks.flatMap((hunk, index): DiffRow[] =>
      index === 0 ? rowsOf(hunk) : [{ kind: "gap", pieces: [] }, ...rowsOf(hunk)],
    );
    const count = (kind: DiffRow["kind"]): number => rows.filter((row) => row.kind === kind).length;
    return {
      path: newFileName.replace(/^b\//, ""),
      added: count("added"),
      removed: count("removed"),
      rows,
    };
  });
}

function rowsOf({ oldStart, newStart, lines }: StructuredPatchHunk): DiffRow[] {
  const rows: DiffRow[] = [];
  let [before, after] = [oldStart, newStart];
  let unpaired: DiffRow[] = [];
  for (const line of lines) {
    const pieces = [{ text: line.slice(1).replace(/\r$/, "") }];
    if (line.startsWith("-")) {
      const row: DiffRow = { kind: "removed", before: before++, pieces };
      unpaired.push(row);
      rows.push(row);
    } else if (line.startsWith("+")) {
      const row: DiffRow = { kind: "added", after: after++, pieces };
      const replaced = unpaired.shift();
      if (replaced) markWords(replaced, row);
      rows.push(row);
    } else if (!line.startsWith("\\")) {
      unpaired = [];
      rows.push({ kind: "same", before: before++, after: after++, pieces });
    }
  }
  return rows;
}

/** Marks one range, from the first changed word to the last: scattered marks are hard to read. */
function markWords(removed: DiffRow, added: DiffRow): void {
  const [was = "", now = ""] = [removed, added].map(({ pieces }) => pieces[0]?.text);
  const changes = diffWordsWithSpace(was, now, { maxEditLength: MOST_CHANGED_WORDS }) ?? [];
  const [start = "", end = ""] = [changes[0], changes.length > 1 ? changes.at(-1) : undefined].map(
    (change) => (change && !change.added && !change.removed ? change.value : ""),
  );
  if (!/\w/.test(start + end)) return;
  for (const [row, text] of [
    [removed, was],
    [added, now],
  ] as const) {
    const middle = text.slice(start.length, text.length - end.length);
    row.pieces = [{ text: start }, { text: middle, changed: true }, { text: end }];
  }
}
