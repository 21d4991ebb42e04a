import { splineAt, tabulateSpline } from "../../numeric/spline.ts";
import type { Sigmoid } from "../../observers/sigmoids.ts";
import { condense, MOST_LEVELS } from "./condense.ts";
import { type Counts, type Observations, sortedCounts } from "./counts.ts";
import type { Peak } from "./maximum.ts";
import type { Curve } from "./model.ts";

/** Blocks of trials, each standing for `repeats` like it. */
export interface Blocks extends Counts {
  repeats: Float64Array;
}

const REACH = 16;
const STEPS_PER_UNIT = 32;
const STEPS = 2 * REACH * STEPS_PER_UNIT;
/** Asymptotes nearer than this to 0 or 1 expose the sigmoid's tails, where the table is not precise enough. */
const BARE = 1e-6;
/** Up to this many trials, multiplying out a block's likelihood beats taking logs. */
const FEW_TRIALS = 24;
const LEAST_PROBABILITY = 1e-60;

const tables = new Map<Sigmoid, Float64Array>();

function tableOf(sigmoid: Sigmoid): Float64Array {
  const table = tables.get(sigmoid) ?? tabulateSpline(sigmoid.value, sigmoid.slope, [-REACH, REACH], STEPS_PER_UNIT);
  tables.set(sigmoid, table);
  return table;
}

/**
 * A weighted sum of logs of p (p + step) (p + 2 step) …, by Stirling's series once the factors are large enough.
 * `terms` holds a p, a number of factors and a weight for each, up to `end`.
 */
function sumLogRising(terms: Float64Array, end: number, step: number): number {
  let total = 0;
  for (let at = 0; at < end; at += 3) {
    let first = terms[at];
    let left = terms[at + 1];
    let product = 1;
    for (; left > 0 && (left <= 4 || first < 4 * step); left--, first += step) product *= first;
    let value = product === 1 ? 0 : Math.log(product);
    if (left > 0) {
      const last = first + left * step;
      const from = step / first;
      const to = step / last;
      const rise = left * from;
      // ln(1 + rise) / rise; its series keeps the precision when the step is tiny, or 0.
      const growth = rise < 1e-3 ? 1 - rise * (0.5 - rise * (1 / 3 - rise * 0.25)) : Math.log(1 + rise) / rise;
      const series = (to - from) * (1 / 12) - (to * to * to - from * from * from) * (1 / 360);
      value += (left - 0.5 * rise) * growth + left * (Math.log(last) - 1) + series;
    }
    total += terms[at + 2] * value;
  }
  return total;
}

/** The blocks, with identical ones counted once. Many single trials, or a continuum of levels, are condensed. */
export function blocksOf({ blocks, pooled }: Observations, peak: Peak): Blocks {
  const { x, yes, total } = blocks;
  const many = pooled.x.length > MOST_LEVELS;
  let repeatedLevels = 0;
  for (let i = 0; i < pooled.x.length; i++) if (pooled.total[i] > 1) repeatedLevels++;
  const isKept = (i: number): boolean => !many || (total[i] > 1 && repeatedLevels <= MOST_LEVELS);
  const rows: number[][] = [];
  for (let i = 0; i < x.length; i++) {
    if (!isKept(i)) continue;
    const last = rows.at(-1);
    if (last && last[0] === x[i] && last[1] === yes[i] && last[2] === total[i]) last[3]++;
    else rows.push([x[i], yes[i], total[i], 1]);
  }
  if (many) {
    const loose = (counts: Float64Array): Float64Array => counts.map((count, i) => (isKept(i) ? 0 : count));
    const rest = rows.length === 0 ? peak.counts : condense({ x, yes: loose(yes), total: loose(total) }, peak.curve);
    for (const [i, level] of rest.x.entries()) rows.push([level, rest.yes[i] > 0 ? 1 : 0, 1, rest.total[i]]);
  }
  return { ...sortedCounts(rows), repeats: Float64Array.from(rows, (row) => row[3]) };
}

/**
 * The beta-binomial log-likelihood, with no binomial coefficients. With s = e² / (1 - e²) for overdispersion e, a
 * block's likelihood is p (p + s) … q (q + s) … over 1 (1 + s) …, with one factor for each trial.
 */
export class BlockLikelihood {
  private readonly table: Float64Array;
  /** For `sumLogRising`. It opens with the denominators, one for each size of block. */
  private readonly terms: Float64Array;
  private readonly denominators: number;

  constructor(
    private readonly blocks: Blocks,
    private readonly sigmoid: Sigmoid,
  ) {
    this.table = tableOf(sigmoid);
    const tally = new Map<number, number>();
    for (const [i, size] of blocks.total.entries()) {
      if (size > 1) tally.set(size, (tally.get(size) ?? 0) + blocks.repeats[i]);
    }
    this.denominators = 3 * tally.size;
    this.terms = new Float64Array(this.denominators + 6 * blocks.x.length);
    this.terms.set([...tally].flatMap(([size, count]) => [1, size, -count]));
  }

  at({ location, scale, floor, gap, falling }: Curve, overdispersion: number): number {
    const { table, sigmoid, terms } = this;
    const { x, yes, total, repeats } = this.blocks;
    const squared = overdispersion * overdispersion;
    const step = squared / (1 - squared);
    const span = 1 - floor - gap;
    const bare = floor < BARE || gap < BARE;
    const slope = 1 / scale;
    let logLikelihood = 0;
    let product = 1;
    let end = this.denominators;
    for (let i = 0; i < x.length; i++) {
      const z = (x[i] - location) * slope;
      const position = z <= -REACH ? 0 : z >= REACH ? STEPS : (z + REACH) * STEPS_PER_UNIT;
      let below = splineAt(table, position);
      let above = 1 - below;
      if (bare && below < 1e-4) below = Math.max(sigmoid.value(z), LEAST_PROBABILITY);
      if (bare && above < 1e-4) above = Math.max(sigmoid.complement(z), LEAST_PROBABILITY);
      let p = floor + span * (falling ? above : below);
      let q = gap + span * (falling ? below : above);
      const said = yes[i];
      const denied = total[i] - said;
      if (total[i] > FEW_TRIALS || repeats[i] !== 1 || p < BARE || q < BARE) {
        terms[end] = p;
        terms[end + 1] = said;
        terms[end + 2] = repeats[i];
        terms[end + 3] = q;
        terms[end + 4] = denied;
        terms[end + 5] = repeats[i];
        end += 6;
        continue;
      }
      for (let k = said | 0; k > 0; k--, p += step) product *= p;
      for (let k = denied | 0; k > 0; k--, q += step) product *= q;
      if (product < 1e-100 || product > 1e10) {
        logLikelihood += Math.log(product);
        product = 1;
      }
    }
    return logLikelihood + Math.log(product) + sumLogRising(terms, end, step);
  }
}
