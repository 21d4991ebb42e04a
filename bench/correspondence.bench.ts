import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createCorrespondenceModel, createRandom, runCorrespondenceTrials } from "../dist/index.js";
import { sharedPath } from "../test/support/shared.ts";
import { bestTime, report, timeCommand } from "./harness.ts";

const TRIALS = 60;

/** CPU milliseconds for one trial of each system and pattern, from a vectorised NumPy version of the model. */
function numpyTimes(): Record<string, number> {
  const script = sharedPath("baselines", "correspondence_numpy.py");
  const run = existsSync(script)
    ? spawnSync(process.env.PYTHON ?? "python3", [script], { encoding: "utf8" })
    : undefined;
  if (run?.status === 0) return JSON.parse(run.stdout);
  console.log("  The NumPy baseline is absent or did not run, so there is no ratio.");
  return {};
}

export async function run(): Promise<void> {
  const baseline = numpyTimes();
  let total = 0;
  for (const system of ["stereo", "motion"] as const) {
    const model = createCorrespondenceModel({ system });
    for (const pattern of ["narrow-1d", "broad-1d", "broad-2d"] as const) {
      const condition = { pattern, correlation: -1, displacement: 8 };
      const ms = (await bestTime(() => runCorrespondenceTrials(model, condition, TRIALS, createRandom(1)), 3)) / TRIALS;
      report(`${system}, ${pattern}, one trial`, ms, { name: "NumPy", ms: baseline[`${system}/${pattern}`] });
      total += ms;
    }
  }
  report("all six", total, {
    name: "NumPy",
    ms: Object.values(baseline).reduce((sum, ms) => sum + ms, 0) || undefined,
  });
  const design = ["correspondence", "--correlation", "-1", "--displacements", "8", "--trials", "1000", "--json"];
  const [one, two] = ["1", "2"].map((workers) => timeCommand([...design, "--workers", workers]));
  report(
    "the command, 6,000 trials on two workers",
    two.ms,
    { name: "one worker", ms: one.ms },
    `${two.megabytes.toFixed(0)} MB`,
  );
}
