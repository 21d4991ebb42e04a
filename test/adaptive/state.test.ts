import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { resumeCueProcedure, resumeQuestPlus, resumeStaircase } from "../../src/api/adaptive.ts";
import { defineObserver } from "../../src/model/observer.ts";
import { choice } from "../../src/model/prediction.ts";
import { normalCdf } from "../../src/numeric/normal.ts";

// The fixtures hold simulated responses. They stand for experiments in progress, so they are never remade.
const fixture = (name) => readFileSync(new URL(`../fixtures/adaptive-${name}-v1.json`, import.meta.url), "utf8");

const detector = defineObserver({
  name: "detector",
  stimulus: { level: {}, mask: {} },
  parameters: { threshold: { range: [-5, 5] }, sigma: { range: [0.1, 5] } },
  predict:
    ({ threshold, sigma }) =>
    ({ level, mask }) =>
      choice(normalCdf((level - threshold - (mask || 0)) / sigma), { lapse: 0.02 }),
});

test.each([
  ["quest-plus", (saved) => resumeQuestPlus(detector, saved), 8, { level: 0.5, mask: 0.25 }],
  ["staircase", resumeStaircase, 14, 2],
  ["cue-weights", resumeCueProcedure, 12, { vision: 0.5, touch: -0.5 }],
])("a version 1 state of %s opens and carries on", (name, resume, trialCount, next) => {
  const text = fixture(name);
  for (const procedure of [resume(text), resume(JSON.parse(text))]) {
    expect([procedure.trialCount, procedure.next()]).toEqual([trialCount, next]);
    expect(procedure.toJSON().trials).toEqual(JSON.parse(text).trials);
  }
});

const state = JSON.parse(fixture("staircase"));

test.each([
  ["cut short", fixture("staircase").slice(0, 80), /not complete JSON/],
  ["missing", null, /Saved state.*null/],
  ["of another procedure", fixture("quest-plus"), /expected "staircase" \(given: quest-plus\)/],
  ["from a later version", { ...state, version: 2 }, /opens version 1.*given: 2/],
  ["with a trial lost", { ...state, trials: state.trials.slice(1) }, /trial 2 has level 6/],
  ["with a hole", { ...state, trials: [null] }, /trials\[0\]/],
])("a state that is %s is refused", (_, saved, message) => {
  expect(() => resumeStaircase(saved)).toThrow(
    expect.objectContaining({ name: "InputError", message: expect.stringMatching(message) }),
  );
});

test("changing a saved state does not reach into the procedure", () => {
  const procedure = resumeCueProcedure(fixture("cue-weights"));
  const saved = procedure.toJSON();
  saved.settings.levels.fill(0);
  saved.trials.pop();
  expect(procedure.toJSON()).toEqual(JSON.parse(fixture("cue-weights")));
});
