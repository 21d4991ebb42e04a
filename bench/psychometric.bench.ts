import { spawnSync } from "node:child_process";
import { createRandom, fitPsychometric, fitPsychometrics, linspace, normalCdf } from "../dist/index.js";
import { hasRealData, reference } from "../test/support/shared.ts";
import { bestTime, report, runPythonPeer, timeCommand } from "./harness.ts";

interface Row {
  options: { experiment_type: string; sigmoid?: "logistic" };
  data: { level: number; nYes: number; nTotal: number }[];
}

const KINDS: [label: string, experimentType: RegExp][] = [
  ["equal asymptotes", /equal/],
  ["n-AFC", /AFC/],
  ["free asymptotes", /yes\/no/],
];

/** The whole fit, from checking the counts to intervals and warnings. */
function fitRow({ data, options: { experiment_type: type, sigmoid } }: Row): unknown {
  const asymptotes = /AFC/.test(type) ? (type.toLowerCase() as "2afc") : /equal/.test(type) ? "equal" : "free";
  const [levels, responses, totals] = (["level", "nYes", "nTotal"] as const).map((key) => data.map((row) => row[key]));
  return fitPsychometric({ levels, responses, totals }, { asymptotes, sigmoid });
}

async function againstPsignifit(): Promise<void> {
  const rows: Row[] = reference("psychometric-bayes").fits;
  const sets = rows.map(({ data, options }) => ({ data: data.map((r) => [r.level, r.nYes, r.nTotal]), options }));
  const peer = runPythonPeer<{ ms: number }[]>("psignifit_fits.py", "psignifit", sets);
  for (const [label, type] of KINDS) {
    const chosen = [...rows.keys()].filter((i) => type.test(rows[i].options.experiment_type));
    const ours = await bestTime(() => chosen.map((i) => fitRow(rows[i])), 15);
    const theirs = peer && chosen.reduce((total, i) => total + peer[i].ms, 0) / chosen.length;
    const note = `mean of ${chosen.length} real functions, once compiled`;
    report(`one posterior, ${label}`, ours / chosen.length, { name: "psignifit", ms: theirs }, note);
  }
}

/** Simulated trials at the given levels, or each at a level of its own. */
function simulate(count: number, seed: number, grid?: number[]): { levels: Float64Array; responses: Float64Array } {
  const random = createRandom(seed);
  const levels = new Float64Array(count).map((_, i) => (grid ? grid[i % grid.length] : 6 * random.uniform() - 3));
  return { levels, responses: levels.map((level) => Number(random.uniform() < 0.01 + 0.98 * normalCdf(level))) };
}

async function scaling(): Promise<void> {
  const grid = linspace(-3, 3, 9);
  for (const count of [40, 2000, 200_000, 2_000_000]) {
    for (const levels of [grid, undefined]) {
      const data = simulate(count, 1, levels);
      const [bayes, ml] = [
        await bestTime(() => fitPsychometric(data), 3),
        await bestTime(() => fitPsychometric(data, { method: "ml" }), 3),
      ];
      const label = `${count} simulated trials, ${levels ? "9 levels" : "every level distinct"}`;
      report(label, bayes, undefined, `with the bootstrap instead, ${ml.toPrecision(3)} ms`);
    }
  }
  for (const subjects of [50, 500]) {
    const sets = Array.from({ length: subjects }, (_, seed) => simulate(360, seed, grid));
    report(`${subjects} simulated subjects, one thread`, await bestTime(() => fitPsychometrics(sets), 1));
  }
}

async function startUp(): Promise<void> {
  const flags = "--level contrast --response correct --where subject=S1 --sigmoid weibull --asymptotes 2afc --json";
  const whole = await bestTime(
    () => timeCommand(["psychometric", "examples/data/simulated-contrast.csv", ...flags.split(" ")]),
    9,
  );
  const bare = await bestTime(() => spawnSync(process.execPath, ["-e", ""]), 9);
  report("the command, one small fit", whole, undefined, `${(whole - bare).toFixed(0)} ms more than starting Node`);
}

export async function run(): Promise<void> {
  if (hasRealData) await againstPsignifit();
  else console.log("  The real data are missing, so there is no comparison with psignifit.");
  await scaling();
  await startUp();
}
