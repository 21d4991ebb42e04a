import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createCueProcedure, resumeCueProcedure } from "../src/inference/adaptive/cue-procedure.ts";
import { linspace } from "../src/numeric/elementary.ts";
import { normalCdf } from "../src/numeric/normal.ts";
import { createRandom } from "../src/numeric/random.ts";
import { bestTime, report } from "./harness.ts";

interface Session {
  setUpMs: number;
  trialMs: number;
  megabytes: number;
  picks: number[];
}

const SESSION = fileURLToPath(new URL("peers/quest-session.mjs", import.meta.url));
const PEER = "jsquest-plus";
/** Short sessions are the hard case, since the posterior is still broad and the code not yet optimised. */
const TRIALS = 64;

/** How many levels, thresholds, slopes and lapse rates. */
const SIZES = [
  [41, 41, 10, 5],
  [61, 61, 40, 6],
  [101, 101, 50, 10],
];

function compareQuest([levels, thresholds, slopes, lapses]: number[]): void {
  const random = createRandom(1);
  const session = JSON.stringify({
    levels: linspace(-40, 0, levels),
    parameters: {
      threshold: linspace(-40, 0, thresholds),
      slope: linspace(1, 6, slopes),
      lapse: linspace(0, 0.05, lapses),
    },
    truth: [-17, 3, 0.02],
    draws: Array.from({ length: TRIALS }, random.uniform),
  });
  const [ours, theirs] = ["cuekit", PEER].map((engine): Session => {
    const output = execFileSync(process.execPath, [SESSION, engine, session], { encoding: "utf8" });
    return JSON.parse(output.trim().split("\n").at(-1) as string);
  });
  const label = `QUEST+, ${levels} stimuli x ${thresholds * slopes * lapses} nodes`;
  const same = ours.picks.filter((level, trial) => level === theirs.picks[trial]).length;
  const memory = `peak ${Math.round(ours.megabytes)} MB against ${Math.round(theirs.megabytes)} MB`;
  report(
    `${label}, per trial`,
    ours.trialMs,
    { name: PEER, ms: theirs.trialMs },
    `${same} of ${TRIALS + 1} picks alike`,
  );
  report(`${label}, set-up`, ours.setUpMs, { name: PEER, ms: theirs.setUpMs }, memory);
}

async function timeCueProcedure(trials: number): Promise<void> {
  const procedure = createCueProcedure({ cues: ["a", "b"], levels: linspace(-3, 3, 25), conflicts: [-1, 0, 1] });
  const random = createRandom(1);
  const times: number[] = [];
  while (procedure.trialCount < trials) {
    const start = performance.now();
    const values = procedure.next();
    procedure.record(values, random.uniform() < normalCdf(values.a ?? (values.b as number)));
    times.push(performance.now() - start);
  }
  const slowest = `slowest ${Math.max(...times).toFixed(0)} ms`;
  report("cue procedure, per trial", times.reduce((a, b) => a + b) / trials, undefined, slowest);
  const saved = JSON.stringify(procedure);
  report(`cue procedure, resuming after ${trials} trials`, await bestTime(() => resumeCueProcedure(saved), 3));
}

export async function run(): Promise<void> {
  for (const size of SIZES) compareQuest(size);
  await timeCueProcedure(240);
}
