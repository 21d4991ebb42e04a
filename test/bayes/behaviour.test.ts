import { describe, expect, test } from "vitest";
import { idealObserver } from "../../src/bayes/behaviour.ts";
import { mixture, poissonPopulation } from "../../src/bayes/compound.ts";
import { logNormal, normal, vonMises, wrappedNormal } from "../../src/bayes/distributions.ts";
import { defineModel } from "../../src/bayes/model.ts";
import { infer } from "../../src/bayes/posterior.ts";
import { fitObserver } from "../../src/inference/fit.ts";
import { createLikelihood } from "../../src/inference/likelihood.ts";
import { simulateTrials } from "../../src/inference/simulate.ts";
import { probabilityOf } from "../../src/model/prediction.ts";
import { logNormalPdf, normalCdf } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { circleOrEllipseObserver } from "../../src/observers/ideal/circle-or-ellipse.ts";
import { compressionModel } from "../../src/observers/ideal/compression.ts";
import { linearModel } from "../../src/observers/ideal/linear.ts";
import { twoSourceModel } from "../../src/observers/ideal/two-sources.ts";
import causal from "../fixtures/causal-probabilities.json";
import { between, check, logBetween } from "./support.ts";

const RANGE = [-300, 300];
const mean = (posterior) => posterior.marginal("value").mean;
const show = ({ a, b }) => ({ cue1: { value: a }, cue2: { value: b } });
const build = (definition) => idealObserver({ name: "test", stimulus: {}, parameters: {}, shown: show, ...definition });
const predict = (definition, stimulus, parameters = {}) =>
  build(definition).predict({ lapse: 0, ...parameters })(stimulus);

describe("a linear model", () => {
  const sd = logBetween(0.2, 10);

  test("gives the closed-form choices and estimates, also when its beliefs are wrong", () => {
    check(
      between(-5, 5),
      between(-5, 5),
      sd,
      sd,
      sd,
      (a, b, sd1, sd2, trueSd2) => {
        const base = {
          model: () => linearModel(RANGE, [sd1, sd2], { mean: 1, sd: 4 }),
          world: () => linearModel(RANGE, [sd1, trueSd2]),
        };
        const total = sd1 ** -2 + sd2 ** -2 + 1 / 16;
        const centre = (a / sd1 ** 2 + b / sd2 ** 2 + 1 / 16) / total;
        const spread = Math.hypot(1 / sd1, trueSd2 / sd2 ** 2) / total;
        const yes = probabilityOf(
          predict({ ...base, respond: { greater: mean, than: () => 0.5 } }, { a, b }, { lapse: 0.1 }),
        );
        expect(yes).toBeCloseTo(0.05 + 0.9 * normalCdf((centre - 0.5) / spread), 3);
        const report = predict({ ...base, respond: { estimate: mean, range: RANGE } }, { a, b }, { motorSd: 0.3 });
        expect(report.logProbability(centre + spread)).toBeCloseTo(logNormalPdf(spread, 0, Math.hypot(spread, 0.3)), 2);
      },
      25,
    );
  });

  const model = () => linearModel(RANGE, [1, 2]);

  test("compares two intervals, and does without an absent cue", () => {
    const respond = { greater: mean, than: () => show({ a: 0, b: 1 }) };
    expect(probabilityOf(predict({ model, respond }, { a: 1, b: 1 }))).toBeCloseTo(normalCdf(0.8 / Math.sqrt(1.6)), 4);
    expect(probabilityOf(predict({ model, respond }, { a: Number.NaN, b: 1 }))).toBeCloseTo(
      normalCdf(0.8 / Math.sqrt(4.8)),
      4,
    );
  });

  test("picks the best of several outcomes", () => {
    const outcomes = [-2, 0, 2];
    const best = (posterior) => outcomes.map((outcome) => -((outcome - mean(posterior)) ** 2));
    const prediction = predict({ model, respond: { best, outcomes } }, { a: 0.5, b: Number.NaN });
    const wanted = [normalCdf(-1.5), normalCdf(0.5) - normalCdf(-1.5), normalCdf(-0.5)];
    for (const [i, outcome] of outcomes.entries()) expect(probabilityOf(prediction, outcome)).toBeCloseTo(wanted[i], 2);
  });

  test("takes other noises in the world", () => {
    const under = (noise, than) =>
      probabilityOf(
        predict(
          {
            model,
            world: () => ({ cues: { cue1: noise } }),
            shown: () => ({ cue1: {} }),
            respond: { greater: mean, than: () => than },
          },
          {},
        ),
      );
    expect(under(() => logNormal(2, 0.5), 3)).toBeCloseTo(normalCdf(Math.log(2 / 3) / 0.5), 2);
    expect(under(() => vonMises(10, 40), 10)).toBeCloseTo(0.5, 3);
    expect(under(() => mixture({ a: [0.8, normal(0, 1)], b: [0.2, normal(4, 3)] }), 1)).toBeCloseTo(
      0.8 * normalCdf(-1) + 0.2 * normalCdf(1),
      3,
    );
  });
});

