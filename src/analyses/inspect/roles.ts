import { answersAmong } from "../../data/choices.ts";
import { labelColumn } from "../../data/labels.ts";
import type { ColumnProfile } from "../../data/profile.ts";
import { keepTrials, missingIn, numberColumn, type Table } from "../../data/table.ts";

/** Patterns for a column's name, in lower case with its words set apart by spaces. */
const NAMES = {
  subject:
    /^(subj\w*|sub|sbj|participant|observer|listener|monkey|animal|ppt?|pid|sid)( (id|n[or]|num\w*|name|code))?$/,
  total: /^(n|(n|num|number)? ?(of )?(tot|totals?|trials)|total trials|out of|reps|repetitions)$/,
  response: /resp|choice|chose|answer|judge?ment|decision|\bkeys?\b|button|estimate|report|^(n |num )?yes$/,
  accuracy: /\b(corr|correct|acc|accuracy|outcome|hit)$/,
  level:
    /level|stim(?!at)|intensity|contrast|heading|comparison|probe|delta|diff|speed|^oris?$|orientation|angle|slant|^x$/,
  standard: /\b(standard|std|ref|reference)\b/,
  conflict: /conflict|discrepancy/,
  reliability: /coh|reliab|noise|blur/,
  bookkeeping:
    /\b(trials?|index|order|block|run|session|rep|repetition|rt|time|elapsed|date|started|stopped|duration|secs|frame|id|seed|version|age|sex|gender|pos|side|file|success|timeout|this)\b|^corr(ect)? ./,
};

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.\s-]+/g, " ")
    .toLowerCase();

export const isNamed = (role: keyof typeof NAMES, { name }: ColumnProfile): boolean => NAMES[role].test(wordsOf(name));

export const labelsOf = ({ values = [] }: ColumnProfile): string[] => values.map(({ value }) => value);

const isContinuous = ({ type, distinct }: ColumnProfile): boolean => type === "number" && (distinct ?? Infinity) > 10;

const isScale = (column: ColumnProfile): boolean =>
  column.type === "number" && (column.distinct ?? Infinity) > 2 && !isNamed("bookkeeping", column);

export interface ResponseRole {
  column: ColumnProfile;
  total?: ColumnProfile;
  /** The two usual responses, for single choices. */
  answers?: string[];
  /** Rare further codes, which probably mark missed trials. */
  rare?: string[];
}

function countRole(table: Table, columns: readonly ColumnProfile[]): ResponseRole | undefined {
  const counts = columns.filter(({ whole, range }) => whole && range && range[0] >= 0 && range[1] > 1);
  const total = counts.find((column) => isNamed("total", column));
  if (!total) return undefined;
  const totals = numberColumn(table, total.name);
  const fitting = counts.filter(
    (column) =>
      column !== total &&
      isScale(column) &&
      numberColumn(table, column.name).every((count, row) => !(count > totals[row])),
  );
  const named = (column: ColumnProfile): boolean =>
    isNamed("response", column) || isNamed("accuracy", column) || /^(n|num|k|count)\b/.test(wordsOf(column.name));
  const column = fitting.find(named) ?? fitting.findLast((each) => !isNamed("level", each));
  return column && { column, total };
}

function choiceRole(column: ColumnProfile): ResponseRole | undefined {
  const answers = answersAmong(labelsOf(column));
  if (answers.length < 2 || answers.length > 4) return undefined;
  const ranked = (column.values ?? []).filter(({ value }) => answers.includes(value)).sort((a, b) => b.count - a.count);
  if (ranked.slice(2).some(({ count }) => count > 0.1 * (ranked[0].count + ranked[1].count))) return undefined;
  // An answer that is hardly ever given belongs to another screen, such as the instructions.
  if (ranked[1].count < 0.05 * ranked[0].count) return undefined;
  const rare = ranked.slice(2).map(({ value }) => value);
  return { column, answers: answers.filter((answer) => !rare.includes(answer)), rare };
}

const isBinary = (column: ColumnProfile): boolean => column.distinct === 2 && column.type === "number";

/** By preference: choices named like a response, counts, estimates, accuracy, and the last column of two codes. */
export function findResponse(table: Table, columns: readonly ColumnProfile[]): ResponseRole | undefined {
  const named = columns
    .filter((column) => isNamed("response", column) && !isNamed("bookkeeping", column) && !isNamed("accuracy", column))
    .sort((a, b) => a.missing - b.missing);
  const firstChoice = (among: readonly ColumnProfile[]): ResponseRole | undefined =>
    among.map(choiceRole).find(Boolean);
  const estimate = named.find(isContinuous);
  return (
    firstChoice(named) ??
    countRole(table, columns) ??
    (estimate && { column: estimate }) ??
    firstChoice(columns.filter((column) => isNamed("accuracy", column))) ??
    firstChoice(columns.filter((column) => isBinary(column) && !isNamed("bookkeeping", column)).reverse())
  );
}

/** Enough rows, evenly spread, to judge columns by. */
function sampleOf({ rowCount }: Table): number[] {
  const count = Math.min(rowCount, 20_000);
  // The golden ratio keeps the sample from falling in step with a cycle of conditions.
  return Array.from({ length: count }, (_, index) =>
    count === rowCount ? index : Math.floor(((index * 0.618033988749895) % 1) * rowCount),
  );
}

