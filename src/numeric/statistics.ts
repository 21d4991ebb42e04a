import { quickselect } from "d3-array";
import { type Estimate, estimateOf } from "../support/result.ts";
import { Z_95 } from "./normal.ts";

const ascending = (a: unknown, b: unknown): number => (a as number) - (b as number) || 0;

/** The draw of that rank, from 0, in linear time. Reorders the draws. */
export function selectRank(draws: Float64Array, rank: number): number {
  quickselect(draws, rank, 0, draws.length - 1, ascending);
  return draws[rank];
}

/** `estimate` with the central 95% of the draws; draws that are NaN are left out. */
export function percentileEstimate(estimate: number, draws: ArrayLike<number>): Estimate {
  const copy = new Float64Array(draws.length);
  let count = 0;
  for (let i = 0; i < draws.length; i++) if (!Number.isNaN(draws[i])) copy[count++] = draws[i];
  if (count === 0) return estimateOf(estimate);
  const kept = copy.subarray(0, count);
  const outside = Math.round(0.025 * (count - 1));
  return estimateOf(estimate, selectRank(kept, outside), selectRank(kept, count - 1 - outside));
}

/** A proportion with Wilson's score interval, which holds at 0 and 1. */
export function proportionEstimate(successes: number, total: number): Estimate {
  const z2 = Z_95 * Z_95;
  const centre = (successes + z2 / 2) / (total + z2);
  const half = (Z_95 * Math.sqrt((successes * (total - successes)) / total + z2 / 4)) / (total + z2);
  return estimateOf(successes / total, successes === 0 ? 0 : centre - half, successes === total ? 1 : centre + half);
}
