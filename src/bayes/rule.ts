/** Quadrature for functions of either sign that may jump, such as gains. */
import { InputError } from "../support/errors.ts";

export interface Stretch {
  f: (x: number) => number;
  from: number;
  to: number;
}

// The four-point Lobatto rule and its seven-point Kronrod extension. Both use the ends, so a jump shows.
const OUTER = Math.sqrt(2 / 3);
const INNER = Math.sqrt(1 / 5);
const INSET = 1e-9;
const MOST_DEPTH = 40;
const MOST_SPLITS = 200_000;

/** The summed integrals. Each part is split until its two rules agree within `tolerance` times the integral of |f|. */
export function integrateAdaptively(stretches: readonly Stretch[], tolerance: number): number {
  let size = 0;
  let splits = 0;
  const refine = (f: Stretch["f"], a: number, b: number, atA: number, atB: number, depth: number): number => {
    const middle = (a + b) / 2;
    const half = (b - a) / 2;
    const atMiddle = f(middle);
    const inner = f(middle - INNER * half) + f(middle + INNER * half);
    const outer = f(middle - OUTER * half) + f(middle + OUTER * half);
    const fine = (half * (77 * (atA + atB) + 432 * outer + 625 * inner + 672 * atMiddle)) / 1470;
    const gap = Math.abs(fine - (half * (atA + atB + 5 * inner)) / 6);
    if (!(gap > tolerance * Math.max(size, Math.abs(fine))) || depth === MOST_DEPTH) return fine;
    if (++splits > MOST_SPLITS)
      throw new InputError("The gain, or the function to average, is too rough to integrate.");
    return refine(f, a, middle, atA, atMiddle, depth + 1) + refine(f, middle, b, atMiddle, atB, depth + 1);
  };
  // The ends are read from just inside, so that a jump at a cut costs nothing.
  const ends = stretches.map(({ f, from, to }) => [f(from + INSET * (to - from)), f(to - INSET * (to - from))]);
  for (const [i, { from, to }] of stretches.entries()) {
    size += ((to - from) * (Math.abs(ends[i][0]) + Math.abs(ends[i][1]))) / 2;
  }
  let total = 0;
  for (const [i, { f, from, to }] of stretches.entries()) total += refine(f, from, to, ends[i][0], ends[i][1], 0);
  return total;
}
