import { describe, expect, test } from "vitest";
import { probabilityOf } from "../../src/model/prediction.ts";
import { linspace } from "../../src/numeric/elementary.ts";
import { normalCdf } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { CAUSAL_STRATEGIES, CAUSAL_TASKS, causalObserver } from "../../src/observers/causal.ts";
import { chanceOf, forAnySetting, INFERRING, OPTIONS, predictionOf, TYPICAL } from "./settings.ts";
import { decide } from "./textbook.ts";

const RESPONSES = { leftRight: 1, unity: 1, buttons: 3, continuous: 2.5 };
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each(CAUSAL_STRATEGIES)("%s", { timeout: 60_000 }, (strategy) => {
  test("buttons sum to 1, and densities integrate to 1", () =>
    forAnySetting(10, ({ values, s1, s2 }) => {
      const pressed = predictionOf(strategy, values, { s1, s2, task: "buttons" });
      expect(sum(OPTIONS.buttons.map((button) => probabilityOf(pressed, button)))).toBeCloseTo(1, 8);
      const reach = Math.abs(s1) + Math.abs(s2) + 20 + 7 * (values.sigma1 + values.sigma2 + values.motorSd);
      const motorSd = Math.max(values.motorSd, reach / 1000);
      const pointed = predictionOf(strategy, { ...values, motorSd, lapse: 0 }, { s1, s2, task: "continuous" });
      const densities = linspace(-reach, reach, 2001).map((response) => probabilityOf(pointed, response));
      expect((sum(densities) * reach) / 1000).toBeCloseTo(1, 3.5);
    }));

  test.each([0, 0.2, 2])("samples follow the density, with motor noise of %d", (motorSd) => {
    const pointed = predictionOf(strategy, { ...TYPICAL, motorSd }, { s1: -3, s2: 6, task: "continuous" });
    const random = createRandom(1, strategy);
    const samples = Array.from({ length: 20_000 }, () => pointed.sample(random));
    for (let from = -20; from < 15; from += 5) {
      const expected = sum(linspace(from + 0.01, from + 4.99, 250).map((x) => 0.02 * probabilityOf(pointed, x)));
      const share = samples.filter((x) => x >= from && x < from + 5).length / samples.length;
      expect(Math.abs(share - expected)).toBeLessThan(4.5 * Math.sqrt(expected / samples.length));
    }
  });

  test("gains, biases and eccentric noise match a Monte Carlo simulation of cue 2's report", () => {
    const [s1, s2, trials] = [-9, 4, 40_000];
    const cues = { gain1: 1.3, gain2: 0.8, bias1: 2, bias2: -1, eccentricity1: 0.1, eccentricity2: 0.3 };
    const values = { ...TYPICAL, ...cues, lapse: 0 };
    const [sd1, sd2] = [6 * Math.hypot(1, 0.1 * s1), 2.5 * Math.hypot(1, 0.3 * s2)];
    const random = createRandom(2, strategy);
    const tally = { unity: 0, leftRight: 0, buttons: 0, continuous: 0 };
    for (let trial = 0; trial < trials; trial++) {
      const [x1, x2] = [1.3 * (s1 + sd1 * random.normal()) + 2, 0.8 * (s2 + sd2 * random.normal()) - 1];
      const { common, ifCommon, ifNot } = decide(strategy, { ...values, sigma1: sd2, sigma2: sd1 }, x2, x1);
      const fuses = random.uniform() < common;
      const estimate = fuses ? ifCommon : ifNot;
      tally.unity += fuses;
      tally.leftRight += estimate > 0;
      tally.buttons += estimate > 1.5 && estimate < 9;
      tally.continuous += Math.exp(-0.5 * (2.5 - estimate) ** 2) / Math.sqrt(2 * Math.PI);
    }
    for (const task of CAUSAL_TASKS) {
      const value = chanceOf(strategy, values, { s1, s2, task, report: "2" }, RESPONSES[task]);
      expect(Math.abs(value - tally[task] / trials)).toBeLessThanOrEqual(4 * Math.sqrt((value * (1 - value)) / trials));
    }
  });

  test("a lone cue is only shrunk towards the prior", () => {
    const shrink = 144 / (144 + 2.5 ** 2);
    const right = 0.01 + 0.98 * normalCdf((1 + shrink * (-2 - 1)) / (shrink * 2.5));
    expect(chanceOf(strategy, TYPICAL, { s1: Number.NaN, s2: -2, task: "leftRight", report: "2" })).toBeCloseTo(
      right,
      12,
    );
  });

  test("a prediction does not depend on the stimuli before it", () => {
    const predict = causalObserver(strategy, OPTIONS).predict({ ...TYPICAL, priorMean: 0, motorSd: 0.2 });
    for (const task of CAUSAL_TASKS) {
      for (const [s1, s2] of [
        [3, 5],
        [-3, -5],
        [90, 80],
        [3, -5],
        [-20, 5],
        [3, 5],
      ]) {
        const alone = chanceOf(strategy, { ...TYPICAL, priorMean: 0, motorSd: 0.2 }, { s1, s2, task }, RESPONSES[task]);
        expect(probabilityOf(predict({ s1, s2, task }), RESPONSES[task])).toBe(alone);
      }
    }
  });

  test.each([2 ** -10, 2 ** 10])("units %d times as large change nothing", (unit) => {
    const { sigma1, sigma2, priorMean, priorSd, kappa } = TYPICAL;
    const lengths = Object.entries({ sigma1, sigma2, priorMean, priorSd, kappa, motorSd: 0.2 });
    const at = (scale, task) => {
      const values = { pCommon: 0.6, ...Object.fromEntries(lengths.map(([name, value]) => [name, value * scale])) };
      const stimulus = { s1: -3 * scale, s2: 6 * scale, task };
      return task === "continuous"
        ? scale * chanceOf(strategy, values, stimulus, scale)
        : chanceOf(strategy, values, stimulus);
    };
    for (const task of ["unity", "leftRight", "continuous"]) expect(at(unit, task)).toBeCloseTo(at(1, task), 8);
  });
});

