import fc from "fast-check";
import { expect, test } from "vitest";
import { causalObserver, createRandom, fitAnalysis, normalCdf, runAnalysis } from "../../src/index.ts";
import { BUTTONS, csvOf, fit, hostOf, PLACES, simulatedRows, TRUTH, UNITY } from "./support.ts";

const JOINT = {
  subject: "subject",
  stimulus: { s1: "sound", s2: "light" },
  tasks: ["unity", "buttons"].map((kind) => ({ name: kind, kind, where: { task: kind } })),
  parameters: { priorMean: 0 },
};
const joint = (setting) => ["unity", "buttons"].flatMap((task) => simulatedRows({ ...setting, task }));
const fixing = (...names) => names.map((name) => `${name}=${TRUTH[name]}`);

test("the generating model is recovered from two-cue trials alone", async () => {
  const models = ["averaging", "selection", "matching", "fixed", "fusion", "segregation"];
  const rows = models.flatMap((strategy) => joint({ strategy, subject: strategy, repeats: 400 }));
  const { fits } = await fit(csvOf(rows), { study: JOINT, models, intervals: "none" });
  for (const model of models) {
    const [best] = fits.filter(({ subject }) => subject === model).sort((a, b) => a.bic - b.bic);
    expect(best.model).toBe(model);
  }
});

test("intervals cover the generating parameters about 95% of the time", async () => {
  const rows = Array.from({ length: 20 }, (_, k) => joint({ subject: `S${k}`, repeats: 30 })).flat();
  const { fits } = await fit(csvOf(rows), { study: JOINT, models: ["averaging"] });
  const covered = fits.flatMap(({ parameters }) =>
    Object.entries(parameters).map(([name, { lower, upper }]) => lower <= TRUTH[name] && TRUTH[name] <= upper),
  );
  expect(covered).toHaveLength(100);
  expect(covered.filter(Boolean).length).toBeGreaterThanOrEqual(88);
  for (const { parameters } of fits) expect(parameters.sigma1.upper / parameters.sigma1.lower).toBeLessThan(1.5);
});

test("pointing is recovered with flags alone, and in any unit", async () => {
  const rows = simulatedRows({ task: "continuous", strategy: "fixed" });
  const options = { ...BUTTONS, task: "continuous", models: ["fixed"], intervals: "none" };
  const [degrees] = (await fit(csvOf(rows), options)).fits;
  expect(Math.abs(degrees.parameters.sigma1.estimate / TRUTH.sigma1 - 1)).toBeLessThan(0.15);
  const small = rows.map((row) => row.map((cell, k) => (k < 2 ? cell : cell / 1000)));
  const [thousandths] = (await fit(csvOf(small), options)).fits;
  expect(thousandths.logLikelihood - rows.length * Math.log(1000)).toBeCloseTo(degrees.logLikelihood, 2);
});

test("with one cue shown, left/right is a cumulative Gaussian of that cue's own noise", async () => {
  const csv = csvOf(["A,x,3,,1", "A,x,-1,,1", "A,x,,2,0"]);
  const fix = fixing("sigma1", "sigma2", "lapse");
  const [found] = (await fit(csv, { ...BUTTONS, task: "leftRight", models: ["averaging"], fix })).fits;
  const expected = [3 / 6, -1 / 6, -2 / 2].reduce((sum, z) => sum + Math.log(0.01 + 0.98 * normalCdf(z)), 0);
  expect(found.logLikelihood).toBeCloseTo(expected, 6);
  expect(found.dropped.sort()).toEqual(["motorSd", "pCommon", "priorSd"]);
});

test("a tied parameter follows the other's split", async () => {
  const csv = csvOf([...simulatedRows(), ...simulatedRows({ subject: "B" })]);
  const options = {
    ...UNITY,
    subject: "task",
    models: ["fixed"],
    split: ["sigma1=subject"],
    tie: ["sigma2=sigma1"],
  };
  const [{ parameters }] = (await fit(csv, options)).fits;
  expect(Object.keys(parameters).sort()).toEqual(["kappa", "lapse", "sigma1[A]", "sigma1[B]"]);
});

test("a gain is fitted only when freed", async () => {
  const csv = csvOf(joint({ strategy: "selection", repeats: 100, values: { gain2: 1.4 } }));
  const options = { study: JOINT, models: ["selection"] };
  expect((await fit(csv, options)).fits[0].parameters).not.toHaveProperty("gain2");
  const { lower, upper } = (await fit(csv, { ...options, free: ["gain2"] })).fits[0].parameters.gain2;
  expect([lower > 1, lower < 1.4, upper > 1.4]).toEqual([true, true, true]);
});

test("neither the order of the rows nor the company of other models changes a digit", async () => {
  const rows = simulatedRows({ task: "buttons", repeats: 4 });
  const { fits } = await fit(csvOf(rows), { ...BUTTONS, models: ["fusion", "fixed"] });
  const shuffles = fc.shuffledSubarray(rows, { minLength: rows.length });
  const same = async (shuffled) => {
    expect((await fit(csvOf(shuffled), { ...BUTTONS, models: ["fixed"] })).fits).toEqual([fits[1]]);
  };
  await fc.assert(fc.asyncProperty(shuffles, same), { seed: 1, numRuns: 3 });
});

