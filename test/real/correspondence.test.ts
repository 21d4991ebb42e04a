import { readFileSync } from "node:fs";
import { mean } from "d3-array";
import { describe, expect, test } from "vitest";
import { analysis } from "../../src/analyses/correspondence/analysis.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { hasRealData, sharedPath } from "../support/shared.ts";

const run = (options, files = []) => runAnalysis(analysis, options, { host: memoryHost(files) });

/** Percent correct at each displacement, under names such as "stereo broad-1d". */
async function scoreRows(options) {
  const rows = {};
  for (const { system, pattern, percentCorrect } of (await run(options)).result.conditions)
    rows[`${system} ${pattern}`] = [...(rows[`${system} ${pattern}`] ?? []), percentCorrect.estimate];
  return rows;
}

/** From a separate NumPy implementation, with 1,000 trials at each of 4 to 24 px. */
const INVERTED = {
  "stereo narrow-1d": [24.8, 4.4, 0.0, 43.7, 98.7, 98.2],
  "motion narrow-1d": [3.4, 1.2, 7.5, 69.4, 95.9, 98.2],
  "stereo broad-1d": [37.6, 42.5, 43.1, 40.9, 38.8, 39.8],
  "motion broad-1d": [43.2, 39.6, 35.8, 35.1, 38.2, 31.5],
  "stereo broad-2d": [48.3, 49.4, 44.5, 43.2, 42.0, 41.8],
  "motion broad-2d": [31.0, 21.8, 18.1, 18.3, 12.8, 11.0],
};

describe("the standard setting", () => {
  test("sees correlated stimuli rightly", async () => {
    const scores = Object.values(await scoreRows({ correlation: [1], trials: 50 })).flat();
    expect(scores).toHaveLength(36);
    expect(Math.min(...scores)).toBeGreaterThanOrEqual(98);
  });

  test("scores inverted stimuli within three standard errors of a separate implementation", async () => {
    const rows = await scoreRows({ correlation: [-1] });
    for (const [name, expected] of Object.entries(INVERTED)) {
      for (const [i, score] of expected.entries()) expect(Math.abs(rows[name][i] - score), name).toBeLessThan(12);
      expect(Math.abs(mean(rows[name]) - mean(expected)), name).toBeLessThan(5);
    }
  });
});

describe("the human-pattern preset, on a seed that its search never used", () => {
  const preset = "human-pattern";

  test("sees correlated stimuli rightly", async () => {
    const rows = await scoreRows({ preset, correlation: [1], displacements: [4, 24], trials: 50 });
    expect(Math.min(...Object.values(rows).flat())).toBeGreaterThanOrEqual(98);
  });

  test("reverses inverted narrow-band stimuli, and is right again half a period on", async () => {
    const design = { pattern: ["narrow-1d"], correlation: [-1], displacements: [12, 24], trials: 50 };
    for (const [near, far] of Object.values(await scoreRows({ preset, ...design }))) {
      expect(near).toBeLessThan(15);
      expect(far).toBeGreaterThan(85);
    }
  });

  test.each([
    ["stereo", "broad-1d", 500, 40, 50],
    ["motion", "broad-1d", 1000, 40, 50],
    ["stereo", "broad-2d", 500, 47, 53],
    ["motion", "broad-2d", 100, 0, 30],
  ])("scores inverted %s %s as people do", async (system, pattern, trials, lowest, highest) => {
    const [row] = Object.values(
      await scoreRows({ preset, system: [system], pattern: [pattern], correlation: [-1], trials }),
    );
    expect(mean(row)).toBeGreaterThan(lowest);
    expect(mean(row)).toBeLessThan(highest);
  });
});

test("a fit recovers the noise and prior width behind a table of simulated trials", async () => {
  const truth = { stereoNoise: 0.0008, motionNoise: 0.03, priorWidth: 5 };
  const { attachments } = await run({
    correlation: [-1],
    displacements: [4, 12, 20],
    trials: 300,
    noise: [truth.stereoNoise, truth.motionNoise],
    priorWidth: [truth.priorWidth],
  });
  const bytes = new TextEncoder().encode(attachments.find(({ option }) => option === "trialTable").content);
  const { result } = await run({ fit: ["trials.csv"], samples: 200 }, [{ name: "trials.csv", bytes }]);
  expect(result.warnings).toEqual([]);
  for (const [name, value] of Object.entries(truth)) {
    const { lower, upper } = result.fits[0].parameters[name];
    expect(lower, name).toBeLessThan(value);
    expect(upper, name).toBeGreaterThan(value);
  }
  // The fit tells these from the standard setting. Stereo noise is known too loosely for that, to a factor of 2 either way.
  expect(result.fits[0].parameters.priorWidth.upper).toBeLessThan(7);
  expect(result.fits[0].parameters.motionNoise.lower).toBeGreaterThan(0.015);
});

describe.skipIf(!hasRealData)("photographs", () => {
  async function read(scene, names, options) {
    const files = names.map((name) => ({ name, bytes: readFileSync(sharedPath("data", "images", scene, name)) }));
    return (await run({ images: names, ...options }, files)).result;
  }

  // The truth is the median of the published ground truth over the sites, where it is nearly constant.
  test.each([
    ["tsukuba", "stereo", [96, 72], -6],
    ["teddy", "stereo", [112, 93], -19.5],
    ["rubberwhale", "motion", [146, 97], 0.9],
    ["rubberwhale", "motion", [438, 129], -1.2],
  ])("%s: the %s read-out at %j is within a pixel of the truth", async (scene, system, centre, truth) => {
    const names = system === "stereo" ? ["left.png", "right.png"] : ["frame1.png", "frame2.png"];
    const { readings, warnings } = await read(scene, names, { system: [system], centre });
    expect(Math.abs(readings[0].estimate - truth)).toBeLessThan(1);
    expect(warnings).toEqual([]);
  });

  test("a disparity beyond the array's reach draws a warning", async () => {
    const { warnings } = await read("motorcycle", ["left.png", "right.png"]);
    expect(warnings.map(({ code }) => code)).toEqual(["read-outs-disagree"]);
  });
});
