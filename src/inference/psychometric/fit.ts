import { createRandom, type Random } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { type Estimate, estimateOf } from "../../support/result.ts";
import { BLANK_LEVEL, type Observations, observe, type PsychometricData } from "./counts.ts";
import { type Comparable, differenceOf, pairedDraws } from "./differences.ts";
import { canFit, fitSet } from "./fit-set.ts";
import type { Fitted } from "./measures.ts";
import { type Curve, heightAt, type Model, modelOf } from "./model.ts";
import type { PsychometricOptions } from "./options.ts";
import type { PsychometricDifference, PsychometricSummary } from "./result.ts";
import { emptySummary, summarise, thresholdOf } from "./summary.ts";

/** A fitted function. `JSON.stringify` keeps all but its methods. */
export interface PsychometricFit extends PsychometricSummary {
  /** The fitted probability of "yes" at a level. */
  predict(level: number): number;
  /** The level at which the probability of "yes" is `performance`, from the joint uncertainty of all parameters. */
  threshold(performance: number): Estimate;
}

export interface PsychometricFitOptions extends PsychometricOptions {
  /** For the bootstrap and for differences; 1 by default. The posterior does not depend on it. */
  seed?: number;
}

export interface PsychometricFits {
  fits: PsychometricFit[];
  /** Compares the fits at two indices: the second PSE less the first, and the second sigma over the first. */
  difference(first: number, second: number): PsychometricDifference;
}

/** A summary, and what lies behind it unless there was nothing to fit. */
export type Described =
  | { summary: PsychometricSummary; fitted: Fitted; curve: Curve }
  | { summary: PsychometricSummary; fitted?: undefined; curve?: undefined };

/** Fits functions that share their lapse rate, or one function, and describes each. */
export function describeSet(sets: readonly Observations[], model: Model, random: Random): Described[] {
  const fits = fitSet(
    sets.filter((data) => canFit(data, model)),
    model,
    random,
  ).values();
  return sets.map((data) => {
    if (!canFit(data, model)) return { summary: emptySummary(data, model) };
    const fitted = fits.next().value as Fitted;
    return { fitted, ...summarise(fitted) };
  });
}

/** Draws for comparing the functions of a set, in its order. */
export function comparables(set: readonly Described[], random: Random): Comparable[] {
  const draws = pairedDraws(
    set.filter((each) => each.fitted !== undefined),
    random,
  ).values();
  return set.map(({ summary, fitted }) => ({ summary, draws: fitted && draws.next().value }));
}

function publicFit({ summary, fitted, curve }: Described, data: Observations, model: Model): PsychometricFit {
  const message = `Left out ${formatCount(data.leftOut, "entry", "entries")} with no level or no response.`;
  return {
    ...summary,
    warnings: [...summary.warnings, ...(data.leftOut > 0 ? [{ code: "missed-trials", message }] : [])],
    predict(level) {
      const x = ((model.logarithmic ? Math.log(level) : level) - data.origin) / data.unit;
      return curve ? heightAt(model, curve, model.logarithmic ? Math.max(x, BLANK_LEVEL) : x) : Number.NaN;
    },
    threshold(performance) {
      if (!(performance > 0 && performance < 1)) {
        throw new InputError(`A threshold cannot be at ${performance}. Give a probability, such as 0.75.`);
      }
      return fitted ? thresholdOf(fitted, performance) : estimateOf(Number.NaN);
    },
  };
}

/** Fits one function for each data set, with one lapse rate for all if `shareLapse` is set, and compares them. */
export function fitPsychometrics(
  conditions: readonly PsychometricData[],
  { seed = 1, shareLapse = false, ...options }: PsychometricFitOptions & { shareLapse?: boolean } = {},
): PsychometricFits {
  const model = modelOf(options);
  const random = createRandom(seed, "psychometric");
  const observed = conditions.map((data) => observe(data, model));
  const sets = (shareLapse ? [observed] : observed.map((data) => [data])).map((set) => describeSet(set, model, random));
  let compared: Comparable[] | undefined;
  return {
    fits: sets.flat().map((described, c) => publicFit(described, observed[c], model)),
    difference(first, second) {
      compared ??= sets.flatMap((set) => comparables(set, random));
      if (compared[first] && compared[second]) return differenceOf(compared[first], compared[second]);
      throw new InputError(`Fits ${first} and ${second} cannot be compared. Count from 0 to ${compared.length - 1}.`);
    },
  };
}

/**
 * Fits a psychometric function: by default, the posterior of a cumulative Gaussian with equal asymptotes.
 *
 * @example
 * fitPsychometric({ levels: [-2, -1, 0, 1, 2], responses: [1, 4, 9, 17, 19], totals: [20, 20, 20, 20, 20] }).sigma;
 */
export function fitPsychometric(data: PsychometricData, options: PsychometricFitOptions = {}): PsychometricFit {
  return fitPsychometrics([data], options).fits[0];
}
