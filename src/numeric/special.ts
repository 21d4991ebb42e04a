import betainc from "@stdlib/math-base-special-betainc";
import stdlibDigamma from "@stdlib/math-base-special-digamma";
import gammainc from "@stdlib/math-base-special-gammainc";
import gammaln from "@stdlib/math-base-special-gammaln";
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export const logGamma: (x: number) => number = gammaln;
export const digamma: (x: number) => number = stdlibDigamma;
export const studentCdf: (t: number, degreesOfFreedom: number) => number = tCdf;
export const studentQuantile: (probability: number, degreesOfFreedom: number) => number = tQuantile;

export function betaCdf(x: number, a: number, b: number): number {
  return betainc(x, a, b, true, false);
}

export function gammaCdf(x: number, shape: number): number {
  return gammainc(x, shape, true, false);
}

/** The upper tail, which is the p value of a chi-square test. */
export function chiSquareTail(statistic: number, degreesOfFreedom: number): number {
  return gammainc(Math.max(statistic, 0) / 2, degreesOfFreedom / 2, true, true);
}