describe.each(INFERRING)("%s", { timeout: 60_000 }, (strategy) => {
  test.each(CAUSAL_TASKS)("a fitter's tiny differences give the true slopes: %s", (task) =>
    forAnySetting(12, ({ values: given, s1, s2 }) => {
      const values = { ...given, lapse: 1e-3 };
      const stimulus = { s1, s2, task };
      const response = predictionOf(strategy, given, stimulus).sample(createRandom(s1));
      for (const name of ["sigma1", "sigma2", "priorSd", "motorSd", "kappa"]) {
        const score = (step) =>
          predictionOf(strategy, { ...values, [name]: values[name] * Math.exp(step) }, stimulus).logProbability(
            response,
          );
        const slope = (step) => (score(step) - score(-step)) / (2 * step);
        expect(Math.abs(slope(3e-7) - slope(1e-5))).toBeLessThan(0.005 * (1 + Math.abs(slope(1e-5))));
      }
    }),
  );

  test("the limits of the criterion are fusion and segregation", () => {
    const limits = { fusion: { pCommon: 1 - 1e-15, kappa: 1e4 }, segregation: { pCommon: 1e-15, kappa: 0 } };
    for (const [limit, criterion] of Object.entries(limits)) {
      for (const task of CAUSAL_TASKS) {
        const value = (name) => chanceOf(name, { ...TYPICAL, ...criterion }, { s1: -3, s2: 2, task }, RESPONSES[task]);
        expect(value(strategy)).toBeCloseTo(value(limit), 5);
      }
    }
  });
});

test("a button that only lapses press gets its share of them", () => {
  const observer = causalObserver("averaging", { buttons: [3, 1, 2], lapseButtons: [0] });
  const pressed = observer.predict({ ...TYPICAL, lapse: 0.001 })({ s1: 1, s2: 2, task: "buttons" });
  expect(probabilityOf(pressed, 0)).toBeCloseTo(0.00025, 12);
  expect(sum([0, 1, 2, 3].map((button) => probabilityOf(pressed, button)))).toBeCloseTo(1, 9);
});

test("a strategy declares only its own criterion", () => {
  const criteria = (strategy) => ["pCommon", "kappa"].filter((name) => name in causalObserver(strategy).parameters);
  expect(["median", "fixed", "fusion"].map(criteria)).toEqual([["pCommon"], ["kappa"], []]);
});

test("what has no meaning is refused, with the remedy", () => {
  const ask = (values, stimulus) => () =>
    causalObserver("averaging").predict({ ...TYPICAL, ...values })({ s1: 1, s2: 2, task: "unity", ...stimulus });
  expect(() => causalObserver("averageing")).toThrow(/Did you mean "averaging"/);
  expect(() => causalObserver("fixed", { buttons: [1, 1, 2] })).toThrow(/distinct/);
  expect(() => causalObserver("fixed", { lapseRange: [3, -3] })).toThrow(/rising/);
  expect(ask({ sigma1: 0 })).toThrow(/sigma1 is 0.*above 0/);
  expect(ask({ pCommon: undefined })).toThrow(/pCommon is missing/);
  expect(ask({}, { s2: Number.NaN })).toThrow(/absent/);
  expect(ask({}, { task: "leftRight", s2: Number.POSITIVE_INFINITY })).toThrow(/infinite/);
  expect(ask({}, { task: "leftRight", report: "3" })).toThrow(/no report "3"/);
  expect(ask({}, { task: "same" })).toThrow(/no task "same"/);
  expect(ask({}, { task: "buttons" })).toThrow(/List their values/);
  expect(ask({}, { task: "continuous" })).toThrow(/lapseRange/);
});
