import { defineObserver } from "../../src/model/observer.ts";
import { categories } from "../../src/model/prediction.ts";
import { normalCdf } from "../../src/numeric/normal.ts";

/** "Left", "same" or "right" of an offset, seen with noise that grows with eccentricity. */
export function ternaryProbabilities(offset, eccentricity, bias, sigma, criterion) {
  const noise = sigma * (1 + eccentricity / 10);
  const left = normalCdf((bias - criterion - offset) / noise);
  const right = normalCdf((offset - bias - criterion) / noise);
  return [left, 1 - left - right, right].map((probability) => 0.01 + 0.97 * probability);
}

export const ternaryObserver = defineObserver({
  name: "ternary",
  stimulus: { offset: {}, eccentricity: {} },
  parameters: { bias: { range: [-5, 5] }, sigma: { range: [0.01, 10], scale: "log" }, criterion: { range: [0, 5] } },
  predict:
    ({ bias, sigma, criterion }) =>
    ({ offset, eccentricity }) =>
      categories([-1, 0, 1], ternaryProbabilities(offset, eccentricity, bias, sigma, criterion)),
});
