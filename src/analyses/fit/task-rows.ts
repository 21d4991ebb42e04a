/** Which rows of a table each task of a study scores, and what those rows show. */
import { group } from "d3-array";
import { findLabel, labelColumn } from "../../data/labels.ts";
import { foldText } from "../../data/numerals.ts";
import {
  cellError,
  findColumn,
  hasColumn,
  keepTrials,
  missingIn,
  numberColumn,
  rowsWhere,
  selectRows,
  type Table,
} from "../../data/table.ts";
import type { Stimulus, StimulusField, StimulusFields } from "../../model/observer.ts";
import type { Factors } from "../../model/trials.ts";
import { InputError } from "../../support/errors.ts";
import { factorsOf } from "./design.ts";
import { type Study, type StudyTask, TASK_FACTOR, tasksOf } from "./study.ts";

export interface TaskRows {
  task: StudyTask;
  /** The rows that show what the task asks about, whether or not they have a response. */
  rows: Int32Array;
  /** These two take an index into `rows`. */
  stimulusAt(index: number): Stimulus;
  factorsAt(index: number): Factors;
}

type Column<Value> = (row: number) => Value;

/** The word that a task itself gives to a field of the causal-inference observers. */
function wordFor(task: StudyTask, field: string): string | undefined {
  return field === "task" ? task.kind : field === "report" && task.kind ? String(task.report ?? 1) : undefined;
}

/** A column's name, or a constant: a number, or one of the field's levels. */
function sourceOf(
  task: StudyTask,
  name: string,
  { levels }: StimulusField,
): { column: string } | { value: string | number } {
  const source = wordFor(task, name) ?? task.stimulus?.[name];
  if (source === undefined) return { column: name };
  if (levels?.includes(String(source))) return { value: String(source) };
  return typeof source === "number" && !levels ? { value: source } : { column: String(source) };
}

function fieldColumn(
  table: Table,
  task: StudyTask,
  name: string,
  field: StimulusField,
  absent?: number,
): Column<number | string> {
  const source = sourceOf(task, name, field);
  if ("value" in source) return () => source.value;
  if (!field.levels) {
    const values = numberColumn(table, source.column);
    return (row) => (values[row] === absent ? Number.NaN : values[row]);
  }
  const { codes, labels } = labelColumn(table, source.column);
  const levels = labels.map((label) => field.levels?.[findLabel(field.levels, label)]);
  const stray = levels.indexOf(undefined);
  if (stray < 0) return (row) => levels[codes[row]] as string;
  throw cellError(table, codes.indexOf(stray), source.column, `is not one of: ${field.levels.join(", ")}. Correct it.`);
}

function stimulusColumns(table: Table, tasks: StudyTask[], fields: StimulusFields): string[] {
  const columns = tasks.flatMap((task) =>
    Object.entries(fields).flatMap(([name, field]) => {
      const source = sourceOf(task, name, field);
      if ("value" in source) return [];
      if (task.stimulus?.[name] !== undefined || hasColumn(table, name)) return [findColumn(table, source.column)];
      throw new InputError(
        `${table.source} has no column for the stimulus "${name}". Name one with --stimulus ${name}=COLUMN, or under "stimulus" in the study. Its columns: ${table.columns.join(", ")}.`,
      );
    }),
  );
  return [...new Set(columns)];
}

function matcher(table: Table, { where = {} }: StudyTask): Column<boolean> {
  const tests = Object.entries(where).map(([column, values]) => {
    // A continuous stimulus has too many values to be read as labels.
    if (values === "") return missingIn(table, column);
    const { codes, labels } = labelColumn(table, column);
    const wanted = new Set([values].flat().map((value) => findLabel(labels, String(value))));
    return (row: number) => wanted.has(codes[row]);
  });
  return (row) => tests.every((test) => test(row));
}

function checkEveryRowHasTask(table: Table, tasks: StudyTask[], matchers: Column<boolean>[]): void {
  const [row] = rowsWhere(table.rowCount, (each) => !matchers.some((matches) => matches(each)));
  if (row === undefined) return;
  const [column] = Object.keys(tasks[0].where ?? {});
  const remedy = `Check "where" in the study's tasks, or leave such rows out with --where ${column}!=VALUE.`;
  throw cellError(table, row, column, `belongs to no task of the study. ${remedy}`);
}

/** Whether a trial shows what the task asks about. */
function canAnswer({ kind, report = 1 }: StudyTask, stimulus: Stimulus): boolean {
  const cues = kind === undefined ? [] : kind === "unity" ? ["s1", "s2"] : [`s${report}`];
  return cues.every((cue) => !Number.isNaN(stimulus[cue]));
}

function record<Value>(columns: (readonly [string, Column<Value>])[]): Column<Record<string, Value>> {
  return (row) => {
    const values: Record<string, Value> = {};
    for (const [name, column] of columns) values[name] = column(row);
    return values;
  };
}

function rowsOfTask(
  table: Table,
  study: Study,
  task: StudyTask,
  fields: StimulusFields,
  matching: Int32Array,
): TaskRows {
  const matched = selectRows(table, matching);
  const stimulusAt = record(
    Object.entries(fields).map(([name, field]) => [name, fieldColumn(matched, task, name, field, study.absent)]),
  );
  const factorsAt = record<string>([
    [TASK_FACTOR, () => task.name],
    ...factorsOf(study).map((column): [string, Column<string>] => {
      const { codes, labels } = labelColumn(table, column);
      return [column, (row) => labels[codes[matching[row]]]];
    }),
  ]);
  const kept = rowsWhere(matching.length, (row) => !task.kind || canAnswer(task, stimulusAt(row)));
  return {
    task,
    rows: kept.map((row) => matching[row]),
    stimulusAt: (index) => stimulusAt(kept[index]),
    factorsAt: (index) => factorsAt(kept[index]),
  };
}

/** Refuses two tasks that score the same cell, which would count that response twice. */
function checkScoredOnce(table: Table, tasks: TaskRows[]): void {
  for (const [column, sharing] of group(tasks, ({ task }) => foldText(task.response ?? "response"))) {
    const scoredBy = new Int32Array(table.rowCount).fill(-1);
    for (const [k, { task, rows }] of sharing.entries()) {
      const row = rows.find((each) => scoredBy[each] >= 0);
      if (row !== undefined) {
        const both = `both "${sharing[scoredBy[row]].task.name}" and "${task.name}"`;
        throw cellError(table, row, column, `is the response of ${both}. Tell the tasks apart with "where".`);
      }
      for (const each of rows) scoredBy[each] = k;
    }
  }
}

/** The table without its rows that are not trials, and each task's part of it. */
export function readTaskRows(whole: Table, study: Study, fields: StimulusFields): { table: Table; tasks: TaskRows[] } {
  const tasks = tasksOf(study);
  const columns = stimulusColumns(whole, tasks, fields);
  const table = columns.length > 0 ? keepTrials(whole, columns) : whole;
  const matchers = tasks.map((task) => matcher(table, task));
  checkEveryRowHasTask(table, tasks, matchers);
  const parts = tasks.map((task, k) => rowsOfTask(table, study, task, fields, rowsWhere(table.rowCount, matchers[k])));
  checkScoredOnce(table, parts);
  return { table, tasks: parts };
}
