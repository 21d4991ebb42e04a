import { choiceCounts, missedWarnings } from "../../data/choices.ts";
import { groupRows, labelColumn } from "../../data/labels.ts";
import { foldText } from "../../data/numerals.ts";
import {
  hasColumn,
  leftOutWarnings,
  numberColumn,
  quoted,
  rowsWhere,
  selectRows,
  type Table,
} from "../../data/table.ts";
import type { Stimulus, StimulusFields } from "../../model/observer.ts";
import { poolTrials, type Trial, type Trials } from "../../model/trials.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { findSubjectColumn } from "../subject-column.ts";
import { factorsOf } from "./design.ts";
import { type Study, type StudyTask, tasksOf } from "./study.ts";
import { readTaskRows, type TaskRows } from "./task-rows.ts";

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

interface Responses {
  /** Each response of a row, with its number of trials. */
  at(row: number): [response: number, count: number][];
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

/** The trials of each row that a task scores. */
function readTask(
  table: Table,
  { task, rows, stimulusAt, factorsAt }: TaskRows,
  needs: Needs,
): { trialsAt(index: number): Trial[]; warnings: Warning[] } {
  if (rows.length === 0) return { trialsAt: () => [], warnings: [] };
  const { at, warnings } = readResponses(selectRows(table, rows), task, needs.isChoice(stimulusAt(0), task));
  const trialsAt = (index: number): Trial[] => {
    const [stimulus, factors] = [stimulusAt(index), factorsAt(index)];
    return at(index).map(([response, count]) => ({ stimulus, factors, response, count }));
  };
  return { trialsAt, warnings };
}

/** Puts conditions and responses in an order of their own, so that the order of the rows cannot change a digit. */
function inOrder(trials: Trials): Trials {
  const keyed = trials.map((condition) => ({
    condition,
    key: JSON.stringify([condition.factors, condition.stimulus]),
  }));
  return keyed
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ condition: { responses, counts, ...rest } }) => {
      const order = [...responses.keys()].sort((a, b) => responses[a] - responses[b]);
      return { ...rest, responses: order.map((k) => responses[k]), counts: order.map((k) => counts[k]) };
    });
}

/** Warns when a column named `task` holds several, and the study tells them apart nowhere. */
function mixedTasks(table: Table, study: Study): Warning[] {
  const used = tasksOf(study).flatMap(({ where = {}, stimulus = {} }) => [
    ...Object.keys(where),
    ...Object.values(stimulus),
  ]);
  if (!hasColumn(table, "task") || [...used, ...factorsOf(study)].some((name) => foldText(String(name)) === "task"))
    return [];
  const { labels } = labelColumn(table, "task");
  const message = `The column "task" has ${labels.length} values, which were fitted as one task. Pick one, as with --where ${quoted(`task=${labels[0]}`)}, or describe each in a study file.`;
  return labels.length > 1 ? [{ code: "tasks-pooled", message }] : [];
}

/** Each subject's trials, as the study reads them. Without a subject column, each file is a subject. */
export function readSubjects(
  whole: Table,
  study: Study,
  needs: Needs,
): { subjects: Subject[]; twoReports: boolean; warnings: Warning[] } {
  const { table, tasks } = readTaskRows(whole, study, needs.fields);
  const read = tasks.map((task) => readTask(table, task, needs));
  const places = tasks.map(({ rows }) => {
    const place = new Int32Array(table.rowCount).fill(-1);
    for (const [index, row] of rows.entries()) place[row] = index;
    return place;
  });
  function* trialsIn(rows: Int32Array): Generator<Trial> {
    for (const [k, place] of places.entries()) {
      for (const row of rows) if (place[row] >= 0) yield* read[k].trialsAt(place[row]);
    }
  }
  const subjectColumn = study.subject ?? findSubjectColumn(table) ?? (table.columns.at(-1) as string);
  const subjects = groupRows(table, [subjectColumn]).map(({ group, rows }) => ({
    subject: group[subjectColumn],
    trials: inOrder(poolTrials(trialsIn(rows))),
  }));
  const unused = rowsWhere(table.rowCount, (row) => places.every((place) => place[row] < 0));
  const warnings = [
    ...table.warnings,
    ...(Object.hasOwn(needs.fields, "task") && tasks.some(({ task }) => !task.kind) ? [] : mixedTasks(table, study)),
    ...leftOutWarnings(table, unused, "cue-absent", "that lack a cue which the task asks about"),
    ...read.flatMap((each) => each.warnings),
  ];
  const reports = tasks.reduce((total, { rows }) => total + rows.length, 0);
  return { subjects, twoReports: reports > table.rowCount - unused.length, warnings };
}
