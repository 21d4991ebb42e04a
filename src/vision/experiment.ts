import type { Random } from "../numeric/random.ts";
import { InputError, unknownName } from "../support/errors.ts";
import { createCrossCorrelator } from "./cross-correlation.ts";
import { type CorrespondenceModel, createResponsePair, matchProfiles, respondToPair } from "./model.ts";
import { type Pattern, type PatternName, resolvePattern } from "./patterns.ts";
import { readOut } from "./readout.ts";
import { type CorrespondenceGeometry, gridReach, LIMITS } from "./settings.ts";
import { checkTransformation, createPatternSource, createSpectrumPair, type SpectrumPair } from "./stimulus.ts";

/** The Bayesian model, and its cross-correlation rival with the channels summed or read one by one. */
export const DECISION_RULES = ["bayesian", "correlation-summed", "correlation-per-channel"] as const;
export type DecisionRule = (typeof DECISION_RULES)[number];

export interface CorrespondenceCondition {
  pattern: PatternName | Pattern;
  /** 1 or -1. */
  correlation: number;
  /** In pixels: one interval has this displacement and the other its negative. */
  displacement: number;
}

/** Estimates closer than this are tied. */
export const SAME_ESTIMATE = 1e-9;

/** The two-interval decision: the larger estimate is chosen, and a coin settles a tie. */
export function seemsLarger(estimate: number, other: number, random: Random): boolean {
  return Math.abs(estimate - other) <= SAME_ESTIMATE ? random.uniform() < 0.5 : estimate > other;
}

export function isOnGrid(displacement: number, { spacing }: Pick<CorrespondenceGeometry, "spacing">): boolean {
  return Math.abs(displacement / spacing - Math.round(displacement / spacing)) < 1e-9;
}

/** The flags for the coarsest grid that holds every displacement and reaches as far as the present one. */
function gridRemedy(displacements: readonly number[], geometry: CorrespondenceGeometry): string {
  const furthest = displacements.reduce((most, shift) => Math.max(most, Math.abs(shift)), 0);
  const spacing = [geometry.spacing, 4, 3, 2, 1, 0.5, 0.25].find((step) =>
    displacements.every((shift) => isOnGrid(shift, { spacing: step })),
  );
  if (!spacing) return "";
  const sites = Math.min(LIMITS.sites[1], 2 * Math.ceil(Math.max(furthest, gridReach(geometry)) / spacing / 2) + 1);
  const reach = gridReach({ sites, spacing });
  if (reach < furthest) return "";
  const size = 2 * reach > geometry.size ? ` --size ${2 ** Math.ceil(Math.log2(2 * reach))}` : "";
  return `, or a grid that holds yours: --spacing ${spacing} --sites ${sites}${size}`;
}

/** Refuses displacements that no complex cell stands for: the model would miss their true matches and score too low. */
export function checkDisplacements(
  displacements: readonly number[],
  geometry: CorrespondenceGeometry,
  rule: DecisionRule = "bayesian",
): void {
  const reach = gridReach(geometry);
  const stray = displacements.find(
    (shift) => Math.abs(shift) > reach || (rule === "bayesian" && !isOnGrid(shift, geometry)),
  );
  if (stray === undefined) return;
  throw new InputError(
    `A displacement of ${stray} px is off the model's grid, so no cell would see the true match and the scores would ` +
      `be too low. Use multiples of ${geometry.spacing} px up to ${reach}${gridRemedy(displacements, geometry)}.`,
  );
}

function createEstimator(model: CorrespondenceModel, rule: DecisionRule): (spectra: SpectrumPair) => number {
  if (!DECISION_RULES.includes(rule)) throw unknownName("observer", rule, DECISION_RULES);
  if (rule === "bayesian") {
    const responses = createResponsePair(model);
    return (spectra) => readOut(matchProfiles(model, respondToPair(model, spectra, responses))[0], model.settings);
  }
  const correlate = createCrossCorrelator(model);
  return (spectra) => correlate(spectra)[rule === "correlation-summed" ? "summed" : "perChannel"];
}

export interface CorrespondenceTrials {
  /** For each trial, the estimate in the interval displaced by +d, and in that displaced by -d. */
  positive: number[];
  negative: number[];
  /** 1 where the +d interval had the larger estimate, or won the toss after a tie. */
  correct: number[];
}

/** Two-interval trials, with a fresh pattern and fresh noise in each interval. */
export function runCorrespondenceTrials(
  model: CorrespondenceModel,
  { pattern, correlation, displacement }: CorrespondenceCondition,
  count: number,
  random: Random,
  rule: DecisionRule = "bayesian",
): CorrespondenceTrials {
  const { size, noise } = model.settings;
  checkTransformation({ displacement, correlation });
  checkDisplacements([displacement], model.settings, rule);
  const addPattern = createPatternSource(resolvePattern(pattern), size);
  const estimate = createEstimator(model, rule);
  const spectra = createSpectrumPair(size);
  const interval = (sign: number): number => {
    for (const spectrum of spectra) model.fillWithNoise(spectrum, noise, random);
    addPattern(spectra, { displacement: sign * displacement, correlation }, random);
    return estimate(spectra);
  };
  const trials: CorrespondenceTrials = { positive: [], negative: [], correct: [] };
  for (let trial = 0; trial < count; trial++) {
    const [positive, negative] = [interval(1), interval(-1)];
    trials.positive.push(positive);
    trials.negative.push(negative);
    trials.correct.push(Number(seemsLarger(positive, negative, random)));
  }
  return trials;
}
