import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recommend } from "../../src/analyses/plan/recommend.ts";
import { finishJob, prepareJob, runTasks } from "../../src/analyses/run.ts";
import { cueCombinationAnalysis, memoryHost, planAnalysis, simulateAnalysis } from "../../src/index.ts";
import { LEAST_PROBABILITY, logProbability } from "../../src/inference/combination/log-probability.ts";
import { conflictStimuli } from "../../src/inference/combination/rehearse.ts";
import { conflictDesign } from "../../src/inference/planning/cohort.ts";
import { cuekit, cuekitJson, scratchFolder } from "../support/cli.ts";
import { fileOf, run } from "./support.ts";

const quick = { rule: ["optimal"], subjects: [4], trials: [90], runs: 3, draws: 200 };
const plan = (options, settings) => run(planAnalysis, { ...quick, ...options }, settings);

test("the usual design has 9 levels over ±2 mean sigmas, and conflicts of 0 and ±1", () => {
  const design = conflictDesign([1, 1.5], { levels: 9, reach: 2, conflict: 1, trials: 180 });
  expect(design.levels).toEqual([-2.5, -1.875, -1.25, -0.625, 0, 0.625, 1.25, 1.875, 2.5]);
  const together = conflictStimuli(design)[2];
  expect(new Set(together.map(({ values: [a, b] }) => a - b))).toEqual(new Set([-1.25, 0, 1.25]));
});

test("every function gets exactly its trials, however they divide among the levels", () => {
  const designs = fc.record({ levels: fc.integer({ min: 3, max: 20 }), trials: fc.integer({ min: 20, max: 999 }) });
  const property = fc.property(designs, (design) => {
    const sets = conflictStimuli(conflictDesign([1, 2], { ...design, reach: 2, conflict: 1 }));
    const totals = sets.map((set) => set.reduce((total, { count }) => total + count, 0));
    expect(totals).toEqual([design.trials, design.trials, 3 * design.trials]);
  });
  fc.assert(property, { seed: 1 });
});

