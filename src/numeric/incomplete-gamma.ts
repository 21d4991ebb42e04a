import gammainc from "@stdlib/math-base-special-gammainc";

export function gammaCdf(x: number, shape: number): number {
  return gammainc(x, shape, true, false);
}

/** The upper tail, which is the p value of a chi-square test. */
export function chiSquareTail(statistic: number, degreesOfFreedom: number): number {
  return gammainc(Math.max(statistic, 0) / 2, degreesOfFreedom / 2, true, true);
}