test("estimates of an angle wrap round", () => {
  const model = () =>
    defineModel({
      scene: { value: { range: [0, 180], circular: true } },
      cues: { cue1: ({ value }) => wrappedNormal(value, 8, 180) },
    });
  const respond = { estimate: mean, range: [0, 180], circular: true };
  const prediction = predict({ model, shown: ({ a }) => ({ cue1: { value: a } }), respond }, { a: 2 }, { motorSd: 6 });
  expect(prediction.logProbability(172)).toBeCloseTo(logNormalPdf(10, 0, 10), 2);
});

test("a known variable reaches the observer", () => {
  const model = () =>
    defineModel({
      scene: { value: { range: RANGE }, gain: { range: [1, 4] } },
      cues: { cue1: ({ value, gain }) => normal(value * gain, 1) },
    });
  const definition = {
    model,
    shown: (scene) => ({ cue1: scene }),
    known: ({ gain }) => ({ gain }),
    respond: { greater: mean, than: () => 1 },
  };
  const predictor = build(definition).predict({ lapse: 0 });
  for (const gain of [1, 3]) expect(probabilityOf(predictor({ value: 1.5, gain }))).toBeCloseTo(normalCdf(gain / 2), 3);
});

test("spike counts need draws, and then follow the Poisson law", () => {
  const model = () =>
    defineModel({ scene: { value: { range: [0, 40] } }, cues: { cue1: ({ value }) => poissonPopulation([value]) } });
  const definition = { model, shown: ({ a }) => ({ cue1: { value: a } }), respond: { greater: mean, than: () => 2.5 } };
  expect(() => predict(definition, { a: 2 })).toThrow(/cue "cue1".*draws/);
  expect(build({ ...definition, draws: 10 }).rough).toBe(true);
  // The posterior mean is the count plus 1.
  expect(
    Math.abs(probabilityOf(predict({ ...definition, draws: 4000 }, { a: 2 })) - (1 - 3 * Math.exp(-2))),
  ).toBeLessThan(0.025);
});

test("a faulty definition is named", () => {
  const model = () => linearModel(RANGE, [1, 2]);
  expect(() => build({ model, respond: {} })).toThrow(/exactly one of/);
  expect(() => predict({ model, respond: { greater: () => Number.NaN } }, { a: 0, b: 0 })).toThrow(
    /response rule gives NaN/,
  );
  expect(() => predict({ model, shown: () => ({ cue1: { valu: 1 } }), respond: { greater: mean } }, {})).toThrow(
    /shown to "cue1".*"value"/,
  );
});

