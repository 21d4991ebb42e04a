import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRandom, normalCdf } from "../dist/index.js";
import { bestTime, CLI, report, timeCommand } from "./harness.ts";

const SIGMAS = { a: 1, b: 1.4, both: 0.81 };
const CURVES = "psychometric --level level --response response --by subject,cue".split(" ");
const CUES = "analyze --subject subject --condition cue --combined both --level level --response response".split(" ");

/** Simulated choices with two cues alone and together, at nine levels or with every level distinct. */
function simulatedTable(subjects: number, trials: number, distinct: boolean): string {
  const random = createRandom(1);
  const rows = Array.from({ length: trials }, (_, i) => {
    const [cue, sigma] = Object.entries(SIGMAS)[i % 3];
    const level = distinct ? (6 * random.uniform() - 3).toFixed(7) : 0.75 * Math.floor(9 * random.uniform()) - 3;
    const yes = random.uniform() < 0.01 + 0.98 * normalCdf(Number(level) / sigma);
    return `S${Math.floor((i * subjects) / trials)},${cue},${level},${Number(yes)}`;
  });
  return `subject,cue,level,response\n${rows.join("\n")}\n`;
}

const SIZES: [subjects: number, trials: number, distinct: boolean][] = [
  [1, 120, false],
  [1, 200_000, false],
  [1, 2_000_000, false],
  [1, 200_000, true],
  [1, 2_000_000, true],
  [50, 50_000, false],
  [500, 500_000, false],
  [50, 50_000, true],
];

export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "cuekit-bench-"));
  const file = join(folder, "simulated.csv");
  const start = (...args: string[]): Promise<number> => bestTime(() => spawnSync(process.execPath, args), 10);
  const node = await start("-e", "");
  report("Node's own start", node);
  report("cuekit --help, beyond that", (await start(CLI, "--help")) - node);
  writeFileSync(file, simulatedTable(1, 40, false));
  report("one fit of 40 trials, beyond that", (await start(CLI, ...CURVES.slice(0, -2), file)) - node);
  for (const [subjects, trials, distinct] of SIZES) {
    writeFileSync(file, simulatedTable(subjects, trials, distinct));
    for (const command of [CURVES, CUES]) {
      const { ms, megabytes } = timeCommand([...command, file, "--out", join(folder, command[0])]);
      const label = `${command[0]} with report, ${subjects} x ${trials / subjects} trials${distinct ? ", all levels distinct" : ""}`;
      report(label, ms, undefined, `${Math.round(megabytes)} MB`);
    }
  }
  rmSync(folder, { recursive: true });
}
