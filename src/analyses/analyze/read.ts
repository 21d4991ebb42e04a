import { choiceCounts, missedWarnings } from "../../data/choices.ts";
import { findLabel, groupRows, labelColumn } from "../../data/labels.ts";
import { hasColumn, leftOutWarnings, numberColumn, rowsWhere, type Table } from "../../data/table.ts";
import { type Cells, pickCells } from "../../inference/combination/cells.ts";
import type { CueSubject, Group, SingleCueTrials } from "../../inference/combination/experiment.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { findSubjectColumn } from "../subject-column.ts";
import { readCueColumns } from "./layout.ts";
import type { AnalyzeOptions } from "./options.ts";
import type { CueDesign } from "./result.ts";
import { mixedTasks, unequalUnits } from "./slips.ts";

/** A `--by` column, and the one cue that it changes, if any. */
interface Factor {
  column: string;
  cue?: number;
}

/** One subject's trials with the same factor levels and the same cues. */
interface Pool {
  group: Group;
  shown: number[];
  rows: number[];
}

/** More distinct numbers than a rating scale has are taken as continuous estimates. */
export const MOST_RESPONSE_CODES = 11;
const MOST_CONDITIONS = 100;

function readFactor(spec: string, table: Table, cues: string[]): Factor {
  const at = spec.lastIndexOf(":");
  if (at < 0 || hasColumn(table, spec)) return { column: spec };
  const cue = findLabel(cues, spec.slice(at + 1));
  if (cue < 0) throw unknownName("cue", spec.slice(at + 1), cues, `--by ${spec}`);
  return { column: spec.slice(0, at).trim(), cue };
}

function readResponses(
  table: Table,
  options: AnalyzeOptions,
): Omit<Cells, "values"> & Pick<CueDesign, "yes"> & { kind: CueDesign["response"]; warnings: Warning[] } {
  const mayBeEstimates = options.total === undefined && options.yes === undefined;
  if (options.estimates && !mayBeEstimates)
    throw new InputError("--estimates takes one response a row. Drop --total and --yes.");
  const numerals = (): number =>
    labelColumn(table, options.response).labels.filter((label) => label && Number.isFinite(Number(label))).length;
  if (options.estimates || (mayBeEstimates && numerals() > MOST_RESPONSE_CODES)) {
    if (options.lapse)
      throw new InputError("--lapse applies to choices, but these responses are continuous estimates. Drop it.");
    const response = numberColumn(table, options.response);
    const missed = rowsWhere(table.rowCount, (row) => Number.isNaN(response[row]));
    return {
      kind: "estimate",
      response,
      total: response.map((value) => (Number.isNaN(value) ? 0 : 1)),
      warnings: missedWarnings(table, missed, options.response),
    };
  }
  if (options.motorSd !== undefined)
    throw new InputError("--motor-sd applies to continuous estimates. Drop it, or add --estimates.");
  const { yes, total, yesLabel, warnings } = choiceCounts(table, options);
  return { kind: "choice", response: yes, total, yes: yesLabel ?? options.response, warnings };
}

function poolsOf(group: Group, rows: Int32Array, { values, total }: Cells): Pool[] {
  const pools = new Map<number, Pool>();
  for (const row of rows) {
    if (total[row] === 0) continue;
    let cueSet = 0;
    for (let cue = 0; cue < values.length; cue++) if (!Number.isNaN(values[cue][row])) cueSet |= 1 << cue;
    if (!pools.has(cueSet))
      pools.set(cueSet, { group, shown: [...values.keys()].filter((cue) => cueSet & (1 << cue)), rows: [] });
    pools.get(cueSet)?.rows.push(row);
  }
  return [...pools].sort(([a], [b]) => a - b).map(([, pool]) => pool);
}

/** Single-cue trials serve a condition if each factor matches, is empty for them, or changes only another cue. */
function serves(single: Pool, cue: number, group: Group, factors: Factor[]): boolean {
  if (single.shown.length > 1 || single.shown[0] !== cue) return false;
  return factors.every(
    ({ column, cue: changed }) => (changed ?? cue) !== cue || [group[column], ""].includes(single.group[column]),
  );
}

function arrangeSubject(
  subject: string,
  pools: Pool[],
  all: Cells,
  cues: string[],
  factors: Factor[],
  used: Set<Pool>,
): CueSubject {
  const cellsOf = (shown: number[], rows: number[]): Cells =>
    pickCells({ ...all, values: shown.map((cue) => all.values[cue]) }, rows);
  const singles: SingleCueTrials[] = [];
  const places = new Map<string, number>();
  const singleFor = (cue: number, group: Group): number => {
    const serving = pools.filter((pool) => serves(pool, cue, group, factors));
    if (serving.length === 0) return -1;
    const key = serving.map((pool) => pools.indexOf(pool)).join();
    if (!places.has(key))
      places.set(
        key,
        singles.push({
          cue: cues[cue],
          cells: cellsOf(
            [cue],
            serving.flatMap(({ rows }) => rows),
          ),
        }) - 1,
      );
    for (const pool of serving) used.add(pool);
    return places.get(key) as number;
  };
  const conditions = pools
    .filter(({ shown }) => shown.length > 1)
    .map((pool) => {
      used.add(pool);
      const { group, shown, rows } = pool;
      return {
        group,
        cues: shown.map((cue) => cues[cue]),
        singles: shown.map((cue) => singleFor(cue, group)),
        cells: cellsOf(shown, rows),
      };
    });
  if (conditions.length > MOST_CONDITIONS) {
    throw new InputError(
      `--by gives subject ${subject} ${conditions.length} conditions, past the limit of ${MOST_CONDITIONS}. Use columns with a few levels each.`,
    );
  }
  return { subject, singles, conditions };
}