function correlation(rows: readonly number[], x: ArrayLike<number>, y: ArrayLike<number>): number {
  const both = rows.filter((row) => Number.isFinite(x[row] + y[row]));
  const mean = (of: (row: number) => number): number => both.reduce((sum, row) => sum + of(row), 0) / both.length;
  const [meanX, meanY] = [mean((row) => x[row]), mean((row) => y[row])];
  const spread = Math.sqrt(mean((row) => (x[row] - meanX) ** 2) * mean((row) => (y[row] - meanY) ** 2));
  return mean((row) => (x[row] - meanX) * (y[row] - meanY)) / spread || 0;
}

function responseValues(table: Table, { column, total, answers }: ResponseRole): Float64Array {
  if (answers) {
    const { codes, labels } = labelColumn(table, column.name);
    const values = labels.map((label) => (answers.includes(label) ? answers.indexOf(label) : Number.NaN));
    return new Float64Array(codes).map((code) => values[code]);
  }
  const totals = total && numberColumn(table, total.name);
  return numberColumn(table, column.name).map((value, row) => value / (totals?.[row] ?? 1));
}

/** The column named "level", or else the one that the responses follow most closely, with credit for a likely name. */
export function findLevel(
  table: Table,
  columns: readonly ColumnProfile[],
  response: ResponseRole,
): ColumnProfile | undefined {
  // Other responses, such as an estimate, follow the choice closely but are no stimulus.
  const scales = columns.filter((each) => isScale(each) && (isNamed("level", each) || !isNamed("response", each)));
  const named = scales.find(({ name }) => wordsOf(name) === "level");
  if (named) return named;
  const rows = sampleOf(table);
  const responses = responseValues(table, response);
  const scored = scales.map((column) => {
    const closeness = Math.abs(correlation(rows, numberColumn(table, column.name), responses));
    const filled = 1 - column.missing / table.rowCount;
    return { column, score: (closeness + (isNamed("level", column) ? 0.3 : 0)) * Math.sqrt(filled) };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.column;
}

/** Whether the first column has a value on some row where the second has none. */
export function occursWithout(table: Table): (column: ColumnProfile, other: ColumnProfile) => boolean {
  const rows = sampleOf(table);
  const gaps = new Map<string, boolean[]>();
  const gapsOf = ({ name }: ColumnProfile): boolean[] =>
    gaps.get(name) ?? (gaps.set(name, rows.map(missingIn(table, name))).get(name) as boolean[]);
  return (column, other) => {
    const theirs = gapsOf(other);
    return gapsOf(column).some((gap, index) => !gap && theirs[index]);
  };
}

const MOST_CUE_CANDIDATES = 20;

/** Columns of cue values: each is shown without the others on some trials, and with them on others. */
export function findCues(table: Table, columns: readonly ColumnProfile[]): ColumnProfile[] {
  const without = occursWithout(table);
  const candidates = columns
    .filter((column) => isScale(column) && column.missing > 0)
    .filter((column) => !(["standard", "conflict", "reliability"] as const).some((role) => isNamed(role, column)))
    .slice(0, MOST_CUE_CANDIDATES);
  const pairs = (a: ColumnProfile, b: ColumnProfile): boolean => without(a, b) && without(b, a);
  const cues: ColumnProfile[] = [];
  for (const column of candidates.toSorted((a, b) => (b.distinct ?? 1e9) - (a.distinct ?? 1e9))) {
    if (candidates.some((other) => pairs(column, other)) && cues.every((cue) => pairs(column, cue))) cues.push(column);
  }
  const gaps = cues.map(({ name }) => missingIn(table, name));
  const combined = sampleOf(table).some((row) => gaps.every((gap) => !gap(row)));
  return cues.length > 1 && combined ? columns.filter((column) => cues.includes(column)) : [];
}

/** The table without instruction screens and the like, whose keys would pass for responses. */
export function withoutScreens(table: Table, columns: readonly ColumnProfile[]): Table {
  const stimuli = columns.filter((column) => isScale(column) && isNamed("level", column));
  // A column that is nearly always empty belongs to a few special trials.
  const isMain = ({ missing }: ColumnProfile): boolean => missing < 0.8 * table.rowCount;
  if (!stimuli.some(isMain) || stimuli.some(({ missing }) => missing === 0)) return table;
  const names = stimuli.map(({ name }) => name);
  return findCues(table, columns).length > 0 ? table : keepTrials(table, names);
}

const COMBINED =
  /^(both|all|comb\w*|(bi|multi|cross)[- _]?(modal|sensory)|av|va|vh|hv|audio-?visual|visuo-?\w+|\w+[+&]\w+)$/i;

/** A column whose labels name the cue shown, and its label for all of them together. */
export function findCondition(
  columns: readonly ColumnProfile[],
): { column: ColumnProfile; combined: string } | undefined {
  for (const column of columns) {
    const combined = labelsOf(column).filter((label) => COMBINED.test(label));
    if (combined.length === 1 && labelsOf(column).length > 2) return { column, combined: combined[0] };
  }
  return undefined;
}

/** Columns with a few values that look like conditions of the experiment. */
export function findFactors(columns: readonly ColumnProfile[]): ColumnProfile[] {
  const others = ["bookkeeping", "response", "accuracy", "total"] as const;
  return columns
    .filter((column) => {
      const levels = (column.distinct ?? Infinity) + (column.missing > 0 ? 1 : 0);
      return levels >= 2 && levels <= 7 && !others.some((role) => isNamed(role, column));
    })
    .slice(0, 3);
}