test("the tabulated log agrees with Math.log", () => {
  const probabilities = fc.oneof(
    fc.double({ min: LEAST_PROBABILITY, max: 1, noNaN: true }),
    fc.constantFrom(LEAST_PROBABILITY, 1, 0.5),
  );
  const property = fc.property(probabilities, (p) => Math.abs(logProbability(p) - Math.log(p)) < 1e-14);
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("a large study tells optimal observers from best-cue ones, and a small one does not", async () => {
  const result = await plan({ rule: ["optimal", "best-cue"], sigmas: [1, 1], subjects: [12], trials: [400], runs: 20 });
  const rates = (rule, subjects) =>
    result.designs.find((each) => each.rule === rule && each.subjects === subjects).rates;
  expect(result.rates).toEqual(rates("optimal", 12));
  expect(rates("optimal", 12).beatsBestCue.estimate).toBe(1);
  expect(rates("optimal", 2).beatsBestCue.estimate).toBeLessThan(0.3);
  expect(rates("best-cue", 12).beatsBestCue.estimate).toBeLessThanOrEqual(0.05);
  expect(rates("best-cue", 12).optimalRejected.estimate).toBe(1);
  expect(result.recommendations[0]).toMatchObject({ reached: true, trialsPerSubject: 2000 });
  expect(result.recommendations[0].subjects).toBeLessThan(12);
});

test("a design's rates do not depend on what else is swept, or on the cues' units", async () => {
  const alone = await plan({ subjects: [6], runs: 8, sigmas: [1, 1] });
  const swept = await plan({ subjects: [9], trials: [45, 90], ratio: [2, 1], runs: 8, sigmas: [1024, 7] });
  const same = swept.designs.filter(({ trials, ratio, subjects }) => trials === 90 && ratio === 1 && subjects <= 6);
  expect(same).toEqual(alone.designs);
  expect(alone.rates.beatsBestCue.estimate).toBeGreaterThan(0);
  const figures = planAnalysis.present(swept).sections[0].figures;
  expect(figures.map(({ id }) => id)).toEqual(["power-by-subjects", "power-by-trials", "power-by-ratio"]);
});

test.each([
  ["continuous estimates", { estimates: true, motorSd: 0.2 }],
  ["the classical analysis", { method: "ml", lapse: 0, assumeLapse: 0 }],
  ["three cues", { sigmas: [1, 1, 1] }],
  ["no conflicts", { conflict: [0] }],
])("with %s, the benefit of equal cues is found", async (_, options) => {
  const { rates } = await plan({ sigmas: [1, 1], subjects: [10], trials: [400], ...options });
  expect(rates.beatsBestCue.estimate).toBe(1);
});

test("the recommendation is the cheapest design whose interval clears the target under every rule", () => {
  const design = (rule, subjects, trials, lower) => {
    const rate = { estimate: lower + 0.05, lower, upper: 1 };
    const rates = rule === "optimal" ? { beatsBestCue: rate } : { optimalRejected: rate };
    return { rule, subjects, trials, ratio: 1, conflict: 1, trialsPerSubject: 5 * trials, rates };
  };
  const designs = [
    [5, 100, 0.78, 0.9],
    [6, 100, 0.9, 0.7],
    [4, 200, 0.82, 0.85],
    [9, 100, 0.9, 0.9],
  ].flatMap(([subjects, trials, a, b]) => [
    design("optimal", subjects, trials, a),
    design("best-cue", subjects, trials, b),
  ]);
  expect(recommend(designs, 0.8)).toMatchObject([{ subjects: 4, trials: 200, reached: true, totalTrials: 4000 }]);
  expect(recommend(designs, 0.95)).toMatchObject([{ subjects: 9, trials: 100, reached: false }]);
});

test("every design gets early runs, and a part of the outputs can be drawn", async () => {
  const settings = { host: memoryHost() };
  const { header, job } = await prepareJob(planAnalysis, { ...quick, trials: [45, 90], runs: 60 }, settings);
  const outputs = await runTasks(planAnalysis, { ...job, tasks: job.tasks.slice(0, 2) }, settings);
  const runsAfter = (done) => {
    const partial = job.tasks.map(({ key }, i) => (i < done ? outputs.get(key) : undefined));
    const { result } = finishJob(planAnalysis, header, job.shared, partial);
    expect(planAnalysis.present(result).findings).toHaveLength(2);
    return result.designs.filter(({ subjects }) => subjects === 4).map(({ runs }) => runs);
  };
  expect([0, 1, 2].map(runsAfter)).toEqual([
    [0, 0],
    [12, 0],
    [12, 12],
  ]);
});

describe("a pilot", () => {
  async function pilotOf(options, by = []) {
    const simulated = await run(simulateAnalysis, options);
    const given = {
      files: ["a.csv"],
      subject: "subject",
      cues: ["cue1", "cue2"],
      response: "response",
      draws: 300,
      by,
    };
    const analysed = await run(cueCombinationAnalysis, given, { files: [fileOf("a.csv", simulated.csv)] });
    return { simulated, files: [fileOf("pilot.json", analysed)] };
  }

  test("supplies the sigmas, their spread and the lapse rate, and flags override it", async () => {
    const { files } = await pilotOf({ sigmas: [2, 5], spread: 0.35, lapse: 0.06, subjects: 24, trials: 450 });
    const { population, warnings } = await plan({ pilot: "pilot.json" }, { files });
    // Within about three standard errors for 24 subjects.
    for (const [cue, sigma] of [2, 5].entries())
      expect(Math.abs(Math.log(population.sigmas[cue] / sigma))).toBeLessThan(0.22);
    expect(Math.abs(Math.hypot(population.spread, population.sharedSpread) - 0.35)).toBeLessThan(0.11);
    expect(Math.abs(population.lapse - 0.06)).toBeLessThan(0.02);
    expect(warnings.map(({ code }) => code)).toContain("pilot-uncertain");
    expect((await plan({ pilot: "pilot.json", spread: 0.1 }, { files })).population.spread).toBe(0.1);
  });

  test("with several conditions needs one to be picked", async () => {
    const grid = ["cue1=-3:3:7,none", "cue2=-3:3:7,none", "noise=low,high"];
    const set = ["sigma1[low]=0.8", "sigma1[high]=2.4"];
    const { files } = await pilotOf(
      { cues: ["cue1", "cue2"], grid, split: ["sigma1=noise"], set, spread: 0, subjects: 2 },
      ["noise:cue1"],
    );
    await expect(plan({ pilot: "pilot.json" }, { files })).rejects.toThrow(/--pilot-group.*noise = high; noise = low/);
    const { population } = await plan({ pilot: "pilot.json", pilotGroup: ["Noise=HIGH"] }, { files });
    expect(population.sigmas[0]).toBeGreaterThan(1.7);
    expect(population.spread).toBe(0.2);
  });

  test("must come from analyze", async () => {
    const files = [fileOf("pilot.json", await plan({})), fileOf("trials.csv", "a,b\n1,2")];
    await expect(plan({ pilot: "pilot.json" }, { files })).rejects.toThrow(/from cuekit plan.*analyze/);
    await expect(plan({ pilot: "trials.csv" }, { files })).rejects.toThrow(/not JSON/);
  });
});

test.each([
  [{ sigmas: [1] }, /--sigmas/],
  [{ spread: 20 }, /0.2 means 20%/],
  [{ trials: [6] }, /cannot cover 9 levels/],
  [{ rule: ["free"] }, /needs --weights/],
  [{ correlation: 0.5 }, /go together/],
  [{ motorSd: 1 }, /--estimates/],
  [{ pilotGroup: ["a=1"] }, /goes with --pilot/],
  [{ runs: 1e6, subjects: [1000], trials: [90, 180] }, /limit of a billion/],
])("%j is refused", (options, message) => expect(plan(options)).rejects.toThrow(message));

test("merged shards and any number of workers give the same numbers", () => {
  const folder = scratchFolder();
  const command = "plan --rule optimal --sigmas 1,1.2 --subjects 6 --trials 90 --runs 20 --draws 200 --seed 5".split(
    " ",
  );
  const whole = cuekitJson([...command, "--workers", "1"]);
  expect(Object.keys(whole.rates.optimalRejected)).toEqual(["estimate", "lower", "upper"]);
  expect(cuekitJson([...command, "--workers", "2"])).toEqual(whole);
  const shards = [1, 2].map((shard) => {
    const file = join(folder, `${shard}.json`);
    writeFileSync(file, cuekit([...command, "--shard", `${shard}/2`, "--json"]).stdout);
    return file;
  });
  expect(cuekitJson(["merge", ...shards])).toEqual(whole);
});
