import { expect, test } from "vitest";
import { adaptiveTrials, constantTrials, simulateStudies } from "../adaptive/cue-study.ts";

// These simulations need no outside data, but are too slow for the unit tests. They print the figures of docs/adaptive.md.
async function simulate(label, ...study) {
  const outcome = await simulateStudies(...study);
  console.log(
    label,
    JSON.stringify(outcome, (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value)),
  );
  return outcome;
}

test("450 adaptive trials measure the weight as well as 900 constant ones, with calibrated intervals", async () => {
  const adaptive = await simulate("adaptive, 450", 40, (subject) => adaptiveTrials(subject, 450));
  const constant = await simulate("constant, 900", 40, (subject) => constantTrials(subject, 20));
  const short = await simulate("constant, 450", 40, (subject) => constantTrials(subject, 10));
  const { observed, predicted } = adaptive.scores;
  // The ratio of two errors from 480 subjects each has a standard error of 4.6%.
  expect(observed.error / constant.scores.observed.error).toBeLessThan(1.05);
  expect(predicted.error).toBeLessThan(short.scores.predicted.error);
  expect(Math.abs(observed.bias)).toBeLessThan(2 * observed.biasError);
  expect(Math.abs(predicted.bias)).toBeLessThan(predicted.error / 5);
  for (const { coverage, missing } of Object.values(adaptive.scores)) {
    expect(Math.abs(coverage - 0.95)).toBeLessThan(0.03);
    expect(missing).toBe(0);
  }
  // At a true rate of 5%, more than 5 of 40 has a probability of 1.4%.
  expect(adaptive.optimalRejected).toBeLessThanOrEqual(5);
});

test("subjects who use only their best cue are not found to combine", async () => {
  const { beatsBestCue, scores } = await simulate("best cue", 20, (subject) => adaptiveTrials(subject, 450), {
    rule: "best-cue",
  });
  expect(beatsBestCue).toBeLessThanOrEqual(3);
  expect(scores.observed.coverage).toBeGreaterThan(0.91);
});
