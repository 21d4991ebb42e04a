import { greatest, least, sum } from "d3-array";
import { clamp } from "../../numeric/elementary.ts";
import { normalCdf, normalPdf } from "../../numeric/normal.ts";
import { drawIndex, type Random } from "../../numeric/random.ts";
import { type CurveBelief, LAPSE, type Placement } from "./cue-curve.ts";

/** Conditions are numbered: the first cue alone, the second alone, and both. */
export const BOTH = 2;

/**
 * Distances from the PSE, in sigmas, from which each trial's is drawn evenly. A curve's sigma is best measured near
 * 1.5 and its PSE near 0. But data from those points alone fit a steep curve with many lapses as well as the true
 * one, which biases sigma low; a spread of distances and some easy trials tell the two apart.
 */
const SINGLE_DISTANCES = [0.7, 2.1];
const COMBINED_DISTANCES = [0, 1.2];
const EASY_DISTANCE = 4;
/** Of trials with both cues, where the levels reach furthest in sigmas. */
const EASY_SHARE = 0.17;

/** Fisher information per trial at those distances: about ln sigma with one cue, and about PSE / sigma with both. */
const SINGLE_INFORMATION = 0.38;
const COMBINED_INFORMATION = 0.42;
/** The observed weight's variance counts double, since its trials must also give the combined sigma. */
const COMBINED_WORTH = 2;
/** However little a condition adds to the weights, the analysis needs its curve. */
const COMBINED_SHARES = [0.4, 0.6] as const;
/** How many trials ahead the shares are made up. More makes the order less regular. */
const BLOCK = 9;

/** The shares of trials that minimise the summed variances of the observed and the predicted weight. */
function sharesOf([first, second, both]: CurveBelief[], conflicts: readonly number[]): number[] {
  const weight = second.sigma ** 2 / (first.sigma ** 2 + second.sigma ** 2);
  // Each share is in proportion to the SD that one trial of its condition would leave in its weight.
  const single = (2 * weight * (1 - weight)) / Math.sqrt(SINGLE_INFORMATION);
  const lever = (Math.max(...conflicts) - Math.min(...conflicts)) / 2;
  const combined = (both.sigma / lever) * Math.sqrt(COMBINED_WORTH / COMBINED_INFORMATION);
  const share = clamp(combined / (combined + 2 * single), ...COMBINED_SHARES);
  return [(1 - share) / 2, (1 - share) / 2, share];
}

/** Draws a condition with odds of how far each is behind its share. */
export function drawCondition(beliefs: CurveBelief[], counts: number[], conflicts: number[], random: Random): number {
  const behind = sharesOf(beliefs, conflicts).map((share, i) => Math.max(0, share * (sum(counts) + BLOCK) - counts[i]));
  return drawIndex(
    behind.map((trials) => trials / sum(behind)),
    random,
  );
}

/** The expected fall in the variance of the weight from one trial, with the posterior taken as normal. */
function weightGain(belief: CurveBelief, { level, conflict }: Placement): number {
  const { sigma, pse, excess, pseVariance, excessVariance, covariance } = belief;
  const z = (level - pse + excess * conflict) / sigma;
  const yes = LAPSE / 2 + (1 - LAPSE) * normalCdf(z);
  const information = (((1 - LAPSE) * normalPdf(z)) / sigma) ** 2 / (yes * (1 - yes));
  const shiftVariance = pseVariance - 2 * conflict * covariance + conflict ** 2 * excessVariance;
  return ((covariance - conflict * excessVariance) ** 2 * information) / (1 + shiftVariance * information);
}

function drawDistance(condition: number, random: Random): number {
  if (condition === BOTH && random.uniform() < EASY_SHARE) return EASY_DISTANCE;
  const [from, to] = condition === BOTH ? COMBINED_DISTANCES : SINGLE_DISTANCES;
  return from + (to - from) * random.uniform();
}

/** A coin picks the side of the PSE, so that the right answer cannot be guessed from earlier trials. */
export function drawPlacement(
  condition: number,
  belief: CurveBelief,
  { levels, conflicts }: { levels: number[]; conflicts: number[] },
  random: Random,
): Placement {
  const place = (conflict: number, distance: number): Placement => {
    const wanted = belief.pse - belief.excess * conflict + distance * belief.sigma;
    return { level: least(levels, (level) => Math.abs(level - wanted)) as number, conflict };
  };
  const best = condition === BOTH ? greatest(conflicts, (conflict) => weightGain(belief, place(conflict, 0))) : 0;
  return place(best as number, (random.uniform() < 0.5 ? -1 : 1) * drawDistance(condition, random));
}
