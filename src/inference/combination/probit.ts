import { sum } from "d3-array";
import { invertSymmetric } from "../../numeric/cholesky.ts";
import { clamp, dot } from "../../numeric/elementary.ts";
import { fastNormalCdf, fastNormalPdf } from "../../numeric/fast-normal.ts";
import { chiSquareTail } from "../../numeric/incomplete-gamma.ts";
import { maximise, type Objective } from "../../numeric/maximise.ts";
import type { Predictors } from "./cells.ts";
import { LEAST_PROBABILITY, logProbability } from "./log-probability.ts";

/*
 * P(yes) = lapse / 2 + (1 - lapse) Φ(z), with z = sinh(u) level + cosh(u) (a + Σ g contrast).
 * A curve's coefficients are [u, a, ...g]. Near u = 0 they are those of a probit regression, so a cue may have no
 * reliability at all; for steep curves u is a log slope and a is minus the PSE. Their likelihood is close to
 * Gaussian in both regimes.
 */

export interface ProbitFit {
  coefficients: number[];
  /** From the expected information, allowing for a fitted lapse rate. */
  covariance: number[][];
  logLikelihood: number;
}

export const HIGHEST_LAPSE = 0.5;
/** Each coefficient is searched over ± this. */
const COEFFICIENT_LIMIT = 9;
/** Added to the information, so that a direction the data do not constrain has a wide but finite variance. */
const RIDGE = 0.01;

const coefficientCount = ({ contrasts }: Predictors): number => 2 + contrasts.length;

/** Writes z for every cell. */
export function fillPredictor(
  { level, contrasts }: Predictors,
  coefficients: ArrayLike<number>,
  z: Float64Array,
): Float64Array {
  const growth = Math.exp(coefficients[0]);
  const slope = (growth - 1 / growth) / 2;
  const scale = (growth + 1 / growth) / 2;
  for (let i = 0; i < z.length; i++) z[i] = slope * level[i] + scale * coefficients[1];
  for (let j = 0; j < contrasts.length; j++) {
    const contrast = contrasts[j];
    const effect = scale * coefficients[2 + j];
    for (let i = 0; i < z.length; i++) z[i] += effect * contrast[i];
  }
  return z;
}

/** Writes Φ(z) for every cell: the part that does not depend on the lapse rate. */
export function fillSigmoid(curve: Predictors, coefficients: ArrayLike<number>, sigmoid: Float64Array): Float64Array {
  fillPredictor(curve, coefficients, sigmoid);
  for (let i = 0; i < sigmoid.length; i++) sigmoid[i] = fastNormalCdf(sigmoid[i]);
  return sigmoid;
}

export function withLapse(sigmoid: number, lapse: number): number {
  return clamp(lapse / 2 + (1 - lapse) * sigmoid, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY);
}

export function scoreCells(
  { response, total }: Pick<Predictors, "response" | "total">,
  sigmoid: Float64Array,
  lapse: number,
): number {
  let logLikelihood = 0;
  const floor = Math.max(lapse / 2, LEAST_PROBABILITY);
  const span = 1 - 2 * floor;
  for (let i = 0; i < total.length; i++) {
    const rise = span * sigmoid[i];
    const yes = response[i];
    if (yes > 0) logLikelihood += yes * logProbability(floor + rise);
    if (yes < total[i]) logLikelihood += (total[i] - yes) * logProbability(floor + (span - rise));
  }
  return logLikelihood;
}

/** Adds a curve's gradient and expected information at `places`: those of its coefficients, then of a free lapse. */
function addSlope(
  curve: Predictors,
  coefficients: number[],
  lapse: number,
  places: number[],
  gradient: Float64Array,
  information: number[][],
  z: Float64Array,
): void {
  const { level, contrasts, response, total } = curve;
  fillPredictor(curve, coefficients, z);
  const [sinh, cosh] = [Math.sinh(coefficients[0]), Math.cosh(coefficients[0])];
  const size = places.length;
  // Plain arrays, because typed ones of this size are slow to make.
  const change = new Array<number>(coefficients.length + 1).fill(0);
  const block = new Array<number>(size * size).fill(0);
  for (let i = 0; i < z.length; i++) {
    const sigmoid = fastNormalCdf(z[i]);
    const yes = withLapse(sigmoid, lapse);
    const density = (1 - lapse) * fastNormalPdf(z[i]);
    change[0] = density * (cosh * level[i] + (sinh * (z[i] - sinh * level[i])) / cosh);
    change[1] = density * cosh;
    for (let j = 0; j < contrasts.length; j++) change[2 + j] = density * cosh * contrasts[j][i];
    change[coefficients.length] = 0.5 - sigmoid;
    const precision = 1 / (yes * (1 - yes));
    // Where no response is expected, the expected information about the lapse is unbounded and would stall the search.
    const weight = total[i] * Math.min(precision, 1e4);
    const residual = (response[i] - total[i] * yes) * precision;
    for (let j = 0; j < size; j++) {
      gradient[places[j]] += residual * change[j];
      for (let k = 0; k <= j; k++) block[j * size + k] += weight * change[j] * change[k];
    }
  }
  for (let j = 0; j < size; j++) {
    for (let k = 0; k < size; k++) information[places[j]][places[k]] += block[k < j ? j * size + k : k * size + j];
  }
}

