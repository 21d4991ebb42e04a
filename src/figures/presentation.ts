import { formatEstimate, formatNumber } from "../support/format.ts";
import type { Estimate } from "../support/result.ts";
import type { Figure } from "./figure.ts";

export type Cell = string | number | Estimate | null;

/** Tidy: one row an observation. In CSV an estimate becomes three columns. */
export interface ResultTable {
  /** Names its file. */
  id: string;
  title: string;
  /** `name` heads the CSV column, and `label` the one that people read. */
  columns: readonly { name: string; label?: string }[];
  rows: readonly (readonly Cell[])[];
  /** Also printed in the terminal. */
  summary?: boolean;
}

export interface Section {
  title: string;
  /** Plain text, one paragraph an entry. */
  text?: readonly string[];
  figures?: readonly Figure[];
  tables?: readonly ResultTable[];
  /** One of many, such as a subject: folded until opened. */
  detail?: boolean;
}

export interface Finding {
  /** What it is about, such as a condition. */
  heading?: string;
  text: string;
}

/** What a result looks like, for the terminal, the report and the app alike. All text is plain text. */
export interface Presentation {
  title: string;
  findings: readonly Finding[];
  sections: readonly Section[];
  /** A paragraph that a paper could use. */
  methods?: string;
}

export const isEstimate = (cell: Cell): cell is Estimate => typeof cell === "object" && cell !== null;

/** The user's factors, then these columns. A factor with a result's name, such as `noise`, is headed `by_noise` in CSV. */
export function withFactors(factors: readonly string[], columns: ResultTable["columns"]): ResultTable["columns"] {
  const taken = new Set(columns.flatMap(({ name }) => [name, `${name}_lower`, `${name}_upper`]));
  return [...factors.map((name) => ({ name: taken.has(name.toLowerCase()) ? `by_${name}` : name })), ...columns];
}

/** A cell for reading, rounded. */
export function cellText(cell: Cell): string {
  if (isEstimate(cell)) return formatEstimate(cell);
  // Log-likelihoods and criteria are compared by their differences, so large values keep a decimal.
  if (typeof cell === "number" && Math.abs(cell) >= 100 && Math.abs(cell) < 1e9) return String(Number(cell.toFixed(1)));
  return typeof cell === "string" ? cell : formatNumber(cell);
}

/** Whether each column holds text, and so is set flush left. */
export function textColumns({ columns, rows }: ResultTable): boolean[] {
  return columns.map((_, i) => rows.some((row) => typeof row[i] === "string" && row[i] !== ""));
}
