import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deviation, group, mean } from "d3-array";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { choice, createRandom, defineObserver, simulateAnalysis } from "../../src/index.ts";
import { drawValue } from "../../src/inference/planning/variation.ts";
import { normalCdf } from "../../src/numeric/normal.ts";
import { cuekitJson, scratchFolder } from "../support/cli.ts";
import { fileOf, rowsOf, run } from "./support.ts";

const simulate = (options, settings) => run(simulateAnalysis, options, settings);

/** Each stimulus's count of "yes" lies within four standard errors of the stated probability. */
function expectProportions(rows, keyOf, probability) {
  for (const alike of group(rows, keyOf).values()) {
    const p = probability(alike[0]);
    const error = Math.abs(mean(alike, ({ response }) => Number(response)) - p);
    expect(error).toBeLessThan(4 * Math.sqrt((p * (1 - p)) / alike.length));
  }
}

test("an optimal observer answers as the closed form says", async () => {
  const { csv } = await simulate({ sigmas: [1, 2], lapse: 0.1, spread: 0, subjects: 10, trials: 450 });
  const rows = rowsOf(csv);
  expect(rows).toHaveLength(10 * 5 * 450);
  expect(new Set(rows.map(({ simulated }) => simulated))).toEqual(new Set(["optimal"]));
  expectProportions(
    rows,
    ({ cue1, cue2 }) => `${cue1} ${cue2}`,
    ({ cue1, cue2 }) => {
      const z = cue2 === "" ? cue1 / 1 : cue1 === "" ? cue2 / 2 : (0.8 * cue1 + 0.2 * cue2) / Math.sqrt(0.8);
      return 0.05 + 0.9 * normalCdf(z);
    },
  );
});

test("subjects vary as asked, and more subjects only add to the table", async () => {
  const options = { sigmas: [1, 2], vary: ["bias1=0.5", "sigma2=0"], trials: 9 };
  const many = await simulate({ ...options, subjects: 400 });
  const valuesOf = (name) => many.subjects.map(({ parameters }) => parameters[name]);
  expect(Math.abs(mean(valuesOf("sigma1"), Math.log))).toBeLessThan(0.035);
  expect(Math.abs(deviation(valuesOf("sigma1"), Math.log) - 0.2)).toBeLessThan(0.025);
  expect(Math.abs(deviation(valuesOf("bias1")) - 0.5)).toBeLessThan(0.06);
  expect(new Set(valuesOf("sigma2"))).toEqual(new Set([2]));
  expect(many.csv.startsWith((await simulate({ ...options, subjects: 100 })).csv)).toBe(true);
  expect((await simulate({ ...options, subjects: 400 }, { seed: 2 })).csv).not.toBe(many.csv);
});

