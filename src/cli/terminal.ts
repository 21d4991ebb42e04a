import Table from "cli-table3";
import { cellText, type Presentation, type ResultTable, textColumns } from "../figures/presentation.ts";
import { formatCount } from "../support/format.ts";
import type { Warning } from "../support/result.ts";
import { note, print } from "./streams.ts";

const MOST_ROWS = 40;
const MOST_FINDINGS = 24;
const MOST_WARNINGS = 12;

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const NO_BORDERS = Object.fromEntries(BORDERS.split(" ").map((part) => [part, ""]));

const rest = (count: number, noun: string): string[] =>
  count > 0 ? [`… and ${formatCount(count, `more ${noun}`)}; --out or --json gives them all.`] : [];

function tableText(table: ResultTable): string {
  const grid = new Table({
    head: table.columns.map(({ name, label }) => label ?? name),
    colAligns: textColumns(table).map((isText) => (isText ? "left" : "right")),
    chars: { ...NO_BORDERS, middle: "" },
    style: { head: [], border: [], "padding-left": 2, "padding-right": 0 },
  });
  grid.push(...table.rows.slice(0, MOST_ROWS).map((row) => row.map(cellText)));
  return [table.title, grid.toString().replace(/ +$/gm, ""), ...rest(table.rows.length - MOST_ROWS, "row")].join("\n");
}

/** Breaks prose at spaces, but not within an interval. A command stays on one line, so that it can be pasted. */
function wrapped(text: string): string {
  if (text.startsWith("cuekit ")) return text;
  const width = Math.min(process.stdout.columns || 100, 100) - 2;
  return text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) (?![[]|[-\\d.e+–]+\\])`, "g"), "$1\n  ");
}

/** The findings, and the tables that are marked for the terminal. */
export function printSummary({ title, findings, sections }: Presentation): void {
  const said = findings
    .slice(0, MOST_FINDINGS)
    .map(({ heading, text }) => `${heading ? `${heading}\n` : ""}  ${wrapped(text)}`);
  const tables = sections
    .flatMap(({ tables = [] }) => tables)
    .filter(({ summary, rows }) => summary && rows.length > 0);
  print([title, ...said, ...rest(findings.length - MOST_FINDINGS, "finding"), ...tables.map(tableText)].join("\n\n"));
}

export function printWarnings(warnings: readonly Warning[]): void {
  for (const { message } of warnings.slice(0, MOST_WARNINGS)) note(`Warning: ${message}`);
  for (const line of rest(warnings.length - MOST_WARNINGS, "warning")) note(line);
}
