import { InputError, unknownName } from "../support/errors.ts";
import { formatCount } from "../support/format.ts";
import type { Warning } from "../support/result.ts";
import { type Cells, pickCells, textInRow } from "./cells.ts";
import { foldText, isMissing, isNumeral, looksNumeric } from "./numerals.ts";

/** Rows from one or more trial files, stored by column. Read it with `numberColumn` and `labelColumn`. */
export interface Table {
  /** The file, or the first of several, for messages. */
  source: string;
  /** Names as the files spell them. */
  columns: readonly string[];
  /** In the order of `columns`. */
  cells: readonly Cells[];
  rowCount: number;
  /** As in `s01.csv, row 12`, counted as a spreadsheet would. */
  locate(row: number): string;
  /** What was left out or assumed on the way here. An analysis passes these on. */
  warnings: readonly Warning[];
}

function columnIndex(table: Table, name: string): number {
  const folded = foldText(name);
  const exact = table.columns.indexOf(name);
  return exact >= 0 ? exact : table.columns.findIndex((column) => foldText(column) === folded);
}

export const hasColumn = (table: Table, name: string): boolean => columnIndex(table, name) >= 0;

/** The column's name as the table spells it, whatever the letter case or spacing of `name`. */
export function findColumn(table: Table, name: string): string {
  const index = columnIndex(table, name);
  if (index < 0) throw unknownName("column", name, table.columns, table.source);
  return table.columns[index];
}

export const cellsOf = (table: Table, name: string): Cells => table.cells[columnIndex(table, findColumn(table, name))];

/** A user's text, quoted and cut to fit a message. */
export const quoted = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

/** An error about one cell, naming its file, row, column and content. */
export function cellError(table: Table, row: number, name: string, fault: string): InputError {
  const text = quoted(textInRow(cellsOf(table, name), row));
  return new InputError(`${table.locate(row)}, column "${findColumn(table, name)}": ${text} ${fault}`);
}

export const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

/** For a cell that should hold a number of trials and fails `isCount`. */
export function trialCountError(table: Table, row: number, name: string): InputError {
  return cellError(table, row, name, "is not a number of trials. Give a whole number, 0 or more.");
}

/** A column as numbers: NaN where a cell is empty, NA, NaN, None or null. Any other text is an `InputError`. */
export function numberColumn(table: Table, name: string): Float64Array {
  const { codes, texts, numbers, doubt } = cellsOf(table, name);
  if (doubt) throw new InputError(doubt);
  const values = Float64Array.from(texts, (text) => (isNumeral(text) ? Number(text) : Number.NaN));
  const junk = texts.findIndex((text, code) => !Number.isFinite(values[code]) && !isMissing(text));
  if (junk >= 0) {
    const remedy = looksNumeric(texts[junk])
      ? "Check its size and its decimal mark."
      : `Correct or empty the cell, or leave such rows out with --where ${quoted(`${name}!=${texts[junk]}`)}.`;
    throw cellError(table, codes.indexOf(junk), name, `is not a number. ${remedy}`);
  }
  const column = new Float64Array(table.rowCount);
  for (let row = 0; row < column.length; row++) {
    const code = codes[row];
    column[row] = code < 0 ? numbers[~code] : values[code];
  }
  return column;
}

/** The indices of the rows that pass a test. */
export function rowsWhere(rowCount: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (passes(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** A table of those rows, which still knows where each came from. */
export function selectRows(table: Table, rows: Int32Array): Table {
  const { locate } = table;
  return {
    ...table,
    cells: table.cells.map((cells) => pickCells(cells, rows)),
    rowCount: rows.length,
    locate: (row) => locate(rows[row]),
  };
}

/** Counts and explains rows that an analysis does not use. Empty when there are none. */
export function leftOutWarnings(table: Table, rows: ArrayLike<number>, code: string, reason: string): Warning[] {
  return rows.length === 0 ? [] : [leftOutWarning(code, rows.length, reason, table.locate(rows[0]))];
}

export function leftOutWarning(code: string, count: number, reason: string, firstPlace: string): Warning {
  return {
    code,
    message: `Left out ${formatCount(count, "row")} ${reason} (${count === 1 ? "" : "first: "}${firstPlace}).`,
  };
}

/** Whether each row has no value in a column. */
export function missingIn(table: Table, name: string): (row: number) => boolean {
  const { codes, texts } = cellsOf(table, name);
  const missing = texts.map(isMissing);
  return (row) => codes[row] >= 0 && missing[codes[row]];
}

/** Drops rows with no value in any stimulus column, such as instruction screens, and counts them in `warnings`. */
export function keepTrials(table: Table, stimulusColumns: readonly string[]): Table {
  const tests = stimulusColumns.map((name) => missingIn(table, name));
  const isBlank = (row: number): boolean => tests.every((missing) => missing(row));
  const blank = rowsWhere(table.rowCount, isBlank);
  if (blank.length === 0) return table;
  const names = stimulusColumns.map((name) => `"${findColumn(table, name)}"`).join(" or ");
  if (blank.length === table.rowCount) {
    throw new InputError(`${table.source}: no row has a value in ${names}. See the columns with cuekit inspect.`);
  }
  const warnings = leftOutWarnings(table, blank, "non-trial-rows", `with no stimulus in ${names}`);
  const trials = rowsWhere(table.rowCount, (row) => !isBlank(row));
  return { ...selectRows(table, trials), warnings: [...table.warnings, ...warnings] };
}
