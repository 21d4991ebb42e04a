import { clamp } from "../../numeric/elementary.ts";
import { blankCounts, type Counts, firstCounts, sortedCounts } from "./counts.ts";
import type { Curve } from "./model.ts";

/** Up to this many distinct levels, sums over them are taken term by term. */
export const MOST_LEVELS = 512;
const STRETCHES_PER_UNIT = 8;

/** Calls `visit` on stretches of levels: short where the curve changes, and ever longer towards its asymptotes. */
function eachStretch(x: Float64Array, { location, scale }: Curve, visit: (from: number, to: number) => void): void {
  // A flat curve's peak is poorly placed, so the stretches stay short enough for steeper ones.
  const reach = clamp(scale, 1e-9, 0.25);
  const centre = clamp(location, x[0], x[x.length - 1]);
  for (let from = 0, to = 0; from < x.length; from = to) {
    const index = Math.floor(STRETCHES_PER_UNIT * Math.asinh((x[from] - centre) / reach));
    const end = centre + reach * Math.sinh((index + 1) / STRETCHES_PER_UNIT);
    do to++;
    while (to < x.length && x[to] < end);
    visit(from, to);
  }
}

/** The two-point Gauss rule: levels and weights with the same count, mean, variance and skew as the trials. */
function gaussPair(x: Float64Array, counts: Float64Array, from: number, to: number): number[][] {
  let [count, mean, second, third] = [0, 0, 0, 0];
  for (let i = from; i < to; i++) {
    count += counts[i];
    mean += counts[i] * (x[i] - x[from]);
  }
  if (count === 0) return [];
  mean = x[from] + mean / count;
  for (let i = from; i < to; i++) {
    const offset = x[i] - mean;
    second += counts[i] * offset * offset;
    third += counts[i] * offset * offset * offset;
  }
  if (second < 1e-26 * count) return [[mean, count]];
  const shift = third / second / 2;
  const half = Math.sqrt(shift * shift + second / count);
  return [-half, half].map((side) => [mean + shift + side, (count * (1 - shift / side)) / 2]);
}

/**
 * A few hundred weighted trials with the same likelihood as all of them, for curves like `near`. The log-likelihood
 * is a smooth function summed over the levels of each response, so a quadrature rule can stand in for the sum.
 */
export function condense({ x, yes, total }: Counts, near: Curve): Counts {
  const no = total.map((trials, i) => trials - yes[i]);
  const entries: number[][] = [];
  eachStretch(x, near, (from, to) => {
    for (const [level, weight] of gaussPair(x, yes, from, to)) entries.push([level, weight, weight]);
    for (const [level, weight] of gaussPair(x, no, from, to)) entries.push([level, 0, weight]);
  });
  return sortedCounts(entries);
}

/** A design with whole numbers of trials at few levels, from which to simulate experiments like the real one. */
export function coarsen({ x, yes, total }: Counts, near: Curve): Counts {
  const coarse = blankCounts(x.length);
  let size = 0;
  eachStretch(x, near, (from, to) => {
    for (let i = from; i < to; i++) {
      coarse.x[size] += total[i] * x[i];
      coarse.yes[size] += yes[i];
      coarse.total[size] += total[i];
    }
    coarse.x[size] /= coarse.total[size];
    size++;
  });
  return firstCounts(coarse, size);
}
