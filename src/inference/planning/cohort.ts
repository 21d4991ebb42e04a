import { mean } from "d3-array";
import type { ParameterValues } from "../../model/observer.ts";
import { linspace } from "../../numeric/elementary.ts";
import type { Random } from "../../numeric/random.ts";
import type { CueRule } from "../../observers/cue-rules.ts";
import type { ConflictDesign } from "../combination/rehearse.ts";

/** The population that a study's subjects come from. */
export interface Cohort {
  rule: CueRule;
  /** The median SD of each cue's curve. */
  sigmas: number[];
  /** The SD of ln sigma between subjects: the part that each cue has to itself, and the part that all share. */
  spread: number;
  sharedSpread: number;
  lapse: number;
  /** For the rule `free`: the weights of all cues but the last. */
  weights: number[];
  /** For the rule `correlated`. */
  correlation: number;
  response: "choice" | "estimate";
  motorSd: number;
}

/** One subject's parameters for `cueRuleObserver`. */
export function drawSubject(cohort: Cohort, random: Random): ParameterValues {
  const { sigmas, spread, sharedSpread, lapse, weights, motorSd } = cohort;
  const values: Record<string, number> = { lapse, motorSd, gain: 1, offset: 0 };
  const shared = sharedSpread * random.normal();
  for (const [cue, sigma] of sigmas.entries()) {
    values[`sigma${cue + 1}`] = sigma * Math.exp(shared + spread * random.normal());
  }
  for (const [cue, weight] of weights.entries()) values[`weight${cue + 1}`] = weight;
  if (cohort.rule === "correlated") values.correlation = cohort.correlation;
  return values;
}

/** A design in units of the mean sigma: `levels` over ± `reach`, and conflicts of 0 and ± `conflict`. */
export interface RelativeDesign {
  levels: number;
  reach: number;
  conflict: number;
  trials: number;
}

export function conflictDesign(sigmas: readonly number[], relative: RelativeDesign): ConflictDesign {
  const unit = mean(sigmas) as number;
  const [reach, conflict] = [relative.reach * unit, relative.conflict * unit];
  return {
    cues: sigmas.map((_, cue) => `cue${cue + 1}`),
    levels: linspace(-reach, reach, relative.levels),
    conflicts: conflict === 0 ? [0] : [-conflict, 0, conflict],
    trials: relative.trials,
  };
}
