import { choiceCounts, missedWarnings } from "../../data/choices.ts";
import { findLabel, groupRows, labelColumn } from "../../data/labels.ts";
import {
  cellError,
  findColumn,
  hasColumn,
  keepTrials,
  leftOutWarnings,
  numberColumn,
  rowsWhere,
  selectRows,
  type Table,
} from "../../data/table.ts";
import type { Stimulus, StimulusField, StimulusFields } from "../../model/observer.ts";
import { poolTrials, type Trial, type Trials } from "../../model/trials.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { factorsOf } from "./design.ts";
import { type Study, type StudyTask, TASK_FACTOR, tasksOf } from "./study.ts";

export interface Subject {
  subject: string;
  trials: Trials;
}

/** What the models ask of the table. */
export interface Needs {
  fields: StimulusFields;
  /** Whether the response to such a stimulus is yes or no, and not a number. */
  isChoice(stimulus: Stimulus, task: StudyTask): boolean;
}

type Column<Value> = (row: number) => Value;

/** The word that a task itself gives to a field of the causal-inference observers. */
function wordFor(task: StudyTask, field: string): string | undefined {
  return field === "task" ? task.kind : field === "report" && task.kind ? String(task.report ?? 1) : undefined;
}

/** A column's name, or a constant: a number, or one of the field's levels. */
function sourceOf(task: StudyTask, name: string, { levels }: StimulusField): { column: string } | { value: string | number } {
  const source = wordFor(task, name) ?? task.stimulus?.[name];
  if (source === undefined) return { column: name };
  if (levels?.includes(String(source))) return { value: String(source) };
  return typeof source === "number" && !levels ? { value: source } : { column: String(source) };
}

function fieldColumn(table: Table, task: StudyTask, name: string, field: StimulusField, absent?: number): Column<number | string> {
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

interface Responses {
  /** Each response of a row, with its number of trials. */
  at: Column<[response: number, count: number][]>;
  warnings: Warning[];
}

function readResponses(table: Table, task: StudyTask, isChoice: boolean): Responses {
  const { response = "response", total } = task;
  if (isChoice) {
    const counts = choiceCounts(table, { response, total, yes: task.yes?.toString() });
    const at: Responses["at"] = (row) => [
      [0, counts.total[row] - counts.yes[row]],
      [1, counts.yes[row]],
    ];
    return { at, warnings: counts.warnings };
  }
  if (total !== undefined) throw new InputError(`Task "${task.name}" is not yes or no, so it takes no total. Drop it.`);
  const values = numberColumn(table, response);
  const missed = rowsWhere(table.rowCount, (row) => Number.isNaN(values[row]));
  return {
    at: (row) => (Number.isNaN(values[row]) ? [] : [[values[row], 1]]),
    warnings: missedWarnings(table, missed, response),
  };
}

function record<Value>(columns: (readonly [string, Column<Value>])[]): Column<Record<string, Value>> {
  return (row) => Object.fromEntries(columns.map(([name, column]) => [name, column(row)]));
}

/** The rows that a task scores, and each one's trials. */
function readTask(table: Table, study: Study, task: StudyTask, needs: Needs, matching: Int32Array): { rows: Int32Array; trialsAt: Column<Trial[]>; warnings: Warning[] } {
  const matched = selectRows(table, matching);
  const stimulusAt = record(
    Object.entries(needs.fields).map(([name, field]) => [name, fieldColumn(matched, task, name, field, study.absent)]),
  );
  const factorsAt = record<string>([
    [TASK_FACTOR, () => task.name],
    ...factorsOf(study).map((column): [string, Column<string>] => {
      const { codes, labels } = labelColumn(table, column);
      return [column, (row) => labels[codes[matching[row]]]];
    }),
  ]);
  const kept = rowsWhere(matching.length, (row) => !task.kind || canAnswer(task, stimulusAt(row)));
  if (kept.length === 0) return { rows: kept, trialsAt: () => [], warnings: [] };
  const { at, warnings } = readResponses(selectRows(matched, kept), task, needs.isChoice(stimulusAt(kept[0]), task));
  const trialsAt = (index: number): Trial[] => {
    const [stimulus, factors] = [stimulusAt(kept[index]), factorsAt(kept[index])];
    return at(index).map(([response, count]) => ({ stimulus, factors, response, count }));
  };
  return { rows: kept.map((row) => matching[row]), trialsAt, warnings };
}

/** Puts conditions and responses in an order of their own, so that the order of the rows cannot change a digit. */
function inOrder(trials: Trials): Trials {
  const keyed = trials.map((condition) => ({ condition, key: JSON.stringify([condition.factors, condition.stimulus]) }));
  return keyed
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ condition: { responses, counts, ...rest } }) => {
      const order = [...responses.keys()].sort((a, b) => responses[a] - responses[b]);
      return { ...rest, responses: order.map((k) => responses[k]), counts: order.map((k) => counts[k]) };
    });
}

/** Each subject's trials, as the study reads them. Without a subject column, each file is a subject. */
export function readSubjects(whole: Table, study: Study, needs: Needs): { subjects: Subject[]; twoReports: boolean; warnings: Warning[] } {
  const tasks = tasksOf(study);
  const columns = stimulusColumns(whole, tasks, needs.fields);
  const table = columns.length > 0 ? keepTrials(whole, columns) : whole;
  const matchers = tasks.map((task) => matcher(table, task));
  checkEveryRowHasTask(table, tasks, matchers);
  const read = tasks.map((task, k) => readTask(table, study, task, needs, rowsWhere(table.rowCount, matchers[k])));
  const places = read.map(({ rows }) => {
    const place = new Int32Array(table.rowCount).fill(-1);
    for (const [index, row] of rows.entries()) place[row] = index;
    return place;
  });
  function* trialsIn(rows: Int32Array): Generator<Trial> {
    for (const [k, place] of places.entries()) {
      for (const row of rows) if (place[row] >= 0) yield* read[k].trialsAt(place[row]);
    }
  }
  const subjectColumn = study.subject ?? (table.columns.at(-1) as string);
  const subjects = groupRows(table, [subjectColumn]).map(({ group, rows }) => ({
    subject: group[subjectColumn],
    trials: inOrder(poolTrials(trialsIn(rows))),
  }));
  const unused = rowsWhere(table.rowCount, (row) => places.every((place) => place[row] < 0));
  const warnings = [
    ...table.warnings,
    ...leftOutWarnings(table, unused, "cue-absent", "that lack a cue which the task asks about"),
    ...read.flatMap((each) => each.warnings),
  ];
  const reports = read.reduce((total, { rows }) => total + rows.length, 0);
  return { subjects, twoReports: reports > table.rowCount - unused.length, warnings };
}
