import { extent, isTotalsWord, type NumberedRow, type Row } from "./header.ts";
import { looksNumeric } from "./numerals.ts";

export interface Unfolded {
  /** A header, then one row a count. */
  rows: NumberedRow[];
  /** What stood above and below the table. */
  titles: NumberedRow[];
  notes: NumberedRow[];
}

const MOST_HEAD_ROWS = 10;

function isWide(heads: readonly Row[], body: readonly Row[], width: number): boolean {
  return (
    width > 3 &&
    heads.length >= 2 &&
    heads.length <= MOST_HEAD_ROWS &&
    new Set(heads[0].slice(1, width)).size < width - 1 &&
    heads.some((head) => head.slice(1, width).every(looksNumeric)) &&
    body.every(
      (row) => looksNumeric(row[0]) && extent(row) <= width && row.slice(1).every((cell) => /^\d*$/.test(cell)),
    )
  );
}

/**
 * Unfolds a hand-made table of counts with a column for each psychometric function: rows such as Subject, Noise and
 * NTrials describe the columns, and below them each row starts with a level. Gives nothing for any other layout.
 */
export function unfoldWideCounts(sample: readonly NumberedRow[]): Unfolded | undefined {
  const margin = Math.min(...sample.map(({ row }) => row.findIndex((cell) => cell.trim() !== "")));
  const all = sample.map(({ row, number }) => ({ row: row.slice(margin).map((cell) => cell.trim()), number }));
  const first = all.findIndex(({ row }) => looksNumeric(row[0]) && extent(row) > 1);
  if (first < 2) return undefined;
  const end = all.findLastIndex(({ row }) => !isTotalsWord(row[0]) && extent(row) > 1) + 1;
  const width = extent(all[first - 1].row);
  const isFull = (row: Row): boolean => extent(row) === width && !row.slice(0, width).includes("");
  const start = all.slice(0, first).findLastIndex(({ row }) => !isFull(row)) + 1;
  const heads = all.slice(start, first).map(({ row }) => row);
  const body = all.slice(first, end);
  const counts = body.map(({ row }) => row);
  // A wider row above is a description with gaps, such as merged cells, and dropping it would pool functions.
  if (all.slice(0, start).some(({ row }) => 2 * extent(row) > width)) return undefined;
  if (!isWide(heads, counts, width)) return undefined;
  const header = [...heads.map((head) => head[0]), "column", "level", "count"];
  const rows: NumberedRow[] = [{ row: header, number: all[start].number }];
  for (let column = 1; column < width; column++) {
    const labels = [...heads.map((head) => head[column]), String(margin + column + 1)];
    for (const { row, number } of body) rows.push({ row: [...labels, row[0], row[column] ?? ""], number });
  }
  return { rows, titles: all.slice(0, start), notes: all.slice(end) };
}