/** Maximum likelihood for curves that share one lapse rate, which is fitted unless it is given. */
export function fitProbits(
  curves: readonly Predictors[],
  fixedLapse?: number,
): { fits: ProbitFit[]; lapse: number; lapseVariance: number } {
  let size = 0;
  const places = curves.map((curve) => Array.from({ length: coefficientCount(curve) }, () => size++));
  const lapsePlace = fixedLapse === undefined ? [size++] : [];
  const widths = Array.from({ length: size }, (_, i) =>
    lapsePlace.includes(i) ? HIGHEST_LAPSE : 2 * COEFFICIENT_LIMIT,
  );
  const lapseAt = (point: Float64Array): number => fixedLapse ?? point[size - 1] * HIGHEST_LAPSE;
  const coefficientsAt = (point: Float64Array, c: number): number[] =>
    places[c].map((i) => (2 * point[i] - 1) * COEFFICIENT_LIMIT);
  const scratch = curves.map(({ total }) => new Float64Array(total.length));
  const scoreAt = (point: Float64Array, c: number): number =>
    scoreCells(curves[c], fillSigmoid(curves[c], coefficientsAt(point, c), scratch[c]), lapseAt(point));
  const objective: Objective = {
    value: (point) => sum(curves, (_, c) => scoreAt(point, c)),
    slope(point) {
      const gradient = new Float64Array(size);
      const information = widths.map(() => new Array<number>(size).fill(0));
      for (const [c, curve] of curves.entries()) {
        addSlope(
          curve,
          coefficientsAt(point, c),
          lapseAt(point),
          [...places[c], ...lapsePlace],
          gradient,
          information,
          scratch[c],
        );
      }
      return {
        gradient: gradient.map((value, i) => value * widths[i]),
        curvature: information.map((row, i) => row.map((value, j) => value * (widths[i] * widths[j]))),
      };
    },
  };
  const climbFrom = (u: number, lapse: number): ReturnType<typeof maximise> => {
    const start = widths.map((_, i) => (lapsePlace.includes(i) ? lapse / HIGHEST_LAPSE : 0.5));
    for (const [first] of places) start[first] += u / (2 * COEFFICIENT_LIMIT);
    return maximise(objective, start, { tolerance: 1e-11 });
  };
  // With lapses a shallow curve and a steep one may both be peaks.
  const peaks = fixedLapse === 0 ? [climbFrom(1, 0)] : [climbFrom(1, 0.02), climbFrom(2.5, 0.1)];
  const { point } = peaks.reduce((a, b) => (b.value > a.value + 1e-6 ? b : a));
  const { curvature } = objective.slope(point);
  const covariance = invertSymmetric(
    curvature.map((row, i) => row.map((value, j) => value / (widths[i] * widths[j]) + (i === j ? RIDGE : 0))),
  );
  const fits = places.map((own, c) => ({
    coefficients: coefficientsAt(point, c),
    covariance: own.map((i) => own.map((j) => covariance[i][j])),
    logLikelihood: scoreAt(point, c),
  }));
  return { fits, lapse: lapseAt(point), lapseVariance: lapsePlace.length ? covariance[size - 1][size - 1] : 0 };
}

/** Half the 95% point of chi-square with one degree of freedom. */
const DECISIVE_GAIN = 1.92;

/** The best a step can do: certainty on either side of one cell, which is fitted exactly. */
function stepLogLikelihood({ response, total }: Predictors, z: Float64Array, lapse: number): number {
  const score = (i: number, sigmoid: number): number =>
    scoreCells(
      { response: response.subarray(i, i + 1), total: total.subarray(i, i + 1) },
      Float64Array.of(sigmoid),
      lapse,
    );
  const order = [...z.keys()].sort((a, b) => z[a] - z[b]);
  let others = sum(order, (i) => score(i, 1));
  let best = others;
  for (const i of order) {
    others -= score(i, 1);
    best = Math.max(best, others + score(i, clamp((response[i] / total[i] - lapse / 2) / (1 - lapse), 0, 1)));
    others += score(i, 0);
  }
  return best;
}

/** What the likelihood alone says about a curve, whatever the prior. */
export function judgeProbit(
  curve: Predictors,
  fit: ProbitFit,
  lapse: number,
): { beatsFlat: boolean; beatsStep: boolean; fitsPoorly: boolean } {
  const { response, total } = curve;
  const z = fillPredictor(curve, fit.coefficients, new Float64Array(total.length));
  const flat = scoreCells(curve, new Float64Array(total.length).fill(sum(response) / sum(total)), 0);
  const deviance =
    2 *
    (scoreCells(
      curve,
      response.map((yes, i) => yes / total[i]),
      0,
    ) -
      fit.logLikelihood);
  const freedom = total.length - fit.coefficients.length;
  // The chi-square approximation needs several trials in each cell.
  const testable = freedom > 0 && sum(total) >= 5 * total.length;
  const beatsFlat = fit.coefficients[0] > 0 && fit.logLikelihood - flat > DECISIVE_GAIN;
  return {
    beatsFlat,
    beatsStep: !beatsFlat || fit.logLikelihood - stepLogLikelihood(curve, z, lapse) > DECISIVE_GAIN,
    fitsPoorly: testable && chiSquareTail(deviance, freedom) < 1e-4,
  };
}

/** A flat or falling curve has an infinite sigma. */
export const sigmaOf = ({ spread }: Predictors, coefficients: number[]): number =>
  coefficients[0] > 0 ? spread / Math.sinh(coefficients[0]) : Number.POSITIVE_INFINITY;

export const pseOf = ({ centre, spread }: Predictors, [u, a]: number[]): number => centre - (spread * a) / Math.tanh(u);

/** By the delta method. */
export function pseVariance({ spread }: Predictors, { coefficients: [u, a], covariance }: ProbitFit): number {
  const gradient = [(spread * a) / Math.sinh(u) ** 2, -spread / Math.tanh(u)];
  return dot(
    gradient,
    covariance.map((row) => dot(gradient, row)),
  );
}
