import fc from "fast-check";
import { expect, test } from "vitest";
import { choice, createLikelihood, createRandom, defineObserver, normalEstimate, poolTrials } from "../../src/index.ts";
import { maximiseLikelihood } from "../../src/inference/fit.ts";
import { profileIntervals } from "../../src/inference/profile.ts";
import { findRoot } from "../../src/numeric/search.ts";
import { coin, gaussian, tosses } from "./observers.ts";

const CHI_SQUARE = 3.841458820694124;

function profile(observer, trials, design) {
  const likelihood = createLikelihood(observer, trials, design);
  return profileIntervals(likelihood, maximiseLikelihood(likelihood, { randomStarts: 2 }).values).profiles;
}

test("a Gaussian mean's interval has its closed form, with the SD refitted", () => {
  fc.assert(
    fc.property(fc.integer({ min: 5, max: 300 }), fc.double({ min: 0.1, max: 8, noNaN: true }), (n, spread) => {
      const random = createRandom(n);
      const draws = Array.from({ length: n }, () => 3 + spread * random.normal());
      const mean = draws.reduce((a, b) => a + b) / n;
      const sd = Math.sqrt(draws.reduce((sum, x) => sum + (x - mean) ** 2, 0) / n);
      const half = sd * Math.sqrt(Math.exp(CHI_SQUARE / n) - 1);
      const [{ estimate }] = profile(gaussian, poolTrials(draws.map((response) => ({ stimulus: {}, response }))));
      expect((estimate.upper - mean) / half).toBeCloseTo(1, 2);
      expect((mean - estimate.lower) / half).toBeCloseTo(1, 2);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a proportion's interval is the likelihood-ratio one", () => {
  const fall = (p) => 2 * (3 * Math.log(0.15 / p) + 17 * Math.log(0.85 / (1 - p))) - CHI_SQUARE;
  const [{ estimate, atBound, identified }] = profile(coin, tosses(3, 20));
  expect(estimate.lower).toBeCloseTo(findRoot(fall, 1e-6, 0.15), 3);
  expect(estimate.upper).toBeCloseTo(findRoot(fall, 0.15, 0.99), 3);
  expect([atBound, identified]).toEqual([false, true]);
});

test("an interval holds at a bound", () => {
  const [{ estimate, atBound, identified }] = profile(coin, tosses(0, 20));
  expect([estimate.estimate, estimate.lower, atBound, identified]).toEqual([0, 0, true, true]);
  expect(estimate.upper).toBeCloseTo(1 - Math.exp(-CHI_SQUARE / 40), 3);
});

test("two factors of one product are not identified", () => {
  const design = { terms: { p: { product: ["a", "b"] } } };
  expect(profile(coin, tosses(30, 100), design).map(({ identified }) => identified)).toEqual([false, false]);
});

test("a second peak of like height widens the interval, and a higher one is reported", () => {
  const mirror = defineObserver({
    name: "mirror",
    stimulus: {},
    parameters: { x: { range: [-1, 1] } },
    predict:
      ({ x }) =>
      () =>
        choice(x * x),
  });
  const likelihood = createLikelihood(mirror, tosses(250, 1000));
  expect(profileIntervals(likelihood, [0.5]).profiles[0].estimate.lower).toBeGreaterThan(0.45);
  expect(profileIntervals(likelihood, [0.5], [[-0.5]]).profiles[0].estimate.lower).toBeLessThan(-0.5);
  const shifted = createLikelihood({ ...gaussian, predict: (p) => () => normalEstimate(p.mean, 1) }, [
    { stimulus: {}, factors: {}, responses: [0], counts: [10] },
  ]);
  expect(profileIntervals(shifted, [0.5, 1]).higher?.[0]).toBeLessThan(0.5);
});
