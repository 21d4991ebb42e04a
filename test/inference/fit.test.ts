import { expect, test } from "vitest";
import { createRandom, fitObserver, poolTrials } from "../../src/index.ts";
import { coin, gaussian } from "./observers.ts";

const random = createRandom(3);
const draws = Array.from({ length: 200 }, () => 7 + 2 * random.normal());
const mean = draws.reduce((a, b) => a + b) / 200;
const sd = Math.sqrt(draws.reduce((sum, x) => sum + (x - mean) ** 2, 0) / 200);
const trials = poolTrials(draws.map((response) => ({ stimulus: {}, response })));

test("the fit of a Gaussian is the sample's mean and SD", () => {
  const fit = fitObserver(gaussian, trials);
  expect(fit.parameters.mean).toBeCloseTo(mean, 4);
  expect(fit.parameters.sd).toBeCloseTo(sd, 4);
  expect(fit.startsAgreeing).toBe(fit.starts);
});

test("a rough observer is fitted without gradients", () => {
  expect(fitObserver({ ...gaussian, rough: true }, trials).parameters.mean).toBeCloseTo(mean, 1);
});

test("a bound holds, and the other parameter adapts to it", () => {
  const { parameters } = fitObserver(gaussian, trials, { design: { parameters: { mean: { range: [0, 5] } } } });
  expect(parameters.mean).toBe(5);
  expect(parameters.sd).toBeCloseTo(Math.hypot(sd, mean - 5), 4);
});

test("a parameter split by a factor gives each level's proportion", () => {
  const tosses = [
    { stimulus: {}, factors: { side: "a" }, responses: [0, 1], counts: [7, 3] },
    { stimulus: {}, factors: { side: "b" }, responses: [0, 1], counts: [2, 8] },
  ];
  const { parameters } = fitObserver(coin, tosses, { design: { terms: { p: { by: "side" } } } });
  expect(parameters["p[a]"]).toBeCloseTo(0.3, 4);
  expect(parameters["p[b]"]).toBeCloseTo(0.8, 4);
  expect(fitObserver(coin, tosses, { design: { terms: { p: 0.5 } } }).logLikelihood).toBeCloseTo(
    20 * Math.log(0.5),
    10,
  );
});
