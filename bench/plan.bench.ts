import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { report, timeCommand } from "./harness.ts";

const STUDIES = 1000;
const DESIGN = "--rule optimal --sigmas 1,1.5 --subjects 12 --trials 180".split(" ");

/** What one study costs without `plan`: a run of `simulate` and one of `analyze`. */
function oneStudyMs(table: string): number {
  const analyze = [
    "analyze",
    table,
    ..."--subject subject --cues cue1,cue2 --response response --workers 2".split(" "),
  ];
  return timeCommand(["simulate", ...DESIGN, "--table", table]).ms + timeCommand(analyze).ms;
}

export function run(): void {
  const folder = mkdtempSync(join(tmpdir(), "cuekit-"));
  try {
    const table = join(folder, "simulated.csv");
    const baseline = {
      name: "simulate and analyze, scaled from one study,",
      ms: STUDIES * Math.min(oneStudyMs(table), oneStudyMs(table)),
    };
    const plan = (runs: number): number =>
      timeCommand(["plan", ...DESIGN, "--runs", String(runs), "--workers", "2"]).ms;
    report("plan, 100 studies of 12 subjects, 2 workers", plan(STUDIES / 10));
    report("plan, 1,000 studies of 12 subjects, 2 workers", plan(STUDIES), baseline, "the aim is 120000 ms");
    for (const subjects of [100, 1000]) {
      const { ms, megabytes } = timeCommand(["simulate", "--subjects", String(subjects), "--table", table]);
      report(`simulate, ${900 * subjects} trials`, ms, undefined, `${Math.round(megabytes)} MB`);
    }
    const recover = "recover --models optimal,best-cue,switching,equal --runs 25 --workers 2".split(" ");
    report("recover, 400 fits of cue rules, 2 workers", timeCommand(recover).ms);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
