import { type ColumnProfile, MOST_DISTINCT } from "../../data/profile.ts";
import type { Finding, Presentation, ResultTable } from "../../figures/presentation.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import { type Inspection, shortened } from "./describe.ts";

/** More would not fit a terminal. */
const MOST_PREVIEW_COLUMNS = 10;

const NO_SUGGESTION =
  "No analysis was recognised from these columns. Name them yourself: see cuekit psychometric --help for choices at " +
  "several levels, cuekit analyze --help for cue combination, and cuekit fit --help for causal inference.";

export function valuesText({ values, range }: ColumnProfile, length = 50): string {
  if (range && (!values || values.length > 6)) return `${formatNumber(range[0], 4)} to ${formatNumber(range[1], 4)}`;
  return shortened((values ?? []).map(({ value }) => shortened(value, 20)).join(", "), length);
}

function columnsTable({ columns }: Inspection): ResultTable {
  return {
    id: "columns",
    title: "Columns",
    columns: ["column", "type", "distinct", "missing", "values"].map((name) => ({ name })),
    rows: columns.map((column) => [
      column.name,
      column.type,
      column.distinct ?? `over ${MOST_DISTINCT}`,
      column.missing,
      valuesText(column),
    ]),
    summary: true,
  };
}

function previewTable({ columns, preview }: Inspection): ResultTable {
  return {
    id: "preview",
    title: "First rows",
    columns: columns.slice(0, -1).map(({ name }) => ({ name })),
    rows: preview.map((row) => row.slice(0, -1).map((cell) => shortened(cell, 24))),
    summary: columns.length - 1 <= MOST_PREVIEW_COLUMNS,
  };
}

export function presentInspection(inspection: Inspection): Presentation {
  const { source, rowCount, columns, suggestions } = inspection;
  const size = `Read ${formatCount(rowCount, "row")} and ${formatCount(columns.length - 1, "column")} from ${source}.`;
  const advice = suggestions.flatMap(({ purpose, command, notes }): Finding[] => [
    { heading: purpose, text: `${command} --out report` },
    ...notes.map((text) => ({ text })),
  ]);
  return {
    title: "What the trial files hold",
    findings: [{ text: size }, ...(advice.length > 0 ? advice : [{ text: NO_SUGGESTION }])],
    sections: [{ title: "The table", tables: [columnsTable(inspection), previewTable(inspection)] }],
  };
}
