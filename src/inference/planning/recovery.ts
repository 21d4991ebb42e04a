import { deviation, mean, sum } from "d3-array";
import type { Parameter } from "../../model/parameter.ts";
import { onScale } from "../../model/parameter.ts";
import { clamp } from "../../numeric/elementary.ts";
import { Z_95 } from "../../numeric/normal.ts";
import { proportionEstimate } from "../../numeric/statistics.ts";
import { studentQuantile } from "../../numeric/student.ts";
import { type Estimate, estimateOf } from "../../support/result.ts";

/** Pearson's, with Fisher's interval. Null when either side does not vary. */
export function correlationOf(x: readonly number[], y: readonly number[]): Estimate {
  const varies = (values: readonly number[]): boolean => values.some((value) => value !== values[0]);
  if (x.length < 3 || !varies(x) || !varies(y)) return estimateOf(Number.NaN);
  const [meanX, meanY] = [mean(x) as number, mean(y) as number];
  const covariance = sum(x, (value, i) => (value - meanX) * (y[i] - meanY)) / (x.length - 1);
  const r = clamp(covariance / ((deviation(x) as number) * (deviation(y) as number)), -1, 1);
  const half = Z_95 / Math.sqrt(x.length - 3);
  return estimateOf(r, Math.tanh(Math.atanh(r) - half), Math.tanh(Math.atanh(r) + half));
}

/** A true value, and what the fit made of it. */
export interface Recovered {
  truth: number;
  fitted: Estimate;
}

/** All but the coverage are on the parameter's scale, so an error of 0.1 on the log scale is about 10%. */
export interface RecoveryScores {
  correlation: Estimate;
  /** The mean of estimate less truth. */
  bias: Estimate;
  rmsError: number | null;
  /** The share of 95% intervals that hold the truth. */
  coverage: Estimate;
}

/** Whether the interval holds the truth. An end that is `null` is open. */
export function isCovered({ truth, fitted: { lower, upper } }: Recovered): boolean {
  return (lower ?? truth) <= truth && truth <= (upper ?? truth);
}

export function errorOf({ truth, fitted }: Recovered, parameter: Pick<Parameter, "scale">): number {
  return onScale(parameter, fitted.estimate ?? Number.NaN) - onScale(parameter, truth);
}

export function scoreRecovery(
  pairs: readonly Recovered[],
  parameter: Pick<Parameter, "scale">,
  withIntervals: boolean,
): RecoveryScores {
  const errors = pairs.map((pair) => errorOf(pair, parameter));
  const truths = pairs.map(({ truth }) => onScale(parameter, truth));
  const bias = mean(errors) ?? Number.NaN;
  const half =
    (studentQuantile(0.975, errors.length - 1) * (deviation(errors) ?? Number.NaN)) / Math.sqrt(errors.length);
  const covered = pairs.filter(isCovered);
  return {
    correlation: correlationOf(
      truths,
      pairs.map(({ fitted }) => onScale(parameter, fitted.estimate ?? Number.NaN)),
    ),
    bias: estimateOf(bias, bias - half, bias + half),
    rmsError: estimateOf(Math.sqrt(mean(errors, (error) => error * error) ?? Number.NaN)).estimate,
    coverage: withIntervals ? proportionEstimate(covered.length, pairs.length) : estimateOf(Number.NaN),
  };
}

/** Scores this close are a tie: the search does not tell them apart. */
const SAME_SCORE = 0.02;

/** Each model's share of the win, for scores of which the lowest is best. A model that failed has `null`. */
export function sharesOfWin(scores: readonly (number | null)[]): number[] {
  const best = Math.min(...scores.map((score) => score ?? Number.POSITIVE_INFINITY));
  const wins = scores.map((score) => Number(score !== null && score - best < SAME_SCORE));
  return wins.map((win) => win && 1 / sum(wins));
}

export interface Confusion {
  /** `chosen[i][j]`: how often data from model i were best fitted by model j. */
  chosen: Estimate[][];
  /** `source[i][j]`: of the data sets that model j won, the share that came from model i. */
  source: (number | null)[][];
}

/** `wins[i]` holds `sharesOfWin` for each data set from model i. */
export function confusionOf(wins: readonly number[][][]): Confusion {
  const chosen = wins.map((sets) =>
    wins.map((_, j) =>
      proportionEstimate(
        sum(sets, (shares) => shares[j]),
        sum(sets, (shares) => Math.round(sum(shares))),
      ),
    ),
  );
  const won = wins.map((_, j) => sum(chosen, (row) => row[j].estimate));
  return {
    chosen,
    source: chosen.map((row) =>
      row.map(({ estimate }, j) => (estimate === null || won[j] === 0 ? null : estimate / won[j])),
    ),
  };
}
