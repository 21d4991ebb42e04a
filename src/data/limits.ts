import { InputError } from "../support/errors.ts";
import { formatCount } from "../support/format.ts";

/** The most that is read, set well above what experiments produce. Listed in docs/data-formats.md. */
export const TRIAL_LIMITS = {
  rows: 10_000_000,
  columns: 2_000,
  /** Rows times columns, over all files. */
  cells: 100_000_000,
  /** Characters in one row of a text file. */
  rowLength: 16_000_000,
  /** Levels of objects, lists or structs inside one another. */
  nesting: 32,
  /** The content of a MAT file, once decompressed. */
  matBytes: 512 * 2 ** 20,
  /** Variables and struct fields in a MAT file. */
  matVariables: 200_000,
  /** JSON, and the XML inside a workbook: both are parsed whole, at many times their size. */
  documentBytes: 128 * 2 ** 20,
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