test("causal inference on the engine gives the reference probabilities", () => {
  const first = (posterior) => posterior.marginal("source1");
  const rules = {
    "leftRight averaging": (posterior) => first(posterior).mean,
    "leftRight median": (posterior) => first(posterior).median,
    "unity selection": (posterior) => posterior.components("source2").common - 0.5,
  };
  for (const [name, greater] of Object.entries(rules)) {
    const cases = causal.cases.filter(
      ({ task, strategy, extreme, s2 }) => `${task} ${strategy}` === name && !extreme && s2 !== null,
    );
    expect(cases.length).toBeGreaterThan(3);
    for (const { params, s1, s2, value } of cases.slice(0, 4)) {
      const definition = {
        model: () => twoSourceModel([-900, 900], params),
        shown: () => ({ cue1: { source1: s1 }, cue2: { source2: s2 } }),
        respond: { greater },
      };
      expect(probabilityOf(predict(definition, {}, params)), name).toBeCloseTo(value, 2);
    }
  }
});

describe("the circle-or-ellipse observer", () => {
  const truth = { aspectSd: 0.03, disparitySd: 3.5, priorCircle: 0.9, ellipseSd: 0.25, lapse: 0 };

  test.each([40, 48])("predicts what it does trial by trial, at a compression slant of %d", (compression) => {
    const [model, random, count] = [compressionModel(truth), createRandom(1, compression), 10_000];
    const estimates = Array.from({ length: count }, () => {
      const aspect = Math.cos((compression * Math.PI) / 180) + 0.03 * random.normal();
      return infer(model, { aspect, disparity: 35 + 3.5 * random.normal() }).marginal("slant").mean;
    });
    const stimulus = { compression, disparity: 35 };
    const report = circleOrEllipseObserver().predict({ ...truth, motorSd: 0.1 })(stimulus);
    const reports = estimates.map(() => report.sample(random));
    const chooser = circleOrEllipseObserver({ task: "choice" }).predict(truth);
    for (const reference of [32, 36, 40, 44]) {
      const predicted = probabilityOf(chooser({ ...stimulus, reference }));
      for (const draws of [estimates, reports]) {
        const share = draws.filter((value) => value > reference).length / count;
        expect(Math.abs(share - predicted)).toBeLessThan(3.5 * Math.sqrt((predicted * (1 - predicted)) / count));
      }
    }
  });

  test("has a draft that is close, and digits that do not depend on what was asked before", () => {
    const values = { ...truth, motorSd: 1.5 };
    const score = (predictor, compression) => predictor({ compression, disparity: 35 }).logProbability(38);
    const [used, fresh] = [circleOrEllipseObserver().predict(values), circleOrEllipseObserver().predict(values)];
    const first = score(used, 40);
    expect(score(used, 50)).toBe(score(fresh, 50));
    expect(score(circleOrEllipseObserver().draft(values), 40)).toBeCloseTo(first, 1);
  });

  test("has a likelihood without ripples", () => {
    const observer = circleOrEllipseObserver();
    const plan = [{ stimulus: { compression: 45, disparity: 35 }, count: 500 }];
    const { logLikelihood } = createLikelihood(
      observer,
      simulateTrials(observer, { motorSd: 1 }, plan, createRandom(1)),
    );
    const y = [0, 1, 2, 3, 4, 5, 6].map((i) => logLikelihood([0.029 + i * 2e-4, 3.5, 0.9, 0.25, 1, 0.02]));
    for (let i = 3; i < y.length; i++)
      expect(Math.abs(y[i] - 3 * y[i - 1] + 3 * y[i - 2] - y[i - 3])).toBeLessThan(0.05);
  });

  test("recovers its parameters from its own estimates", () => {
    const observer = circleOrEllipseObserver();
    const plan = [35, 45, 55].map((compression) => ({ stimulus: { compression, disparity: 35 }, count: 300 }));
    const design = { parameters: { ellipseSd: 0.25, priorCircle: 0.9, lapse: 0, motorSd: 1 } };
    const trials = simulateTrials(observer, { aspectSd: 0.02, disparitySd: 5 }, plan, createRandom(2), design);
    const { parameters } = fitObserver(observer, trials, { design, randomStarts: 0 });
    expect(Math.abs(parameters.aspectSd / 0.02 - 1)).toBeLessThan(0.15);
    expect(Math.abs(parameters.disparitySd / 5 - 1)).toBeLessThan(0.1);
  });
});
