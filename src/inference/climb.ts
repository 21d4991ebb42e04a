import { countTrials } from "../model/trials.ts";
import { type MaximiseOptions, type Maximum, maximise } from "../numeric/maximise.ts";
import { maximiseBySimplex } from "../numeric/simplex.ts";
import type { Likelihood } from "./likelihood.ts";
import { likelihoodObjective, valuesAt } from "./objective.ts";

export interface Fit {
  parameters: Record<string, number>;
  /** The same values, in the order of the likelihood's `names`. */
  values: number[];
  logLikelihood: number;
  aic: number;
  bic: number;
  converged: boolean;
  starts: number;
  /** Starts that led to the best peak. */
  startsAgreeing: number;
}

/** Climbs from a point of the unit cube to the nearest peak. */
export function climb(likelihood: Likelihood, start: ArrayLike<number>, options?: MaximiseOptions): Maximum {
  const objective = likelihoodObjective(likelihood);
  return likelihood.observer.rough
    ? maximiseBySimplex(objective.value, start, options)
    : maximise(objective, start, options);
}

export function fitAt(likelihood: Likelihood, best: Maximum, starts: number, startsAgreeing: number): Fit {
  const { names, trials } = likelihood;
  const values = valuesAt(likelihood, best.point);
  return {
    parameters: Object.fromEntries(names.map((name, i) => [name, values[i]])),
    values,
    logLikelihood: best.value,
    aic: 2 * names.length - 2 * best.value,
    bic: names.length * Math.log(countTrials(trials)) - 2 * best.value,
    converged: best.converged,
    starts,
    startsAgreeing,
  };
}
