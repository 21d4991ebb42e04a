import { choiceCounts } from "../../data/choices.ts";
import { groupRows, labelColumn } from "../../data/labels.ts";
import { cellError, findColumn, keepTrials, numberColumn, type Table } from "../../data/table.ts";
import { type Observations, observe } from "../../inference/psychometric/counts.ts";
import { canFit } from "../../inference/psychometric/fit-set.ts";
import type { Model } from "../../inference/psychometric/model.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";
import { findSubjectColumn } from "../subject-column.ts";
import type { PsychometricCommandOptions } from "./options.ts";
import type { Group, PsychometricBody } from "./result.ts";

const MOST_FUNCTIONS = 50_000;
/** With more values than this, a column is compared only on request, and each value with the first alone. */
export const MOST_VALUES_COMPARED = 6;

export interface Functions {
  design: PsychometricBody["design"];
  functions: { group: Group; data: Observations }[];
  /** The columns whose values share a lapse rate, and the one whose values are compared. */
  sharing?: string[];
  compared?: string;
  /** The column that names the subjects, if it is among those that set functions apart. */
  subject?: string;
  warnings: Warning[];
}

/** A column that shares a lapse rate or is compared must also set functions apart, so it is added to `by`. */
function groupingColumns(table: Table, options: PsychometricCommandOptions): Map<string, string> {
  const { by, shareLapse = [], compare, level, response } = options;
  const spelled = new Map<string, string>();
  for (const name of [...by, ...shareLapse, ...(compare ? [compare] : [])]) {
    const column = findColumn(table, name);
    if ([level, response].some((other) => findColumn(table, other) === column)) {
      throw new InputError(`The column "${name}" holds the levels or the responses, so it cannot also group them.`);
    }
    if (!spelled.has(column)) spelled.set(column, name.trim());
  }
  return spelled;
}

function readLevels(table: Table, { level, response }: PsychometricCommandOptions, model: Model): Float64Array {
  if (findColumn(table, level) === findColumn(table, response)) {
    throw new InputError(`--level and --response both name "${level}". See the columns with cuekit inspect.`);
  }
  const levels = numberColumn(table, level);
  const negative = model.logarithmic ? levels.findIndex((value) => value < 0) : -1;
  if (negative < 0) return levels;
  throw cellError(
    table,
    negative,
    level,
    "is below 0, where a Weibull is not defined. For log levels, use --sigmoid gumbel.",
  );
}

function pick(column: Float64Array, rows: Int32Array): Float64Array {
  if (rows.length === column.length) return column;
  const picked = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = column[rows[i]];
  return picked;
}

/** Subjects with different PSEs make one shallow curve, whose sigma belongs to none of them. */
function pooledSubjects(table: Table, groups: readonly { rows: Int32Array }[], column?: string): Warning[] {
  if (column === undefined) return [];
  const { codes } = labelColumn(table, column);
  if (groups.every(({ rows }) => rows.every((row) => codes[row] === codes[rows[0]]))) return [];
  const message = `Several subjects were pooled, so sigma includes the differences between their PSEs. For a function each, add "${column}" to --by.`;
  return [{ code: "subjects-pooled", message }];
}

/** The data of each function. */
export function readFunctions(whole: Table, options: PsychometricCommandOptions, model: Model): Functions {
  if (options.shareLapse && options.lapse !== undefined) {
    throw new InputError("--lapse fixes the lapse rate, and --share-lapse fits it. Drop one of them.");
  }
  const table = keepTrials(whole, [options.level]);
  const levels = readLevels(table, options, model);
  const { yes, total, yesLabel, warnings } = choiceCounts(table, options);
  const spelled = groupingColumns(table, options);
  const spell = (name: string): string => spelled.get(findColumn(table, name)) as string;
  const by = [...spelled.values()];
  const groups = groupRows(table, by);
  if (groups.length > MOST_FUNCTIONS) {
    const [count, limit] = [groups.length, MOST_FUNCTIONS].map((number) => formatCount(number, "function"));
    throw new InputError(`--by ${by.join()} makes ${count}, more than the limit of ${limit}. Group by fewer columns.`);
  }
  const functions = groups.map(({ group, rows }) => ({
    group,
    data: observe({ levels: pick(levels, rows), responses: pick(yes, rows), totals: pick(total, rows) }, model),
  }));
  if (!functions.some(({ data }) => canFit(data, model))) {
    const remedy = by.length > 0 ? "Check --level, and group by fewer columns." : "Check --level.";
    throw new InputError(`${table.source}: no function has answers at two levels of "${options.level}". ${remedy}`);
  }
  const last = options.by.length > 0 ? spell(options.by[options.by.length - 1]) : undefined;
  const hasFew = last !== undefined && new Set(groups.map(({ group }) => group[last])).size <= MOST_VALUES_COMPARED;
  const subject = findSubjectColumn(table);
  return {
    subject: subject === undefined ? undefined : spelled.get(subject),
    design: { by, yes: yesLabel },
    functions,
    sharing: options.shareLapse?.map(spell),
    compared: options.compare ? spell(options.compare) : hasFew ? last : undefined,
    warnings: [...table.warnings, ...warnings, ...pooledSubjects(table, groups, subject)],
  };
}