test("drawn values stay within their range", () => {
  const share = fc.double({ min: 0.01, max: 0.9, noNaN: true });
  const property = fc.property(
    fc.constantFrom("linear", "log", "logit"),
    share,
    fc.double({ min: 0, max: 50, noNaN: true }),
    fc.nat(),
    (scale, median, sd, seed) => {
      const value = drawValue({ range: [0.01, 0.9], scale }, { median, sd }, createRandom(seed));
      return value >= 0.01 - 1e-15 && value <= 0.9 + 1e-15;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const detector = defineObserver({
  name: "detector",
  stimulus: { contrast: {}, side: { levels: ["left", "right"] } },
  parameters: { gain: { range: [0.1, 1], scale: "log" } },
  predict:
    ({ gain }) =>
    ({ contrast, side }) =>
      choice(gain * contrast * (side === "left" ? 1 : 0.5)),
});
const own = { model: "./mine.ts", grid: ["contrast=0.2:1:3", "side=left,right"] };
const modules = { "./mine.ts": { detector } };

test("a user's observer runs on a grid of numbers and words", async () => {
  const { csv, next } = await simulate({ ...own, set: ["gain=0.8"], spread: 0, repeats: 100 }, { modules });
  expectProportions(
    rowsOf(csv),
    ({ contrast, side }) => contrast + side,
    ({ contrast, side }) => contrast * (side === "left" ? 0.8 : 0.4),
  );
  expect(next).toBe("cuekit fit simulated-trials.csv --models ./mine.ts --subject subject");
});

test("a prediction that is not a number is refused, not sampled", async () => {
  const options = { ...own, grid: ["contrast=1,none", "side=left"] };
  await expect(simulate(options, { modules })).rejects.toThrow(/no prediction for contrast = NaN/);
});

describe("a copied design", () => {
  const real =
    "Who;x;key;rt;block\nann;-5,5;j;0,41;a\nann;5,5;f;0,52;a\nann;;;;\nbob;-6;f;0,6;b\nbob;6;;0,7;b\nbob;7;j;0,8;b\n";
  const options = {
    files: ["real.csv"],
    model: "psychometric",
    subject: "who",
    level: "x",
    response: ["key"],
    yes: "j",
  };
  const settings = { files: [fileOf("real.csv", real)] };
  const step = { fix: ["lapse=0", "pse=0", "sigma=0.01"] };

  test("keeps each subject's stimuli and response codes, and nothing else of the real data", async () => {
    const { csv, subjects } = await simulate({ ...options, ...step, subjects: 3 }, settings);
    const rows = ["1,-5.5,f", "1,5.5,j", "2,-6,f", "2,6,j", "2,7,j", "3,-5.5,f", "3,5.5,j"];
    expect(csv).toBe(`who,x,key,simulated\n${rows.map((row) => `sim0${row},psychometric\n`).join("")}`);
    expect(subjects.map(({ designOf }) => designOf)).toEqual(["ann", "bob", "ann"]);
  });

  test("of counts gives counts", async () => {
    const files = [fileOf("counts.csv", "level,yes,n\n-1,3,40\n1,20,25\n")];
    const { csv } = await simulate(
      { files: ["counts.csv"], model: "psychometric", response: ["yes"], total: "n", ...step },
      { files },
    );
    expect(rowsOf(csv).map(({ yes, n }) => [yes, n])).toEqual([
      ["0", "40"],
      ["25", "25"],
    ]);
  });

  test("with a standard is judged against it", async () => {
    const files = [fileOf("two.csv", "a,b,ref,response\n51,,50,0\n,51,60,1\n55,55,50,0\n55,55,60,1\n")];
    const fix = ["sigma1=0.01", "sigma2=0.01", "lapse=0"];
    const { csv, next } = await simulate({ files: ["two.csv"], cues: ["a", "b"], standard: ["ref"], fix }, { files });
    expect(rowsOf(csv).map(({ ref, response }) => `${ref} ${response}`)).toEqual(["50 1", "60 0", "50 1", "60 0"]);
    expect(next).toContain("--cues a,b --standard ref");
  });
});

describe("the printed command reads the table as it stands", () => {
  function roundTrip(flags, extra = "") {
    const settings = { cwd: scratchFolder() };
    const simulated = cuekitJson(["simulate", ...flags.split(" "), "--table", "t.csv"], settings);
    const analysed = cuekitJson(`${simulated.next} ${extra}`.trim().replaceAll("'", "").split(" ").slice(1), settings);
    return { simulated, truth: simulated.subjects[0].parameters, analysed, settings };
  }
  const expectNear = ({ estimate }, truth, share) => expect(Math.abs(estimate / truth - 1)).toBeLessThan(share);

  test("analyze", () => {
    const { truth, analysed } = roundTrip(
      "--rule best-cue --cues vision,touch --sigmas 3,2 --subjects 1 --trials 4000",
    );
    expectNear(analysed.observers[0].sigma.vision, truth.sigma1, 0.12);
    expect(analysed.groups[0].findings.optimal).toBe("rejected");
  });

  test("psychometric", () => {
    const { truth, analysed } = roundTrip(
      "--model psychometric --sigmoid weibull --asymptotes 2afc --set pse=3 --set sigma=1 --subjects 1 --trials 9000",
    );
    expectNear(analysed.fits[0].pse, truth.pse, 0.05);
    expectNear(analysed.fits[0].sigma, truth.sigma, 0.15);
  });

  test("fit, whose result can then drive a simulation", () => {
    const design =
      "--model fusion --task continuous --grid a=-9:9:3,none --grid b=-9:9:3,none --grid rel=hi,lo --split sigma2=rel --fix motorSd=0.1";
    const { simulated, truth, analysed, settings } = roundTrip(
      `${design} --set sigma1=3 --set sigma2[hi]=1 --set sigma2[lo]=4 --subjects 1 --repeats 60`,
      "--intervals none",
    );
    const { parameters } = analysed.fits[0];
    for (const name of ["sigma1", "sigma2[hi]", "sigma2[lo]"]) expectNear(parameters[name], truth[name], 0.15);
    expect(simulated.next).toContain("--split sigma2=rel");
    writeFileSync(join(settings.cwd, "fit.json"), JSON.stringify(analysed));
    const again = cuekitJson(["simulate", ...design.split(" "), "--fitted", "fit.json"], settings);
    expect(again.subjects).toMatchObject([
      { parametersOf: "sim01", parameters: { sigma1: parameters.sigma1.estimate } },
    ]);
  });
});

test.each([
  [{ model: "optiml" }, /Did you mean "optimal"/],
  [{ set: ["sigma=1"] }, /no free parameter "sigma"/],
  [{ set: ["sigma1=big"] }, /not a number/],
  [{ tie: ["sigma2=sigmaa1"] }, /Did you mean "sigma1"/],
  [{ lapse: 0.9 }, /range is 0 to 0.5/],
  [{ model: "averaging", trials: 100 }, /--trials has no effect/],
  [{ repeats: 5 }, /--repeats has no effect/],
  [{ cues: ["a", "b"], sigmas: [1, 2, 3] }, /one value for each cue/],
  [{ model: "psychometric", grid: ["level=1:2"] }, /FIRST:LAST:COUNT/],
  [{ model: "./mine.ts" }, /Give the design/],
  [{ cues: ["subject", "b"] }, /two columns named "subject"/],
  [{ subjects: 100_000 }, /over the limit/],
  [{ grid: ["a=0:1:9999", "b=0:1:9999"] }, /over the limit/],
])("%j is refused", (options, message) => expect(simulate(options, { modules })).rejects.toThrow(message));
