import { describe, expect, test } from "vitest";
import { analysis } from "../../src/analyses/correspondence/analysis.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { correspondenceObserver } from "../../src/observers/correspondence.ts";
import { runCorrespondenceTrials } from "../../src/vision/experiment.ts";
import { createCorrespondenceModel } from "../../src/vision/model.ts";
import { mirroredProportionCorrect } from "../../src/vision/sweep.ts";

const run = (options, files = []) => runAnalysis(analysis, options, { host: memoryHost(files) });
const textFile = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });
const attachment = ({ attachments }, option) => attachments.find((candidate) => candidate.option === option).content;
const scores = async (options) =>
  (await run(options)).result.conditions.map(({ percentCorrect }) => percentCorrect.estimate);
const STEREO = { system: ["stereo"], pattern: ["narrow-1d"], correlation: [-1] };

describe("the experiment", () => {
  test("correlated stimuli are seen rightly", async () => {
    expect(await scores({ correlation: [1], displacements: [4, 24], trials: 8 })).toEqual(new Array(12).fill(100));
  });

  test("inverted narrow-band stimuli are reversed, and right again half a period on", async () => {
    const [near, far] = await scores({ ...STEREO, displacements: [12, 20], trials: 40 });
    expect(near).toBeLessThan(10);
    expect(far).toBeGreaterThan(90);
  });

  test("the per-channel rival reverses inverted 2-D stereo, unlike people, and takes any displacement", async () => {
    const design = { ...STEREO, pattern: ["broad-2d"], correlation: [1, -1], displacements: [3], trials: 20 };
    expect(await scores({ ...design, observer: "correlation-per-channel" })).toEqual([100, 0]);
  });

  test("the summed rival reverses narrow-band motion but only guesses at 2-D motion, unlike people", async () => {
    const design = { system: ["motion"], pattern: ["narrow-1d", "broad-2d"], correlation: [-1], displacements: [4] };
    const [narrow, broad] = await scores({ ...design, observer: "correlation-summed", trials: 100 });
    expect(narrow).toBe(0);
    expect(Math.abs(broad - 50)).toBeLessThan(15);
  });

  test("an off-grid displacement is refused, and the grid that the message offers handles it", async () => {
    const options = { system: ["stereo"], correlation: [1], displacements: [6], trials: 10 };
    await expect(run(options)).rejects.toThrow(/off the model's grid.*--spacing 3 --sites 13\.$/);
    expect(await scores({ ...options, spacing: 3, sites: 13 })).toEqual([100, 100, 100]);
    await expect(run({ displacements: [80] })).rejects.toThrow(/--spacing 4 --sites 21 --size 256/);
  });

  test("the trial table agrees with the scores, across blocks", async () => {
    const outcome = await run({ ...STEREO, displacements: [4], trials: 130 });
    const rows = attachment(outcome, "trialTable")
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => row.split(",").slice(4).map(Number));
    expect(rows.map(([trial]) => trial)).toEqual(Array.from({ length: 130 }, (_, i) => i + 1));
    expect(rows.filter(([, correct]) => correct).length).toBe(outcome.result.conditions[0].correct);
    for (const [, correct, level, response, first, second] of rows) {
      expect(correct).toBe(Number(level > 0 === (response === 1)));
      if (first !== second) expect(response).toBe(Number(second > first));
    }
  });

  test("the report has the scores and each system's stages, under distinct names", async () => {
    const { result } = await run({ displacements: [8], trials: 1 });
    const ids = analysis.present(result).sections.flatMap(({ figures }) => figures.map(({ id }) => id));
    expect(new Set(ids).size).toBe(13);
  });

  test.each([
    [{ centre: [1, 2] }, /--centre has no use/],
    [{ dotSize: 3 }, /Use --pattern dots/],
    [{ correlation: [0] }, /Give 1, or -1/],
    [{ displacements: [-4] }, /minus sign/],
    [{ trials: 100_000 }, /at most 2,000,000/],
    [{ images: ["a.png"] }, /Give two images/],
  ])("%j is refused", (options, message) => expect(run(options)).rejects.toThrow(message));
});

