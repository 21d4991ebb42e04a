import { logistic, logit } from "../numeric/elementary.ts";
import { normalCdf, normalPdf, normalQuantile } from "../numeric/normal.ts";

export const SIGMOIDS = ["normal", "logistic", "weibull", "gumbel"] as const;
export type SigmoidName = (typeof SIGMOIDS)[number];

/** A rising sigmoid on a standard axis: it passes 0.5 at 0, and 0.1587 and 0.8413 at points 2 apart. */
export interface Sigmoid {
  value(z: number): number;
  /** 1 - value, without the rounding. */
  complement(z: number): number;
  slope(z: number): number;
  /** The second derivative over the first. */
  bend(z: number): number;
  quantile(probability: number): number;
}

/** The height of a cumulative Gaussian one SD above its mean. */
export const ONE_SIGMA = 0.8413447460685429;

const LOGISTIC_RATE = logit(ONE_SIGMA);
/** A Weibull's exponent is this over its sigma on the log axis. */
export const GUMBEL_RATE = Math.log(Math.log(1 - ONE_SIGMA) / Math.log(ONE_SIGMA)) / 2;
const hazard = (z: number): number => Math.LN2 * Math.exp(Math.min(GUMBEL_RATE * z, 700));

const GUMBEL: Sigmoid = {
  value: (z) => -Math.expm1(-hazard(z)),
  complement: (z) => Math.exp(-hazard(z)),
  slope: (z) => GUMBEL_RATE * hazard(z) * Math.exp(-hazard(z)),
  bend: (z) => GUMBEL_RATE * (1 - hazard(z)),
  quantile: (probability) => Math.log(-Math.log1p(-probability) / Math.LN2) / GUMBEL_RATE,
};

/** The Weibull is the Gumbel on the log of the level. */
export const SIGMOID_SHAPES: Readonly<Record<SigmoidName, Sigmoid>> = {
  normal: {
    value: normalCdf,
    complement: (z) => normalCdf(-z),
    slope: normalPdf,
    bend: (z) => -z,
    quantile: normalQuantile,
  },
  logistic: {
    value: (z) => logistic(LOGISTIC_RATE * z),
    complement: (z) => logistic(-LOGISTIC_RATE * z),
    slope: (z) => LOGISTIC_RATE * logistic(LOGISTIC_RATE * z) * logistic(-LOGISTIC_RATE * z),
    bend: (z) => LOGISTIC_RATE * (1 - 2 * logistic(LOGISTIC_RATE * z)),
    quantile: (probability) => logit(probability) / LOGISTIC_RATE,
  },
  weibull: GUMBEL,
  gumbel: GUMBEL,
};

const [BELOW, ABOVE] = [GUMBEL.quantile(1 - ONE_SIGMA), GUMBEL.quantile(ONE_SIGMA)];

/** The sigma on the log axis of a Weibull whose sigma, in the units of the level, is `ratio` times its PSE. */
export function weibullLogSigma(ratio: number): number {
  // Newton's method on a rising function, from a start that is close for small and large ratios alike.
  let scale = Math.log1p(2 * ratio) / 2;
  for (let iteration = 0; iteration < 100; iteration++) {
    const [low, high] = [Math.expm1(scale * BELOW), Math.expm1(scale * ABOVE)];
    const step = (high - low - 2 * ratio) / (ABOVE * (high + 1) - BELOW * (low + 1));
    scale -= Math.max(step, -1);
    if (!(Math.abs(step) > 1e-13 * scale)) break;
  }
  return scale;
}
