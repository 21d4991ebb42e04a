import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { categorical, mixture, multivariateNormal, pointMass, poissonPopulation } from "../../src/bayes/compound.ts";
import {
  custom,
  logNormal,
  normal,
  studentT,
  uniform,
  vonMises,
  wrappedNormal,
} from "../../src/bayes/distributions.ts";
import { defineModel } from "../../src/bayes/model.ts";
import { infer } from "../../src/bayes/posterior.ts";
import { scaledBesselI0 } from "../../src/numeric/bessel.ts";
import { logNormalPdf, normalCdf, normalPdf, Z_95 } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { byCue, linearModel } from "../../src/observers/ideal/linear.ts";
import { twoSourceModel } from "../../src/observers/ideal/two-sources.ts";
import { between, bruteForce, check, logBetween } from "./support.ts";

const oneVariable = (range, cues, prior = undefined) =>
  defineModel({ scene: { x: { range } }, priors: { x: prior }, cues });

describe("normal parts", () => {
  const cues = fc.array(fc.tuple(between(-100, 100), logBetween(1e-3, 30)), { minLength: 1, maxLength: 6 });

  test("give the linear rule, with a prior as one more cue", () => {
    check(cues, between(-50, 50), logBetween(0.1, 50), (list, mean, sd) => {
      const model = linearModel(
        [-500, 500],
        list.map(([, own]) => own),
        { mean, sd },
      );
      const x = infer(model, byCue(list.map(([value]) => value))).marginal("value");
      const all = [...list, [mean, sd]];
      const reliability = all.reduce((sum, [, own]) => sum + own ** -2, 0);
      const estimate = all.reduce((sum, [value, own]) => sum + value / own ** 2, 0) / reliability;
      const spread = reliability ** -0.5;
      expect(x.sd / spread).toBeCloseTo(1, 3);
      for (const value of [x.mean, x.median, x.interval()[1] - Z_95 * spread])
        expect((value - estimate) / spread).toBeCloseTo(0, 3);
      expect((x.mode - estimate) / spread).toBeCloseTo(0, 2);
    });
  });

  test("give the right evidence for narrow cues 50 SDs apart", () => {
    const posterior = infer(linearModel([0, 1000], [0.1, 0.1]), { cue1: 333, cue2: 338 });
    expect(posterior.marginal("value").mean).toBeCloseTo(335.5, 7);
    expect(posterior.logEvidence).toBeCloseTo(logNormalPdf(5, 0, 0.1 * Math.SQRT2) - Math.log(1000), 5);
  });

  test("work with four variables on a narrow ridge", () => {
    const range = [-100, 100];
    const model = defineModel({
      scene: { a: { range }, b: { range }, c: { range }, d: { range } },
      priors: {
        a: normal(1, 2),
        b: ({ a }) => normal(a, 0.1),
        c: ({ b }) => normal(b, 0.2),
        d: ({ a, c }) => normal(a + c, 0.1),
      },
      cues: { seen: ({ d }) => normal(d, 1) },
    });
    const posterior = infer(model, { seen: 7 });
    const variance = 16 + 0.01 + 0.04 + 0.01 + 1;
    expect(posterior.marginal("a").mean).toBeCloseTo(1 + (8 / variance) * 5, 5);
    expect(posterior.marginal("d").sd ** 2).toBeCloseTo((variance - 1) / variance, 5);
    expect(posterior.logEvidence).toBeCloseTo(logNormalPdf(7, 2, Math.sqrt(variance)), 5);
  });
});

