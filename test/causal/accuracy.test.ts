import { describe, expect, test } from "vitest";
import { createRandom } from "../../src/numeric/random.ts";
import { chanceOf, forAnySetting, INFERRING, predictionOf, TYPICAL } from "./settings.ts";
import { textbookValue } from "./textbook.ts";

/** Set CUEKIT_SWEEP to a number to multiply the cases by it. */
const SWEEP = Number(process.env.CUEKIT_SWEEP ?? 1);

describe("over the whole range of the parameters, against brute-force quadrature", { timeout: 120_000 * SWEEP }, () => {
  const discrete = [
    ...INFERRING.map((strategy) => [strategy, "leftRight"]),
    ["selection", "unity"],
    ["matching", "unity"],
    ["fixed", "unity"],
  ];

  test.each(discrete)("%s, %s", (strategy, task) =>
    forAnySetting((strategy === "median" ? 4 : 12) * SWEEP, ({ values, s1, s2 }) => {
      const expected = values.lapse / 2 + (1 - values.lapse) * textbookValue(strategy, values, { s1, s2, task });
      expect(Math.abs(chanceOf(strategy, values, { s1, s2, task }) - expected)).toBeLessThan(1e-5);
    }),
  );

  test.each(INFERRING)("%s, continuous", (strategy) =>
    forAnySetting((strategy === "median" ? 2 : 6) * SWEEP, ({ values, s1, s2 }) => {
      const stimulus = { s1, s2, task: "continuous" };
      const response = predictionOf(strategy, { ...values, lapse: 0 }, stimulus).sample(createRandom(s1));
      const expected = values.lapse / 100 + (1 - values.lapse) * textbookValue(strategy, values, stimulus, response);
      expect(Math.abs(chanceOf(strategy, values, stimulus, response) / expected - 1)).toBeLessThan(1e-3);
    }),
  );
});

describe("at the edges", { timeout: 60_000 }, () => {
  const { sigma1, sigma2, priorSd } = TYPICAL;
  const evidence = Math.sqrt((sigma2 ** 2 + priorSd ** 2) / (sigma2 ** 2 + 1 / (sigma1 ** -2 + priorSd ** -2)));

  test.each([-1e-3, -1e-9, 0, 1e-9, 1e-3])("the criterion's hyperbola may be %d from its asymptotes", (odds) => {
    const values = { ...TYPICAL, lapse: 0, pCommon: 1 / (1 + evidence * Math.exp(-odds)) };
    for (const task of ["unity", "leftRight"]) {
      const stimulus = { s1: -1, s2: 2, task };
      expect(chanceOf("selection", values, stimulus)).toBeCloseTo(textbookValue("selection", values, stimulus), 6);
    }
  });

  test.each(["unity", "leftRight"])("matching's posterior may be a step: %s", (task) => {
    const values = { sigma1: 0.5, sigma2: 0.4, priorMean: -60, priorSd: 1, pCommon: 0.5, lapse: 0 };
    const stimulus = { s1: 14.5, s2: task === "unity" ? -23 : 60, task };
    const expected = textbookValue("matching", values, stimulus);
    expect(chanceOf("matching", values, stimulus)).toBeCloseTo(expected, 5);
  });

  test.each(INFERRING)("without lapses, %s keeps small probabilities", (strategy) => {
    const values = { ...TYPICAL, sigma1: 3, lapse: 0 };
    const stimulus = { s1: -15, s2: -12, task: "leftRight" };
    const expected = textbookValue(strategy, values, stimulus);
    expect(expected).toBeLessThan(1e-6);
    expect(Math.abs(Math.log(chanceOf(strategy, values, stimulus) / expected))).toBeLessThan(0.05);
  });

  test.each(INFERRING)("without lapses, %s scores an outlier as segregation does", (strategy) => {
    const values = { ...TYPICAL, sigma1: 2, sigma2: 1, priorSd: 40, lapse: 0 };
    for (const response of [13, 17, 25, 60]) {
      const score = (name) =>
        predictionOf(name, values, { s1: 0, s2: -6, task: "continuous" }).logProbability(response);
      expect(score(strategy)).toBeCloseTo(score("segregation"), 1);
    }
  });
});
