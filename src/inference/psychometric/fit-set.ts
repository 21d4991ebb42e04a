import type { Random } from "../../numeric/random.ts";
import type { Estimate } from "../../support/result.ts";
import { bootstrap } from "./bootstrap.ts";
import { BLANK_LEVEL, type Observations } from "./counts.ts";
import { bootstrapEstimate, posteriorEstimate } from "./intervals.ts";
import { identify, likelihoodLimits, limitByLevels, limitByPrior } from "./limits.ts";
import { findPeak, findSharedPeaks, type Peak } from "./maximum.ts";
import type { Draws, Model } from "./model.ts";
import { type PosteriorDraws, samplePosterior } from "./posterior.ts";
import { sampleSharedPosterior } from "./shared-lapse.ts";
import { type Fitted, spreadMeasure } from "./summary.ts";

/** Whether there are as many levels as the curve's free location and scale need. */
export function canFit({ pooled: { x } }: Observations, { location, scale }: Model): boolean {
  const levels = x.length - (x[0] === BLANK_LEVEL ? 1 : 0);
  return levels >= (location === undefined && scale === undefined ? 2 : 1);
}

interface Problem {
  data: Observations;
  peak: Peak;
  model: Model;
}

function fromPosterior(problem: Problem, posterior: PosteriorDraws, sharedGap?: Estimate): Fitted {
  const { data, peak, model } = problem;
  const limits = likelihoodLimits(identify(data, peak, model), model);
  limitByPrior(limits, problem, posterior, spreadMeasure(problem)(peak.curve));
  limitByLevels(limits, data, peak, model, posterior.draws);
  return { ...problem, ...posterior, resampled: false, sharedGap, limits };
}

function fromBootstrap(problem: Problem, refits: Draws, sharedGap?: Estimate): Fitted {
  const { data, peak, model } = problem;
  const identification = identify(data, peak, model);
  const limits = likelihoodLimits(identification, model);
  // Resampling a step or a flat line gives only more of them, so the ends that exist come from the posterior.
  const resampled = identification.beatsFlat && identification.beatsStep;
  const draws = resampled ? refits : samplePosterior(data, peak, model).draws;
  limitByLevels(limits, data, peak, model, draws);
  return { ...problem, draws, resampled, overdispersed: false, sharedGap, limits };
}

/** Fits functions that share their lapse rate, or one function. Only the bootstrap draws random numbers. */
export function fitSet(sets: readonly Observations[], model: Model, random: Random): Fitted[] {
  const byLikelihood = model.options.method === "ml";
  if (sets.length <= 1 || model.gap !== undefined) {
    return sets.map((data) => {
      const problem = { data, peak: findPeak(data, model), model };
      return byLikelihood
        ? fromBootstrap(problem, bootstrap([data], [problem.peak], model, random)[0])
        : fromPosterior(problem, samplePosterior(data, problem.peak, model));
    });
  }
  const peaks = findSharedPeaks(sets, model);
  const held = { ...model, gap: peaks[0].curve.gap };
  const problems = sets.map((data, c) => ({ data, peak: peaks[c], model: held }));
  if (byLikelihood) {
    const refits = bootstrap(sets, peaks, model, random);
    const gap = bootstrapEstimate(held.gap, refits[0].gap, refits[0].weights);
    return problems.map((problem, c) => fromBootstrap(problem, refits[c], gap));
  }
  const { posteriors, gap } = sampleSharedPosterior(sets, peaks, model);
  const estimate = posteriorEstimate(gap.values, gap.weights);
  return problems.map((problem, c) => fromPosterior(problem, posteriors[c], estimate));
}
