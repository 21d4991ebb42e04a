import { chanceRate } from "../../observers/psychometric.ts";
import { GUMBEL_RATE, SIGMOID_SHAPES, type Sigmoid, weibullLogSigma } from "../../observers/sigmoids.ts";
import { checkOptions, type PsychometricOptions } from "./options.ts";

/**
 * P(yes) = floor + (1 - floor - gap) S((x - location) / scale), where x is the level, or its log for a Weibull.
 * Here a parameter is undefined when it is free.
 */
export interface Model {
  options: PsychometricOptions;
  sigmoid: Sigmoid;
  logarithmic: boolean;
  /** The floor is the gap. */
  equal: boolean;
  chance?: number;
  location?: number;
  scale?: number;
  floor?: number;
  gap?: number;
  overdispersion?: number;
  /** The most that maximum likelihood may make the floor or the gap. Without it, noise is fitted by a tiny step. */
  highestRate: number;
}

function fixedScale({ sigmoid, pse, sigma, beta }: PsychometricOptions): number | undefined {
  if (beta !== undefined) return GUMBEL_RATE / beta;
  return sigmoid === "weibull" && sigma !== undefined && pse !== undefined ? weibullLogSigma(sigma / pse) : sigma;
}

/** Checks the options and puts them in the terms of the fitting code. */
export function modelOf(options: PsychometricOptions): Model {
  checkOptions(options);
  const { sigmoid = "normal", asymptotes = "equal", method, pse, lapse, guess } = options;
  const [equal, logarithmic, chance] = [asymptotes === "equal", sigmoid === "weibull", chanceRate(asymptotes)];
  const gap = equal && lapse !== undefined ? lapse / 2 : lapse;
  const floor = chance ?? guess;
  return {
    options,
    sigmoid: SIGMOID_SHAPES[sigmoid],
    logarithmic,
    equal,
    chance,
    location: logarithmic && pse !== undefined ? Math.log(pse) : pse,
    scale: fixedScale(options),
    floor,
    gap,
    overdispersion: method === "ml" ? 0 : options.overdispersion,
    highestRate: equal ? 0.25 : floor === undefined ? 0.4 : (1 - floor) / 2,
  };
}

export const hasFreeFloor = ({ equal, floor }: Model): boolean => !equal && floor === undefined;

/** A curve on the standard axis of its data. */
export interface Curve {
  location: number;
  scale: number;
  floor: number;
  gap: number;
  falling: boolean;
}

export function heightAt({ sigmoid }: Model, { location, scale, floor, gap, falling }: Curve, x: number): number {
  const z = (x - location) / scale;
  return floor + (1 - floor - gap) * (falling ? sigmoid.complement(z) : sigmoid.value(z));
}

/** Curves that carry a fit's uncertainty: weighted draws from the posterior, or bootstrap refits. */
export interface Draws {
  location: Float64Array;
  scale: Float64Array;
  floor: Float64Array;
  gap: Float64Array;
  overdispersion: Float64Array;
  /** They sum to 1. */
  weights: Float64Array;
}

export const DRAW_COLUMNS = ["location", "scale", "floor", "gap", "overdispersion", "weights"] as const;

export function blankDraws(count: number): Draws {
  return Object.fromEntries(DRAW_COLUMNS.map((name) => [name, new Float64Array(count)])) as unknown as Draws;
}
