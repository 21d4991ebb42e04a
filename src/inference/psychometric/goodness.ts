import { sum } from "d3-array";
import { scoreCount } from "../../numeric/binomial.ts";
import { clamp } from "../../numeric/elementary.ts";
import { chiSquareTail } from "../../numeric/incomplete-gamma.ts";
import { BLANK_LEVEL, blankCounts, type Counts, firstCounts } from "./counts.ts";
import { type Curve, hasFreeFloor, heightAt, type Model } from "./model.ts";
import type { GoodnessOfFit } from "./result.ts";

const MOST_CELLS = 40;
const FEWEST_TRIALS_PER_CELL = 4;
/** With more expected answers of the rarer kind than this, a cell's deviance is chi-square. */
const MANY_EXPECTED = 30;

export interface Cells extends Counts {
  /** The number of "yes" that the curve predicts. */
  expected: Float64Array;
}

/**
 * The counts by level with what a curve predicts, and its log-likelihood. Many or sparse levels are gathered into
 * cells of about equal size, which serve tests of fit and plots only.
 */
export function cellsOf({ x, yes, total }: Counts, model: Model, curve: Curve): Cells & { logLikelihood: number } {
  const trials = total.reduce((a, b) => a + b, 0);
  const asTheyAre = x.length <= 8 || (x.length <= MOST_CELLS && trials >= FEWEST_TRIALS_PER_CELL * x.length);
  const wanted = asTheyAre ? x.length : clamp(Math.round(Math.sqrt(trials) / 1.5), 5, 20);
  const [cells, expected] = [blankCounts(wanted + 2), new Float64Array(wanted + 2)];
  let [size, passed, logLikelihood] = [0, 0, 0];
  for (let i = 0, last = -1; i < x.length; i++) {
    const index = asTheyAre ? i : x[i] === BLANK_LEVEL ? -2 : Math.floor((wanted * (passed + total[i] / 2)) / trials);
    if (index !== last) size++;
    const height = heightAt(model, curve, x[i]);
    cells.x[size - 1] += total[i] * x[i];
    cells.yes[size - 1] += yes[i];
    cells.total[size - 1] += total[i];
    expected[size - 1] += total[i] * height;
    logLikelihood += scoreCount(yes[i], total[i], height);
    passed += total[i];
    last = index;
  }
  for (let cell = 0; cell < size; cell++) cells.x[cell] /= cells.total[cell];
  return { ...firstCounts(cells, size), expected: expected.subarray(0, size), logLikelihood };
}

const devianceOf = (yes: number, total: number, probability: number): number =>
  2 * (scoreCount(yes, total, yes / total) - scoreCount(yes, total, probability));

/** The mean and variance of a cell's deviance, which near an asymptote are far from chi-square's 1 and 2. */
function devianceMoments(total: number, probability: number): [mean: number, variance: number] {
  const rarer = Math.max(Math.min(probability, 1 - probability), 0);
  if (total * rarer > MANY_EXPECTED) return [1, 2];
  let [mass, mean, square] = [(1 - rarer) ** total, 0, 0];
  for (let count = 0; count <= total && (mass > 1e-9 || count < total * rarer); count++) {
    const deviance = devianceOf(count, total, rarer);
    mean += mass * deviance;
    square += mass * deviance * deviance;
    mass *= (rarer * (total - count)) / ((1 - rarer) * (count + 1));
  }
  return [mean, square - mean * mean];
}

/** The deviance against a chi-square that is scaled to its exact mean and variance, less the fitted parameters. */
export function goodnessOfFit({ yes, total, expected }: Cells, model: Model, { floor, gap }: Curve): GoodnessOfFit {
  const cells = [...total.keys()];
  const fitted = [
    model.location === undefined,
    model.scale === undefined,
    model.gap === undefined && gap > 0,
    hasFreeFloor(model) && floor > 0,
  ].filter(Boolean).length;
  const deviance = Math.max(
    sum(cells, (i) => devianceOf(yes[i], total[i], expected[i] / total[i])),
    0,
  );
  const degreesOfFreedom = Math.max(cells.length - fitted, 0);
  if (degreesOfFreedom === 0) return { deviance, degreesOfFreedom, p: null };
  const moments = cells.map((i) => devianceMoments(total[i], expected[i] / total[i]));
  const [rawMean, rawVariance] = [0, 1].map((which) => sum(moments, (pair) => pair[which]));
  // Fitting never removes all the scatter, though cells at an asymptote add next to none.
  const mean = Math.max(rawMean - fitted, 0.5);
  const unit = Math.max(rawVariance - 2 * fitted, 1.5 * mean) / (2 * mean);
  return { deviance, degreesOfFreedom, p: chiSquareTail(deviance / unit, mean / unit) };
}
