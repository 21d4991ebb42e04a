import type { NumberedRow } from "./header.ts";
import { looksNumeric } from "./numerals.ts";

/**
 * Unfolds a hand-made table of counts with a column for each psychometric function: rows such as Subject, Noise and
 * NTrials describe the columns, and below them each row starts with a level. Gives nothing for any other layout.
 */
export function unfoldWideCounts(rows: readonly NumberedRow[]): NumberedRow[] | undefined {
  const isNumber = (cell: string): boolean => looksNumeric(cell.trim());
  const headCount = rows.findIndex(({ row }) => isNumber(row[0]));
  if (headCount < 2 || headCount > 10) return undefined;
  const heads = rows.slice(0, headCount).map(({ row }) => row);
  const body = rows.slice(headCount);
  const width = heads[0].findLastIndex((cell) => cell.trim() !== "") + 1;
  const isFull = (head: readonly string[]): boolean => head.filter((cell) => cell.trim() !== "").length === width;
  const repeats = new Set(heads[0].slice(1, width)).size < width - 1;
  const isWide =
    width > 3 &&
    repeats &&
    heads.every(isFull) &&
    heads.some((head) => head.slice(1, width).every(isNumber)) &&
    body.every(
      ({ row }) =>
        isNumber(row[0]) && row.slice(1).every((cell, at) => (at + 1 < width ? /^\d*$/ : /^$/).test(cell.trim())),
    );
  if (!isWide) return undefined;
  const unfolded: NumberedRow[] = [
    { row: [...heads.map((head) => head[0]), "column", "level", "count"], number: rows[0].number },
  ];
  for (let column = 1; column < width; column++) {
    const labels = [...heads.map((head) => head[column]), String(column + 1)];
    for (const { row, number } of body) unfolded.push({ row: [...labels, row[0], row[column] ?? ""], number });
  }
  return unfolded;
}
