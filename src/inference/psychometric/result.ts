import type { Direction } from "../../observers/psychometric.ts";
import type { Estimate, Warning } from "../../support/result.ts";

/** The binomial deviance of the maximum-likelihood curve. Many levels are taken in groups. */
export interface GoodnessOfFit {
  deviance: number;
  degreesOfFreedom: number;
  /** The chance of a deviance this large if the curve is right; null with no degrees of freedom. */
  p: number | null;
}

/** The data and the fitted curve with its 95% band, for drawing. */
export interface CurveSketch {
  points: { level: number[]; proportion: number[]; trials: number[] };
  level: number[];
  fitted: number[];
  lower: number[];
  upper: number[];
}

/** One fitted function, as plain JSON. Levels and spreads are in the units of the data. */
export interface PsychometricSummary {
  /** The level halfway between the asymptotes. */
  pse: Estimate;
  /** Half the distance from 15.87% to 84.13% of the way between the asymptotes: the SD of a cumulative Gaussian. */
  sigma: Estimate;
  /** Half the distance from 25% to 75%. */
  jnd: Estimate;
  /** The distance from 5% to 95%. */
  width: Estimate;
  /** The share of random answers if the asymptotes are equal; otherwise one less the upper asymptote. */
  lapse: Estimate;
  /** The lower asymptote. */
  guess: Estimate;
  /** Null when it is not part of the fit. */
  overdispersion: Estimate | null;
  /** For a Weibull, 1 - exp(-(level / alpha) ^ beta). */
  alpha?: Estimate;
  beta?: Estimate;
  /** The levels at which the probability of "yes" is `performance`. */
  thresholds: { performance: number; level: Estimate }[];
  direction: Direction | null;
  trials: number;
  /** Binomial, at the estimates, summed over trials with no binomial coefficients. */
  logLikelihood: number | null;
  goodnessOfFit: GoodnessOfFit | null;
  warnings: Warning[];
}

/** The second function against the first. */
export interface PsychometricDifference {
  pseDifference: Estimate;
  sigmaRatio: Estimate;
}
