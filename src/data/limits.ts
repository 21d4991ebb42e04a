import { InputError } from "../support/errors.ts";
import { formatCount } from "../support/format.ts";

/** The most that is read, set well above what experiments produce. Listed in docs/data-formats.md. */
export const TRIAL_LIMITS = {
  rows: 10_000_000,
  columns: 2_000,
  /** Rows times columns, over all files. */
  cells: 100_000_000,
  /** Different values in a column that is used as labels. */
  labels: 1_000_000,
  /** Characters in one row of a text file. */
  rowLength: 16_000_000,
  /** Levels of objects, lists or structs inside one another. */
  nesting: 32,
  /** The content of a MAT file, once decompressed. */
  matBytes: 512 * 2 ** 20,
  /** Variables, struct fields and elements of cell arrays in a MAT file. */
  matArrays: 2_000_000,
  /** Values in one JSON document, which is parsed whole. A list of trials, and JSON Lines, go piece by piece. */
  jsonValues: 30_000_000,
  /** The XML inside a workbook, once decompressed. */
  workbookBytes: 256 * 2 ** 20,
  /** The area that the sheets of a workbook span, empty cells included. */
  workbookCells: 25_000_000,
} as const;

export function pastLimit(place: string, limit: number, noun: string, remedy: string): InputError {
  return new InputError(`${place} holds more than the limit of ${formatCount(limit, noun, noun)}. ${remedy}`);
}

export function checkTableSize(place: string, rows: number, columns: number): void {
  if (columns > TRIAL_LIMITS.columns) {
    throw pastLimit(place, TRIAL_LIMITS.columns, "columns", "Save one trial a row, with the columns that you need.");
  }
  if (rows > TRIAL_LIMITS.rows) throw pastLimit(place, TRIAL_LIMITS.rows, "rows", "Analyse fewer subjects at a time.");
  if (rows * columns > TRIAL_LIMITS.cells) {
    throw pastLimit(place, TRIAL_LIMITS.cells, "cells", "Keep only the columns that you need.");
  }
}

const LARGEST_FILE_MB = 500;

/** For a file of any kind, before it is read. */
export function checkFileSize(name: string, bytes: number): void {
  if (bytes > LARGEST_FILE_MB * 2 ** 20) throw pastLimit(name, LARGEST_FILE_MB, "MB", "Split it into several files.");
}
