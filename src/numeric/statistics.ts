import { type Estimate, estimateOf } from "../support/result.ts";
import { Z_95 } from "./normal.ts";

/**
 * The draw of that rank, from 0, by Hoare's selection. Reorders the draws. d3's version calls a comparator, which
 * made it a tenth of a whole cue analysis.
 */
export function selectRank(draws: Float64Array, rank: number): number {
  let left = 0;
  let right = draws.length - 1;
  while (left < right) {
    const pivot = draws[rank];
    let i = left;
    let j = right;
    while (i <= j) {
      while (draws[i] < pivot) i++;
      while (pivot < draws[j]) j--;
      if (i > j) break;
      const held = draws[i];
      draws[i++] = draws[j];
      draws[j--] = held;
    }
    if (j < rank) left = i;
    if (rank < i) right = j;
  }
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
