import { InputError, unknownName } from "../support/errors.ts";
import type { Warning } from "../support/result.ts";
import { findLabel, type Labels, labelColumn } from "./labels.ts";
import { foldText, isMissing, isNumeral } from "./numerals.ts";
import {
  cellError,
  findColumn,
  isCount,
  leftOutWarnings,
  numberColumn,
  quoted,
  rowsWhere,
  type Table,
  trialCountError,
} from "./table.ts";

export interface ChoiceColumns {
  response: string;
  /** With it, `response` holds counts of "yes". */
  total?: string;
  /** The response that counts as "yes". */
  yes?: string;
}

/** One entry a row. A missed trial has a total of 0. */
export interface ChoiceCounts {
  yes: Float64Array;
  total: Float64Array;
  /** The response taken as "yes"; null for counts. */
  yesLabel: string | null;
  /** The number of rows without a response. */
  missed: number;
  warnings: Warning[];
}

/** Pairs with a conventional direction, "yes" first. */
const OPPOSITES = (
  "yes/no y/n true/false t/f correct/incorrect correct/wrong correct/error right/wrong hit/miss present/absent " +
  "seen/unseen right/left r/l arrowright/arrowleft rightarrow/leftarrow rightward/leftward up/down " +
  "arrowup/arrowdown uparrow/downarrow second/first more/less higher/lower larger/smaller bigger/smaller " +
  "longer/shorter taller/shorter faster/slower brighter/darker louder/softer louder/quieter heavier/lighter " +
  "same/different 1/0"
).split(" ");

/** The response that counts as "yes" unless the user says otherwise, if convention settles it. */
export function defaultYes(answers: readonly string[]): string | undefined {
  if (answers.length === 2 && answers.every(isNumeral)) {
    return Number(answers[0]) > Number(answers[1]) ? answers[0] : answers[1];
  }
  const folded = answers.map(foldText);
  const fitting = OPPOSITES.map((pair) => pair.split("/")).filter((pair) => folded.every((a) => pair.includes(a)));
  if (fitting.length === 0) return undefined;
  return answers[folded.indexOf(fitting[0][0])] ?? fitting[0][0];
}

/** The labels that are answers. PsychoPy's None is a miss, unless it is the only alternative, as in go/no-go. */
export function answersAmong(labels: readonly string[]): string[] {
  const given = labels.filter((label) => !isMissing(label));
  return given.length === 1 ? labels.filter((label) => label === given[0] || /^none$/i.test(label)) : given;
}

function thirdAnswerError(table: Table, response: string, { codes, labels }: Labels, answers: string[]): InputError {
  const counts = new Int32Array(labels.length);
  for (const code of codes) counts[code]++;
  const ranked = labels.map((_, code) => code).filter((code) => !isMissing(labels[code]));
  const [first, second, third] = ranked.sort((a, b) => counts[b] - counts[a]);
  const remedy =
    answers.length > 5
      ? `The column has ${answers.length} different values. If they are counts, give --total; if it mixes tasks, pick one with --where.`
      : `If it marks a missed trial, add --where ${quoted(`${response}!=${labels[third]}`)}; if the column holds counts, give --total.`;
  const fault = `is a third response, besides ${quoted(labels[first])} and ${quoted(labels[second])}. ${remedy}`;
  return cellError(table, codes.indexOf(third), response, fault);
}

function chooseYes(place: string, answers: string[], typed: string | undefined): string {
  const usual = defaultYes(answers);
  if (typed === undefined) {
    if (usual !== undefined) return usual;
    const listed = answers.map(quoted).join(" and ");
    throw new InputError(`${place} holds ${listed}. Say which response counts as "yes" with --yes.`);
  }
  const index = findLabel(answers, typed);
  if (index >= 0) return answers[index];
  // Someone may never have said "yes"; anything else is more likely a typing error.
  if (answers.length === 1 && defaultYes([answers[0], typed]) !== undefined) return typed;
  throw unknownName("response", typed, answers, place);
}

function singleChoices(table: Table, { response, yes: typed }: ChoiceColumns): Omit<ChoiceCounts, "missed"> {
  const column = labelColumn(table, response);
  const { codes, labels } = column;
  const place = `${table.source}, column "${findColumn(table, response)}"`;
  const answers = answersAmong(labels);
  if (answers.length === 0) throw new InputError(`${place} is empty. Find the responses with cuekit inspect.`);
  if (answers.length > 2) throw thirdAnswerError(table, response, column, answers);
  const yesLabel = chooseYes(place, answers, typed);
  const yesCode = labels.indexOf(yesLabel);
  const answered = Uint8Array.from(labels, (label) => Number(answers.includes(label)));
  const yes = new Float64Array(codes.length);
  const total = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    yes[row] = codes[row] === yesCode ? 1 : 0;
    total[row] = answered[codes[row]];
  }
  const message = `The response ${quoted(yesLabel)} counts as "yes". Choose the other with --yes.`;
  const assumed = typed === undefined && !isNumeral(yesLabel) && !/^(y|yes|true)$/i.test(yesLabel);
  return { yes, total, yesLabel, warnings: assumed ? [{ code: "yes-assumed", message }] : [] };
}

function countedChoices(table: Table, response: string, totalColumn: string): Omit<ChoiceCounts, "missed"> {
  if (findColumn(table, response) === findColumn(table, totalColumn)) {
    throw new InputError(`--response and --total both name "${response}". Give --response the counts of "yes".`);
  }
  const yes = numberColumn(table, response);
  const total = numberColumn(table, totalColumn);
  for (let row = 0; row < yes.length; row++) {
    if (Number.isNaN(yes[row])) {
      yes[row] = 0;
      total[row] = 0;
    } else if (!isCount(total[row])) {
      throw trialCountError(table, row, totalColumn);
    } else if (!isCount(yes[row])) {
      throw cellError(table, row, response, "is not a count. Give whole numbers: multiply proportions by the total.");
    } else if (yes[row] > total[row]) {
      throw cellError(table, row, response, `is more than the total of ${total[row]}. Check --response and --total.`);
    }
  }
  return { yes, total, yesLabel: null, warnings: [] };
}

/** Two-alternative responses, given one a row or as counts. Call `keepTrials` first, so that only trials are judged. */
export function choiceCounts(table: Table, columns: ChoiceColumns): ChoiceCounts {
  const { response, total, yes } = columns;
  if (total !== undefined && yes !== undefined) {
    throw new InputError('With --total, the response column holds counts of "yes". Drop --yes.');
  }
  const counts = total === undefined ? singleChoices(table, columns) : countedChoices(table, response, total);
  const missed = rowsWhere(table.rowCount, (row) => counts.total[row] === 0);
  const warnings = [...counts.warnings, ...missedWarnings(table, missed, response)];
  return { ...counts, missed: missed.length, warnings };
}

/** Counts trials without a response. Empty when there are none. */
export function missedWarnings(table: Table, rows: ArrayLike<number>, response: string): Warning[] {
  return leftOutWarnings(table, rows, "missed-trials", `with no response in "${findColumn(table, response)}"`);
}
