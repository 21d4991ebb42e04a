import { logNormalPdf } from "../numeric/normal.ts";
import { drawIndex, type Random } from "../numeric/random.ts";
import type { Range } from "./parameter.ts";

/** A distribution over the responses to one stimulus. Responses are numbers; a choice is 1 (yes) or 0. */
export interface Prediction {
  /** The possible responses; absent when the response is continuous. */
  readonly outcomes?: readonly number[];
  /** Log probability, or log density for a continuous response. */
  logProbability(response: number): number;
  sample(random: Random): number;
}

const NO_YES: readonly number[] = [0, 1];

// Classes, because fits make millions of predictions and a class shares its methods.
class Choice implements Prediction {
  readonly outcomes = NO_YES;
  constructor(private readonly yes: number) {}
  logProbability(response: number): number {
    return Math.log(response === 1 ? this.yes : response === 0 ? 1 - this.yes : 0);
  }
  sample(random: Random): number {
    return random.uniform() < this.yes ? 1 : 0;
  }
}

class Categories implements Prediction {
  constructor(
    readonly outcomes: readonly number[],
    private readonly probabilities: ArrayLike<number>,
    private readonly lapse: number,
  ) {}
  logProbability(response: number): number {
    const index = this.outcomes.indexOf(response);
    return Math.log(index < 0 ? 0 : this.lapse / this.outcomes.length + (1 - this.lapse) * this.probabilities[index]);
  }
  sample(random: Random): number {
    const lapsed = random.uniform() < this.lapse;
    return this.outcomes[
      lapsed ? Math.floor(random.uniform() * this.outcomes.length) : drawIndex(this.probabilities, random)
    ];
  }
}

/** Yes with the given probability, except on a share `lapse` of trials, when it is yes with probability `guess`. */
export function choice(
  probability: number,
  { lapse = 0, guess = 0.5 }: { lapse?: number; guess?: number } = {},
): Prediction {
  return new Choice(lapse * guess + (1 - lapse) * (probability < 0 ? 0 : Math.min(probability, 1)));
}

/** One of several `outcomes`; a lapse picks any of them alike. */
export function categories(
  outcomes: readonly number[],
  probabilities: ArrayLike<number>,
  { lapse = 0 }: { lapse?: number } = {},
): Prediction {
  return new Categories(outcomes, probabilities, lapse);
}

export interface UniformLapse {
  lapse: number;
  /** Lapses are spread evenly over this range. Their density also serves as a floor outside it. */
  lapseRange: Range;
}

/** A continuous response from any distribution, with optional lapses. */
export function estimate(response: Prediction, lapses?: UniformLapse): Prediction {
  if (!lapses?.lapse) return response;
  const { lapse, lapseRange } = lapses;
  const width = lapseRange[1] - lapseRange[0];
  return {
    logProbability: (value) => Math.log(lapse / width + (1 - lapse) * Math.exp(response.logProbability(value))),
    sample: (random) => (random.uniform() < lapse ? lapseRange[0] + width * random.uniform() : response.sample(random)),
  };
}

/** A normally distributed continuous response, with optional lapses. */
export function normalEstimate(mean: number, sd: number, lapses?: UniformLapse): Prediction {
  return estimate(
    { logProbability: (value) => logNormalPdf(value, mean, sd), sample: (random) => mean + sd * random.normal() },
    lapses,
  );
}

/** The probability of one response, or the density there. */
export function probabilityOf(prediction: Prediction, response = 1): number {
  return Math.exp(prediction.logProbability(response));
}