describe("a user's images", () => {
  async function readBack(stimulus, options = {}) {
    const made = await run({ correlation: [1], trials: 0, ...stimulus });
    const files = ["left", "right"].map((name) => ({ name, bytes: attachment(made, name) }));
    return (await run({ images: ["left", "right"], ...options }, files)).result;
  }

  test("an exported pair gives back its displacement, on or off the standard grid", async () => {
    for (const displacement of [-13, 8]) {
      const result = await readBack({ pattern: ["dots"], size: 256, displacements: [displacement] });
      expect(result.readings[0]).toMatchObject({ estimate: displacement, crossCorrelation: displacement });
      expect(result.warnings).toEqual([]);
      expect(analysis.present(result).findings[0].text).toMatch(displacement < 0 ? "near" : "far");
    }
  });

  test("a displacement beyond the grid's reach draws a warning", async () => {
    const { warnings } = await readBack({ pattern: ["dots"], size: 256, displacements: [50] });
    expect(warnings.map(({ code }) => code)).toEqual(["read-outs-disagree"]);
  });
});

describe("fitting", () => {
  const fitTable = async (text, options = {}) =>
    (await run({ fit: ["s.csv"], samples: 20, lapse: 0, ...options }, [textFile("s.csv", text)])).result;

  test("mirrored pairs count ties as half, and no sample against itself", () => {
    expect(mirroredProportionCorrect([4, -4, 8, 0])).toBeCloseTo((0.5 + 1 + 1 + 1 + 0 + 1) / 6, 12);
  });

  test("the observer predicts what whole trials score, between the nodes of its lattice", () => {
    const stimulus = { system: "stereo", pattern: "narrow-1d", correlation: -1, displacement: 4 };
    const model = createCorrespondenceModel({ noise: 0.001, priorWidth: 6.2 });
    const { correct } = runCorrespondenceTrials(model, stimulus, 300, createRandom(1));
    const predict = correspondenceObserver({ samples: 200 }).predict({
      stereoNoise: 0.001,
      stereoPriorWidth: 6.2,
      lapse: 0,
    });
    expect(Math.abs(Math.exp(predict(stimulus).logProbability(1)) - correct.filter(Boolean).length / 300)).toBeLessThan(
      0.1,
    );
  });

  test("percentages, proportions, counts and single trials give one fit", async () => {
    const trials = [4, 4, 4, 4, 8, 8, 8, 8].map((shift, i) => `Stereo,narrow-1d,-1,${shift},${Number(i === 0)}`);
    const [reference, ...others] = await Promise.all([
      fitTable("displacement,percent correct,n\n4,25,4\n8,0,4\n", STEREO),
      fitTable("displacement;percent;n\n4;25,0 %;4\n8;0%;4\n", STEREO),
      fitTable("d,p\n4,0.25\n8,0\n", { ...STEREO, trials: 4, columns: ["displacement=d", "proportion=p"] }),
      fitTable("displacement,correct,trials\n4,1,2\n-4,0,2\n8,0,4\n", STEREO),
      fitTable(`system,pattern,correlation,displacement,correct\n${trials.join("\n")}\n`),
    ]);
    expect(Object.keys(reference.fits[0].parameters)).toEqual(["stereoNoise", "priorWidth"]);
    for (const { fits } of others) expect(fits).toEqual(reference.fits);
    expect(analysis.present(reference).sections[0].tables[0].rows).toHaveLength(2);
  });

  test("scores that the model cannot give, or that say nothing, draw warnings naming the subject", async () => {
    const rows = [8, 12, 20, 24].map((shift) => `A,-1,${shift},${shift < 16 ? 95 : 5},200`);
    const table = `subject,correlation,displacement,percent,trials\n${rows.join("\n")}\nB,1,4,100,3\n`;
    const { warnings, fits } = await fitTable(table, { ...STEREO, correlation: undefined, by: ["subject"] });
    const codesOf = (subject) =>
      warnings.filter(({ message }) => message.startsWith(`subject = ${subject}`)).map(({ code }) => code);
    expect(codesOf("A")).toContain("poor-fit");
    expect(codesOf("B")).toEqual(["not-identified", "not-identified"]);
    expect(fits[1].parameters.priorWidth).toEqual({ estimate: null, lower: null, upper: null });
  });

  test.each([
    ["displacement,percent,n\n6,40,10\n", /off the model's grid/],
    ["displacement,percent,n\n4,0.4,10\n", /looks like proportions/],
    ["displacement,percent,n\n4,140,10\n", /row 2.*out of range/],
    ["displacement,percent\n4,40\n", /no "trials" column/],
    ["shift,percent,n\n4,40,10\n", /--columns displacement=COLUMN/],
  ])("the table %j is refused", (text, message) => expect(fitTable(text, STEREO)).rejects.toThrow(message));
});