describe("any shape", () => {
  const SHAPES = {
    normal: (x, sd) => normal(x, sd),
    student: (x, sd) => studentT(x, sd, 3),
    weber: (x, sd) => normal(x, (sd * x) / 50),
    logNormal: (x, sd) => logNormal(x, sd / 50),
    mixed: (x, sd) => mixture({ near: [0.7, normal(x, sd)], far: [0.3, normal(x + 5, 20)] }),
    laplace: (x, sd) => custom((value) => -Math.abs(value - x) / sd),
    wavy: (x, sd) => normal(x + 12 * Math.sin(x / 6), sd),
    folded: (x, sd) => normal(20 + (x - 47) ** 2 / 20, sd),
  };
  const cue = fc.tuple(fc.constantFrom(...Object.keys(SHAPES)), between(20, 80), logBetween(0.1, 10));
  const cues = fc.array(cue, { minLength: 1, maxLength: 3 });
  const marginalOf = (list, unit = 1, shift = 0) => {
    const likelihoods = list.map(
      ([shape, , sd]) =>
        ({ x }) =>
          SHAPES[shape]((x - shift) / unit, sd),
    );
    return infer(
      oneVariable([shift, shift + 100 * unit], byCue(likelihoods)),
      byCue(list.map(([, value]) => value)),
    ).marginal("x");
  };

  test("agrees with a fine grid", () => {
    check(
      cues,
      (list) => {
        const logAt = (x) => list.reduce((sum, [shape, value, sd]) => sum + SHAPES[shape](x, sd).logDensity(value), 0);
        const [found, wanted] = [marginalOf(list), bruteForce(logAt, 0, 100, 20_000)];
        expect(Math.abs(found.mean - wanted.mean) / wanted.sd).toBeLessThan(1e-3);
        expect(Math.abs(found.sd - wanted.sd)).toBeLessThan(2e-3 * wanted.sd + 1e-3);
        expect(logAt(found.mode)).toBeGreaterThan(wanted.peak - 0.01);
      },
      40,
    );
  });

  test("does not depend on the order of cues or on units", () => {
    check(cues, logBetween(1e-6, 1e6), between(-1000, 1000), (list, unit, shift) => {
      const [plain, other] = [marginalOf(list), marginalOf(list.toReversed(), unit, shift * unit)];
      expect((other.mean / unit - shift - plain.mean) / plain.sd).toBeCloseTo(0, 3);
      expect(other.sd / unit / plain.sd).toBeCloseTo(1, 3);
    });
  });

  test("finds a narrow peak that a user's function hides on a plateau", () => {
    const spike = ({ x }) => custom((value) => Math.log(0.5 * Math.exp(logNormalPdf(value, x, 0.1)) + 0.005));
    const x = infer(oneVariable([0, 100], { spike }), { spike: 37.123 }).marginal("x");
    expect(x.mean).toBeCloseTo((37.123 + 50) / 2, 2);
    expect(x.mode).toBeCloseTo(37.123, 3);
  });

  test("finds a narrow flat likelihood", () => {
    const x = infer(oneVariable([0, 100], { box: ({ x }) => uniform(x - 0.05, x + 0.05) }), { box: 61.7 }).marginal(
      "x",
    );
    expect(x.mean).toBeCloseTo(61.7, 4);
    expect(x.sd * Math.sqrt(12)).toBeCloseTo(0.1, 4);
  });

  test("is not fooled by a period that fits the first scan", () => {
    const model = oneVariable([0, 16], { wave: ({ x }) => normal(Math.cos(2 * Math.PI * x), 1) });
    const wanted = bruteForce((x) => logNormalPdf(1, Math.cos(2 * Math.PI * x), 1), 0, 16, 4000);
    expect(infer(model, { wave: 1 }).logEvidence).toBeCloseTo(wanted.logMass - Math.log(16), 3);
  });

  test("integrates a curved ridge as a fine grid does", () => {
    check(
      between(2, 30),
      logBetween(0.2, 2),
      logBetween(0.3, 5),
      (product, sd, priorSd) => {
        const model = defineModel({
          scene: { a: { range: [0, 10] }, b: { range: [0, 10] } },
          priors: { b: normal(4, priorSd) },
          cues: { product: ({ a, b }) => normal(a * b, sd) },
        });
        // Over a, the likelihood integrates to a difference of normal integrals.
        const logAt = (b) =>
          logNormalPdf(b, 4, priorSd) + Math.log((normalCdf((10 * b - product) / sd) - normalCdf(-product / sd)) / b);
        const wanted = bruteForce(logAt, 0, 10, 4000);
        const posterior = infer(model, { product });
        expect((posterior.marginal("b").mean - wanted.mean) / wanted.sd).toBeCloseTo(0, 3);
        expect(posterior.expect(({ b }) => b) - wanted.mean).toBeCloseTo(0, 3);
      },
      30,
    );
  });
});

