import type { Design } from "../model/design.ts";
import type { Observer, ParameterValues } from "../model/observer.ts";
import type { Trials } from "../model/trials.ts";
import type { MaximiseOptions } from "../numeric/maximise.ts";
import { createRandom, type Random } from "../numeric/random.ts";
import { InputError } from "../support/errors.ts";
import { climb, type Fit, fitAt } from "./climb.ts";
import type { Likelihood } from "./likelihood.ts";
import { namedPoint, plausiblePoint } from "./objective.ts";
import { effectiveLikelihood, unscorable } from "./screening.ts";
import { searchLikelihood } from "./search.ts";

export type { Fit };

export interface FitOptions extends MaximiseOptions {
  /** Points to start from; a parameter left out starts at its typical value. One typical start by default. */
  starts?: readonly Partial<ParameterValues>[];
  /** Further starts, drawn over the plausible ranges. */
  randomStarts?: number;
  random?: Random;
}

/** Maximum likelihood, as the best of several climbs. For a likelihood with several peaks, see `searchLikelihood`. */
export function maximiseLikelihood(likelihood: Likelihood, options: FitOptions = {}): Fit {
  const { starts = [{}], randomStarts = 0 } = options;
  const points = starts.map((start) => namedPoint(likelihood, start));
  if (randomStarts > 0) {
    const { random = createRandom(1) } = options;
    for (let k = 0; k < randomStarts; k++) points.push(plausiblePoint(likelihood, random));
  }
  const peaks = points.map((point) => climb(likelihood, point, options));
  const best = peaks.reduce((a, b) => (b.value > a.value ? b : a));
  return fitAt(likelihood, best, peaks.length, peaks.filter(({ value }) => value > best.value - 0.01).length);
}

/**
 * Fits an observer to one subject's trials by maximum likelihood, searching widely unless `randomStarts` is given.
 * Parameters with no effect on these trials are left out. Throws if the best fit cannot score every response.
 */
export function fitObserver(observer: Observer, trials: Trials, options: FitOptions & { design?: Design } = {}): Fit {
  const { likelihood } = effectiveLikelihood(observer, trials, options.design);
  const fit =
    options.randomStarts === undefined
      ? searchLikelihood(likelihood, { random: options.random, seeds: options.starts }).fit
      : maximiseLikelihood(likelihood, options);
  const fault = unscorable(likelihood, fit.values);
  if (fault) throw new InputError(`The observer "${observer.name}" cannot be fitted: ${fault.reason}`);
  return fit;
}
