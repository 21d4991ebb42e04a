import { shuffler } from "d3-array";
import type { Random } from "../../numeric/random.ts";
import { type Estimate, estimateOf } from "../../support/result.ts";
import { bootstrapEstimate, evenIndices, weightedQuantiles } from "./intervals.ts";
import { type Fitted, measureDraws, pseMeasure, spreadMeasure } from "./measures.ts";
import type { PsychometricDifference, PsychometricSummary } from "./result.ts";

const PAIRS = 4000;

/** Equally likely values. Those of two functions with the same index belong together. */
export interface PairedDraws {
  pse: Float32Array;
  sigma: Float32Array;
  resampled: boolean;
}

/** Shuffles each run of draws that have the same gap, so that functions are tied by the gap alone. */
function shuffleWithinGap(indices: number[], gap: Float64Array, random: Random): void {
  for (let from = 0, to = 0; from < indices.length; from = to) {
    while (to < indices.length && gap[indices[to]] === gap[indices[from]]) to++;
    shuffler(random.uniform)(indices, from, to);
  }
}

/**
 * Draws for functions that were fitted together, as offsets from the PSE and ratios to sigma. They keep the
 * correlation that a shared lapse rate brings, and are independent of those from any other call.
 */
export function pairedDraws(
  set: readonly { fitted: Fitted; summary: PsychometricSummary }[],
  random: Random,
): PairedDraws[] {
  const newOrder = (): number[] => shuffler(random.uniform)(Array.from({ length: PAIRS }, (_, k) => k));
  const common = newOrder();
  return set.map(({ fitted, summary }) => {
    const { draws, resampled, sharedGap } = fitted;
    const indices = Array.from(evenIndices(draws.weights, PAIRS));
    if (sharedGap && !resampled) shuffleWithinGap(indices, draws.gap, random);
    const order = sharedGap ? common : newOrder();
    const [pses, sigmas] = [pseMeasure(fitted), spreadMeasure(fitted)].map((each) => measureDraws(fitted, each));
    const [pse, sigma] = [new Float32Array(PAIRS), new Float32Array(PAIRS)];
    for (let k = 0; k < PAIRS; k++) {
      pse[k] = pses[indices[order[k]]] - (summary.pse.estimate ?? 0);
      sigma[k] = sigmas[indices[order[k]]] / (summary.sigma.estimate ?? 1);
    }
    const { estimate, lower, upper } = summary.pse;
    // The prior rules steps out, but the data do not: half the values are spread over the interval that allows for them.
    if (fitted.limits.steps && estimate !== null && lower !== null && upper !== null) {
      for (let k = 0; k < PAIRS; k += 2) pse[k] = lower - estimate + (upper - lower) * random.uniform();
    }
    return { pse, sigma, resampled };
  });
}

export interface Comparable {
  summary: Pick<PsychometricSummary, "pse" | "sigma">;
  /** Absent when there was nothing to fit. */
  draws?: PairedDraws;
}

/** An end is unknown when an end that it rests on is. */
function contrast(
  first: Estimate,
  second: Estimate,
  centre: number,
  values: Float64Array,
  resampled: boolean,
): Estimate {
  if (first.estimate === null || second.estimate === null) return estimateOf(Number.NaN);
  const weights = new Float64Array(values.length).fill(1 / values.length);
  const [from, to] = weightedQuantiles(values, weights, [0.025, 0.975]);
  const { lower, upper } = resampled ? bootstrapEstimate(centre, values, weights) : estimateOf(centre, from, to);
  return {
    estimate: centre,
    lower: second.lower === null || first.upper === null ? null : lower,
    upper: second.upper === null || first.lower === null ? null : upper,
  };
}

/** The second PSE less the first, and the second sigma over the first. */
export function differenceOf(first: Comparable, second: Comparable): PsychometricDifference {
  const [a, b] = [first.draws, second.draws];
  if (!a || !b) return { pseDifference: estimateOf(Number.NaN), sigmaRatio: estimateOf(Number.NaN) };
  const shift = Number(second.summary.pse.estimate) - Number(first.summary.pse.estimate);
  const ratio = Number(second.summary.sigma.estimate) / Number(first.summary.sigma.estimate);
  const [shifts, ratios] = [new Float64Array(PAIRS), new Float64Array(PAIRS)];
  for (let k = 0; k < PAIRS; k++) {
    shifts[k] = shift + b.pse[k] - a.pse[k];
    ratios[k] = (ratio * b.sigma[k]) / a.sigma[k];
  }
  const resampled = a.resampled && b.resampled;
  return {
    pseDifference: contrast(first.summary.pse, second.summary.pse, shift, shifts, resampled),
    sigmaRatio: contrast(first.summary.sigma, second.summary.sigma, ratio, ratios, resampled),
  };
}
