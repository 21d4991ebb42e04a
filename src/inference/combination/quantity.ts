import { covarianceRoot } from "../../numeric/cholesky.ts";
import type { Random } from "../../numeric/random.ts";
import { percentileEstimate } from "../../numeric/statistics.ts";
import { fillNormal } from "../../numeric/ziggurat.ts";
import type { Estimate } from "../../support/result.ts";

/** An estimate with draws of its uncertainty. Draws with the same index belong together. */
export interface Quantity {
  value: number;
  draws: Float64Array;
}

export const UNKNOWN: Estimate = { estimate: null, lower: null, upper: null };

/** A function of quantities, which carries their uncertainty through. */
export function derive(inputs: readonly Quantity[], f: (values: number[]) => number): Quantity {
  const values = inputs.map(({ value }) => value);
  const value = f(values);
  const draws = new Float64Array(inputs[0].draws.length);
  for (let draw = 0; draw < draws.length; draw++) {
    for (let i = 0; i < inputs.length; i++) values[i] = inputs[i].draws[draw];
    draws[draw] = f(values);
  }
  return { value, draws };
}

export function summarise(quantity: Quantity | undefined): Estimate {
  return quantity && Number.isFinite(quantity.value) ? percentileEstimate(quantity.value, quantity.draws) : UNKNOWN;
}

/** Jointly normal quantities; with `scales`, each draw's deviation is stretched by its own factor. */
export function normalQuantities(
  means: ArrayLike<number>,
  covariance: number[][],
  count: number,
  random: Random,
  scales?: Float64Array,
): Quantity[] {
  const root = covarianceRoot(covariance);
  const normals = new Float64Array(means.length * count);
  fillNormal(normals, random);
  return Array.from(means, (value, i) => {
    const draws = new Float64Array(count).fill(value);
    for (const [j, weight] of root[i].entries()) {
      for (let draw = 0; draw < count; draw++)
        draws[draw] += weight * normals[j * count + draw] * (scales ? scales[draw] : 1);
    }
    return { value, draws };
  });
}

/** The mean and variance of the finite draws. */
export function momentsOf({ draws }: Quantity): { mean: number; variance: number } {
  let count = 0;
  let mean = 0;
  let squares = 0;
  for (let i = 0; i < draws.length; i++) {
    const draw = draws[i];
    if (!Number.isFinite(draw)) continue;
    const step = draw - mean;
    mean += step / ++count;
    squares += step * (draw - mean);
  }
  return { mean, variance: squares / (count - 1) };
}
