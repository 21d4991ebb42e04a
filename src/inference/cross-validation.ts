import { greatest } from "d3-array";
import { dot } from "../numeric/elementary.ts";
import type { Maximum } from "../numeric/maximise.ts";
import type { Random } from "../numeric/random.ts";
import { climb } from "./climb.ts";
import { type Likelihood, LOG_IMPOSSIBLE } from "./likelihood.ts";
import { pointOf, valuesAt } from "./objective.ts";

/** The same likelihood with other numbers of trials in its cells. */
function withCounts(likelihood: Likelihood, counts: Float64Array): Likelihood {
  const cells = new Float64Array(counts.length);
  const logLikelihood = (values: ArrayLike<number>): number => {
    likelihood.fillCells(values, cells);
    return dot(counts, cells);
  };
  return { ...likelihood, counts, logLikelihood };
}

/** Deals each cell's trials to the folds at random. */
function dealFolds(counts: Float64Array, folds: number, random: Random): Float64Array[] {
  const left = counts.slice();
  return Array.from({ length: folds }, (_, fold) => {
    const dealt = left.map((count) => (fold === folds - 1 ? count : random.binomial(count, 1 / (folds - fold))));
    for (let cell = 0; cell < left.length; cell++) left[cell] -= dealt[cell];
    return dealt;
  });
}

/**
 * The log-likelihood of every trial under a fit that did not see it; -Infinity if such a fit rules one out. Each refit
 * climbs from all of `peaks`. Give rival models the same stream of `random`, and they get the same folds.
 */
export function crossValidate(
  likelihood: Likelihood,
  peaks: readonly ArrayLike<number>[],
  folds: number,
  random: Random,
): number {
  const cells = new Float64Array(likelihood.counts.length);
  let total = 0;
  for (const heldOut of dealFolds(likelihood.counts, folds, random)) {
    const training = withCounts(
      likelihood,
      likelihood.counts.map((count, cell) => count - heldOut[cell]),
    );
    const climbs = peaks.map((values) => climb(training, pointOf(likelihood, values), { tolerance: 1e-4 }));
    const { point } = greatest(climbs, ({ value }) => value) as Maximum;
    likelihood.fillCells(valuesAt(likelihood, point), cells);
    if (cells.some((score, cell) => score === LOG_IMPOSSIBLE && heldOut[cell] > 0)) return Number.NEGATIVE_INFINITY;
    total += dot(heldOut, cells);
  }
  return total;
}
