import { sum } from "d3-array";
import type { Estimate } from "../../support/result.ts";
import { groupMean } from "./evidence.ts";
import { UNKNOWN } from "./quantity.ts";
import type { RuleFit } from "./rules.ts";

export interface SubjectRules {
  subject: string;
  /** Best first. */
  fits: RuleFit[];
}

export interface RuleRanking {
  rule: string;
  /** Summed over subjects. */
  aic: number;
  bic: number;
  /** A subject's AIC less that of the top rule: the mean, and its interval if there are several subjects. */
  aicBehind: Estimate;
  /** Subjects for whom no rule has a lower AIC. */
  bestFor: number;
}

/** Closer fits than this are tied, as the best cue and a named cue often are. */
const TIE = 0.02;

/** The rules that were fitted to every subject, by summed AIC. */
export function rankRules(all: readonly SubjectRules[]): RuleRanking[] {
  const subjects = all.filter(({ fits }) => fits.length > 0);
  const fitsOf = (rule: string): RuleFit[] => subjects.flatMap(({ fits }) => fits.filter((fit) => fit.rule === rule));
  const rules = (subjects[0]?.fits ?? [])
    .map(({ rule }) => ({ rule, fits: fitsOf(rule) }))
    .filter(({ fits }) => fits.length === subjects.length)
    .map(({ rule, fits }) => ({ rule, fits, aic: sum(fits, ({ aic }) => aic), bic: sum(fits, ({ bic }) => bic) }))
    .sort((a, b) => a.aic - b.aic);
  return rules.map(({ fits, ...totals }) => {
    const gaps = fits.map(({ aic }, i) => aic - rules[0].fits[i].aic);
    const { estimate, lower, upper } = groupMean(
      gaps.map((value) => ({ value, variance: 0, own: { ...UNKNOWN, estimate: value }, p: 1 })),
    );
    return {
      ...totals,
      aicBehind: { estimate, lower, upper },
      bestFor: fits.filter(({ aic }, i) => aic < subjects[i].fits[0].aic + TIE).length,
    };
  });
}
