import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { cueCombinationAnalysis, simulateAnalysis } from "../../src/index.ts";
import { fileOf, run } from "../planning/support.ts";
import { cuekitJson, scratchFolder } from "../support/cli.ts";
import { hasRealData, sharedPath } from "../support/shared.ts";

const plan = (flags) => cuekitJson(["plan", ...flags.split(" ")]);
const show = ({ estimate, lower, upper }) => [estimate, lower, upper].map((value) => value.toFixed(3)).join(" ");

test("best-cue observers beat their best cue in at most 5% of studies, even with equal cues", () => {
  const { designs } = plan("--rule best-cue --sigmas 1,1 --ratio 1,1.5,3 --subjects 12 --trials 180 --runs 200");
  for (const { ratio, subjects, rates } of designs) {
    if (subjects === 12) console.log(`ratio ${ratio}: beats ${show(rates.beatsBestCue)}`);
    expect(rates.beatsBestCue.lower).toBeLessThanOrEqual(0.05);
  }
});

// Designs of about 50% power, where a difference would show most.
test.each([
  ["optimal", "beatsBestCue", ({ beatsBestCue }) => beatsBestCue === "yes"],
  ["best-cue", "optimalRejected", ({ optimal }) => optimal === "rejected"],
])("under the rule %s, power agrees with simulate followed by analyze", async (rule, outcome, holds) => {
  const studies = 60;
  const design = { sigmas: [1, 1.2], subjects: 6, trials: 180 };
  const planned = plan(`--rule ${rule} --sigmas 1,1.2 --subjects 6 --trials 180 --runs 600`);
  let found = 0;
  for (const seed of range(studies)) {
    const { csv } = await run(simulateAnalysis, { ...design, rule }, { seed });
    const options = { files: ["a.csv"], subject: "subject", cues: ["cue1", "cue2"], response: "response" };
    const { groups } = await run(cueCombinationAnalysis, options, { files: [fileOf("a.csv", csv)], seed });
    if (holds(groups[0].findings)) found++;
  }
  const power = planned.rates[outcome].estimate;
  console.log(`${rule}: planned ${show(planned.rates[outcome])}; analysed ${found} of ${studies}`);
  expect(Math.abs(found / studies - power)).toBeLessThan(
    2.6 * Math.sqrt(power * (1 - power) * (1 / studies + 1 / 600)),
  );
});

describe.skipIf(!hasRealData)("designs copied from real experiments", () => {
  test("a subject fitted, simulated and fitted again gives the same parameters", () => {
    const settings = { cwd: scratchFolder() };
    const real = [sharedPath("data/trials/acerbi2018_heading.csv"), "--study", "acerbi2018", "--where", "subject=S01"];
    const [fit] = cuekitJson(["fit", ...real, "--models", "averaging", "--out", "fit", "--png", "none"], settings).fits;
    const { next } = cuekitJson(
      ["simulate", ...real, "--model", "averaging", "--fitted", "fit/results.json", "--table", "t.csv"],
      settings,
    );
    const [again] = cuekitJson(next.split(" ").slice(1), settings).fits;
    expect(again.trials).toBe(fit.trials);
    const missed = Object.entries(fit.parameters).filter(([name, { estimate }]) => {
      const { lower, upper } = again.parameters[name];
      return estimate < (lower ?? estimate) || estimate > (upper ?? estimate);
    });
    expect(missed.length).toBeLessThanOrEqual(1);
  });

  test("a cue-conflict study serves as a design and as a pilot", () => {
    const settings = { cwd: scratchFolder() };
    const real = [
      sharedPath("data/trials/dobs2017_face_form_motion.csv"),
      "--subject",
      "subject",
      "--cues",
      "form,motion",
    ];
    const truth = [
      "--split",
      "sigma1=old",
      "--set",
      "sigma1[0]=0.15",
      "--set",
      "sigma1[1]=0.3",
      "--set",
      "sigma2=0.25",
    ];
    const { next } = cuekitJson(
      ["simulate", ...real, ...truth, "--subjects", "8", "--spread", "0", "--table", "t.csv"],
      settings,
    );
    const { groups } = cuekitJson(
      [...next.split(" ").slice(1), "--draws", "600", "--out", "pilot", "--png", "none"],
      settings,
    );
    for (const [i, sigma] of [0.15, 0.3].entries())
      expect(Math.abs(groups[i].sigma.form.estimate / sigma - 1)).toBeLessThan(0.12);
    const { population } = cuekitJson(
      "plan --pilot pilot/results.json --pilot-group old=1 --runs 1 --subjects 2".split(" "),
      settings,
    );
    expect(population.sigmas[0]).toBe(groups[1].sigma.form.estimate);
    // All the scatter of these subjects is measurement error, and must not pass for spread.
    expect(population.spread).toBeLessThan(0.12);
  });
});
