import type { Design } from "../model/design.ts";
import type { Observer, ParameterValues } from "../model/observer.ts";
import { plausibleUnitRange, toUnit, typicalValue } from "../model/parameter.ts";
import { countTrials, type Trials } from "../model/trials.ts";
import { type MaximiseOptions, type Maximum, maximise } from "../numeric/maximise.ts";
import { createRandom, type Random } from "../numeric/random.ts";
import { maximiseBySimplex } from "../numeric/simplex.ts";
import { createLikelihood, type Likelihood } from "./likelihood.ts";
import { likelihoodObjective, valuesAt } from "./objective.ts";

export interface FitOptions extends MaximiseOptions {
  /** Points to start from; a parameter left out starts at its typical value. One typical start by default. */
  starts?: readonly Partial<ParameterValues>[];
  /** Further starts, drawn over the plausible ranges. */
  randomStarts?: number;
  random?: Random;
}

export interface Fit {
  parameters: Record<string, number>;
  /** The same values, in the order of the likelihood's `names`. */
  values: number[];
  logLikelihood: number;
  aic: number;
  bic: number;
  converged: boolean;
  starts: number;
  /** Starts that ended within 0.01 of the best log-likelihood. */
  startsAgreeing: number;
}

/** Climbs from a point of the unit cube to the nearest peak. */
export function climb(likelihood: Likelihood, start: ArrayLike<number>, options?: MaximiseOptions): Maximum {
  const objective = likelihoodObjective(likelihood);
  return likelihood.observer.rough
    ? maximiseBySimplex(objective.value, start, options)
    : maximise(objective, start, options);
}

/** Maximum likelihood, as the best of several climbs. */
export function maximiseLikelihood(likelihood: Likelihood, options: FitOptions = {}): Fit {
  const { starts = [{}], randomStarts = 0, random = createRandom(1) } = options;
  const { names, parameters } = likelihood;
  const points = starts.map((start) => parameters.map((p, i) => toUnit(p, start[names[i]] ?? typicalValue(p))));
  for (let k = 0; k < randomStarts; k++) {
    points.push(parameters.map(plausibleUnitRange).map(([from, to]) => from + (to - from) * random.uniform()));
  }
  const peaks = points.map((point) => climb(likelihood, point, options));
  const best = peaks.reduce((a, b) => (b.value > a.value ? b : a));
  const values = valuesAt(likelihood, best.point);
  return {
    parameters: Object.fromEntries(names.map((name, i) => [name, values[i]])),
    values,
    logLikelihood: best.value,
    aic: 2 * names.length - 2 * best.value,
    bic: names.length * Math.log(countTrials(likelihood.trials)) - 2 * best.value,
    converged: best.converged,
    starts: peaks.length,
    startsAgreeing: peaks.filter(({ value }) => value > best.value - 0.01).length,
  };
}

/** Fits an observer to one subject's trials by maximum likelihood. */
export function fitObserver(observer: Observer, trials: Trials, options: FitOptions & { design?: Design } = {}): Fit {
  return maximiseLikelihood(createLikelihood(observer, trials, options.design), { randomStarts: 8, ...options });
}
