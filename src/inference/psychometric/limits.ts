import { extent, sum } from "d3-array";
import { formatNumber } from "../../support/format.ts";
import type { Estimate, Warning } from "../../support/result.ts";
import { weightedQuantiles } from "./intervals.ts";
import { type Problem, searchCounts } from "./maximum.ts";
import { type Draws, hasFreeFloor } from "./model.ts";
import type { Prior } from "./prior.ts";
import { flatLogLikelihood, stepsOf } from "./rivals.ts";

/** Half the 95% points of chi-square with one, two and three degrees of freedom. */
const DECISIVE_GAINS = [1.92, 3, 3.91];
const [DECISIVE_GAIN] = DECISIVE_GAINS;
/** On the standard axis, a curve with a larger scale is flat. */
const FLAT_SCALE = 1000;
const ENDS = [0.025, 0.975];

/** The parts of estimates that the data cannot give, and why. */
export interface Limits {
  location: (keyof Estimate)[];
  scale: (keyof Estimate)[];
  /** The places of the first and last step that fit as well as the curve does. Intervals must take them in. */
  steps?: number[];
  warnings: Warning[];
}

const profileAt = (scale: number, { data, peak, model }: Problem): number =>
  searchCounts(peak.counts, data, { ...model, scale: scale * data.unit }).logLikelihood;

/** Whether the responses lie, on the whole, well away from both asymptotes, as a staircase keeps them. */
function isMidway({ peak: { counts }, model }: Problem): boolean {
  const { chance = 0 } = model;
  const share = (sum(counts.yes) / sum(counts.total) - chance) / (1 - chance);
  return !hasFreeFloor(model) && share > (model.equal ? 0.15 : 0.25) && share < 0.85;
}

/** A curve that can rest on an asymptote, or move both, has more ways to fit noise, and more still with many levels. */
function gainOverFlatNeeded(problem: Problem): number {
  const { data, model } = problem;
  if (isMidway(problem)) return DECISIVE_GAIN;
  return DECISIVE_GAINS[hasFreeFloor(model) ? 2 : 1] + 0.7 * Math.log(Math.max(data.pooled.x.length / 10, 1));
}

const NOT_IDENTIFIED: Warning = {
  code: "not-identified",
  message:
    "The curve fits no better than a flat line, so sigma has no upper limit and the PSE no interval. Performance may " +
    "be at chance, or the levels too close together; after a staircase, fix sigma (or beta) at a known value.",
};
const STEP: Warning = {
  code: "step",
  message: "The curve fits no better than a step, so sigma has no lower limit. Run more trials at levels near the PSE.",
};

/** What the likelihood alone says, whatever the prior: whether the curve beats a flat line and a step. */
export function likelihoodLimits(problem: Problem): Limits {
  const { model, peak } = problem;
  const { counts, curve, logLikelihood } = peak;
  const limits: Limits = { location: [], scale: [], warnings: [] };
  if (model.scale !== undefined) return limits;
  const movable = model.location === undefined;
  const steps = movable
    ? stepsOf(counts, model, curve.falling)
    : [{ ...curve, logLikelihood: profileAt(1e-9, problem) }];
  const rivals = steps.filter((step) => logLikelihood - step.logLikelihood <= DECISIVE_GAIN);
  const flat = movable ? flatLogLikelihood(counts) : profileAt(1e9, problem);
  const beatsFlat = logLikelihood - flat > gainOverFlatNeeded(problem);
  const isStep = rivals.some((step) => logLikelihood - step.logLikelihood < 1e-6);
  const fitsNoise = !beatsFlat && (rivals.length > 0 || curve.gap > 0.1 || (hasFreeFloor(model) && curve.floor > 0.1));
  const hasEstimate = model.options.method === "ml" ? !isStep && !fitsNoise && curve.scale < FLAT_SCALE : beatsFlat;
  if (!hasEstimate) limits.scale.push("estimate");
  if (rivals.length > 0) limits.scale.push("lower");
  if (!beatsFlat) {
    limits.scale.push("upper");
    limits.warnings.push(NOT_IDENTIFIED);
    const isPlaced = hasEstimate || (model.options.method !== "ml" && model.chance !== undefined && isMidway(problem));
    if (movable) limits.location.push("lower", "upper", ...(isPlaced ? [] : ["estimate" as const]));
  } else if (rivals.length > 0) {
    limits.warnings.push(STEP);
    if (movable) limits.steps = extent(rivals, ({ location }) => location) as number[];
  }
  return limits;
}

