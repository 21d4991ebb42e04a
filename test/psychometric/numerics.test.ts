import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BlockLikelihood } from "../../src/inference/psychometric/beta-binomial.ts";
import { observe } from "../../src/inference/psychometric/counts.ts";
import { fitPsychometric, fitPsychometrics } from "../../src/inference/psychometric/fit.ts";
import { weightedQuantiles } from "../../src/inference/psychometric/intervals.ts";
import { heightAt, modelOf } from "../../src/inference/psychometric/model.ts";
import { Climber, climb } from "../../src/inference/psychometric/newton.ts";
import { linspace } from "../../src/numeric/elementary.ts";
import { logGamma } from "../../src/numeric/gamma.ts";
import { normalCdf, normalQuantile } from "../../src/numeric/normal.ts";
import { psychometricCurve } from "../../src/observers/psychometric.ts";
import { SIGMOIDS } from "../../src/observers/sigmoids.ts";
import { simulate, staircase } from "./simulate.ts";

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000);
const score = ({ levels, responses, totals }, curve) =>
  levels.reduce((total, level, i) => {
    const p = curve(level);
    return total + responses[i] * Math.log(p) + (totals[i] - responses[i]) * Math.log(1 - p);
  }, 0);

/** The mean and central 95% of a density on the midpoints of an even grid. */
function gridEstimate(values, masses) {
  const total = masses.reduce((a, b) => a + b);
  const step = values[1] - values[0];
  const quantile = (share) => {
    let [i, rest] = [0, share * total];
    while (masses[i] < rest) rest -= masses[i++];
    return values[i] + step * (rest / masses[i] - 0.5);
  };
  const estimate = values.reduce((sum, value, i) => sum + (value * masses[i]) / total, 0);
  return { estimate, lower: quantile(0.025), upper: quantile(0.975) };
}

function expectClose(found, exact) {
  for (const part of ["estimate", "lower", "upper"]) {
    expect(Math.abs(found[part] - exact[part]) / (exact.upper - exact.lower), part).toBeLessThan(0.03);
  }
}

