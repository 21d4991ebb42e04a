import { describe, expect, test } from "vitest";
import { createRandom, cueRuleObserver, linspace } from "../../src/index.ts";
import { summarise } from "../../src/inference/combination/quantity.ts";
import { simulateCueSubject } from "../../src/inference/combination/rehearse.ts";
import { assessSubject } from "../../src/inference/combination/subject.ts";
import { judgeGroup } from "../../src/inference/combination/verdict.ts";

const RUNS = 150;
const design = { cues: ["a", "b"], levels: linspace(-2.2, 2.2, 9), conflicts: [-1.1, 0, 1.1], trials: 360 };
const settings = { method: "bayes", response: "choice", intervals: 1, draws: 1000 };
const share = (items, holds) => items.filter(holds).length / items.length;

function runStudies(rule) {
  const observer = cueRuleObserver(rule);
  const subjects = [];
  const findings = Array.from({ length: RUNS }, (_, run) => {
    const random = createRandom(1, rule, run);
    const evidence = Array.from({ length: 20 }, () => {
      const [sigma1, sigma2] = [1, 1.2].map((sigma) => sigma * Math.exp(0.2 * random.normal()));
      const parameters = { sigma1, sigma2, bias1: 0, bias2: 0, lapse: 0.06 * random.uniform() };
      const [assessed] = assessSubject(
        simulateCueSubject("S", observer, parameters, design, random),
        settings,
        random,
      ).conditions;
      const { singles, combined, weights } = assessed.measured;
      const weight = sigma2 ** 2 / (sigma1 ** 2 + sigma2 ** 2);
      const covers = (quantity, truth) => summarise(quantity).lower <= truth && truth <= summarise(quantity).upper;
      subjects.push({
        sigma: covers(singles[0].sigma, sigma1),
        combinedSigma: covers(combined.sigma, sigma1 * Math.sqrt(weight)),
        observedWeight: covers(weights[0], weight),
        predictedWeight: covers(assessed.comparison.predictedWeights[0], weight),
      });
      return assessed.evidence;
    });
    return judgeGroup(evidence).findings;
  });
  const beats = share(findings, ({ beatsBestCue }) => beatsBestCue === "yes");
  const rejected = share(findings, ({ optimal }) => optimal === "rejected");
  console.log(`${rule}: beats the best cue in ${beats.toFixed(3)}, rejected in ${rejected.toFixed(3)}`);
  return { subjects, beats, rejected };
}

describe("simulated studies of 20 subjects, with lapses and 360 trials a curve", () => {
  test("optimal cohorts: intervals cover the truth, the benefit is found, and optimality is seldom rejected", () => {
    const { subjects, beats, rejected } = runStudies("optimal");
    for (const quantity of Object.keys(subjects[0])) {
      const coverage = share(subjects, (subject) => subject[quantity]);
      console.log(`${quantity} covered in ${coverage.toFixed(3)}`);
      expect(coverage, quantity).toBeGreaterThanOrEqual(0.92);
      expect(coverage, quantity).toBeLessThanOrEqual(0.98);
    }
    expect(beats).toBeGreaterThanOrEqual(0.9);
    expect(rejected).toBeLessThanOrEqual(0.08);
  });

  test("best-cue cohorts seldom beat their best cue, and are rejected", () => {
    const { beats, rejected } = runStudies("best-cue");
    expect(beats).toBeLessThanOrEqual(0.05);
    expect(rejected).toBeGreaterThanOrEqual(0.9);
  });
});
