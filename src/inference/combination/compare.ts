import { sum } from "d3-array";
import type { Random } from "../../numeric/random.ts";
import { combinedSigma, optimalWeights } from "../../observers/cue-weights.ts";
import { type ConflictShift, weightsBySize } from "./conflicts.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import type { CueSettings, MeasuredCondition, Precision } from "./experiment.ts";
import { derive, normalQuantities, type Quantity } from "./quantity.ts";

/** One condition against the ideal observer, at one value of motor noise. */
export interface Comparison {
  predictedSigma: Quantity;
  predictedWeights: Quantity[];
  /** ln(best single sigma / combined sigma), as the optimal rule predicts it and as observed. */
  predictedBenefit: Quantity;
  benefit?: Quantity;
  /** ln(observed / predicted combined sigma). */
  logSigmaRatio?: Quantity;
  /** Observed less predicted. */
  weightErrors?: Quantity[];
}

/** What the findings rest on. */
export interface OptimalityTests {
  benefit?: Evidence;
  predictedBenefit?: Evidence;
  logSigmaRatio?: Evidence;
  weightErrors: (Evidence | undefined)[];
}

/** Unknown motor noise is tried at these shares of the variance of a subject's most precise condition. */
export const MOTOR_SHARES = [0, 0.15, 0.3, 0.45, 0.6, 0.75];

/** Sigma in stimulus units. For estimates that means without motor noise, and undoing their compression. */
export function sensorySigma({ sigma, gain }: Precision, motorSd: number): Quantity {
  if (!gain) return sigma;
  return derive([sigma, gain], ([sd, slope]) =>
    slope > 0 ? Math.sqrt(Math.max(sd * sd - motorSd * motorSd, 0.01 * sd * sd)) / slope : Number.POSITIVE_INFINITY,
  );
}

/** Nothing unless every cue has a sigma, and at least one of them demonstrably carries information. */
export function compareWithIdeal(
  { singles, combined, weights }: MeasuredCondition,
  motorSd: number,
): Comparison | undefined {
  if (!singles.every((single) => single !== undefined) || !singles.some(({ beatsFlat }) => beatsFlat)) return undefined;
  const sigmas = singles.map((single) => sensorySigma(single, motorSd));
  const ideal = derive(sigmas, (values) => combinedSigma(optimalWeights(values), values));
  const best = derive(sigmas, (values) => Math.min(...values));
  const logRatio = (a: Quantity, b: Quantity): Quantity => derive([a, b], ([top, bottom]) => Math.log(top / bottom));
  // Estimates are predicted on the scale of the responses: compressed as those to the cues together are.
  const gain = combined?.gain ?? derive([ideal], () => 1);
  const predictedWeights = sigmas.map((sigma) =>
    derive([sigma, ideal, gain], ([own, all, slope]) => slope * (all / own) ** 2),
  );
  const predictions = {
    predictedSigma: derive([ideal, gain], ([sigma, slope]) => Math.sqrt((slope * sigma) ** 2 + motorSd ** 2)),
    predictedWeights,
    predictedBenefit: logRatio(best, ideal),
  };
  if (!combined?.beatsFlat) return predictions;
  const observed = sensorySigma(combined, motorSd);
  return {
    ...predictions,
    benefit: logRatio(best, observed),
    logSigmaRatio: logRatio(observed, ideal),
    weightErrors: weights?.map((weight, cue) =>
      derive([weight, predictedWeights[cue]], ([seen, expected]) => seen - expected),
    ),
  };
}

export function testsOf(comparison: Comparison | undefined): OptimalityTests {
  if (!comparison?.benefit || !comparison.logSigmaRatio) return { weightErrors: [] };
  const errors = comparison.weightErrors ?? [];
  return {
    // The best of noisy sigmas looks too good. Left uncorrected, that can only understate a benefit.
    benefit: evidenceOf(comparison.benefit),
    predictedBenefit: evidenceOf(comparison.predictedBenefit),
    logSigmaRatio: evidenceOf(comparison.logSigmaRatio, true),
    // With two cues the second error mirrors the first.
    weightErrors: (errors.length === 2 ? errors.slice(0, 1) : errors).map((error) => evidenceOf(error, true)),
  };
}

/** The values of motor noise under which a condition is tested; the first is the one reported. */
export function motorSdsFor({ singles, combined }: MeasuredCondition, { response, motorSd }: CueSettings): number[] {
  if (response === "choice" || motorSd !== undefined) return [motorSd ?? 0];
  const least = Math.min(
    ...[...singles, combined].map((precision) => precision?.sigma.value ?? Number.POSITIVE_INFINITY),
  );
  return MOTOR_SHARES.map((share) => (share === 0 ? 0 : least * Math.sqrt(share)));
}

export interface SizeWeights {
  size: number;
  weights: Quantity[];
}

/** The weights at each size of conflict, and the slope of the first cue's weight on that size. */
export function measureWeightsBySize(
  shifts: ConflictShift[],
  draws: number,
  random: Random,
): { sizes: SizeWeights[]; trend?: Quantity } {
  const sizes = weightsBySize(shifts).map(({ size, weights, covariance }) => {
    const leading = normalQuantities(weights.slice(0, -1), covariance, draws, random);
    return { size, weights: [...leading, derive(leading, (values) => 1 - sum(values))] };
  });
  if (sizes.length < 2) return { sizes };
  // A weight's standard error falls in proportion to the conflict, so each size counts by its square.
  const centre = sum(sizes, ({ size }) => size ** 3) / sum(sizes, ({ size }) => size ** 2);
  const leverage = sizes.map(({ size }) => size ** 2 * (size - centre));
  const norm = sum(sizes, ({ size }, i) => leverage[i] * size);
  return {
    sizes,
    trend: derive(
      sizes.map(({ weights }) => weights[0]),
      (values) => sum(values, (weight, i) => weight * leverage[i]) / norm,
    ),
  };
}
