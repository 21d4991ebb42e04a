import { dot } from "../../numeric/elementary.ts";
import type { Random } from "../../numeric/random.ts";
import { covarianceRoot } from "../../numeric/regression.ts";
import { percentileEstimate } from "../../numeric/statistics.ts";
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
  const quantities = Array.from(means, (value) => ({ value, draws: new Float64Array(count) }));
  const normals = new Float64Array(means.length);
  for (let draw = 0; draw < count; draw++) {
    for (let i = 0; i < normals.length; i++) normals[i] = random.normal() * (scales?.[draw] ?? 1);
    for (let i = 0; i < normals.length; i++) quantities[i].draws[draw] = means[i] + dot(root[i], normals);
  }
  return quantities;
}

/** The mean and variance of the finite draws. */
export function momentsOf({ draws }: Quantity): { mean: number; variance: number } {
  let [count, mean, squares] = [0, 0, 0];
  for (const draw of draws) {
    if (!Number.isFinite(draw)) continue;
    const step = draw - mean;
    mean += step / ++count;
    squares += step * (draw - mean);
  }
  return { mean, variance: squares / (count - 1) };
}
