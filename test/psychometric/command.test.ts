import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { analysis } from "../../src/analyses/psychometric/analysis.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { fitPsychometric } from "../../src/inference/psychometric/fit.ts";
import { cuekit, cuekitJson, scratchFolder } from "../support/cli.ts";
import { codesOf, covers, simulate } from "./simulate.ts";

const HEADER = "subject,cue,level,yes,n";
const linesOf = (label, { levels, responses, totals }) =>
  levels.map((x, i) => [label, x, responses[i], totals[i]].join());
const TABLE = [
  HEADER,
  ...linesOf("A,near", simulate(1, { sigma: 0.5, trials: 200 })),
  ...linesOf("A,", simulate(2, { pse: 0.5, trials: 200 })),
  ...linesOf("B,near", simulate(3, { sigma: 0.5, trials: 200, lapse: 0.15 })),
  ...linesOf("B,", simulate(4, { trials: 200, lapse: 0.15 })),
];

async function run(lines, options = {}) {
  const host = memoryHost([{ name: "t.csv", bytes: new TextEncoder().encode(lines.join("\n")) }]);
  const given = { files: ["t.csv"], level: "level", response: "yes", total: "n", by: ["subject", "cue"], ...options };
  return (await runAnalysis(analysis, given, { host })).result;
}

describe("cuekit psychometric", () => {
  it("fits each group as the library does, an empty cell being a value", async () => {
    const { fits } = await run(TABLE);
    expect(fits.map(({ group }) => Object.values(group).join())).toEqual(["A,", "A,near", "B,", "B,near"]);
    expect(fits[0].sigma).toEqual(fitPsychometric(simulate(2, { pse: 0.5, trials: 200 })).sigma);
  });

  it.each(["bayes", "ml"])("shares a lapse rate within each subject and compares conditions, by %s", async (method) => {
    const result = await run(TABLE, { shareLapse: ["Subject"], method });
    const [a, alsoA, b] = result.fits.map(({ lapse }) => lapse);
    expect(alsoA).toEqual(a);
    expect([covers(a, 0.02), covers(b, 0.15), covers(b, 0.02)]).toEqual([true, true, false]);
    const [first, second] = result.differences;
    expect(first).toMatchObject({ group: { subject: "A" }, column: "cue", first: "", second: "near" });
    expect([covers(first.pseDifference, -0.5), covers(first.pseDifference, 0)]).toEqual([true, false]);
    expect([covers(second.sigmaRatio, 0.5), covers(second.sigmaRatio, 1)]).toEqual([true, false]);
    expect(analysis.present(result).findings[1].text).toMatch(/sigma is larger in 0, smaller in 2/);
  });

  it("goes on past missing cells and groups that cannot be fitted", async () => {
    const result = await run([...TABLE, "A,near,,3,10", "A,near,1,,10", "C,near,1,5,10", "C,,1,,10"], {
      shareLapse: ["subject"],
    });
    expect(codesOf(result)).toEqual(["too-few-levels", "non-trial-rows", "missed-trials"]);
    expect(result.fits.map(({ trials }) => trials)).toEqual([1800, 1800, 1800, 1800, 0, 10]);
    expect(result.differences[2].sigmaRatio.estimate).toBeNull();
    expect(JSON.stringify(analysis.present(result))).not.toMatch(/NaN|undefined/);
  });

  it.each([
    [{ level: "levl" }, /Did you mean "level"/],
    [{ by: ["level"] }, /cannot also group/],
    [{ sigmoid: "weibull" }, /t\.csv, row 2, column "level": "-2" is below 0/],
    [{ asymptotes: "1afc" }, /--asymptotes cannot be "1afc"/],
    [{ lapse: 0, shareLapse: ["subject"] }, /Drop one/],
    [{ where: ["level=1"] }, /no function has answers at two levels/],
  ])("refuses %o", async (options, message) => {
    await expect(run(TABLE, options)).rejects.toThrow(message);
  });

  it("gives the same digits on any number of workers", () => {
    const file = join(scratchFolder(), "many.csv");
    const lines = Array.from({ length: 60 }, (_, s) => linesOf(`S${s >> 1},c${s & 1}`, simulate(s)));
    writeFileSync(file, [HEADER, ...lines.flat()].join("\n"));
    const flags = "--level level --response yes --total n --by subject,cue --method ml --resamples 200".split(" ");
    const [one, two] = ["1", "2"].map((workers) => cuekitJson(["psychometric", file, ...flags, "--workers", workers]));
    expect(one.differences).toHaveLength(30);
    expect(two).toEqual(one);
  });

  it("writes a report for the example", () => {
    const out = scratchFolder();
    const flags = "--level contrast --response correct --by subject,mask --sigmoid weibull --asymptotes 2AFC".split(
      " ",
    );
    const { status, stdout } = cuekit(["psychometric", "examples/data/simulated-contrast.csv", ...flags, "--out", out]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("the PSE is higher in 3")]);
    expect(readdirSync(join(out, "figures"))).toEqual(expect.arrayContaining(["curves.svg", "estimates.svg"]));
    expect(readFileSync(join(out, "tables/fits.csv"), "utf8").trim().split("\n")).toHaveLength(7);
    expect(readFileSync(join(out, "report.html"), "utf8")).toContain("6 Weibull psychometric functions");
  });
});
