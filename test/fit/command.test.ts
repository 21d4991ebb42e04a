import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cuekit, cuekitJson, ROOT, scratchFolder } from "../support/cli.ts";

const EXAMPLE = ["fit", join(ROOT, "examples/data/simulated-ventriloquism.csv")];
const STUDY = ["--study", join(ROOT, "examples/studies/simulated-ventriloquism.json")];

const LINEAR = `import { defineObserver, normalEstimate } from "cuekit";
export default defineObserver({
  name: "linear",
  stimulus: { compression: {}, disparity: {} },
  parameters: { weight: { range: [0, 1] }, sd: { range: [0.5, 30], scale: "log" } },
  predict: ({ weight, sd }) => ({ compression, disparity }) => normalEstimate(weight * compression + (1 - weight) * disparity, sd as number),
});`;

test("one worker and two give the same digits", () => {
  const args = [
    ...EXAMPLE,
    ...STUDY,
    "--where",
    "task=same",
    "--models",
    "fixed,fusion",
    "--folds",
    "3",
    "--seed",
    "7",
  ];
  const [one, two] = ["1", "2"].map((workers) => cuekitJson([...args, "--workers", workers]));
  expect(one.fits).toHaveLength(8);
  expect(two).toEqual(one);
});

test("the report shows every task, and the posterior's draws are saved", () => {
  const out = scratchFolder();
  const flags = ["--where", "subject=S1", "--models", "fusion,segregation", "--posterior", "--png", "none"];
  const { fits } = cuekitJson([...EXAMPLE, ...STUDY, ...flags, "--out", out]);
  const report = readFileSync(join(out, "report.html"), "utf8");
  for (const text of ["sound: bias", "sound: distribution", "same: same source", "log evidence", "bridge sampling"]) {
    expect(report).toContain(text);
  }
  const [header, ...rows] = readFileSync(join(out, "posterior-draws.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const draws = rows.filter((row) => row[1] === "fusion").map((row) => Number(row[header.indexOf("priorSd")]));
  expect(draws).toHaveLength(1000);
  expect(draws.reduce((a, b) => a + b) / 1000 / fits[0].posterior.priorSd.estimate).toBeCloseTo(1, 1);
});

test("a user's modules run on workers: circle-or-ellipse is recovered, and beats a linear rule", () => {
  const cwd = scratchFolder();
  const observer = join(ROOT, "examples/observers/circle-or-ellipse.ts");
  writeFileSync(join(cwd, "linear.ts"), LINEAR);
  const grid = ["--grid", "compression=35", "--grid", "disparity=15:75:5", "--repeats", "60", "--subjects", "1"];
  const truth = ["--set", "motorSd=2", "--set", "disparitySd=4", "--spread", "0"];
  expect(cuekit(["simulate", "--model", observer, ...grid, ...truth, "--table", "slant.csv"], { cwd }).status).toBe(0);
  const flags = ["--fix", "lapse=0.02", "--fix", "motorSd=2", "--starts", "0", "--workers", "2"];
  const { fits, inputs } = cuekitJson(["fit", "slant.csv", "--models", `${observer},./linear.ts`, ...flags], { cwd });
  for (const [name, value] of Object.entries({ disparitySd: 4, aspectSd: 0.03, priorCircle: 0.9 })) {
    expect(fits[0].parameters[name].lower).toBeLessThan(value);
    expect(fits[0].parameters[name].upper).toBeGreaterThan(value);
  }
  expect(fits[0].bic).toBeLessThan(fits[1].bic - 10);
  // So that an edited observer cannot resume from the old one's fits.
  expect(inputs.map(({ name }) => name)).toContain("./linear.ts");
});
