import { group, mean, median, pairs, sum } from "d3-array";
import { expect, test } from "vitest";
import { createCueProcedure, resumeCueProcedure } from "../../src/inference/adaptive/cue-procedure.ts";
import { linspace } from "../../src/numeric/elementary.ts";
import { normalCdf } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { adaptiveTrials, simulatedSubject, simulateStudies } from "./cue-study.ts";

const SETTINGS = { cues: ["a", "b"], levels: linspace(-3, 3, 25), conflicts: [-1, 0, 1] };
const conditionOf = ({ values: { a, b } }) => (a === null ? "b" : b === null ? "a" : "both");

function run(settings, respond, count) {
  const procedure = createCueProcedure({ ...SETTINGS, ...settings });
  while (procedure.trialCount < count) procedure.record(procedure.next(), respond(procedure.next()));
  return procedure;
}

test("levels follow each curve's own PSE and sigma, and each conflict's PSE", () => {
  const random = createRandom(1);
  const zOf = ({ a, b }) => (b === null ? (a - 0.8) / 0.3 : a === null ? b / 1 : (0.9 * a + 0.1 * b) / 0.4);
  const late = run({ levels: linspace(-3, 3, 97) }, (values) => random.uniform() < normalCdf(zOf(values)), 900)
    .toJSON()
    .trials.slice(300);
  const distances = (chosen) => late.filter(chosen).map(({ values }) => zOf(values));
  for (const cue of ["a", "b"]) {
    const zs = distances((trial) => conditionOf(trial) === cue);
    for (const side of [-1, 1]) {
      const distance = median(zs, (z) => (z * side > 0 ? z * side : undefined));
      expect(Math.abs(distance - 1.4)).toBeLessThan(0.45);
    }
  }
  for (const conflict of [-1, 1]) {
    const zs = distances((trial) => conditionOf(trial) === "both" && trial.values.a - trial.values.b === conflict);
    expect(zs.length).toBeGreaterThan(80);
    expect(Math.abs(median(zs))).toBeLessThan(0.4);
  }
});

test("neither the condition nor the answer follows from the trial before", () => {
  const trials = adaptiveTrials(simulatedSubject(1), 800);
  const repeats = (of) => mean(pairs(trials), ([a, b]) => Number(of(a) === of(b)));
  expect(Math.abs(repeats(({ response }) => response) - 0.5)).toBeLessThan(0.06);
  const byChance = sum(group(trials, conditionOf).values(), ({ length }) => (length / trials.length) ** 2);
  expect(Math.abs(repeats(conditionOf) - byChance)).toBeLessThan(0.1);
});

test("smaller conflicts draw more trials to the two cues together", () => {
  const share = (size) => {
    const { trials } = run({ conflicts: [-size, size] }, simulatedSubject(2).respond, 200).toJSON();
    return mean(trials, (trial) => Number(conditionOf(trial) === "both"));
  };
  expect(share(0.5) - share(2.5)).toBeGreaterThan(0.15);
});

test.each([
  ["always says yes", () => true],
  ["has the keys reversed", ({ a, b }) => a + b < 0],
  ["is blind to one cue", ({ a }) => a > 0],
])("someone who %s still gets every condition, within the levels", (_, respond) => {
  const { trials } = run({}, respond, 200).toJSON();
  for (const condition of ["a", "b", "both"])
    expect(trials.filter((trial) => conditionOf(trial) === condition).length).toBeGreaterThan(30);
  for (const { values } of trials) expect(SETTINGS.levels).toContain(mean([values.a, values.b]));
});

test("the choices do not depend on the units or the origin", () => {
  const convert = (value) => (value === null ? null : 55 + 8 * value);
  const respond = ({ a, b }) => mean([a, b]) > 0.3;
  const plain = run({}, respond, 60).toJSON().trials;
  const scaled = createCueProcedure({ ...SETTINGS, levels: SETTINGS.levels.map(convert), conflicts: [-8, 0, 8] });
  for (const { values, response } of plain) {
    expect(scaled.next()).toEqual({ a: convert(values.a), b: convert(values.b) });
    scaled.record(scaled.next(), response);
  }
});

test("a reload changes nothing, and another seed gives another order", () => {
  const { respond } = simulatedSubject(3);
  const unbroken = run({ seed: 7 }, respond, 40);
  const resumed = resumeCueProcedure(JSON.stringify(unbroken));
  for (let trial = 0; trial < 30; trial++) {
    const values = unbroken.next();
    expect(resumed.next()).toEqual(values);
    const response = respond(values);
    for (const procedure of [unbroken, resumed]) procedure.record(values, response);
  }
  const order = (seed) =>
    run({ seed }, () => 1, 20)
      .toJSON()
      .trials.map(conditionOf);
  expect(order(1)).not.toEqual(order(2));
});

test("the analysis recovers the weights from its trials", async () => {
  const { scores } = await simulateStudies(2, (subject) => adaptiveTrials(subject, 300));
  for (const { bias, biasError, error, missing } of [scores.observed, scores.predicted]) {
    expect(Math.abs(bias)).toBeLessThan(3 * biasError);
    expect(error).toBeLessThan(0.16);
    expect(missing).toBe(0);
  }
});

test.each([
  [{ levels: [1] }, /levels: list at least 7/],
  [{ levels: Array(9).fill(1) }, /levels: list at least 7/],
  [{ levels: linspace(0, 1, 5000) }, /levels.*1000/],
  [{ levels: [...SETTINGS.levels, Number.NaN] }, /levels\[25\]/],
  [{ conflicts: [1] }, /conflicts: a list needs at least two/],
  [{ conflicts: [-20, 20] }, /same units/],
  [{ conflicts: [-0.01, 0.01] }, /same units/],
  [{ cues: ["a", "a"] }, /must differ/],
  [{ cues: ["a", "b", "c"] }, /cues/],
])("bad settings are refused (%#)", (change, message) => {
  expect(() => createCueProcedure({ ...SETTINGS, ...change })).toThrow(message);
});

test.each([
  [{ a: 1, b: null }, null, /true, false, 1 or 0/],
  [{ a: 1, b: null }, "j", /true, false, 1 or 0/],
  [{ a: null, b: null }, 1, /both cues are null/],
  [{ a: 1, c: 2 }, 1, /values shown, b/],
  [{ a: "1", b: 2 }, 1, /values shown, a/],
])("a bad trial is refused and changes nothing (%#)", (values, response, message) => {
  const procedure = createCueProcedure(SETTINGS);
  expect(() => procedure.record(values, response)).toThrow(message);
  expect(procedure.trialCount).toBe(0);
});
