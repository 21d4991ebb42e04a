import { formatNumber } from "../../support/format.ts";
import type { Estimate, Warning } from "../../support/result.ts";
import type { Observations } from "./counts.ts";
import { weightedQuantiles } from "./intervals.ts";
import { type Peak, searchCounts } from "./maximum.ts";
import { type Draws, hasFreeFloor, type Model } from "./model.ts";
import type { Prior } from "./prior.ts";
import { bestStep, flatLogLikelihood } from "./rivals.ts";

/** Half the 95% points of chi-square with one, two and three degrees of freedom. */
const DECISIVE_GAINS = [1.92, 3, 3.91];
/** On the standard axis, a curve with a larger scale is flat. */
const FLAT_SCALE = 1000;

/** What the likelihood alone says about a curve's spread, whatever the prior. */
export interface Identification {
  beatsFlat: boolean;
  beatsStep: boolean;
  /** Whether the likelihood peaks at a finite spread that can be believed. */
  hasPeak: boolean;
}

/** The parts of estimates that the data cannot give, and why. */
export interface Limits {
  location: (keyof Estimate)[];
  scale: (keyof Estimate)[];
  warnings: Warning[];
}

const profileAt = (scale: number, data: Observations, { counts }: Peak, model: Model): number =>
  searchCounts(counts, data, { ...model, scale: scale * data.unit }).logLikelihood;

export function identify(data: Observations, peak: Peak, model: Model): Identification {
  if (model.scale !== undefined) return { beatsFlat: true, beatsStep: true, hasPeak: true };
  const { counts, curve, logLikelihood } = peak;
  const [flat, step] =
    model.location === undefined
      ? [flatLogLikelihood(counts), bestStep(counts, model, curve.falling).logLikelihood]
      : [1e9, 1e-9].map((scale) => profileAt(scale, data, peak, model));
  // A curve that can rest on its floor, or move it, has more ways to fit noise.
  const beatsFlat = logLikelihood - flat > DECISIVE_GAINS[model.equal ? 0 : hasFreeFloor(model) ? 2 : 1];
  const beatsStep = logLikelihood - step > DECISIVE_GAINS[0];
  const fitsNoise = !beatsFlat && (!beatsStep || curve.gap > 0.1 || (hasFreeFloor(model) && curve.floor > 0.1));
  return { beatsFlat, beatsStep, hasPeak: logLikelihood - step > 1e-6 && curve.scale < FLAT_SCALE && !fitsNoise };
}

const NOT_IDENTIFIED: Warning = {
  code: "not-identified",
  message:
    "The curve fits no better than a flat line, so sigma has no upper limit and the PSE cannot be placed. " +
    "Performance may be at chance, or the levels too close together.",
};
const STEP: Warning = {
  code: "step",
  message: "The curve fits no better than a step, so sigma has no lower limit. Run more trials at levels near the PSE.",
};

/** The limits that follow from the likelihood. */
export function likelihoodLimits({ beatsFlat, beatsStep, hasPeak }: Identification, model: Model): Limits {
  const limits: Limits = { location: [], scale: [], warnings: [] };
  const hasEstimate = model.options.method === "ml" ? hasPeak : beatsFlat;
  if (!hasEstimate) limits.scale.push("estimate");
  if (!beatsStep) limits.scale.push("lower");
  if (!beatsFlat) {
    limits.scale.push("upper");
    if (model.location === undefined) limits.location.push("lower", "upper");
    if (model.location === undefined && !hasEstimate) limits.location.push("estimate");
  }
  if (!beatsFlat || !beatsStep) limits.warnings.push(beatsFlat ? STEP : NOT_IDENTIFIED);
  return limits;
}

const ENDS = [0.025, 0.975];

/** Adds the limits where the edge of the prior, and not the data, holds sigma in. `sigma` is that of the peak. */
export function limitByPrior(
  limits: Limits,
  { data, peak, model }: { data: Observations; peak: Peak; model: Model },
  { draws, prior }: { draws: Draws; prior: Prior },
  sigma: number,
): void {
  if (model.scale !== undefined || limits.scale.includes("upper")) return;
  const { scale } = peak.curve;
  const [lower, upper] = weightedQuantiles(draws.scale, draws.weights, ENDS);
  const ceiling = 3 * prior.broadest;
  const reachesCeiling = (): boolean =>
    scale > Math.min(upper, ceiling) || peak.logLikelihood - profileAt(ceiling, data, peak, model) < DECISIVE_GAINS[0];
  const tooBroad = upper > 1.2 * prior.broadest && reachesCeiling();
  const tooSteep = !limits.scale.includes("lower") && scale < Math.min(lower, 2 * prior.finest);
  if (!tooBroad && !tooSteep) return;
  limits.scale.push(tooBroad ? "upper" : "lower");
  if (tooBroad ? scale > upper : scale < prior.finest) limits.scale.push("estimate");
  const fault = tooBroad
    ? "broader than the prior, which suits the range"
    : "steeper than the prior, which suits the spacing";
  limits.warnings.push({
    code: "prior-edge",
    message: `The data allow a curve ${fault} of the levels; maximum likelihood gives sigma ${formatNumber(sigma)}. Use that method, or set the range.`,
  });
}

/** Adds the limits of a PSE that lies beyond the levels, and of bootstrap refits that came out flat. */
export function limitByLevels(limits: Limits, data: Observations, peak: Peak, model: Model, draws: Draws): void {
  if (limits.warnings.includes(NOT_IDENTIFIED)) return;
  if (model.scale === undefined && weightedQuantiles(draws.scale, draws.weights, [0.975])[0] > FLAT_SCALE) {
    limits.scale.push("upper");
    if (model.location === undefined) limits.location.push("lower", "upper");
    limits.warnings.push({
      ...NOT_IDENTIFIED,
      message: "Some resamples give a flat line, so sigma has no upper limit.",
    });
  }
  const { location } = peak.curve;
  if (model.location !== undefined || (location >= data.lowest && location <= data.highest)) return;
  const side = location < data.lowest ? "lower" : "upper";
  const [lower, upper] = weightedQuantiles(draws.location, draws.weights, ENDS);
  // Far enough out, the data hold no trace of the curve, or the prior does not follow them.
  const lost = Math.max(data.lowest - location, location - data.highest) > 4 * peak.curve.scale;
  if (lost || location < lower || location > upper) limits.location.push(side, "estimate");
  limits.warnings.push({
    code: "pse-outside-levels",
    message: `The PSE seems to lie ${side === "lower" ? "below" : "above"} every level that was shown, so it is an extrapolation. Add levels there.`,
  });
}

export function withLimits(estimate: Estimate, unknown: readonly (keyof Estimate)[]): Estimate {
  return { ...estimate, ...Object.fromEntries(unknown.map((part) => [part, null])) };
}