function checkDesign(subjects: CueSubject[], source: string, factors: Factor[]): void {
  const conditions = subjects.flatMap((subject) => subject.conditions);
  if (conditions.length === 0)
    throw new InputError(
      `${source}: no answered trial shows two cues together. For single cues, use cuekit psychometric.`,
    );
  if (conditions.some(({ singles }) => !singles.includes(-1))) return;
  const { cues, singles } = conditions[0];
  const measured = cues.find((_, cue) => singles[cue] >= 0);
  const remedy =
    factors.length > 0 && measured !== undefined
      ? `If a --by column changes only another cue, say so, as in --by ${factors[0].column}:${measured}.`
      : `A cue that is absent needs an empty cell, not 0${factors.length > 0 ? ", and --by must not set single-cue trials apart from the others" : ""}.`;
  throw new InputError(
    `${source}: no trials show ${cues[singles.indexOf(-1)]} alone in the same condition, so nothing can be predicted. ${remedy}`,
  );
}

/** With three or more cues, different sets of them are different conditions. */
function labelCueSets(subjects: CueSubject[]): void {
  const conditions = subjects.flatMap((subject) => subject.conditions);
  if (new Set(conditions.map(({ cues }) => cues.join())).size === 1) return;
  for (const condition of conditions) condition.group = { ...condition.group, cues: condition.cues.join(" + ") };
}

/** Subjects pooled by oversight would count as one precise subject, so they are told apart unless the user says not to. */
function subjectsBy(table: Table, all: Cells, options: AnalyzeOptions): { column?: string; warnings: Warning[] } {
  if (options.oneSubject && options.subject !== undefined)
    throw new InputError("--one-subject pools the subjects, and --subject tells them apart. Drop one of them.");
  const named = options.oneSubject ? undefined : (options.subject ?? findSubjectColumn(table));
  if (options.oneSubject || named !== undefined) return { column: named, warnings: [] };
  const column = table.columns.at(-1) as string;
  const files = groupRows(table, [column]);
  // Files that each hold one kind of trial are the parts of one experiment.
  if (files.length < 2 || files.some(({ rows }) => poolsOf({}, rows, all).length < 2)) return { warnings: [] };
  const message = "Each file was taken for one subject. If they are one subject's sessions, add --one-subject.";
  return { column, warnings: [{ code: "files-as-subjects", message }] };
}

function poolSubjects(table: Table, all: Cells, columns: string[], subjectColumn?: string): Map<string, Pool[]> {
  const pools = new Map<string, Pool[]>();
  for (const { group, rows } of groupRows(table, subjectColumn === undefined ? columns : [subjectColumn, ...columns])) {
    const subject = subjectColumn === undefined ? "all" : group[subjectColumn];
    if (subject === "")
      throw new InputError(
        `${table.locate(rows[0])}: the column "${subjectColumn}" is empty. Name the subject on every trial.`,
      );
    if (!pools.has(subject)) pools.set(subject, []);
    pools
      .get(subject)
      ?.push(...poolsOf(Object.fromEntries(columns.map((column) => [column, group[column]])), rows, all));
  }
  return pools;
}

/** Sorts a table's trials into subjects, conditions, and the single-cue trials that serve each. */
export function readExperiment(
  whole: Table,
  options: AnalyzeOptions,
): { subjects: CueSubject[]; design: CueDesign; warnings: Warning[] } {
  const { table, cues, values, intervals, warnings } = readCueColumns(whole, options);
  const { kind, response, total, yes, warnings: missed } = readResponses(table, options);
  const all = { values, response, total };
  const factors = options.by.map((spec) => readFactor(spec, table, cues));
  const columns = factors.map(({ column }) => column);
  const { column: subjectColumn, warnings: assumed } = subjectsBy(table, all, options);
  const poolsBySubject = poolSubjects(table, all, columns, subjectColumn);
  const used = new Set<Pool>();
  const subjects = Array.from(poolsBySubject, ([subject, pools]) =>
    arrangeSubject(subject, pools, all, cues, factors, used),
  );
  checkDesign(subjects, table.source, factors);
  labelCueSets(subjects);
  const unused = [...poolsBySubject.values()].flat().flatMap((pool) => (used.has(pool) ? [] : pool.rows));
  const together = [...used].flatMap(({ shown, rows }) => (shown.length > 1 ? [rows] : []));
  let trials = 0;
  for (const { rows } of used) for (const row of rows) trials += total[row];
  return {
    subjects: subjects.filter(({ conditions }) => conditions.length > 0),
    design: { cues, response: kind, intervals, trials, yes },
    warnings: [
      ...table.warnings,
      ...mixedTasks(table, together, kind === "estimate" ? response : undefined),
      ...unequalUnits(cues, values),
      ...warnings,
      ...assumed,
      ...missed,
      ...leftOutWarnings(table, unused, "unmatched-trials", "with one cue and no matching trials of the cues together"),
    ],
  };
}
