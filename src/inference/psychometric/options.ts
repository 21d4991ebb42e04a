import { type CurveShape, checkShape, type Direction } from "../../observers/psychometric.ts";
import { InputError, unknownName } from "../../support/errors.ts";

/** How to fit. A parameter that is given a value is fixed at it. */
export interface PsychometricOptions extends CurveShape {
  /** Taken from the data by default. */
  direction?: Direction;
  /** The posterior (default), or maximum likelihood with bootstrap intervals. */
  method?: "bayes" | "ml";
  pse?: number;
  sigma?: number;
  /** The exponent of a Weibull. */
  beta?: number;
  /** The share of random answers if the asymptotes are equal; otherwise one less the upper asymptote. */
  lapse?: number;
  /** The lower asymptote, if the asymptotes are free. */
  guess?: number;
  /** From 0, which is binomial, towards 1. */
  overdispersion?: number;
  /** The levels that the experiment could have shown, which place the priors. Those shown by default. */
  range?: readonly number[];
  /** Probabilities of "yes" at which to report the level; 0.75 by default in a forced choice. */
  thresholds?: readonly number[];
  /** Bootstrap resamples; 1000 by default. */
  resamples?: number;
}

export const MOST_RESAMPLES = 100_000;

const NUMBER_RULES: Record<string, [holds: (value: number) => boolean, wanted: string]> = {
  pse: [() => true, "a finite number"],
  sigma: [(value) => value > 0, "above 0"],
  beta: [(value) => value > 0, "above 0"],
  lapse: [(value) => value >= 0 && value < 0.5, "at least 0 and below 0.5"],
  guess: [(value) => value >= 0 && value < 1, "at least 0 and below 1"],
  overdispersion: [(value) => value >= 0 && value < 1, "at least 0 and below 1"],
  thresholds: [(value) => value > 0 && value < 1, "probabilities between 0 and 1, such as 0.75"],
  range: [() => true, "finite numbers"],
  resamples: [
    (value) => Number.isInteger(value) && value >= 200 && value <= MOST_RESAMPLES,
    `a whole number from 200 to ${MOST_RESAMPLES}`,
  ],
};
const OPTION_NAMES = ["sigmoid", "asymptotes", "direction", "method", ...Object.keys(NUMBER_RULES)];

function checkValues(options: PsychometricOptions): void {
  checkShape(options);
  for (const [name, given] of Object.entries(options)) {
    if (!OPTION_NAMES.includes(name)) throw unknownName("option", name, OPTION_NAMES);
    if (given === undefined || !NUMBER_RULES[name]) continue;
    const [holds, wanted] = NUMBER_RULES[name];
    const isList = name === "range" || name === "thresholds";
    if (isList !== Array.isArray(given)) throw new InputError(`"${name}" must ${isList ? "" : "not "}be a list.`);
    if (![given].flat().every((value) => Number.isFinite(value) && holds(value))) {
      throw new InputError(`"${name}" cannot be ${given}. It must be ${wanted}.`);
    }
  }
  const { method = "bayes" } = options;
  if (method !== "bayes" && method !== "ml") throw unknownName("method", method, ["bayes", "ml"]);
}

function checkCombinations(options: PsychometricOptions): void {
  const { sigmoid, asymptotes, method, pse, sigma, beta, lapse = 0, guess, overdispersion, range } = options;
  const weibull = sigmoid === "weibull";
  const faults: [boolean, string][] = [
    [guess !== undefined && asymptotes !== "free", 'To fix "guess", set "asymptotes" to free.'],
    [(guess ?? 0) + lapse >= 1, '"guess" and "lapse" must add up to less than 1.'],
    [beta !== undefined && !weibull, '"beta" is the exponent of a Weibull. For other sigmoids, fix "sigma".'],
    [beta !== undefined && sigma !== undefined, 'Fix "beta" or "sigma", not both.'],
    [
      weibull && sigma !== undefined && pse === undefined,
      'A Weibull\'s sigma grows with its PSE. Fix "beta" instead, or fix "pse" as well.',
    ],
    [weibull && !((pse ?? 1) > 0 && (range?.[0] ?? 1) > 0), 'For a Weibull, "pse" and "range" must be above 0.'],
    [method === "ml" && Boolean(overdispersion), 'Maximum likelihood is binomial. Drop "overdispersion".'],
    [range !== undefined && !(range.length === 2 && range[0] < range[1]), '"range" must be two rising levels.'],
  ];
  const fault = faults.find(([holds]) => holds);
  if (fault) throw new InputError(fault[1]);
}

export function checkOptions(options: PsychometricOptions): void {
  checkValues(options);
  checkCombinations(options);
}