describe("circles", () => {
  const circle = (period, cues) => defineModel({ scene: { angle: { range: [0, period], circular: true } }, cues });

  test("von Mises cues add as vectors, across the seam too", () => {
    check(
      fc.constantFrom(180, 360),
      between(0, 1),
      between(-0.3, 0.3),
      logBetween(0.5, 1e4),
      logBetween(0.5, 1e4),
      (period, turn, gap, k1, k2) => {
        const model = circle(period, {
          a: ({ angle }) => vonMises(angle, k1, period),
          b: ({ angle }) => vonMises(angle, k2, period),
        });
        const posterior = infer(model, { a: turn * period, b: (turn + gap) * period });
        const [x, y] = [k1 + k2 * Math.cos(2 * Math.PI * gap), k2 * Math.sin(2 * Math.PI * gap)];
        const { mean, median, sd } = posterior.marginal("angle");
        for (const value of [mean, median]) {
          const miss = value / period - turn - Math.atan2(y, x) / (2 * Math.PI);
          expect(((miss - Math.round(miss)) * period) / sd).toBeCloseTo(0, 3);
        }
        const logI0 = (k) => k + Math.log(scaledBesselI0(k));
        expect(posterior.logEvidence).toBeCloseTo(
          logI0(Math.hypot(x, y)) - logI0(k1) - logI0(k2) - 2 * Math.log(period),
          3,
        );
      },
      40,
    );
  });

  test("a wrapped normal keeps its SD, and a flat circle has no mean", () => {
    const model = circle(180, { line: ({ angle }) => wrappedNormal(angle, 40, 180) });
    expect(infer(model, { line: 179 }).marginal("angle").sd).toBeCloseTo(40, 2);
    expect(infer(model).marginal("angle").mean).toBeNaN();
  });
});

