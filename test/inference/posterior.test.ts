import betainc from "@stdlib/math-base-special-betainc";
import { describe, expect, test } from "vitest";
import { choice, createLikelihood, createRandom, defineObserver, poolTrials } from "../../src/index.ts";
import { convergenceOf } from "../../src/inference/convergence.ts";
import { crossValidate } from "../../src/inference/cross-validation.ts";
import { selectAcrossSubjects } from "../../src/inference/group-selection.ts";
import { samplePosterior } from "../../src/inference/posterior.ts";
import { logGamma } from "../../src/numeric/gamma.ts";
import { findRoot } from "../../src/numeric/search.ts";
import { coin, gaussian, tosses } from "./observers.ts";

const logBeta = (a, b) => logGamma(a) + logGamma(b) - logGamma(a + b);
const betaCdf = (x, a, b) => betainc(x, a, b, true, false);
const betaQuantile = (p, a, b) => findRoot((x) => betaCdf(x, a, b) - p, 0, 1);

describe("posterior sampling", () => {
  test.each([
    [3, 20],
    [0, 20],
  ])("%i heads in %i give the beta posterior and its evidence", (heads, total) => {
    const likelihood = createLikelihood(coin, tosses(heads, total));
    const { parameters, converged, logEvidence } = samplePosterior(likelihood, [[heads / total]], createRandom(1));
    const [a, b] = [heads + 1, total - heads + 1];
    expect(converged).toBe(true);
    expect(parameters.p.estimate).toBeCloseTo(a / (a + b), 2);
    expect(parameters.p.upper / betaQuantile(0.975, a, b)).toBeCloseTo(1, 1);
    expect(Math.abs(logEvidence - logBeta(a, b))).toBeLessThan(0.02);
  });

  test("a prior is normalised before it enters the evidence", () => {
    const design = { parameters: { p: { logPrior: (p) => 5 + 3 * Math.log(p) } } };
    const { logEvidence } = samplePosterior(createLikelihood(coin, tosses(3, 20), design), [[0.15]], createRandom(1));
    expect(Math.abs(logEvidence - (logBeta(7, 18) - logBeta(4, 1)))).toBeLessThan(0.02);
  });

  test("a Gaussian's evidence has its closed form", () => {
    const random = createRandom(2);
    const draws = Array.from({ length: 40 }, () => 3 + 2 * random.normal());
    const mean = draws.reduce((a, b) => a + b) / 40;
    const squares = draws.reduce((sum, x) => sum + (x - mean) ** 2, 0);
    const exact =
      logGamma(19.5) - 19.5 * Math.log(Math.PI * squares) - Math.log(2 * Math.sqrt(40) * 100 * Math.log(1e4));
    const likelihood = createLikelihood(gaussian, poolTrials(draws.map((response) => ({ stimulus: {}, response }))));
    const { logEvidence, logEvidenceError } = samplePosterior(likelihood, [[mean, 2]], random);
    expect(Math.abs(logEvidence - exact)).toBeLessThan(0.03);
    expect(logEvidenceError).toBeLessThan(0.03);
  });

  test("two peaks are visited in proportion to their mass", () => {
    const lopsided = defineObserver({
      name: "lopsided",
      stimulus: {},
      parameters: { x: { range: [-1, 3] } },
      predict:
        ({ x }) =>
        () =>
          choice(x < 0 ? -x : x / 3),
    });
    const likelihood = createLikelihood(lopsided, tosses(500, 1000));
    const { draws, logEvidence } = samplePosterior(likelihood, [[-0.5], [1.5]], createRandom(1));
    const all = draws.flat();
    expect(all.filter(([x]) => x < 0).length / all.length).toBeCloseTo(0.25, 1);
    expect(Math.abs(logEvidence - logBeta(501, 501))).toBeLessThan(0.03);
  });
});

describe("convergence", () => {
  const autoregressive = (seed, shift = 0, scale = 1) => {
    const random = createRandom(seed);
    let x = 0;
    return Array.from({ length: 5000 }, () => {
      x = 0.8 * x + random.normal();
      return shift + scale * x;
    });
  };
  test("an autoregressive chain is worth (1 - r) / (1 + r) of its draws", () => {
    const { rHat, effectiveSampleSize } = convergenceOf([1, 2, 3, 4].map((seed) => autoregressive(seed)));
    expect(rHat).toBeLessThan(1.01);
    expect(Math.abs(effectiveSampleSize / (20_000 / 9) - 1)).toBeLessThan(0.15);
  });
  test("chains that differ in place or in spread are caught", () => {
    expect(convergenceOf([autoregressive(1), autoregressive(2, 1)]).rHat).toBeGreaterThan(1.04);
    expect(convergenceOf([autoregressive(1), autoregressive(2, 0, 2)]).rHat).toBeGreaterThan(1.04);
  });
});

describe("cross-validation", () => {
  test("with far more folds than trials it is leave-one-out", () => {
    const score = crossValidate(createLikelihood(coin, tosses(3, 8)), [[3 / 8]], 2000, createRandom(1));
    expect(score).toBeCloseTo(3 * Math.log(2 / 7) + 5 * Math.log(4 / 7), 1);
  });
  test("a held-out response that the refit rules out gives no finite score", () => {
    expect(crossValidate(createLikelihood(coin, tosses(1, 8)), [[1 / 8]], 4, createRandom(1))).toBe(-Infinity);
  });
});

describe("selection across subjects", () => {
  test("decisive evidence gives the beta-binomial answer", () => {
    const rows = Array.from({ length: 11 }, (_, subject) => (subject < 8 ? [0, -99] : [-99, 0]));
    const { frequencies, exceedance, protectedExceedance, omnibusRisk } = selectAcrossSubjects(rows);
    const risk = 0.5 ** 11 / (0.5 ** 11 + Math.exp(logBeta(9, 4)));
    expect(frequencies[0]).toBeCloseTo(9 / 13, 8);
    expect(exceedance[0]).toBeCloseTo(1 - betaCdf(0.5, 9, 4), 7);
    expect(omnibusRisk).toBeCloseTo(risk, 8);
    expect(protectedExceedance[0]).toBeCloseTo(exceedance[0] * (1 - risk) + risk / 2, 8);
  });
  test.each([2, 30, 500])("exceedance probabilities sum to 1 for %i subjects", (subjects) => {
    const random = createRandom(subjects);
    const rows = Array.from({ length: subjects }, () => [0, 1, 2, -9, 1].map((x) => x - 5000 + 3 * random.normal()));
    expect(selectAcrossSubjects(rows).exceedance.reduce((a, b) => a + b)).toBeCloseTo(1, 6);
  });
});
