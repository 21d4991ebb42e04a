import { InputError } from "../../support/errors.ts";
import type { Model } from "./model.ts";

/** One entry a trial, or with `totals` one a block of trials. Entries with a missing level or response are left out. */
export interface PsychometricData {
  levels: ArrayLike<number | null | undefined>;
  /** 1 or true for "yes", and 0 or false for "no"; with `totals`, the number of "yes". */
  responses: ArrayLike<number | boolean | null | undefined>;
  totals?: ArrayLike<number>;
}

/** Responses in order of level. */
export interface Counts {
  x: Float64Array;
  yes: Float64Array;
  total: Float64Array;
}

/** One function's data on a standard axis, x = (level - origin) / unit, on which the levels span 1. */
export interface Observations {
  /** One entry for each distinct level. */
  pooled: Counts;
  /** The blocks as they were given, and single trials pooled by level. */
  blocks: Counts;
  origin: number;
  unit: number;
  /** The ends of the levels. */
  lowest: number;
  highest: number;
  trials: number;
  leftOut: number;
}

/** Stands for the log of a Weibull's level of 0, where the curve is at its asymptote. */
export const BLANK_LEVEL = -1e6;
/** Levels this close, relative to their range, differ by rounding alone: 0.1 + 0.2 is 0.3. */
const SAME_LEVEL = 1e-11;

export function blankCounts(size: number): Counts {
  return { x: new Float64Array(size), yes: new Float64Array(size), total: new Float64Array(size) };
}

export function firstCounts({ x, yes, total }: Counts, size: number): Counts {
  return { x: x.subarray(0, size), yes: yes.subarray(0, size), total: total.subarray(0, size) };
}

/** Merges sorted counts into one, adding up entries whose levels lie within `tolerance`. */
function merge(first: Counts, second: Counts, tolerance: number): Counts {
  const merged = blankCounts(first.x.length + second.x.length);
  let size = 0;
  for (let i = 0, j = 0; i < first.x.length || j < second.x.length; ) {
    const from = j === second.x.length || (i < first.x.length && first.x[i] <= second.x[j]) ? first : second;
    const at = from === first ? i++ : j++;
    if (size === 0 || from.x[at] - merged.x[size - 1] > tolerance) merged.x[size++] = from.x[at];
    merged.yes[size - 1] += from.yes[at];
    merged.total[size - 1] += from.total[at];
  }
  return firstCounts(merged, size);
}

/** Counts from entries of level, "yes" and total in any order. */
export function sortedCounts(entries: number[][]): Counts {
  entries.sort((a, b) => a[0] - b[0] || a[2] - b[2] || a[1] - b[1]);
  const [x, yes, total] = [0, 1, 2].map((column) => Float64Array.from(entries, (entry) => entry[column]));
  return { x, yes, total };
}

function checkEntry(index: number, level: number, yes: number, total: number, logarithmic: boolean): void {
  let fault: string | undefined;
  if (!Number.isFinite(level)) fault = `the level ${level} is not a finite number`;
  else if (logarithmic && level < 0) fault = `a Weibull has no level ${level}. For log levels, use the Gumbel`;
  else if (!(Number.isInteger(total) && total >= 0)) fault = `the total ${total} is not a number of trials`;
  else if (!(Number.isInteger(yes) && yes >= 0 && yes <= total)) {
    fault = `the response ${yes} is not a whole number from 0 to ${total}. Give 1 or 0, or counts with their totals`;
  }
  if (fault) throw new InputError(`At index ${index}, ${fault}.`);
}

const isAbsent = (value: unknown): boolean => value === null || value === undefined || Number.isNaN(value);

/** Single "yes" trials, single "no" trials and blocks, each in order of level. */
type SortedEntries = Record<"said" | "denied" | "blocks", Counts> & Pick<Observations, "trials" | "leftOut">;

function sortEntries({ levels, responses, totals }: PsychometricData, logarithmic: boolean): SortedEntries {
  const count = levels?.length;
  if (count === undefined || responses?.length !== count || (totals && totals.length !== count)) {
    throw new InputError('Give "levels" and "responses", and any "totals", as arrays of the same length.');
  }
  // The levels of single "yes" trials fill this from the front, and those of "no" trials from the back.
  const single = new Float64Array(count);
  const blocks: number[][] = [];
  let [front, back, trials, leftOut] = [0, count, 0, 0];
  for (let i = 0; i < count; i++) {
    const total = totals ? totals[i] : 1;
    if (isAbsent(levels[i]) || isAbsent(responses[i]) || total === 0) {
      leftOut++;
      continue;
    }
    const yes = Number(responses[i]);
    checkEntry(i, levels[i] as number, yes, total, logarithmic);
    const level = logarithmic ? Math.log(levels[i] as number) : (levels[i] as number);
    trials += total;
    if (total > 1) blocks.push([level, yes, total]);
    else single[yes === 1 ? front++ : --back] = level;
  }
  const ones = new Float64Array(Math.max(front, count - back)).fill(1);
  const said = { x: single.subarray(0, front).sort(), yes: ones, total: ones };
  const denied = { x: single.subarray(back).sort(), yes: new Float64Array(count - back), total: ones };
  return { said, denied, blocks: sortedCounts(blocks), trials, leftOut };
}

/** Checks, sorts and pools the data. The order of the trials has no effect on what comes out. */
export function observe(data: PsychometricData, { logarithmic, location, scale }: Model): Observations {
  const { said, denied, blocks, trials, leftOut } = sortEntries(data, logarithmic);
  const parts = [said.x, denied.x, blocks.x];
  const ends = parts.flatMap((x) => [x.find(Number.isFinite), x.at(-1)]).filter(Number.isFinite) as number[];
  const [lowest, highest] = ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
  // A fixed location becomes 0, so that it is the intercept that the search holds still.
  const origin = location ?? lowest / 2 + highest / 2;
  const unit = highest - lowest || scale || Math.abs(lowest - origin) || 1;
  if (!Number.isFinite(unit)) throw new InputError("The levels span more than a number can hold. Rescale them.");
  for (const x of parts) {
    for (let i = 0; i < x.length; i++) x[i] = Number.isFinite(x[i]) ? (x[i] - origin) / unit : BLANK_LEVEL;
  }
  const singles = merge(said, denied, SAME_LEVEL);
  const hasBlocks = blocks.x.length > 0;
  return {
    pooled: hasBlocks ? merge(singles, blocks, SAME_LEVEL) : singles,
    blocks: hasBlocks ? merge(singles, blocks, -1) : singles,
    origin,
    unit,
    lowest: (lowest - origin) / unit,
    highest: (highest - origin) / unit,
    trials,
    leftOut,
  };
}

/** The level at a place on the standard axis. */
export function levelAt({ origin, unit }: Observations, { logarithmic }: Model, x: number): number {
  return logarithmic ? (x === BLANK_LEVEL ? 0 : Math.exp(origin + unit * x)) : origin + unit * x;
}
