import type { Cells } from "./cells.ts";
import type { DecimalMark } from "./numerals.ts";

/** What an ambiguous file needs to be told. */
export interface ReadOptions {
  /** The sheet of a workbook, by name or by number from 1. */
  sheet?: string;
  /** The variable of a MAT file, or the key in a JSON file, that holds the trials, as in `data.trials`. */
  variable?: string;
  decimal?: DecimalMark;
  /** A label that `TextDecoder` knows; UTF-8 by default. */
  encoding?: string;
  /** Names for the columns, in order, in place of the file's own. */
  columnNames?: readonly string[];
  /** Gives the h5wasm module, for MATLAB v7.3 files. */
  loadHdf5?: () => Promise<unknown>;
}

/** Rows or variables of a file that are not part of its table. */
export interface Skipped {
  code: string;
  /** Follows "Left out 3 rows". */
  reason: string;
  count: number;
  firstRow: number;
}

/** The table of one file, as each reader gives it. */
export interface Sheet {
  columns: string[];
  cells: Cells[];
  rowCount: number;
  /** The file's own number for a row, from 1. */
  rowNumber(row: number): number;
  skipped: Skipped[];
  /** What was chosen on the user's behalf, such as one sheet among several. */
  note?: string;
}
