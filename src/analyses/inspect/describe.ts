import { textInRow } from "../../data/cells.ts";
import { missedWarnings } from "../../data/choices.ts";
import { type ColumnProfile, profileColumn } from "../../data/profile.ts";
import { keepTrials, missingIn, rowsWhere, type Table } from "../../data/table.ts";
import type { Warning } from "../../support/result.ts";
import { commandLine } from "../command-line.ts";
import type { TrialFileOptions } from "../trial-options.ts";
import { type Suggestion, suggestAnalyses } from "./suggest.ts";

const PREVIEW_ROWS = 5;
const LONGEST_TEXT = 60;

export interface Inspection {
  source: string;
  rowCount: number;
  columns: ColumnProfile[];
  /** The first rows, with cells in the order of `columns`. */
  preview: string[][];
  /** Best first. Here `options` are complete, files included. */
  suggestions: (Suggestion & { command: string })[];
  warnings: Warning[];
}

export const shortened = (text: string, length = LONGEST_TEXT): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** The rows that the suggested analysis would leave out. */
function leftOut(table: Table, best: Suggestion | undefined): readonly Warning[] {
  const { cues, level, response } = best?.options ?? {};
  if (typeof response !== "string") return table.warnings;
  const trials = keepTrials(table, [cues ?? level].flat() as string[]);
  const missed = rowsWhere(trials.rowCount, missingIn(trials, response));
  return [...trials.warnings, ...missedWarnings(trials, missed, response)];
}

export function inspectTable(table: Table, { where, ...reading }: TrialFileOptions): Inspection {
  const columns = table.columns.map((name) => profileColumn(table, name));
  const suggestions = suggestAnalyses(table, columns).map((suggestion) => {
    const options = {
      ...reading,
      ...suggestion.options,
      where: [...where, ...((suggestion.options.where ?? []) as string[])],
    };
    return { ...suggestion, options, command: commandLine(suggestion.analysis, options) };
  });
  const preview = Array.from({ length: Math.min(PREVIEW_ROWS, table.rowCount) }, (_, row) =>
    table.cells.map((cells) => shortened(textInRow(cells, row))),
  );
  const faults = columns.flatMap(({ fault }) => (fault ? [{ code: "mixed-column", message: fault }] : []));
  const brief = columns.map((column) => ({
    ...column,
    values: column.values?.map(({ value, count }) => ({ value: shortened(value), count })),
  }));
  const warnings = [...leftOut(table, suggestions[0]), ...faults];
  return { source: table.source, rowCount: table.rowCount, columns: brief, preview, suggestions, warnings };
}
