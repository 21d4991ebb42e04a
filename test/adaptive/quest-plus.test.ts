import { max, sum } from "d3-array";
import fc from "fast-check";
import Peer from "jsquest-plus/dist/jsQuestPlus.module.js";
import { describe, expect, test } from "vitest";
import { priorWeights, reweigh } from "../../src/inference/adaptive/grid.ts";
import { readQuestGrid } from "../../src/inference/adaptive/quest-grid.ts";
import { createQuestPlus, resumeQuestPlus } from "../../src/inference/adaptive/quest-plus.ts";
import { createQuestSearch } from "../../src/inference/adaptive/quest-search.ts";
import { createQuestTable } from "../../src/inference/adaptive/quest-table.ts";
import { defineObserver } from "../../src/model/observer.ts";
import { categories, choice, normalEstimate } from "../../src/model/prediction.ts";
import { linspace } from "../../src/numeric/elementary.ts";
import { normalCdf } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { cueRuleObserver } from "../../src/observers/cue-rules.ts";
import { psychometricObserver } from "../../src/observers/psychometric.ts";
import { ternaryObserver, ternaryProbabilities } from "./observers.ts";

const curve = psychometricObserver();
const GRID = {
  stimuli: { level: linspace(-3, 3, 25) },
  parameters: { pse: linspace(-2, 2.2, 22), sigma: linspace(0.2, 2, 10), lapse: [0, 0.02, 0.05] },
};

function run(quest, observer, truth, trials, random) {
  for (let trial = 0; trial < trials; trial++)
    quest.record(quest.next(), observer.predict(truth)(quest.next()).sample(random));
  return quest;
}

/** Gives both the same responses, and compares every pick and every posterior. Returns how many picks were ties. */
function followPeer(observer, settings, outcomes, functions, truth, trials) {
  const quest = createQuestPlus(observer, settings);
  const priors = Object.entries(settings.parameters).map(([name, values]) => settings.prior?.[name] ?? values.length);
  const peer = new Peer({
    psych_func: functions,
    stim_samples: Object.values(settings.stimuli),
    psych_samples: Object.values(settings.parameters),
    priors: Peer.set_prior(priors, false),
  });
  const random = createRandom(1);
  let ties = 0;
  for (let trial = 0; trial < trials; trial++) {
    const stimulus = quest.next();
    const index = peer.comb_stim_params.findIndex((values) => String(values) === String(Object.values(stimulus)));
    const entropies = peer.expected_entropies_by_stim;
    expect(entropies[index] - Math.min(...entropies)).toBeLessThan(1e-11);
    if (peer.comb_stim_params[index] !== peer.getStimParams()) ties++;
    const response = observer.predict(truth)(stimulus).sample(random);
    quest.record(stimulus, response);
    peer.update(peer.comb_stim_params[index], outcomes.indexOf(response));
    expect(max(quest.posterior(), (p, node) => Math.abs(p - peer.normalized_posteriors[node]))).toBeLessThan(1e-12);
  }
  const { parameters, mode } = quest.result();
  expect(Object.values(mode)).toEqual(peer.getEstimates("mode"));
  for (const [i, { estimate }] of Object.values(parameters).entries())
    expect(estimate).toBeCloseTo(peer.getEstimates("mean", false)[i], 10);
  return ties;
}

describe("against jsquest-plus", () => {
  const yes = (level, pse, sigma, lapse) => lapse / 2 + (1 - lapse) * normalCdf((level - pse) / sigma);
  const binary = [(...values) => 1 - yes(...values), yes];
  const truth = { pse: 0.4, sigma: 0.7, lapse: 0.03 };

  test("one dimension and two outcomes", () => {
    expect(followPeer(curve, GRID, [0, 1], binary, truth, 150)).toBe(0);
  });

  test("with a prior", () => {
    const prior = { pse: GRID.parameters.pse.map((pse) => Math.exp(-((pse + 1) ** 2))), lapse: [1, 5, 2] };
    expect(followPeer(curve, { ...GRID, prior }, [0, 1], binary, truth, 40)).toBe(0);
  });

  test("two dimensions and three outcomes", () => {
    const settings = {
      stimuli: { offset: linspace(-4, 4, 17), eccentricity: [0, 5, 20] },
      parameters: { bias: linspace(-1, 1.3, 9), sigma: linspace(0.3, 2, 8), criterion: linspace(0.2, 2, 7) },
    };
    const functions = [0, 1, 2].map(
      (k) =>
        (...values) =>
          ternaryProbabilities(...values)[k],
    );
    expect(
      followPeer(ternaryObserver, settings, [-1, 0, 1], functions, { bias: 0.3, sigma: 1, criterion: 1 }, 80),
    ).toBe(0);
  });
});

