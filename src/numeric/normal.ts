import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";

export const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);
const PEAK_DENSITY = 1 / Math.sqrt(2 * Math.PI);
/** Half-width of a 95% interval, in SDs. */
export const Z_95 = 1.959963984540054;

export function normalPdf(z: number): number {
  return PEAK_DENSITY * Math.exp(-0.5 * z * z);
}

export function logNormalPdf(x: number, mean = 0, sd = 1): number {
  const z = (x - mean) / sd;
  return -0.5 * z * z - Math.log(sd) - LOG_SQRT_2PI;
}

/** Accurate to rounding, in relative terms, far into the lower tail. */
export function normalCdf(z: number): number {
  return 0.5 * erfc(-z * Math.SQRT1_2);
}

export function normalQuantile(probability: number): number {
  return -Math.SQRT2 * erfcinv(2 * probability);
}
