import { expect, test } from "vitest";
import { categorical, mixture } from "../../src/bayes/compound.ts";
import { decide } from "../../src/bayes/decision.ts";
import { logNormal, normal } from "../../src/bayes/distributions.ts";
import { defineModel } from "../../src/bayes/model.ts";
import { infer } from "../../src/bayes/posterior.ts";
import { normalCdf, normalPdf } from "../../src/numeric/normal.ts";
import { findPeak } from "../../src/numeric/search.ts";
import { planThrow, planWalk } from "../../src/observers/ideal/drop-off.ts";
import { between, check, logBetween } from "./support.ts";

const believing = (prior, range = [0, 100]) =>
  infer(defineModel({ scene: { x: { range } }, priors: { x: prior }, cues: {} }));

test("squared, absolute and all-or-none gains give the mean, median and mode", () => {
  const posterior = believing(logNormal(3, 0.5));
  const best = (gain) => decide(posterior, { range: [0, 100], gain: (action, { x }) => gain(action - x) }).action;
  expect(best((miss) => -miss * miss)).toBeCloseTo(3 * Math.exp(0.125), 3);
  expect(best((miss) => -Math.abs(miss))).toBeCloseTo(3, 3);
  expect(best((miss) => (Math.abs(miss) < 0.01 ? 1 : 0))).toBeCloseTo(3 * Math.exp(-0.25), 1);
});

test("a narrow target is not missed in a wide range, with or without motor noise", () => {
  const posterior = believing(mixture({ wide: [0.7, normal(20, 5)], narrow: [0.3, normal(71.3, 0.02)] }));
  const task = { range: [0, 100], gain: (outcome, { x }) => (Math.abs(outcome - x) < 0.05 ? 1 : 0) };
  for (const motorSd of [0, 0.5]) {
    const { action, expectedGain } = decide(posterior, {
      ...task,
      motor: motorSd ? (aim) => normal(aim, motorSd) : undefined,
    });
    expect(action).toBeCloseTo(71.3, 2);
    expect(expectedGain).toBeCloseTo(0.3 * (2 * normalCdf(0.05 / Math.hypot(0.02, motorSd)) - 1), 4);
  }
});

test("the drop-off agrees with its closed form", () => {
  check(
    logBetween(0.02, 1.2),
    between(0, 0.3),
    between(-200, -1),
    (beliefSd, motorSdFraction, fallGain) => {
      const wanted = (aim) => {
        const motorSd = motorSdFraction * aim;
        const spread = Math.hypot(beliefSd, motorSd);
        const z = (5 - aim) / spread;
        return aim * normalCdf(z) - (motorSd ** 2 / spread) * normalPdf(z) + fallGain * normalCdf(-z);
      };
      const walk = planWalk({ beliefMean: 5, beliefSd, motorSdFraction, fallGain });
      expect(walk.action).toBeCloseTo(findPeak(wanted, 0, 5), 3);
      for (const aim of [walk.action, 5])
        expect(Math.abs(walk.gainOf(aim) - wanted(aim))).toBeLessThan(1e-5 * (5 - fallGain));
    },
    25,
  );
  expect(planThrow({ beliefMean: 5, beliefSd: 1, motorSdFraction: 0.1, fallGain: -50 })).toMatchObject({
    action: expect.closeTo(5, 3),
    expectedGain: expect.closeTo(-1.25, 4),
  });
});

test("discrete actions, with slips of the hand", () => {
  const posterior = believing(normal(1, 1), [-20, 20]);
  const task = { actions: ["left", "right"], gain: (side, { x }) => (side === "right" ? (x > 0 ? 1 : -10) : 0) };
  const right = normalCdf(1) - 10 * normalCdf(-1);
  expect(decide(posterior, task).action).toBe("left");
  expect(decide(posterior, task).gainOf("right")).toBeCloseTo(right, 5);
  const motor = (side) => categorical({ [side]: 0.9, [side === "left" ? "right" : "left"]: 0.1 });
  expect(decide(posterior, { ...task, motor }).expectedGain).toBeCloseTo(0.1 * right, 5);
  const aims = decide(posterior, {
    actions: [0, 1, 2],
    gain: (end, { x }) => -((end - x) ** 2),
    motor: (aim) => normal(aim, 2),
  });
  expect(aims).toMatchObject({ action: 1, expectedGain: expect.closeTo(-5, 4) });
});

test("a best action at the end of the range is reported, and bad parts are named", () => {
  const posterior = believing(normal(50, 1));
  const task = { range: [0, 10], gain: (action, { x }) => -Math.abs(action - x) };
  expect(decide(posterior, task)).toMatchObject({ action: 10, warnings: [{ code: "action-at-edge" }] });
  expect(() => decide(posterior, { ...task, motor: (aim) => normal(aim, -1) })).toThrow(/motor noise.*SD/);
  expect(() => decide(posterior, { ...task, gain: () => Number.NaN })).toThrow(/gain of outcome/);
});
