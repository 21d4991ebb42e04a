import { expect } from "vitest";
import { textInRow } from "../../src/data/cells.ts";
import { labelColumn } from "../../src/data/labels.ts";
import { readTable } from "../../src/data/read-table.ts";
import { numberColumn } from "../../src/data/table.ts";

export const fileOf = (content, name = "trials.csv") => ({
  name,
  bytes: typeof content === "string" ? new TextEncoder().encode(content) : content,
});

export const read = (content, name = undefined, options = {}) => readTable([fileOf(content, name)], options);

export const numbers = (table, name) => [...numberColumn(table, name)];

export function labels(table, name) {
  const column = labelColumn(table, name);
  return Array.from(column.codes, (code) => column.labels[code]);
}

export const texts = (table, name) =>
  Array.from({ length: table.rowCount }, (_, row) => textInRow(table.cells[table.columns.indexOf(name)], row));

export const warningCodes = ({ warnings }) => warnings.map(({ code }) => code);

/** One small experiment, which every format must give back. The third trial was missed. */
export const TRIALS = {
  subject: ["S1", "S1", "S1", "Zoë", "Zoë", "Zoë"],
  level: [-1.5, 0.25, 1.125, -1.5, 0, 1200.5],
  response: [0, 1, Number.NaN, 0, 1, 1],
};

export const HEADER = Object.keys(TRIALS);
export const ROWS = TRIALS.level.map((_, row) =>
  HEADER.map((name) => (Number.isNaN(TRIALS[name][row]) ? null : TRIALS[name][row])),
);
export const RECORDS = ROWS.map((row) => Object.fromEntries(HEADER.map((name, column) => [name, row[column]])));

export const trialsOf = (table) => ({
  subject: labels(table, "subject"),
  level: numbers(table, "level"),
  response: numbers(table, "response"),
});

export const delimited = (delimiter = ",", rows = [HEADER, ...ROWS]) =>
  `${rows.map((row) => row.join(delimiter)).join("\n")}\n`;

export const refusal = (message) => ({ name: "InputError", message: expect.stringMatching(message) });
