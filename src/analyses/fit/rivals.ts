/** Starts for a causal-inference observer, from its two limits. Those have closed forms, so fitting them costs little. */
import { maximiseLikelihood } from "../../inference/fit.ts";
import { createLikelihood, type Likelihood } from "../../inference/likelihood.ts";
import type { SearchOptions } from "../../inference/search.ts";
import { stemOf } from "../../model/design.ts";
import type { ParameterValues } from "../../model/observer.ts";
import { fromUnit } from "../../model/parameter.ts";
import { causalModel } from "./causal-models.ts";
import { namesIn } from "./design.ts";
import type { Model } from "./models.ts";

export function startsFromRivals(
  { source, design }: Model,
  likelihood: Likelihood,
): Pick<SearchOptions, "seeds" | "limits"> {
  if (!("strategy" in source) || source.strategy === "fusion" || source.strategy === "segregation") return {};
  /** The free parameters behind some of the observer's own, each at this place in its range. */
  const at = (place: number, ...owners: string[]): ParameterValues => {
    const stems = owners.flatMap((owner) => namesIn(design.terms?.[owner] ?? owner, owner));
    const placed = likelihood.names.map((name, i) => [name, fromUnit(likelihood.parameters[i], place)] as const);
    return Object.fromEntries(placed.filter(([name]) => stems.includes(stemOf(name))));
  };
  // The limits always give the same answer to "one source?", which would only drive their lapse rates up.
  const trials = likelihood.trials.filter(({ stimulus }) => stimulus.task !== "unity");
  if (trials.length === 0) return { seeds: [at(0, "priorSd"), at(1, "priorSd")] };
  const [fused, separate] = (["fusion", "segregation"] as const).map((strategy) => {
    const rival = createLikelihood(causalModel(strategy, source.setting), trials, design);
    return maximiseLikelihood(rival, { tolerance: 1e-3 }).parameters;
  });
  // Under a prior much narrower than the noise, all that counts is the ratio of the noises. That makes a peak of its own.
  const narrow = source.strategy === "fixed" ? [] : [{ ...fused, ...at(0.05, "priorSd") }];
  return {
    seeds: [separate, fused, ...narrow],
    limits: [
      { ...separate, ...at(0, "pCommon", "kappa") },
      { ...fused, ...at(1, "pCommon", "kappa") },
    ],
  };
}
