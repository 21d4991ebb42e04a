import type { Likelihood } from "../../inference/likelihood.ts";
import { effectiveLikelihood, unscorable } from "../../inference/screening.ts";
import { type Search, type SearchOptions, searchLikelihood } from "../../inference/search.ts";
import type { Observer } from "../../model/observer.ts";
import type { Trials } from "../../model/trials.ts";
import { InputError } from "../../support/errors.ts";
import type { Model } from "./models.ts";
import { startsFromRivals } from "./rivals.ts";

export interface FittedModel {
  likelihood: Likelihood;
  /** Parameters with no effect on these trials. They are not counted. */
  dropped: string[];
  search: Search;
}

/** A model that cannot be fitted to these trials, with the code for its warning. */
export class FitError extends InputError {
  constructor(
    readonly code: string,
    reason: string,
  ) {
    super(reason);
  }
}

/** The maximum-likelihood fit of one model to one subject. Throws a `FitError` if there is none. */
export function fitModel(model: Model, observer: Observer, trials: Trials, options: SearchOptions = {}): FittedModel {
  if (trials.length === 0) throw new FitError("no-trials", "there are no trials with a response");
  const { likelihood, dropped } = effectiveLikelihood(observer, trials, model.design);
  const search = searchLikelihood(likelihood, { ...startsFromRivals(model, likelihood), ...options });
  const fault = unscorable(likelihood, search.fit.values);
  if (fault) throw new FitError(fault.code, fault.reason);
  return { likelihood, dropped, search };
}