function reachesCeiling(problem: Problem, { broadest }: Prior): boolean {
  const { curve, logLikelihood } = problem.peak;
  return curve.scale > 3 * broadest || logLikelihood - profileAt(3 * broadest, problem) < DECISIVE_GAIN;
}

/** Adds the limits of a curve so weak that some of its refits are nearly flat, and the bootstrap is no guide. */
export function limitByRefits(limits: Limits, problem: Problem, prior: Prior, refits: Draws): void {
  if (weightedQuantiles(refits.scale, refits.weights, [0.99])[0] < 5 * problem.peak.curve.scale) return;
  const isOpen = reachesCeiling(problem, prior);
  if (isOpen) limits.scale.push("upper");
  if (isOpen && problem.model.location === undefined) limits.location.push("lower", "upper");
  const open = isOpen ? " Sigma has no useful upper limit." : "";
  const message = `The curve is so weakly determined that some resamples are nearly flat, so the intervals come from the posterior.${open}`;
  limits.warnings.push({ code: "weak-curve", message });
}

/** Adds the limits where the edge of the prior, and not the data, holds sigma in. `sigma` is that of the peak. */
export function limitByPrior(limits: Limits, problem: Problem, prior: Prior, draws: Draws, sigma: number): void {
  const { peak, model } = problem;
  if (model.scale !== undefined || limits.scale.includes("upper")) return;
  const { scale } = peak.curve;
  const [lower, upper] = weightedQuantiles(draws.scale, draws.weights, ENDS);
  const tooBroad = (prior.widened || upper > 1.2 * prior.broadest) && (scale > upper || reachesCeiling(problem, prior));
  const tooSteep = !limits.scale.includes("lower") && scale < Math.min(lower, 2 * prior.finest);
  if (!tooBroad && !tooSteep && !prior.widened) return;
  if (tooBroad || tooSteep) limits.scale.push(tooBroad ? "upper" : "lower");
  if (tooBroad ? scale > upper || prior.widened || limits.scale.includes("lower") : scale < prior.finest && tooSteep) {
    limits.scale.push("estimate");
    if (model.location === undefined) limits.location.push("estimate", "lower", "upper");
  }
  const [kind, basis] = tooBroad || prior.widened === "broader" ? ["broader", "range"] : ["steeper", "spacing"];
  const outcome = tooBroad || tooSteep ? "so that end of sigma's interval is left open" : "so the prior was widened";
  const message = `The data allow a ${kind} curve than the prior expects from the ${basis} of the levels, ${outcome}. Maximum likelihood gives sigma ${formatNumber(sigma)}.`;
  limits.warnings.push({ code: "prior-edge", message });
}

/** Adds the limits of a PSE that lies beyond the levels. */
export function limitByLevels(limits: Limits, { data, peak, model }: Problem, draws: Draws): void {
  if (limits.warnings.includes(NOT_IDENTIFIED)) return;
  const { location, scale } = peak.curve;
  if (model.location !== undefined || (location >= data.lowest && location <= data.highest)) return;
  const side = location < data.lowest ? "lower" : "upper";
  const [lower, upper] = weightedQuantiles(draws.location, draws.weights, ENDS);
  // Far enough out, the data hold no trace of the curve, or the prior does not follow them.
  const lost = Math.max(data.lowest - location, location - data.highest) > 4 * scale;
  if (lost || location < lower || location > upper) limits.location.push(side, "estimate");
  limits.warnings.push({
    code: "pse-outside-levels",
    message: `The PSE seems to lie ${side === "lower" ? "below" : "above"} every level that was shown, so it is an extrapolation. Add levels there.`,
  });
}

export function withLimits(estimate: Estimate, unknown: readonly (keyof Estimate)[]): Estimate {
  return { ...estimate, ...Object.fromEntries(unknown.map((part) => [part, null])) };
}
