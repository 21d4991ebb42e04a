import { sum } from "d3-array";
import { formatCount } from "../../support/format.ts";
import type { PsychometricResult } from "./result.ts";

const SHAPES = { normal: "cumulative Gaussian", logistic: "logistic", weibull: "Weibull", gumbel: "Gumbel" };

function asymptoteMethods({ options: { asymptotes, lapse, shareLapse, guess } }: PsychometricResult): string {
  const sharing = shareLapse ? `each ${shareLapse.join(" and ")}` : "each function";
  const rate = `the lapse rate ${lapse === undefined ? `fitted for ${sharing}` : `fixed at ${lapse}`}`;
  if (/equal/i.test(asymptotes)) return `The asymptotes lay half the lapse rate from 0 and 1, with ${rate}.`;
  const free = guess === undefined ? "fitted" : `fixed at ${guess}`;
  const floor = /free/i.test(asymptotes) ? free : `1/${Number.parseInt(asymptotes, 10)}`;
  return `The lower asymptote was ${floor} and the upper one was 1 minus the lapse rate, with ${rate}.`;
}

function inferenceMethods({ options: { method, resamples, overdispersion, range }, fits }: PsychometricResult): string {
  if (method === "ml") {
    return `Estimates maximise the binomial likelihood, with bias-corrected 95% percentile intervals from ${formatCount(resamples, "parametric bootstrap resample")}.`;
  }
  const fitted = overdispersion === undefined && fits.some((fit) => fit.overdispersion !== null);
  const likelihood = overdispersion
    ? `a beta-binomial likelihood with overdispersion ${overdispersion}`
    : fitted
      ? "a beta-binomial likelihood, which allows for overdispersion,"
      : "a binomial likelihood";
  const placed = range ? `, placed for levels from ${range[0]} to ${range[1]}` : "";
  return `We report posterior means and central 95% credible intervals under ${likelihood} and the default priors of Schütt et al. (2016)${placed}, computed by quasi-Monte Carlo importance sampling.`;
}

export function methodsOf(result: PsychometricResult): string {
  const { fits, options, differences, cuekit } = result;
  const trials = sum(fits, (fit) => fit.trials);
  const has = (codes: RegExp): boolean => fits.some(({ warnings }) => warnings.some(({ code }) => codes.test(code)));
  const fixed = Object.entries({ "The PSE": options.pse, Sigma: options.sigma, "The exponent": options.beta });
  return [
    `We fitted ${formatCount(fits.length, `${SHAPES[options.sigmoid]} psychometric function`)} to ${formatCount(trials, "trial")} with cuekit ${cuekit}.`,
    asymptoteMethods(result),
    ...fixed.map(([name, value]) => value !== undefined && `${name} was fixed at ${value}.`),
    inferenceMethods(result),
    "The PSE is the level halfway between the asymptotes. Sigma is half the distance from 15.87% to 84.13% of the way between them, and the JND half that from 25% to 75%.",
    has(/^(step|not-identified)$/) &&
      "Where the likelihood did not favour the curve over a flat line or a step at the 5% level, that end of the interval for sigma was left open.",
    options.method === "ml" &&
      has(/^(step|not-identified|weak-curve)$/) &&
      "Where the bootstrap could not be trusted, interval ends came from the posterior.",
    has(/^prior-edge$/) &&
      "Where the likelihood lay at or beyond the edge of the prior, the prior was widened or that end left open.",
    result.meanDifferences.length > 0 &&
      "PSE differences and log sigma ratios were averaged over the subjects in whom both ends of the interval were known, with t intervals.",
    differences.length > 0 && "Intervals for differences were not corrected for multiple comparisons.",
    "Goodness of fit was judged by the deviance of the maximum-likelihood curve.",
  ]
    .filter(Boolean)
    .join(" ");
}