describe("mixtures and discrete variables", () => {
  test("causal inference agrees with its closed form", () => {
    const sigma = logBetween(0.2, 20);
    check(
      between(-40, 40),
      between(-40, 40),
      sigma,
      sigma,
      between(0.01, 0.99),
      logBetween(2, 50),
      (cue1, cue2, sigma1, sigma2, pCommon, priorSd) => {
        const posterior = infer(twoSourceModel([-600, 600], { sigma1, sigma2, pCommon, priorSd, priorMean: 0 }), {
          cue1,
          cue2,
        });
        const shrink = priorSd ** 2 / (priorSd ** 2 + sigma1 ** 2);
        const [alone, variance] = [shrink * cue1, shrink * sigma1 ** 2];
        const gain = variance / (variance + sigma2 ** 2);
        const fused = alone + gain * (cue2 - alone);
        const logRatio =
          logNormalPdf(cue2, alone, Math.sqrt(variance + sigma2 ** 2)) -
          logNormalPdf(cue2, 0, Math.hypot(sigma2, priorSd));
        const common = 1 / (1 + ((1 - pCommon) / pCommon) * Math.exp(-logRatio));
        const first = posterior.marginal("source1");
        expect(posterior.components("source2").common).toBeCloseTo(common, 5);
        expect(first.mean).toBeCloseTo(common * fused + (1 - common) * alone, 4);
        const below =
          common * normalCdf((first.median - fused) / Math.sqrt(variance * (1 - gain))) +
          (1 - common) * normalCdf((first.median - alone) / Math.sqrt(variance));
        expect(below).toBeCloseTo(0.5, 5);
      },
    );
  });

  const spikeAndSlab = oneVariable(
    [-20, 20],
    { seen: ({ x }) => normal(x, 1) },
    mixture({ still: [0.8, pointMass(0)], moving: [0.2, normal(0, 3)] }),
  );

  test("a point mass keeps its share", () => {
    const posterior = infer(spikeAndSlab, { seen: 1.5 });
    const [still, moving] = [0.8 * normalPdf(1.5), 0.2 * Math.exp(logNormalPdf(1.5, 0, Math.sqrt(10)))];
    const x = posterior.marginal("x");
    expect(posterior.logEvidence).toBeCloseTo(Math.log(still + moving), 6);
    expect(x.pointMasses).toEqual([{ at: 0, probability: expect.closeTo(still / (still + moving), 6) }]);
    expect([x.mode, x.median]).toEqual([0, 0]);
    expect(x.mean).toBeCloseTo((1.35 * moving) / (still + moving), 6);
    expect(posterior.given({ x: 0 }).components("x")).toEqual({ still: 1 });
    expect(posterior.given({ x: 1 }).components("x")).toEqual({ moving: 1 });
  });

  test("a hidden aspect ratio gives what integrating it by hand does", () => {
    const model = defineModel({
      scene: { slant: { range: [0, 90] }, ratio: { range: [-1, 3] } },
      priors: { ratio: mixture({ circle: [0.9, pointMass(1)], ellipse: [0.1, normal(1, 0.25)] }) },
      cues: {
        aspect: ({ slant, ratio }) => normal(ratio * Math.cos((slant * Math.PI) / 180), 0.03),
        disparity: ({ slant }) => normal(slant, 3.5),
      },
    });
    const posterior = infer(model, { aspect: Math.SQRT1_2, disparity: 35 });
    expect(posterior.marginal("slant").mean).toBeCloseTo(39.90864, 3);
    expect(posterior.components("ratio").circle).toBeCloseTo(0.7462707, 4);
  });

  test("discrete variables and measurements follow Bayes' rule", () => {
    const model = defineModel({
      scene: { beeps: { levels: [1, 2] }, loud: { levels: ["no", "yes"] } },
      priors: { beeps: categorical({ 1: 0.25, 2: 0.75 }) },
      cues: {
        heard: ({ beeps, loud }) => (loud === "yes" ? categorical({ [beeps]: 1 }) : categorical({ 1: 0.5, 2: 0.5 })),
      },
    });
    const posterior = infer(model, { heard: 1 });
    expect(posterior.probabilities("beeps")[1]).toBeCloseTo(0.5, 12);
    expect(posterior.given({ loud: "no" }).probabilities("beeps")[1]).toBeCloseTo(0.25, 12);
    expect(posterior.logEvidence).toBeCloseTo(Math.log(0.375), 12);
  });

  test("a variable that is read only in part of the range is still tracked", () => {
    const model = defineModel({
      scene: { a: { range: [-8, 8] }, b: { range: [-8, 8] } },
      priors: { a: normal(0, 1), b: normal(0, 1) },
      cues: { seen: (scene) => normal(scene.a > 1 ? scene.b : 0, 1) },
    });
    const [high, low] = [normalCdf(-1) * Math.exp(logNormalPdf(2, 0, Math.SQRT2)), normalCdf(1) * normalPdf(2)];
    expect(infer(model, { seen: 2 }).marginal("b").mean).toBeCloseTo(high / (high + low), 3);
  });
});

describe("questions to a posterior", () => {
  const range = [-30, 30];
  const pair = defineModel({
    scene: { a: { range }, b: { range } },
    priors: { a: normal(0, 2), b: ({ a }) => normal(a, 1) },
    cues: { first: ({ a }) => normal(a, 2), second: ({ b }) => normal(b, 1) },
  });

  test("conditioning, and multiplying in steps", () => {
    expect(infer(pair).given({ b: 5 }).marginal("a").mean).toBeCloseTo(4, 6);
    const atOnce = infer(pair, { first: 1, second: 3 }).marginal("a");
    expect(infer(pair, { first: 1 }).observe({ second: 3 }).marginal("a").mean).toBe(atOnce.mean);
    const updated = oneVariable(range, { first: ({ x }) => normal(x, 2) }, infer(pair, { second: 3 }).marginal("a"));
    expect(infer(updated, { first: 1 }).marginal("x").mean).toBeCloseTo(atOnce.mean, 6);
  });

  test("expectations, maps and samples of two variables", () => {
    const prior = infer(pair);
    expect(prior.expect(({ a, b }) => a * b)).toBeCloseTo(4, 4);
    expect(prior.expect(({ a, b }) => (b > a + 1 ? 1 : 0))).toBeCloseTo(normalCdf(-1), 4);
    expect(prior.map("a", [0, 1], "b", [2])[1]).toBeCloseTo((normalPdf(0.5) / 2) * normalPdf(1), 6);
    const random = createRandom(1);
    const draws = Array.from({ length: 3000 }, () => prior.sample(random));
    expect(draws.reduce((sum, { a }) => sum + a * a, 0) / 3000 / 4).toBeCloseTo(1, 1);
    expect(draws.reduce((sum, { a, b }) => sum + (b - a) ** 2, 0) / 3000).toBeCloseTo(1, 1);
  });

  test("Poisson counts give the gamma posterior", () => {
    const x = infer(oneVariable([0, 50], { spikes: ({ x }) => poissonPopulation([x, 2 * x]) }), {
      spikes: [3, 8],
    }).marginal("x");
    expect(x.mean).toBeCloseTo(4, 4);
    expect(x.sd ** 2).toBeCloseTo(12 / 9, 3);
  });

  test("mass at the end of a range is reported, unless the end is a real limit", () => {
    const cues = { seen: ({ x }) => normal(x, 1) };
    const warningsAt = (seen, more = {}) =>
      infer(defineModel({ scene: { x: { range: [0, 10], ...more } }, cues }), { seen }).warnings();
    expect(warningsAt(5)).toEqual([]);
    for (const seen of [9, 60])
      expect(warningsAt(seen)).toEqual([{ code: "mass-at-edge", message: expect.stringMatching(/upper end.*"x"/) }]);
    expect(warningsAt(9, { bounded: true })).toEqual([]);
  });
});

