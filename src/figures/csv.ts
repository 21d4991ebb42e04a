import Papa from "papaparse";
import { type Cell, isEstimate, type ResultTable } from "./presentation.ts";

/** What a spreadsheet would take for a formula (OWASP's list). A signed number, such as the label "-5", is none. */
const FORMULA = /^(?![+-](\d+\.?\d*|\.\d+)(e[+-]?\d+)?$)[=+\-@\t\r]/i;

/** Comma-separated text. Null and NaN are empty cells, and text that looks like a formula gets a leading apostrophe. */
export function csvText(header: readonly string[], rows: readonly (readonly (string | number | null)[])[]): string {
  const lines = [header, ...rows].map((row) => row.map((cell) => (Number.isNaN(cell) ? null : cell)));
  return `${Papa.unparse(lines, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}

/** A result table as CSV, in which a column of estimates becomes `name`, `name_lower` and `name_upper`. */
export function tableCsv({ columns, rows }: ResultTable): string {
  const widened = columns.map((_, i) => rows.some((row) => isEstimate(row[i])));
  const header = columns.flatMap(({ name }, i) => (widened[i] ? [name, `${name}_lower`, `${name}_upper`] : [name]));
  const cellsOf = (cell: Cell, i: number): (string | number | null)[] => {
    if (isEstimate(cell)) return [cell.estimate, cell.lower, cell.upper];
    return widened[i] ? [cell, null, null] : [cell];
  };
  return csvText(
    header,
    rows.map((row) => row.flatMap(cellsOf)),
  );
}
