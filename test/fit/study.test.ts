import { expect, test } from "vitest";
import { fitAnalysis, runAnalysis } from "../../src/index.ts";
import { BUTTONS, csvOf, fit, hostOf, simulatedRows, UNITY } from "./support.ts";

const csv = csvOf(simulatedRows({ repeats: 2 }));
const STUDY = { stimulus: { s1: "sound", s2: "light" }, kind: "unity" };
const refusal = (message) => ({ name: "InputError", message: expect.stringMatching(message) });

test.for([
  [{ version: 2 }, /at version: .*newer cuekit/],
  [{ format: "other" }, /study.json is not a study/],
  [{ models: ["fixed", "./mine.ts"] }, /cannot name the module ".\/mine.ts". Give it with --models/],
  [{ paramters: {} }, /Did you mean "parameters"/],
  [{ parameters: { lapse: { rnge: [0, 1] } } }, /at parameters.lapse: .*Did you mean "range"/],
  [{ parameters: { lapse: { range: [1, 0] } } }, /lower end comes first/],
  [{ parameters: { sigma3: 1 } }, /no parameter "sigma3"/],
  [{ terms: { sigma1: "noise" }, parameters: { sigma1: 2 } }, /"sigma1" is tied or renamed.*Set noise/],
  [{ terms: { sigma1: "sigma2", sigma2: "sigma1" } }, /circle/],
  [{ terms: { sigma1: { by: "blur" } } }, /no column "blur"/],
  [{ terms: { sigma1: { by: "subject", cases: { B: 1 } } } }, /no case for subject = "A"/],
  [{ terms: { sigma1: { by: "$task", cases: { same: 1, "*": 2 } } } }, /no task "same"/],
  [{ terms: { sigma1: -2 } }, /cannot be -2. Keep it above 0/],
  [{ tasks: [{ name: "a", where: { task: "same" } }] }, /row 2, column "task": "unity" belongs to no task/],
  [{ tasks: [{ name: "a" }, { name: "a" }] }, /two tasks are named "a"/],
  [{ tasks: [{ name: "a" }, { name: "b" }] }, /row 2.*both "a" and "b"/],
])("a faulty study is refused: %j", async ([change, message]) => {
  await expect(fit(csv, { study: { ...STUDY, ...change } })).rejects.toMatchObject(refusal(message));
});

test.for([
  [{}, /--cues, --task and --response/],
  [{ cues: UNITY.cues }, /--task/],
  [{ ...UNITY, task: "buttons" }, /--report sound or --report light/],
  [{ ...BUTTONS, report: "snd" }, /Did you mean "sound"/],
  [{ ...UNITY, cues: ["sound", "Sound"] }, /same column/],
  [{ ...UNITY, models: ["averging"] }, /Did you mean "averaging"/],
  [{ ...UNITY, fix: ["pCommon=2"] }, /from 0 to 1/],
  [{ ...UNITY, fix: ["lapse=small"] }, /--fix lapse: "small" is not a number/],
  [{ ...UNITY, range: ["sigma1=5"] }, /--range sigma1=0.5:80/],
  [{ ...UNITY, split: ["sigma1=subject"], fix: ["sigma1[Z]=1"] }, /Did you mean "sigma1\[A\]"/],
  [{ ...UNITY, fix: ["sigma1[A]=1"] }, /not split/],
  [{ ...UNITY, tie: ["sigma2=sgma1"] }, /Did you mean "sigma1"/],
  [{ ...UNITY, models: ["fusion"], fix: ["lapse=0"] }, /zero probability.*lapse rate above 0/],
  [{ ...BUTTONS, buttons: [0, 5], models: ["fusion"] }, /Its responses are 0, 5/],
])("faulty flags are refused: %j", async ([options, message]) => {
  await expect(fit(csv, options)).rejects.toMatchObject(refusal(message));
});

test("a range may start at 0 although the scale is logarithmic by default", async () => {
  const { declared } = await fit(csv, { ...UNITY, models: ["fixed"], range: ["lapse=0:0.2"] });
  expect(declared.lapse).toMatchObject({ range: [0, 0.2], scale: "linear" });
});

test("the study in a result repeats the fit that flags described, however an editor saves it", async () => {
  const first = await fit(csv, { ...UNITY, models: ["fixed"], tie: ["sigma2=sigma1"], fix: ["lapse=0.05"] });
  const saved = `\ufeff${JSON.stringify(first.study, null, 2).replaceAll("\n", "\r\n")}`;
  const host = hostOf({ "trials.csv": csv, "saved.json": saved });
  const { result } = await runAnalysis(fitAnalysis, { files: ["trials.csv"], study: "saved.json" }, { host });
  expect(result.fits).toEqual(first.fits);
});
