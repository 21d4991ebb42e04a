/** Designs given by flags, as tables without responses. From there they are read as a trial file is. */
import { cross } from "d3-array";
import { readTable } from "../../data/read-table.ts";
import type { Table } from "../../data/table.ts";
import { linspace } from "../../numeric/elementary.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { repeatedName } from "../../support/lists.ts";
import { splitAssignment } from "../options.ts";

const MOST_ROWS = 5_000_000;
const MOST_STEPS = 10_000;

export type Value = number | string;

export interface Layout {
  columns: string[];
  stimuli: { values: Value[]; count: number }[];
}

export function checkRowCount(rows: number): void {
  if (rows <= MOST_ROWS) return;
  throw new InputError(
    `That would be ${formatCount(rows, "trial")}, over the limit of ${formatCount(MOST_ROWS, "trial")}. Ask for fewer subjects or trials.`,
  );
}

/** Without the last digits' rounding error, which would only lengthen the file. */
export const tidy = (value: number): number => Number(value.toPrecision(12));

function axisValues(name: string, text: string): Value[] {
  return text.split(",").flatMap((untrimmed): Value[] => {
    const item = untrimmed.trim();
    if (item === "" || /^(none|nan?)$/i.test(item)) return [""];
    if (!item.includes(":")) return [item];
    const [first, last, count, ...rest] = item
      .split(":")
      .map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
    if (
      Number.isFinite(first + last) &&
      Number.isInteger(count) &&
      count >= 2 &&
      count <= MOST_STEPS &&
      rest.length === 0
    ) {
      const size = Math.abs(first) + Math.abs(last);
      return linspace(first, last, count).map((value) => (Math.abs(value) < 1e-14 * size ? 0 : tidy(value)));
    }
    throw new InputError(
      `--grid ${name}: "${item}" is not FIRST:LAST:COUNT with a count from 2 to ${MOST_STEPS}. Write it as in --grid ${name}=-20:20:9.`,
    );
  });
}

/** Every combination of the values in `COLUMN=VALUES`. */
export function gridLayout(assignments: readonly string[], repeats: number): Layout {
  const axes = assignments.map(splitAssignment);
  const columns = axes.map(([name]) => name);
  const repeated = repeatedName(columns);
  if (repeated)
    throw new InputError(`--grid names ${repeated} twice. List all its values once, as in ${repeated}=1,2,3.`);
  const values = axes.map(([name, text]) => axisValues(name, text));
  checkRowCount(values.reduce((rows, axis) => rows * axis.length, repeats));
  const combinations = (cross as unknown as (...lists: Value[][]) => Value[][])(...values);
  const shown = combinations.filter((each) => each.some((value) => value !== ""));
  if (shown.length === 0) throw new InputError("--grid has no stimulus. Give values, as in --grid level=-2:2:9.");
  return { columns, stimuli: shown.map((each) => ({ values: each, count: repeats })) };
}

export async function layoutTable({ columns, stimuli }: Layout): Promise<Table> {
  checkRowCount(stimuli.reduce((rows, { count }) => rows + count, 0));
  const rows = stimuli.flatMap(({ values, count }) =>
    Array<Record<string, Value>>(count).fill(
      Object.fromEntries(columns.map((name, i) => [name, Number.isNaN(values[i]) ? "" : values[i]])),
    ),
  );
  const text = rows.map((row) => JSON.stringify(row)).join("\n");
  const table = await readTable([{ name: "design.jsonl", bytes: new TextEncoder().encode(text) }]);
  return { ...table, source: "The design", locate: () => "--grid" };
}
