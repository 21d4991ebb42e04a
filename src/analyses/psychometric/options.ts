import * as z from "zod";
import { MOST_RESAMPLES, type PsychometricOptions } from "../../inference/psychometric/options.ts";
import type { Asymptotes } from "../../observers/psychometric.ts";
import { SIGMOIDS } from "../../observers/sigmoids.ts";
import { columnOption, columnsOption } from "../options.ts";
import { trialFileOptions } from "../trial-options.ts";

const fixed = (description: string): z.ZodOptional<z.ZodNumber> => z.number().optional().describe(description);

export const psychometricOptions = z.strictObject({
  ...trialFileOptions,
  level: columnOption("column of stimulus levels"),
  response: columnOption('column of two-valued responses, or with --total of counts of "yes"'),
  total: columnOption("column of trial counts; each row is then a block of trials").optional(),
  yes: z.string().optional().describe('the response that counts as "yes"; of two numeric codes, the larger by default'),
  by: columnsOption("columns whose every combination gets a function of its own").default([]),
  sigmoid: z.enum(SIGMOIDS).default("normal").describe("the shape of the curve"),
  asymptotes: z
    .string()
    .regex(/^(equal|free|([2-9]|[1-9]\d+)-?afc)$/i, "Choose equal, free, 2afc, 3afc and so on")
    .default("equal")
    .describe("equal, free, or 2afc, 3afc, … for percent correct in a forced choice"),
  method: z
    .enum(["bayes", "ml"])
    .default("bayes")
    .describe("the Bayesian posterior, or maximum likelihood with bootstrap intervals"),
  lapse: fixed("fix the lapse rate: the share of random answers if the asymptotes are equal, else 1 - the upper one"),
  shareLapse: columnsOption("fit one lapse rate for each value of this column, such as the subject").optional(),
  thresholds: z
    .array(z.number())
    .optional()
    .describe('probabilities of "yes" at which to report the level; 0.75 by default in a forced choice'),
  compare: columnOption("the --by column whose values are compared; by default the last, if it has few").optional(),
  direction: z.enum(["rising", "falling"]).optional().describe("which way the curve runs; from the data by default"),
  guess: fixed("fix the lower of free asymptotes"),
  pse: fixed("fix the PSE"),
  sigma: fixed("fix sigma"),
  beta: fixed("fix the exponent of a Weibull"),
  overdispersion: fixed("fix the overdispersion; 0 is binomial"),
  range: z
    .array(z.number())
    .optional()
    .describe("LOW,HIGH: the levels that could have been shown, which place the priors; useful after a staircase"),
  unit: z.string().max(40).optional().describe("the unit of the levels, for the figures' axes"),
  resamples: z.int().min(200).max(MOST_RESAMPLES).default(1000).describe("bootstrap resamples, with --method ml"),
});

export type PsychometricCommandOptions = z.output<typeof psychometricOptions>;

/** The options that say how to fit, apart from those that say what to read. */
export function fittingOptions(options: PsychometricCommandOptions): PsychometricOptions {
  const { sigmoid, method, lapse, thresholds, direction, guess, pse, sigma, beta, overdispersion, range } = options;
  const asymptotes = options.asymptotes.toLowerCase().replace("-", "") as Asymptotes;
  const fixedValues = { lapse, guess, pse, sigma, beta, overdispersion };
  return { sigmoid, asymptotes, method, thresholds, direction, range, resamples: options.resamples, ...fixedValues };
}
