import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3-array";
import { expect, test } from "vitest";
import { choice, defineObserver, normalEstimate, recoverAnalysis } from "../../src/index.ts";
import { confusionOf, correlationOf, sharesOfWin } from "../../src/inference/planning/recovery.ts";
import { cuekit, cuekitJson, scratchFolder } from "../support/cli.ts";
import { run } from "./support.ts";

const recover = (options, settings) => run(recoverAnalysis, options, settings);
const line = (name, parameters) =>
  defineObserver({
    name,
    stimulus: { x: {} },
    parameters,
    predict:
      ({ offset, slope = 0 }) =>
      ({ x }) =>
        normalEstimate(offset + slope * x, 1),
  });
const offset = { range: [-10, 10], plausible: [-1, 1] };
const flat = line("flat", { offset });
const sloped = line("sloped", { offset, slope: { range: [-10, 10], plausible: [2, 3] } });
const onGrid = { models: ["./lines.ts"], grid: ["x=-1,1"], repeats: 8, starts: 0 };

test("a linear model is recovered as least squares and chi-square theory say", async () => {
  const { parameters, confusion } = await recover(
    { ...onGrid, runs: 400 },
    { modules: { "./lines.ts": { flat, sloped } } },
  );
  const within = (value, expected, error) => expect(Math.abs(value - expected)).toBeLessThan(3.5 * error);
  // The mean of 16 unit normals has an SD of 0.25, and true offsets have a variance of 1/3.
  const [{ rmsError, bias, coverage, correlation }] = parameters;
  within(rmsError, 0.25, 0.25 / Math.sqrt(800));
  within(bias.estimate, 0, 0.25 / 20);
  within(coverage.estimate, 0.95, 0.011);
  within(correlation.estimate, Math.sqrt(1 / 3 / (1 / 3 + 1 / 16)), 0.008);
  // A needless parameter wins when chi-square with one degree of freedom exceeds 2 (AIC) or ln 16 (BIC).
  within(confusion.aic.chosen[0][1].estimate, 0.1573, 0.018);
  within(confusion.bic.chosen[0][1].estimate, 0.0959, 0.015);
  expect(confusion.aic.chosen[1][1].estimate).toBe(1);
  expect(confusion.aic.source.map((row) => row[0])).toEqual([1, 0]);
});

test("a correlation and its interval match SciPy's", () => {
  const { estimate, lower, upper } = correlationOf([1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 7, 5]);
  expect([estimate, lower, upper].map((value) => Number(value.toFixed(6)))).toEqual([0.791795, -0.055305, 0.976115]);
  expect(correlationOf([1, 1, 1], [1, 2, 3]).estimate).toBeNull();
});

test("ties are shared, and a failed fit loses", () => {
  expect(sharesOfWin([10, 10.001, 12, null])).toEqual([0.5, 0.5, 0, 0]);
  const { chosen, source } = confusionOf([
    [
      [1, 0],
      [0.5, 0.5],
    ],
    [
      [0, 1],
      [0, 0],
    ],
  ]);
  expect(chosen.map((row) => row.map(({ estimate }) => estimate))).toEqual([
    [0.75, 0.25],
    [0, 1],
  ]);
  expect(source).toEqual([
    [1, 0.2],
    [0, 0.8],
  ]);
});

test("cue rules are told apart, the more surely by a group", async () => {
  const result = await recover({
    models: ["optimal", "best-cue"],
    sigmas: [1, 1.2],
    subjects: 3,
    runs: 4,
    intervals: "none",
  });
  for (const [i, row] of result.confusion.aic.chosen.entries()) {
    expect(sum(row, ({ estimate }) => estimate)).toBe(1);
    expect(row[i].estimate).toBe(1);
  }
  expect(result.fits).toHaveLength(24);
  const figures = recoverAnalysis.present(result).sections.flatMap((section) => section.figures ?? []);
  expect(figures.map(({ id }) => id)).toEqual(["confusion", "inversion", "parameters-optimal", "parameters-best-cue"]);
});

test("models that cannot be compared are refused", async () => {
  const coin = defineObserver({
    name: "coin",
    stimulus: { x: {} },
    parameters: { p: { range: [0, 1] } },
    predict:
      ({ p }) =>
      () =>
        choice(p),
  });
  await expect(recover(onGrid, { modules: { "./lines.ts": { flat, coin } } })).rejects.toThrow(
    /continuous for flat, but discrete for coin/,
  );
  await expect(recover({ models: ["optimal", "averaging"] })).rejects.toThrow(/do not take the same stimuli/);
});

test("merged shards equal a run on two workers", () => {
  const folder = scratchFolder();
  const command = "recover --models fusion,segregation --task leftRight --report s1 --runs 3 --intervals none".split(
    " ",
  );
  const shards = [1, 2].map((shard) => {
    const file = join(folder, `${shard}.json`);
    writeFileSync(file, cuekit([...command, "--shard", `${shard}/2`, "--json", "--workers", "1"]).stdout);
    return file;
  });
  const whole = cuekitJson([...command, "--workers", "2"]);
  expect(whole.confusion.aic.chosen[0][0].estimate).toBe(1);
  expect(cuekitJson(["merge", ...shards])).toEqual(whole);
});