describe("the likelihood", () => {
  it("is the beta-binomial, for blocks of any size", () => {
    const blocks = fc.tuple(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 1e5 })), between(0, 1));
    const property = fc.property(
      ...[blocks, between(-4, 4), between(0.002, 0.95), between(0, 0.1), fc.constantFrom(...SIGMOIDS), fc.boolean()],
      ([n, share], x, eta, gap, sigmoid, falling) => {
        const k = Math.round(n * share);
        const [model, curve] = [modelOf({ sigmoid }), { location: 0, scale: 1, floor: 0.01, gap: gap + 1e-4, falling }];
        const [v, p] = [1 / eta ** 2 - 1, heightAt(model, curve, x)];
        const logBeta = (a, b) => logGamma(a) + logGamma(b) - logGamma(a + b);
        const exact = logBeta(k + v * p, n - k + v * (1 - p)) - logBeta(v * p, v * (1 - p));
        const found = new BlockLikelihood({ x: [x], yes: [k], total: [n], repeats: [1] }, model.sigmoid).at(curve, eta);
        expect(Math.abs(found - exact)).toBeLessThan(1e-5 * (1 + Math.abs(exact)));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("peaks at the closed form for two levels", () => {
    const fit = fitPsychometric(
      { levels: [1, 3], responses: [20, 90], totals: [100, 100] },
      { method: "ml", lapse: 0 },
    );
    const sigma = 2 / (normalQuantile(0.9) - normalQuantile(0.2));
    expect(fit.sigma.estimate).toBeCloseTo(sigma, 6);
    expect(fit.pse.estimate).toBeCloseTo(1 - sigma * normalQuantile(0.2), 6);
    expect(fit.jnd.estimate).toBeCloseTo(sigma * normalQuantile(0.75), 6);
  });

  it("is never higher at the truth, or nearby, than at the estimate", () => {
    const shapes = fc.record({
      sigmoid: fc.constantFrom(...SIGMOIDS),
      asymptotes: fc.constantFrom("equal", "free", "3afc"),
    });
    const property = fc.property(shapes, between(0.7, 1.6), between(0.15, 0.6), fc.nat(), (shape, pse, sigma, seed) => {
      const truth = { pse, sigma, lapse: 0.04, guess: 0.05 };
      const data = simulate(seed, { ...truth, shape, levels: linspace(0.2, 2.2, 9), trials: 60 });
      const fit = fitPsychometric(data, { ...shape, method: "ml", resamples: 200 });
      expect(fit.logLikelihood).toBeGreaterThan(score(data, psychometricCurve(truth, shape)));
      fc.pre(fit.sigma.estimate !== null);
      const found = Object.fromEntries(Object.keys(truth).map((name) => [name, fit[name].estimate]));
      for (const nudge of [
        { pse: found.pse * 1.001 },
        { sigma: found.sigma * 0.999 },
        { sigma: found.sigma * 1.001 },
      ]) {
        expect(fit.logLikelihood).toBeGreaterThan(score(data, psychometricCurve({ ...found, ...nudge }, shape)));
      }
    });
    fc.assert(property, { seed: 2, numRuns: 80 });
  });

  it("has the same peak when 20,000 distinct levels are condensed", () => {
    const data = staircase(1, 20_000);
    const fit = fitPsychometric(data, { method: "ml" });
    const model = modelOf({});
    const { pooled, origin, unit } = observe(data, model);
    const climber = new Climber(pooled, model, { location: 0, scale: 0.1, floor: 0.01, gap: 0.01, falling: false });
    expect(fit.logLikelihood).toBeCloseTo(climb([climber], model), 5);
    expect(fit.sigma.estimate).toBeCloseTo(climber.curve.scale * unit, 4);
    expect(fit.pse.estimate).toBeCloseTo(origin + climber.curve.location * unit, 4);
    // With this many trials the posterior and the bootstrap must agree.
    const { sigma } = fitPsychometric(data);
    expect((sigma.upper - sigma.lower) / (fit.sigma.upper - fit.sigma.lower)).toBeCloseTo(1, 0.5);
  });
});

describe("the posterior", () => {
  const conditions = [simulate(1, { sigma: 0.5, lapse: 0.08 }), simulate(2, { sigma: 0.7, pse: 0.3, lapse: 0.08 })];
  const [pses, sigmas, gaps] = [linspace(-0.7, 1, 69), linspace(0.16, 1.5, 68), linspace(0.001, 0.199, 100)];
  // Levels half a unit apart over a range of 4, in widths of 3.29 sigmas.
  const prior = (w) =>
    w < 1 ? Math.sin(Math.PI * (w - 0.5)) ** 2 : w > 4 ? Math.cos((Math.PI * (w - 4)) / 16) ** 2 : 1;
  const [first, second] = conditions.map((data) =>
    gaps.map((gap) =>
      sigmas.map((sigma) => {
        const at = (pse) => score(data, (level) => gap + (1 - 2 * gap) * normalCdf((level - pse) / sigma));
        return prior(3.2897072539 * sigma) * pses.reduce((total, pse) => total + Math.exp(at(pse) + 130), 0);
      }),
    ),
  );
  const total = (masses) => masses.reduce((a, b) => a + b);
  const marginals = (gapPrior) => ({
    sigma: gridEstimate(
      sigmas,
      sigmas.map((_, s) => total(first.map((row, g) => row[s] * gapPrior[g]))),
    ),
    lapse: gridEstimate(
      gaps.map((gap) => 2 * gap),
      first.map((row, g) => total(row) * gapPrior[g]),
    ),
  });

  it("agrees with a sum over a grid", () => {
    const fit = fitPsychometric(conditions[0], { overdispersion: 0 });
    const exact = marginals(gaps.map((gap) => (1 - gap) ** 9));
    expectClose(fit.sigma, exact.sigma);
    expectClose(fit.lapse, exact.lapse);
  });

  it("agrees with a sum over a grid when the lapse rate is shared", () => {
    const { fits } = fitPsychometrics(conditions, { overdispersion: 0, shareLapse: true });
    const exact = marginals(gaps.map((gap, g) => (1 - gap) ** 9 * total(second[g])));
    expectClose(fits[0].sigma, exact.sigma);
    expectClose(fits[0].lapse, exact.lapse);
    expect(fits[1].lapse).toEqual(fits[0].lapse);
  });

  it("finds overdispersion between blocks at the same level", () => {
    const levels = Array.from({ length: 270 }, (_, i) => (i % 9) / 2 - 2);
    expect(fitPsychometric(simulate(1, { levels, overdispersion: 0.3 })).overdispersion.estimate).toBeCloseTo(0.3, 1);
    expect(fitPsychometric(simulate(1, { levels })).overdispersion.upper).toBeLessThan(0.1);
  });
});

describe("the fit", () => {
  it("is the same for counts and for their trials in any order", () => {
    const data = simulate(3, { trials: 10 });
    const trials = data.levels.flatMap((level, i) => linspace(0, 9, 10).map((k) => [level, k < data.responses[i]]));
    const expected = JSON.stringify(fitPsychometric(data));
    const property = fc.property(fc.shuffledSubarray(trials, { minLength: 90 }), (order) => {
      const found = fitPsychometric({ levels: order.map(([x]) => x), responses: order.map(([, yes]) => yes) });
      expect(JSON.stringify(found)).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });

  it("gives a Weibull's alpha and beta, and takes blank trials at level 0", () => {
    const levels = [0, 0.5, 1, 1.5, 2, 3, 5];
    const curve = (level) => 0.5 + 0.49 * (1 - Math.exp(-((level / 1.6) ** 3)));
    const data = { levels, responses: levels.map((x) => Math.round(1e6 * curve(x))), totals: levels.map(() => 1e6) };
    for (const options of [{ method: "ml" }, {}, { beta: 3 }]) {
      const fit = fitPsychometric(data, { sigmoid: "weibull", asymptotes: "2afc", ...options });
      expect(fit.alpha.estimate).toBeCloseTo(1.6, 2);
      expect(fit.beta.estimate).toBeCloseTo(3, 1);
      expect(curve(fit.thresholds[0].level.estimate)).toBeCloseTo(0.75, 2);
      expect(fit.predict(0)).toBe(0.5);
    }
  });

  it.each([
    [{ levels: [1, 2], responses: [1] }, {}, /same length/],
    [{ levels: [1, 2], responses: [1, 2] }, {}, /index 1, the response 2/],
    [{ levels: ["1", 2], responses: [1, 0] }, {}, /index 0, the level 1 is not a finite number/],
    [{ levels: [-1, 2], responses: [1, 0] }, { sigmoid: "weibull" }, /use the Gumbel/],
    [simulate(1), { laps: 0 }, /Did you mean "lapse"/],
    [simulate(1), { lapse: 2 }, /"lapse" cannot be 2/],
    [simulate(1), { thresholds: [75] }, /such as 0.75/],
    [simulate(1), { guess: 0.1 }, /"asymptotes" to free/],
  ])("refuses bad input: %#", (data, options, message) => {
    expect(() => fitPsychometric(data, options)).toThrow(message);
  });

  it("selects weighted quantiles as sorting would", () => {
    const value = fc.oneof(fc.double({ noNaN: true }), fc.integer({ min: 0, max: 5 }));
    const entries = fc.array(fc.tuple(value, fc.integer({ min: 1, max: 9 })), { minLength: 1, maxLength: 200 });
    const property = fc.property(entries, between(0.001, 0.999), (pairs, share) => {
      const all = pairs.flatMap(([x, count]) => Array(count).fill(x)).sort((a, b) => a - b || 0);
      const rank = Math.floor(share * all.length);
      const [values, weights] = [pairs.map(([x]) => x), pairs.map(([, count]) => count / all.length)];
      expect(weightedQuantiles(values, weights, [(rank + 0.5) / all.length])[0] + 0).toBe(all[rank] + 0);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