test("a noiseless threshold is found by bisection, one bit a trial", () => {
  const step = defineObserver({
    name: "step",
    stimulus: { level: {} },
    parameters: { threshold: { range: [0, 64] } },
    predict:
      ({ threshold }) =>
      ({ level }) =>
        choice(Number(level >= threshold)),
  });
  const values = linspace(0, 63, 64);
  const quest = createQuestPlus(step, { stimuli: { level: values }, parameters: { threshold: values } });
  for (let bits = 6; bits > 0; bits--) {
    expect(quest.result().entropy).toBeCloseTo(bits, 12);
    quest.record(quest.next(), quest.next().level >= 41);
  }
  expect(quest.result().mode).toEqual({ threshold: 41 });
  expect(() => quest.record({ level: 50 }, false)).toThrow(/No parameter values.*lapse/);
  expect([quest.trialCount, quest.marginal("threshold")[41]]).toEqual([6, 1]);
});

test("the posterior is the normalised likelihood, on and off the grid, to relative precision", () => {
  const { pse, sigma } = GRID.parameters;
  const level = fc.oneof(fc.constantFrom(...GRID.stimuli.level), fc.double({ min: -3, max: 3, noNaN: true }));
  const property = fc.property(fc.array(fc.tuple(level, fc.nat(1)), { maxLength: 8 }), (trials) => {
    const quest = createQuestPlus(curve, { ...GRID, parameters: { pse, sigma, lapse: 0 } });
    for (const [level, response] of trials) quest.record({ level }, response);
    const products = pse.flatMap((pse) =>
      sigma.map((sigma) => {
        const predict = curve.predict({ pse, sigma, lapse: 0 });
        return Math.exp(sum(trials, ([level, response]) => predict({ level }).logProbability(response)));
      }),
    );
    const total = sum(products);
    const errors = quest.posterior().map((p, node) => Math.abs(p - products[node] / total) / (p + 1e-200));
    expect(max(errors)).toBeLessThan(1e-8);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("stimuli may be words, and may differ in their outcomes", () => {
  const observer = defineObserver({
    name: "two tasks",
    stimulus: { task: { levels: ["detect", "name"] } },
    parameters: { skill: { range: [0, 1] } },
    predict:
      ({ skill }) =>
      ({ task }) =>
        task === "detect" ? choice(0.5 + skill / 10) : categories([1, 2, 3], [skill, (1 - skill) / 2, (1 - skill) / 2]),
  });
  const quest = createQuestPlus(observer, { stimuli: { task: ["detect", "name"] }, parameters: { skill: [0.2, 0.8] } });
  expect(quest.next()).toEqual({ task: "name" });
  quest.record({ task: "name" }, 3);
  quest.record({ task: "detect" }, 0);
  expect(quest.marginal("skill")[0]).toBeCloseTo((0.4 * 0.48) / (0.4 * 0.48 + 0.1 * 0.42), 14);
  expect(() => quest.record({ task: "detect" }, 3)).toThrow("one of 0, 1, but is 3");
  expect(() => quest.record({ task: "nam" }, 1)).toThrow('Did you mean "name"');
});

test("intervals cover the truth about 95% of the time", () => {
  const settings = { ...GRID, parameters: { pse: linspace(-2, 2, 61), sigma: linspace(0.4, 1.6, 7), lapse: 0.02 } };
  const random = createRandom(2);
  let covered = 0;
  for (let session = 0; session < 300; session++) {
    const truth = { pse: 4 * random.uniform() - 2, sigma: 0.4 + 1.2 * random.uniform(), lapse: 0.02 };
    const { lower, upper } = run(createQuestPlus(curve, settings), curve, truth, 30, random).result().parameters.pse;
    if (lower <= truth.pse && truth.pse <= upper) covered++;
  }
  expect(Math.abs(covered / 300 - 0.95)).toBeLessThan(0.03);
});

test("a truth beyond the grid brings a warning, and one within it none", () => {
  const settings = { ...GRID, parameters: { ...GRID.parameters, lapse: 0.02 } };
  const warningsAt = (pse) =>
    run(createQuestPlus(curve, settings), curve, { pse, sigma: 0.7, lapse: 0.02 }, 120, createRandom(3)).result()
      .warnings;
  expect(warningsAt(0.5)).toEqual([]);
  expect(warningsAt(2.8)[0]).toMatchObject({ code: "grid-edge", message: expect.stringContaining("pse beyond 2.2") });
});

test("absent cues survive JSON, and the resumed run is the same to the last digit", () => {
  const observer = cueRuleObserver("optimal");
  const fixed = { bias1: 0, bias2: 0, lapse: 0.02 };
  const stimuli = [-2, -1, 1, 2].flatMap((x) => [
    { cue1: x, cue2: Number.NaN },
    { cue2: x, cue1: null },
  ]);
  const parameters = { sigma1: linspace(0.5, 2, 9), sigma2: Float64Array.of(0.5, 1, 2), ...fixed };
  const quest = run(
    createQuestPlus(observer, { stimuli, parameters }),
    observer,
    { sigma1: 1, sigma2: 1, ...fixed },
    30,
    createRandom(4),
  );
  const resumed = resumeQuestPlus(observer, JSON.stringify(quest));
  expect([resumed.next(), resumed.posterior(), resumed.toJSON()]).toEqual([
    quest.next(),
    quest.posterior(),
    quest.toJSON(),
  ]);
  expect(Object.values(resumed.next())).toContainEqual(Number.NaN);
});

test("resuming with another observer is refused", () => {
  const quest = run(createQuestPlus(curve, GRID), curve, { pse: 0, sigma: 1, lapse: 0 }, 10, createRandom(5));
  for (const other of [ternaryObserver, psychometricObserver({ sigmoid: "logistic" })])
    expect(() => resumeQuestPlus(other, quest.toJSON())).toThrow("Pass the same observer");
});

describe("refused before the first trial", () => {
  const parameters = (change) => ({ parameters: { ...GRID.parameters, ...change } });
  test.each([
    [{ stimuli: { level: [1] } }, /stimuli.level: a list needs at least two/],
    [{ stimuli: { level: 1 } }, /only one stimulus/],
    [{ stimuli: { level: [] } }, /at least two/],
    [{ stimuli: [{ level: 1 }, { level: 1 }] }, /only one stimulus/],
    [{ stimuli: { level: [1, 1, 1] } }, /listed twice/],
    [{ stimuli: { level: ["1", "2"] } }, /field "level".*expected number/],
    [{ stimuli: { level: [0, Number.POSITIVE_INFINITY] } }, /stimuli.level/],
    [{ stimuli: { level: [0, Number.NaN] } }, /level = NaN.*sum to NaN/],
    [{ stimuli: { levl: [0, 1] } }, /Did you mean "level"/],
    [{ stimuli: { level: [500, 600] } }, /no stimulus tells/, { lapse: 0.02 }],
    [{ stimuli: undefined }, /stimuli: expected values/],
    [parameters({ pse: [0] }), /parameters.pse: a list needs at least two/],
    [parameters({ pse: [0, Number.NaN] }), /parameters.pse, \[1\].*NaN/],
    [parameters({ sigma: [0, 1] }), /sigma: 0 is outside/],
    [parameters({ lapse: 2 }), /lapse: 2 is outside/],
    [parameters({ slope: 1 }), /no parameter "slope"/],
    [parameters({ pse: 0, sigma: 1, lapse: 0 }), /every parameter is fixed/],
    [{ parameters: { pse: [0, 1], sigma: 1 } }, /"lapse" has no value/],
    [
      parameters({ pse: linspace(0, 1, 2000), sigma: linspace(1, 2, 2000) }),
      /12,000,000 nodes, past the limit of 2,000,000/,
    ],
    [
      { stimuli: { level: linspace(0, 1, 900) }, ...parameters({ pse: linspace(0, 1, 9000) }) },
      /past the limit of 100,000,000 predictions/,
    ],
    [{ prior: { pse: [1, 2] } }, /one weight for each of its 22/],
    [{ prior: { lapse: [1, -1, 1] } }, /prior.lapse\[1\]/],
    [{ prior: { lapse: [0, 0, 0] } }, /above 0/],
    [{ priors: {} }, /priors/],
  ])("%#", (change, message, fixed) => {
    const attempt = () => createQuestPlus(curve, { ...GRID, ...parameters(fixed), ...change });
    expect(attempt).toThrow(expect.objectContaining({ name: "InputError", message: expect.stringMatching(message) }));
  });

  test("a continuous response", () => {
    const observer = {
      ...curve,
      predict:
        ({ pse }) =>
        () =>
          normalEstimate(pse, 1),
    };
    expect(() => createQuestPlus(observer, GRID)).toThrow("finite set of responses");
  });
});

test.each([null, undefined, "1", 2, Number.NaN])("the response %s is refused and changes nothing", (response) => {
  const quest = createQuestPlus(curve, GRID);
  const before = JSON.stringify(quest);
  expect(() => quest.record(quest.next(), response)).toThrow("must be one of 0, 1");
  expect(JSON.stringify(quest)).toBe(before);
});

test("the search picks what a full one would, with fewer than half the evaluations", () => {
  const grid = readQuestGrid(curve, { ...GRID, stimuli: { level: linspace(-8, 8, 81) } });
  const table = createQuestTable(curve, grid);
  const weights = priorWeights(grid.axes);
  let evaluations = 0;
  const search = createQuestSearch(81, (stimulus) => {
    evaluations++;
    return table.information(stimulus, weights);
  });
  const random = createRandom(6);
  for (let trial = 0; trial < 200; trial++) {
    expect(search.best().nats).toBe(max(grid.stimuli, (_, stimulus) => table.information(stimulus, weights)));
    // Every tenth trial is an arbitrary one with an arbitrary answer, which can move the posterior far.
    const stimulus = grid.stimuli[trial % 10 ? search.best().index : Math.floor(81 * random.uniform())];
    const likelihood = table.likelihood(stimulus, Number(random.normal() < (trial % 10 ? stimulus.level : 0)));
    search.update(likelihood, reweigh(weights, likelihood));
  }
  expect(evaluations).toBeLessThan((200 * 81) / 2);
});
