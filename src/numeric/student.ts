// Slow to load, so kept apart from the other special functions.
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export const studentCdf: (t: number, degreesOfFreedom: number) => number = tCdf;
export const studentQuantile: (probability: number, degreesOfFreedom: number) => number = tQuantile;
