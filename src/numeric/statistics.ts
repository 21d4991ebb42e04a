import { quantileSorted } from "d3-array";
import { type Estimate, estimateOf } from "../support/result.ts";
import { Z_95 } from "./normal.ts";

/** `estimate` with the central 95% of the draws; draws that are NaN are left out. */
export function percentileEstimate(estimate: number, draws: ArrayLike<number>): Estimate {
  const sorted = Float64Array.from(draws)
    .filter((draw) => !Number.isNaN(draw))
    .sort();
  const at = (probability: number): number => quantileSorted(sorted as unknown as number[], probability) ?? Number.NaN;
  return estimateOf(estimate, at(0.025), at(0.975));
}

/** A proportion with Wilson's score interval, which holds at 0 and 1. */
export function proportionEstimate(successes: number, total: number): Estimate {
  const z2 = Z_95 * Z_95;
  const centre = (successes + z2 / 2) / (total + z2);
  const half = (Z_95 * Math.sqrt((successes * (total - successes)) / total + z2 / 4)) / (total + z2);
  return estimateOf(successes / total, successes === 0 ? 0 : centre - half, successes === total ? 1 : centre + half);
}
