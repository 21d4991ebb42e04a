/** Each subject's stimuli, and the rows of the table that will hold their responses. */
import { textInRow } from "../../data/cells.ts";
import { answersAmong } from "../../data/choices.ts";
import { findLabel, groupRows, labelColumn } from "../../data/labels.ts";
import {
  cellsOf,
  findColumn,
  hasColumn,
  isCount,
  leftOutWarnings,
  numberColumn,
  rowsWhere,
  selectRows,
  type Table,
  trialCountError,
} from "../../data/table.ts";
import type { PlannedCondition } from "../../inference/simulate.ts";
import type { StimulusFields } from "../../model/observer.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { factorsOf } from "../fit/design.ts";
import type { Study, StudyTask } from "../fit/study.ts";
import { readTaskRows, type TaskRows } from "../fit/task-rows.ts";
import { DERIVED } from "./reading.ts";

/** A response to fill in: which task's, to which of the subject's conditions, and of how many trials if it is a count. */
export interface Slot {
  task: number;
  condition: number;
  total?: number;
}

export interface SubjectDesign {
  /** The subject whose design this is. */
  subject: string;
  conditions: Required<PlannedCondition>[];
  rows: { cells: string[]; slots: Slot[] }[];
}

export interface ResponseColumn {
  name: string;
  /** How "no" and "yes" are written, where the user named "yes". */
  labels?: [no: string, yes: string];
}

export interface Designs {
  /** The stimulus and factor columns. No other column of a real file is copied. */
  columns: string[];
  /** One for each task. */
  responses: ResponseColumn[];
  subjects: SubjectDesign[];
  warnings: Warning[];
}

function columnsRead(table: Table, study: Study, tasks: StudyTask[], fields: StimulusFields, also: string[]): string[] {
  const named = tasks.flatMap(({ where = {}, stimulus = {}, total, kind }) => [
    ...Object.keys(where),
    ...Object.keys(fields).flatMap((field) =>
      kind && (field === "task" || field === "report") ? [] : String(stimulus[field] ?? field),
    ),
    ...(total ? [total] : []),
  ]);
  const found = [...named, ...factorsOf(study), ...also]
    .filter((name) => hasColumn(table, name))
    .map((name) => findColumn(table, name));
  return table.columns.filter((name) => found.includes(name) && !name.startsWith(DERIVED));
}

function responseColumn(table: Table, { task: { response = "response", yes }, rows }: TaskRows): ResponseColumn {
  const name = hasColumn(table, response) ? findColumn(table, response) : response;
  if (yes === undefined) return { name };
  const given = hasColumn(table, name) ? answersAmong(labelColumn(selectRows(table, rows), name).labels) : [];
  const no = given.find((_, i) => i !== findLabel(given, String(yes))) ?? (Number(yes) === 0 ? "1" : "0");
  return { name, labels: [no, String(yes)] };
}

function totalsOf(table: Table, { task: { total }, rows }: TaskRows): Float64Array | undefined {
  if (total === undefined) return undefined;
  const totals = numberColumn(table, total);
  const bad = rows.find((row) => !isCount(totals[row]));
  if (bad === undefined) return totals;
  throw trialCountError(table, bad, total);
}

/** `also` names columns that are copied although the study does not read them itself. */
export function readDesigns(whole: Table, study: Study, fields: StimulusFields, also: string[]): Designs {
  const { table, tasks } = readTaskRows(whole, study, fields);
  const columns = columnsRead(
    table,
    study,
    tasks.map(({ task }) => task),
    fields,
    also,
  );
  const cells = columns.map((name) => cellsOf(table, name));
  const totals = tasks.map((task) => totalsOf(table, task));
  const places = tasks.map(({ rows }) => new Map(Array.from(rows, (row, index) => [row, index])));
  const subjectColumn = study.subject ?? (table.columns.at(-1) as string);
  const subjects = groupRows(table, [subjectColumn]).map(({ group, rows }): SubjectDesign => {
    const conditions: SubjectDesign["conditions"] = [];
    const known = new Map<string, number>();
    const slotsAt = (row: number): Slot[] =>
      tasks.flatMap(({ stimulusAt, factorsAt }, task) => {
        const index = places[task].get(row);
        if (index === undefined) return [];
        const [stimulus, factors, total] = [stimulusAt(index), factorsAt(index), totals[task]?.[row]];
        const key = JSON.stringify([stimulus, factors]);
        if (!known.has(key)) known.set(key, conditions.push({ stimulus, factors, count: 0 }) - 1);
        const condition = known.get(key) as number;
        conditions[condition].count += total ?? 1;
        return [{ task, condition, total }];
      });
    const scored = Array.from(rows, (row) => ({
      cells: cells.map((column) => textInRow(column, row)),
      slots: slotsAt(row),
    }));
    return { subject: group[subjectColumn], conditions, rows: scored.filter(({ slots }) => slots.length > 0) };
  });
  const unused = rowsWhere(table.rowCount, (row) => places.every((place) => !place.has(row)));
  if (unused.length === table.rowCount) {
    throw new InputError(`${table.source}: no trial shows the cues that its task asks about. Check the columns.`);
  }
  return {
    columns,
    responses: tasks.map((task) => responseColumn(table, task)),
    subjects: subjects.filter(({ rows }) => rows.length > 0),
    warnings: [
      ...table.warnings,
      ...leftOutWarnings(table, unused, "cue-absent", "that lack a cue which the task asks about"),
    ],
  };
}
