import { isMissing, looksNumeric } from "./numerals.ts";

export type Row = readonly string[];

export interface NumberedRow {
  row: Row;
  /** In the file, from 1. */
  number: number;
}

export interface Layout {
  /** The index of the header row, or of the first data row when there is no header. */
  start: number;
  hasHeader: boolean;
}

/** Rows that are looked at to find the header. */
export const SAMPLE_ROWS = 200;

/** The number of cells up to the last that is not blank. */
export function extent(row: Row): number {
  let length = row.length;
  while (length > 0 && row[length - 1].trim() === "") length--;
  return length;
}

/** What a spreadsheet's user writes before a row of sums or means. */
export const isTotalsWord = (text: string): boolean =>
  /^((grand )?total|sum|mean|average|avg|median|sd|std|sem|count|overall)s?:?$/i.test(text);

/** pandas heads a table that has no names with the numbers from 0, after a blank for its index. */
const isNumbering = (row: Row): boolean =>
  extent(row) > 2 && row.slice(0, extent(row)).every((cell, index) => cell === (index === 0 ? "" : `${index - 1}`));

type Kind = "empty" | "missing" | "number" | "word";

function kindOf(cell: string): Kind {
  const text = cell.trim();
  return text === "" ? "empty" : looksNumeric(text) ? "number" : isMissing(text) ? "missing" : "word";
}

const countOf = (kinds: readonly Kind[], kind: Kind): number => kinds.filter((each) => each === kind).length;

function numericColumns(rows: readonly Kind[][]): boolean[] {
  const lead: number[] = [];
  for (const kinds of rows) {
    for (const [column, kind] of kinds.entries()) {
      lead[column] = (lead[column] ?? 0) + (kind === "number" ? 1 : kind === "word" ? -1 : 0);
    }
  }
  return lead.map((numbers) => numbers > 0);
}

/** Finds the header below any title: the row with the most words that stand above columns of numbers. */
export function findLayout(sample: readonly Row[]): Layout {
  if (isNumbering(sample[0]) && sample.slice(1).every((row) => row[0] !== "")) return { start: 0, hasHeader: true };
  const kinds = sample.map((row) => row.map(kindOf));
  const body = kinds.slice(kinds.length >> 1);
  const numeric = numericColumns(body);
  const filled = kinds.map((row) => row.length - countOf(row, "empty"));
  const usual = filled.slice(kinds.length >> 1).sort((a, b) => a - b)[body.length >> 1];
  let best: { start: number; score: number } | undefined;
  let widestData = 0;
  for (const [start, row] of kinds.entries()) {
    const words = countOf(row, "word");
    const numbers = countOf(row, "number");
    const aboveNumbers = row.filter((kind, column) => kind === "word" && numeric[column]).length;
    if (aboveNumbers === 0 && numbers > 0) widestData = Math.max(widestData, filled[start]);
    else if (2 * filled[start] > usual && filled[start] > widestData && (words > numbers || widestData === 0)) {
      const score = words > 0 ? aboveNumbers + filled[start] / 1e6 : -1;
      if (score > (best?.score ?? 0)) best = { start, score };
    }
  }
  if (best) return { start: best.start, hasHeader: true };
  return { start: filled.findIndex((count) => 2 * count > usual), hasHeader: false };
}