describe("an impossible model names the part", () => {
  const ask =
    (cue, seen = 1, prior = undefined) =>
    () =>
      infer(oneVariable([0, 10], { seen: cue }, prior), { seen }).marginal("x").mean;
  const names = "abcdefgh".split("");
  const many = (variable) => () =>
    infer(defineModel({ scene: Object.fromEntries(names.map((name) => [name, variable])), cues: {} })).logEvidence;
  const noise = createRandom(1);

  test.each([
    ["zero evidence", ask(({ x }) => uniform(x, x + 1), 50), /evidence is zero.*cue "seen"/],
    ["a negative SD", ask(({ x }) => normal(x, x - 1)), /cue "seen", at x = .*SD must be a finite number above 0/],
    [
      "a bad covariance",
      ask(
        ({ x }) =>
          multivariateNormal(
            [x, x],
            [
              [1, 2],
              [2, 1],
            ],
          ),
        [1, 2],
      ),
      /cue "seen".*not positive definite/,
    ],
    ["an undefined density", ask(({ x }) => custom(() => Math.log(x - 1))), /cue "seen", at x = .*NaN/],
    ["no distribution", ask(({ x }) => x), /cue "seen".*must give a distribution/],
    ["a list for a number", ask(({ x }) => normal(x, 1), [1, 2]), /cue "seen"/],
    ["a missing measurement", ask(({ x }) => normal(x, 1), Number.NaN), /cue "seen" is NaN/],
    ["a cue without noise", ask(({ x }) => pointMass(x)), /cue "seen".*point mass/],
    ["a point mass out of range", ask(({ x }) => normal(x, 1), 1, pointMass(11)), /prior of "x".*outside its range/],
    ["weights that do not sum to 1", ask(({ x }) => mixture({ a: [0.5, normal(x, 1)] })), /cue "seen".*sum to 1/],
    ["a random model", ask(({ x }) => normal(x + noise.normal(), 1)), /"x" needs too many nodes/],
    [
      "a misspelt level",
      () =>
        infer(
          defineModel({
            scene: { side: { levels: ["left", "right"] } },
            priors: { side: categorical({ left: 0.5, rihgt: 0.5 }) },
            cues: {},
          }),
        ),
      /prior of "side".*Did you mean "right"/,
    ],
    ["too many variables", many({ range: [0, 1] }), /"a", .*"h" needs too many nodes/],
    ["too many levels", many({ levels: [1, 2, 3, 4] }), /too many nodes/],
    ["a falling range", () => oneVariable([1, 0], {}), /Variable "x": its range/],
    [
      "an unknown cue",
      () => infer(oneVariable([0, 1], { seen: () => normal(0, 1) }), { sen: 1 }),
      /Did you mean "seen"/,
    ],
  ])("%s", (_, work, message) => {
    expect(work).toThrow(message);
    expect(work).toThrow(expect.objectContaining({ name: "InputError" }));
  });
});
