import { choiceCounts } from "../../data/choices.ts";
import { groupRows, labelColumn } from "../../data/labels.ts";
import {
  cellError,
  findColumn,
  hasColumn,
  isCount,
  keepTrials,
  leftOutWarnings,
  numberColumn,
  rowsWhere,
  type Table,
  trialCountError,
} from "../../data/table.ts";
import { type CorrespondenceStimulus, stimulusKey } from "../../observers/correspondence.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { PATTERN_NAMES } from "../../vision/patterns.ts";
import { SYSTEMS } from "../../vision/settings.ts";
import { splitAssignment } from "../options.ts";
import type { Options } from "./options.ts";

/** One condition's score. `correct` is fractional where a rounded percentage makes it so. */
export interface Score extends CorrespondenceStimulus {
  correct: number;
  trials: number;
}

export interface ScoreGroup {
  group: Record<string, string>;
  scores: Score[];
}

/** The column names that serve for each role without being told. */
const ROLES = {
  system: ["system"],
  pattern: ["pattern"],
  correlation: ["correlation"],
  displacement: ["displacement"],
  trials: ["trials", "total", "n"],
  correct: ["correct"],
  percent: ["percentCorrect", "percent_correct", "percent correct", "percent"],
  proportion: ["proportionCorrect", "proportion_correct", "proportion correct", "proportion"],
};

type Role = keyof typeof ROLES;
type Columns = Partial<Record<Role, string>>;
const SCORE_ROLES = ["correct", "percent", "proportion"] as const;

function columnsOf(table: Table, assignments: readonly string[]): Columns {
  const given: Columns = {};
  for (const [role, name] of assignments.map(splitAssignment)) {
    if (!Object.hasOwn(ROLES, role)) throw unknownName("role", role, Object.keys(ROLES), "--columns");
    given[role as Role] = findColumn(table, name);
  }
  const scoreGiven = SCORE_ROLES.some((role) => given[role]);
  const guessed = Object.entries(ROLES)
    .filter(([role]) => !(scoreGiven && (SCORE_ROLES as readonly string[]).includes(role)))
    .map(([role, names]) => [role, names.find((name) => hasColumn(table, name))]);
  return { ...Object.fromEntries(guessed), ...given };
}

function missingColumn(table: Table, role: Role, alternative = ""): InputError {
  return new InputError(
    `${table.source} has no "${ROLES[role][0]}" column. Name yours with --columns ${role}=COLUMN${alternative}.`,
  );
}

/** Each row's level of a factor: from its column, or else the one value of the flag of the same name. */
function levelReader<Level>(
  table: Table,
  columns: Columns,
  role: "system" | "pattern" | "correlation",
  levels: readonly Level[],
  flagged?: readonly Level[],
): (row: number) => Level {
  const name = columns[role];
  if (name === undefined) {
    if (flagged?.length === 1) return () => flagged[0];
    throw missingColumn(table, role, `, or give one --${role} for all rows`);
  }
  if (flagged)
    throw new InputError(`${table.source} has its own "${name}" column. Pick rows with --where, not --${role}.`);
  const { codes, labels } = labelColumn(table, name);
  const found = labels.map((label) => levels.find((level) => level === label.toLowerCase() || level === Number(label)));
  return (row) => {
    const level = found[codes[row]];
    if (level === undefined) throw cellError(table, row, name, `is not a ${role}. Use ${levels.join(" or ")}.`);
    return level;
  };
}

interface Counts {
  yes: Float64Array;
  total: Float64Array;
  warnings: Warning[];
}

/** Reads `24.5%` and `24,5 %` as 24.5. A percentage has no thousands, so a comma is a decimal mark. */
function withoutPercentSigns(table: Table, name: string): Table {
  const index = table.columns.indexOf(findColumn(table, name));
  const cells = table.cells[index];
  const texts = cells.texts.map((text) => text.replace(/^(\d+)(?:[.,](\d+))?\s*%$/, "$1.$2"));
  return { ...table, cells: table.cells.with(index, { ...cells, texts }) };
}

function countsFromShares(table: Table, name: string, whole: number, columns: Columns, trials?: number): Counts {
  if (!columns.trials && !trials) throw missingColumn(table, "trials", ", or give --trials for all rows");
  const shares = numberColumn(whole === 100 ? withoutPercentSigns(table, name) : table, name);
  const totals = columns.trials ? numberColumn(table, columns.trials) : shares.map(() => trials as number);
  if (whole === 100 && !shares.some((share) => share > 1) && shares.some((share) => share > 0)) {
    throw new InputError(
      `${table.source}, column "${name}" never exceeds 1, so it looks like proportions. If so, add --columns "proportion=${name}".`,
    );
  }
  const total = shares.map((share, row) => {
    if (Number.isNaN(share)) return 0;
    if (share < 0 || share > whole)
      throw cellError(table, row, name, `is out of range. Give a number from 0 to ${whole}.`);
    if (isCount(totals[row])) return totals[row];
    throw trialCountError(table, row, columns.trials as string);
  });
  const empty = rowsWhere(table.rowCount, (row) => total[row] === 0);
  return {
    yes: total.map((count, row) => count && (count * shares[row]) / whole),
    total,
    warnings: leftOutWarnings(table, empty, "missed-trials", `with no score in "${name}"`),
  };
}

function countsOf(table: Table, columns: Columns, trials?: number): Counts {
  const { correct, percent, proportion } = columns;
  const shares = percent ?? proportion;
  if (trials !== undefined && (columns.trials || !shares))
    throw new InputError(
      `With --fit, --trials is for a table of percentages that has no column of trial counts. Drop it.`,
    );
  if (shares && !(correct && columns.trials))
    return countsFromShares(table, shares, percent ? 100 : 1, columns, trials);
  if (!correct) throw missingColumn(table, "percent", ", or a column of counts or single trials with correct=COLUMN");
  return choiceCounts(table, { response: correct, total: columns.trials });
}

/** Percent correct, counts or single trials, pooled by condition within each group. */
export function readScores(whole: Table, options: Options): { groups: ScoreGroup[]; warnings: Warning[] } {
  const columns = columnsOf(whole, options.columns);
  const shiftColumn = columns.displacement;
  if (!shiftColumn) throw missingColumn(whole, "displacement");
  const table = keepTrials(whole, [shiftColumn]);
  const system = levelReader(table, columns, "system", SYSTEMS, options.system);
  const pattern = levelReader(table, columns, "pattern", PATTERN_NAMES, options.pattern);
  const correlation = levelReader(table, columns, "correlation", [1, -1], options.correlation);
  const shifts = numberColumn(table, shiftColumn);
  const { yes, total, warnings } = countsOf(table, columns, options.trials);
  const groups = groupRows(table, options.by).map(({ group, rows }) => {
    const scores = new Map<string, Score>();
    for (const row of rows.filter((candidate) => total[candidate] > 0)) {
      // Each trial has both +d and -d, so a sign can only say which came first.
      const stimulus = {
        system: system(row),
        pattern: pattern(row),
        correlation: correlation(row),
        displacement: Math.abs(shifts[row]),
      };
      const key = stimulusKey(stimulus);
      const score = scores.get(key) ?? { ...stimulus, correct: 0, trials: 0 };
      score.correct += yes[row];
      score.trials += total[row];
      scores.set(key, score);
    }
    return { group, scores: [...scores.values()] };
  });
  const scored = groups.filter(({ scores }) => scores.length > 0);
  if (scored.length === 0)
    throw new InputError(`${table.source} holds no scores. Check its columns with cuekit inspect.`);
  return { groups: scored, warnings: [...table.warnings, ...warnings] };
}
