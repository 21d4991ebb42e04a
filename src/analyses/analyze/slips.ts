/** Slips in describing a table that would still give plausible numbers. */

import { deviation, groups, mean, range } from "d3-array";
import { labelColumn } from "../../data/labels.ts";
import { cellsOf, hasColumn, quoted, rowsWhere, type Table } from "../../data/table.ts";
import { InputError } from "../../support/errors.ts";
import { formatNumber } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";

/** Whether a column holds numbers of both signs on trials with all cues, and 0 or nothing on the others. */
function looksLikeConflict(table: Table, name: string, isCombined: (row: number) => boolean): boolean {
  const { codes, numbers, texts } = cellsOf(table, name);
  let [positive, negative] = [false, false];
  for (let row = 0; row < table.rowCount; row++) {
    const value = codes[row] < 0 ? numbers[~codes[row]] : Number(texts[codes[row]]);
    if (!value) continue;
    if (!isCombined(row)) return false;
    if (value > 0) positive = true;
    else negative = true;
  }
  return positive && negative;
}

/** Conflict trials read as consistent ones would inflate the combined sigma. */
export function unusedConflict(table: Table, isCombined: (row: number) => boolean): Warning[] {
  const column = table.columns.find((name) =>
    /conflict|discrepancy/i.test(name)
      ? labelColumn(table, name).labels.filter(Boolean).length > 1
      : looksLikeConflict(table, name, isCombined),
  );
  if (column === undefined) return [];
  const message = `The column "${column}" was not used, so all trials were taken to be free of conflict. If it holds cue conflicts, add --conflict.`;
  return [{ code: "conflict-unused", message }];
}

/** A conflict added to one cue widens its spread only by lowering the correlation, so it cannot pass both limits. */
const IN_STEP = 0.8;
const MOST_SPREAD_RATIO = 2;

/** How many times as far `b` moves as `a`, if they move in step on the trials that show both; else 1. */
function scaleBetween(a: Float64Array, b: Float64Array): number {
  const rows = rowsWhere(a.length, (row) => !Number.isNaN(a[row] + b[row]));
  const [meanA, meanB] = [a, b].map((values) => mean(rows, (row) => values[row]) ?? 0);
  const [sdA, sdB] = [a, b].map((values) => deviation(rows, (row) => values[row]) ?? 0);
  const covariance = mean(rows, (row) => (a[row] - meanA) * (b[row] - meanB)) ?? 0;
  return covariance / (sdA * sdB) > IN_STEP ? sdB / sdA : 1;
}

/** Sigmas in different units cannot be compared, and the weights would follow the units. */
export function unequalUnits(cues: string[], values: Float64Array[]): Warning[] {
  return range(1, cues.length).flatMap((cue) => {
    const scale = scaleBetween(values[0], values[cue]);
    const [wide, narrow, ratio] = scale > 1 ? [cues[cue], cues[0], scale] : [cues[0], cues[cue], 1 / scale];
    if (ratio < MOST_SPREAD_RATIO) return [];
    const message = `When shown together, ${wide} moves ${formatNumber(ratio, 2)} times as far as ${narrow}. If their units differ, the weights and findings are meaningless: convert both to the unit of the property judged.`;
    return [{ code: "units-differ", message }];
  });
}

/** Both cues are also shown in tasks that ask another question, such as whether they share a source. */
export function mixedTasks(table: Table, conditions: number[][], estimates?: Float64Array): Warning[] {
  if (!hasColumn(table, "task")) return [];
  const { codes, labels } = labelColumn(table, "task");
  const mixed = conditions.filter((rows) => rows.some((row) => codes[row] !== codes[rows[0]])).flat();
  if (mixed.length === 0) return [];
  const tasks = groups(mixed, (row) => labels[codes[row]]);
  const choices = tasks.find(
    ([, rows]) => estimates && rows.length > 10 && new Set(rows.map((row) => estimates[row])).size === 2,
  );
  if (choices) {
    throw new InputError(
      `${table.locate(choices[1][0])}: the task "${choices[0]}" has two responses, but others have continuous estimates. Leave it out with --where "task!=${choices[0]}".`,
    );
  }
  const names = tasks.slice(0, 6).map(([task]) => quoted(task));
  const message = `Trials with several cues were pooled over the tasks ${names.join(", ")}. If these ask different questions, the results are meaningless. Drop all but one of them with --where "task!=NAME".`;
  return [{ code: "tasks-pooled", message }];
}
