import type { Random } from "../../numeric/random.ts";
import type { Warning } from "../../support/result.ts";
import { bootstrap } from "./bootstrap.ts";
import { BLANK_LEVEL, type Observations } from "./counts.ts";
import { bootstrapEstimate, posteriorEstimate } from "./intervals.ts";
import { type Limits, likelihoodLimits, limitByLevels, limitByPrior, limitByRefits } from "./limits.ts";
import { findPeak, findSharedPeaks, type Problem } from "./maximum.ts";
import { type Fitted, spreadMeasure } from "./measures.ts";
import { hasFreeFloor, type Model } from "./model.ts";
import { samplePosterior } from "./posterior.ts";
import { type Prior, priorOf, priorReaching } from "./prior.ts";
import { sampleSharedPosterior } from "./shared-lapse.ts";

/** Whether there are as many levels as the curve's free location and scale need. */
export function canFit({ pooled: { x } }: Observations, { location, scale }: Model): boolean {
  const levels = x.length - (x[0] === BLANK_LEVEL ? 1 : 0);
  return levels >= (location === undefined && scale === undefined ? 2 : 1);
}

/** The default prior. Unless the user has placed it, it follows a likelihood that is firm and lies beyond it. */
function choosePrior({ data, peak, model }: Problem, limits: Limits): Prior {
  const prior = priorOf(data, model);
  // Asymptotes that nearly meet would let a steep curve, and so a precise observer, pass for a flat line.
  const apart = { ...prior, highestRate: model.highestRate };
  if (limits.scale.includes("upper")) return apart;
  if (model.options.range || model.scale !== undefined) return prior;
  const reaching = priorReaching(apart, peak.curve);
  return reaching.widened === "broader" || (reaching.widened && !limits.scale.includes("lower")) ? reaching : prior;
}

function byPosterior(problems: readonly Problem[], model: Model): Fitted[] {
  const limits = problems.map(likelihoodLimits);
  const priors = problems.map((problem, c) => choosePrior(problem, limits[c]));
  const shared = problems.length > 1 ? sampleSharedPosterior(problems, priors, model) : undefined;
  const sharedGap = shared && posteriorEstimate(shared.gap.values, shared.gap.weights);
  return problems.map((problem, c) => {
    const draws = shared?.draws[c] ?? samplePosterior(problem, priors[c]);
    limitByPrior(limits[c], problem, priors[c], draws, spreadMeasure(problem)(problem.peak.curve));
    limitByLevels(limits[c], problem, draws);
    return { ...problem, draws, resampled: false, sharedGap, limits: limits[c] };
  });
}

const UNDERDETERMINED: Warning = {
  code: "too-few-levels",
  message:
    "There are fewer levels than free parameters, so other curves fit as well. Fix the lapse rate, or add levels.",
};

function byBootstrap(problems: readonly Problem[], model: Model, random: Random): Fitted[] {
  const shared = problems.length > 1 ? bootstrap(problems, model, random) : undefined;
  const sharedGap = shared && bootstrapEstimate(problems[0].peak.curve.gap, shared[0].gap, shared[0].weights);
  return problems.map((problem, c) => {
    const limits = likelihoodLimits(problem);
    const own = problem.model;
    const free = [own.location, own.scale, own.gap].filter((value) => value === undefined).length;
    if (problem.data.pooled.x.length < free + Number(hasFreeFloor(own))) limits.warnings.push(UNDERDETERMINED);
    const prior = choosePrior(problem, limits);
    // Resampling a step, a flat line or a ridge gives only more of them, so the ends that exist come from the posterior.
    const refits = limits.warnings.length === 0 ? (shared ?? bootstrap(problems, model, random))[c] : undefined;
    if (refits) limitByRefits(limits, problem, prior, refits);
    const draws = refits && limits.warnings.length === 0 ? refits : samplePosterior(problem, prior);
    limitByLevels(limits, problem, draws);
    return { ...problem, draws, resampled: draws === refits, sharedGap, limits };
  });
}

/** Fits functions that share their lapse rate, or one function. Only the bootstrap draws random numbers. */
export function fitSet(sets: readonly Observations[], model: Model, random: Random): Fitted[] {
  const fit = (problems: Problem[]): Fitted[] =>
    model.options.method === "ml" ? byBootstrap(problems, model, random) : byPosterior(problems, model);
  if (sets.length <= 1 || model.gap !== undefined) {
    return sets.flatMap((data) => fit([{ data, peak: findPeak(data, model), model }]));
  }
  const peaks = findSharedPeaks(sets, model);
  const held = { ...model, gap: peaks[0].curve.gap };
  return fit(sets.map((data, c) => ({ data, peak: peaks[c], model: held })));
}
