import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasRealData, sharedPath } from "../test/support/shared.ts";
import { report, timeCommand } from "./harness.ts";

const MODELS = "averaging,median,selection,matching,fixed";
const TARGET = { name: "the target of", ms: 60_000 };

/** The whole command on two workers: reading, 55 fits with profile intervals, the figures and the report. */
export function run(): void {
  if (!hasRealData) {
    console.log("  The Acerbi data are missing, so there is nothing to time.");
    return;
  }
  const folder = mkdtempSync(join(tmpdir(), "cuekit-"));
  const time = (out: string, ...flags: string[]): ReturnType<typeof timeCommand> =>
    timeCommand([
      ...["fit", sharedPath("data/trials/acerbi2018_heading.csv"), "--study", "acerbi2018", "--models", MODELS],
      ...["--workers", "2", "--out", join(folder, out), ...flags],
    ]);
  try {
    const all = time("all");
    report("Acerbi, 11 subjects x 5 models, with report", all.ms, TARGET, `${Math.round(all.megabytes)} MB at peak`);
    const one = time("one", "--where", "subject=S04");
    report("Subject S04 alone", one.ms, { name: "all 11", ms: all.ms }, `${Math.round(one.megabytes)} MB at peak`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
