import {
  circleOrEllipseObserver,
  createRandom,
  fitObserver,
  IDEAL_DEMOS,
  idealDemo,
  simulateTrials,
} from "../dist/index.js";
import reference from "../test/fixtures/ideal-observers.json";
import { bestTime, report, runPythonPeer } from "./harness.ts";

type Row = Record<string, number | number[] | number[][] | null>;

interface Case {
  name: string;
  label?: string;
  inputs: string[];
  rows: Row[];
  /** A grid fine enough for the peer to start thinning from. */
  grid: number[];
}

const solve = ({ name, inputs }: Case, row: Row): Row =>
  idealDemo(name).solve(Object.fromEntries(inputs.map((key) => [key, row[key]]))).values;

/** The case with sharper cues. The answers are cuekit's, so the peer's agreement also checks them. */
function sharpened(plain: Case, noise: Record<string, number>, grid: number[]): Case {
  const label = `${plain.name}, a quarter of the noise`;
  const sharp = { ...plain, label, grid, inputs: [...plain.inputs, ...Object.keys(noise)] };
  const rows = plain.rows.slice(-5, -2).map((row) => ({ ...row, ...noise }));
  return { ...sharp, rows: rows.map((row) => ({ ...row, ...solve(sharp, row) })) };
}

function listCases(): Case[] {
  const depth = {
    name: "disambiguation",
    inputs: ["disparity", "velocity", "vergence", "vergenceSd"],
    rows: reference.disambiguation,
    grid: [400, 800],
  };
  const skew = { name: "skew", inputs: ["axis1", "axis2", "stereoSlant"], rows: reference.skew, grid: [60, 60, 150] };
  return [
    { name: "correlated", inputs: ["covariance", "measurements"], rows: [reference.correlated], grid: [200] },
    { name: "drop-off", inputs: ["beliefSd", "motorSdFraction"], rows: reference.dropOff, grid: [2500] },
    { name: "compression", inputs: ["compressionSlant", "disparitySlant"], rows: reference.compression, grid: [3000] },
    depth,
    skew,
    sharpened(depth, { disparitySd: 0.125, velocitySd: 0.25 }, [1000, 1600]),
    sharpened(skew, { axisSd: 0.5 }, [100, 100, 400]),
  ];
}

/** Repeats for a second, since the shortest jobs need thousands of runs to be compiled. */
async function warmTime(work: () => unknown): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  for (const start = performance.now(); performance.now() - start < 1000; ) best = Math.min(best, await bestTime(work));
  return best;
}

async function timeFit(): Promise<void> {
  const observer = circleOrEllipseObserver();
  const plan = [15, 25, 35, 45, 55, 65].map((compression) => ({
    stimulus: { compression, disparity: 35 },
    count: 100,
  }));
  const design = { parameters: { ellipseSd: 0.25 } };
  const trials = simulateTrials(
    observer,
    { aspectSd: 0.04, disparitySd: 3, motorSd: 1.5 },
    plan,
    createRandom(1),
    design,
  );
  report(
    "circle-or-ellipse, 600 trials, one climb",
    await bestTime(() => fitObserver(observer, trials, { design, randomStarts: 0 }), 1),
  );
  report(
    "circle-or-ellipse, 600 trials, full search",
    await bestTime(() => fitObserver(observer, trials, { design }), 1),
  );
}

export async function run(): Promise<void> {
  const cases = listCases();
  const peers = runPythonPeer<{ grid: number[]; ms: number }[]>("ideal_grids.py", "numpy", cases);
  for (const [i, example] of cases.entries()) {
    const ms = (await warmTime(() => example.rows.map((row) => solve(example, row)))) / example.rows.length;
    const grid = peers ? `grid ${peers[i].grid.join(" x ")}` : "";
    report(example.label ?? example.name, ms, { name: "NumPy", ms: peers?.[i].ms }, grid);
  }
  for (const demo of IDEAL_DEMOS) report(`${demo.name}, with its figures' data`, await warmTime(() => demo.run()));
  await timeFit();
}