test("BCI Toolbox's counts: a file is a subject, an absent cue is not scored, and 0 is a lapse", async () => {
  const host = hostOf({ "p1.csv": "2.0,0.0,2,3\r\n0.0,1.0,0,0\r\n", "p2.csv": "1,3,0,0\n3,1,0,0\n" });
  const fix = ["sigma1=1", "sigma2=1", "priorSd=1", "priorMean=2"];
  const options = { files: ["p1.csv", "p2.csv"], study: "bci-toolbox-counts", models: ["segregation"], fix };
  const { fits } = (await runAnalysis(fitAnalysis, options, { host })).result;
  expect(fits.map(({ subject, trials }) => [subject, trials])).toEqual([
    ["p1", 2],
    ["p2", 4],
  ]);
  // The estimate is N(2, 1/4), so it rounds to 2 within one SD.
  const two = 0.00025 + 0.999 * (2 * normalCdf(1) - 1);
  expect(fits[0].logLikelihood).toBeCloseTo(Math.log(two * 0.00025), 6);
  expect(fits[1].logLikelihood).toBeCloseTo(4 * Math.log(0.00025), 6);
});

test("the figures' curves are the data's means, and the model's lie close to them", async () => {
  const rows = simulatedRows({ repeats: 200 });
  const result = await fit(csvOf(rows), { ...UNITY, models: ["averaging"], intervals: "none" });
  const [{ x }] = result.views;
  const sameAt = (conflict) => rows.filter((row) => row[3] - row[2] === conflict).map((row) => row[4]);
  expect(x).toHaveLength(2 * PLACES.length - 1);
  for (const [bin, conflict] of x.entries()) {
    const share = sameAt(conflict).reduce((a, b) => a + b) / sameAt(conflict).length;
    expect(result.subjects[0].curves[0][0][bin]).toBeCloseTo(share, 3);
    expect(result.fits[0].curves[0][0][bin]).toBeCloseTo(share, 1);
  }
});

test("thousands of distinct stimuli, searched on a sample, reach the peak that all trials give", async () => {
  const random = createRandom(1);
  const predict = causalObserver("fixed", { lapseRange: [-30, 30] }).predict(TRUTH);
  const rows = Array.from({ length: 2000 }, () => {
    const [s1, s2] = [12 * random.normal(), 12 * random.normal()];
    return ["A", "continuous", s1, s2, predict({ s1, s2, task: "continuous", report: "1" }).sample(random)];
  });
  const options = {
    ...BUTTONS,
    task: "continuous",
    models: ["fixed"],
    intervals: "none",
    fix: fixing("priorMean", "motorSd"),
  };
  const [sampled, whole] = await Promise.all([undefined, 0].map((starts) => fit(csvOf(rows), { ...options, starts })));
  expect(sampled.fits[0].logLikelihood).toBeCloseTo(whole.fits[0].logLikelihood, 3);
});

test.for([
  ["fusion", 0.9999],
  ["segregation", 0.0001],
])("data from %s fit no worse with pCommon free than at that end of its range", async ([strategy, end]) => {
  const csv = csvOf(simulatedRows({ strategy, task: "buttons" }));
  const options = { ...BUTTONS, models: ["selection"], intervals: "none" };
  const [free, held] = await Promise.all([[], [`pCommon=${end}`]].map((fix) => fit(csv, { ...options, fix })));
  expect(free.fits[0].logLikelihood).toBeGreaterThan(held.fits[0].logLikelihood - 0.01);
});

test("columns that do not mean what the flags say are refused or draw a warning", async () => {
  const codes = async (rows, options) =>
    (await fit(csvOf(rows), { ...options, models: ["fusion"], intervals: "none" })).warnings.map(({ code }) => code);
  const [unity, sides] = ["unity", "leftRight"].map((task) => simulatedRows({ task }));
  const leftRight = { ...BUTTONS, task: "leftRight" };
  expect(await codes(sides, leftRight)).not.toContain("one-sided-stimuli");
  await expect(codes(unity, { ...UNITY, yes: "0" })).rejects.toThrow("Check --yes");
  expect(await codes([...unity, ...sides], UNITY)).toContain("tasks-pooled");
  expect(
    await codes(
      sides.map((row) => row.with(2, row[2] + 50)),
      leftRight,
    ),
  ).toContain("one-sided-stimuli");
});

test("a column named subject is used without being asked for", async () => {
  const csv = csvOf(["A", "B"].flatMap((subject) => simulatedRows({ subject, repeats: 1 })));
  const { fits } = await fit(csv, { ...UNITY, subject: undefined, models: ["fusion"] });
  expect(fits.map(({ subject }) => subject)).toEqual(["A", "B"]);
});
