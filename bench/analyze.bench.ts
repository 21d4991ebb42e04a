import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groups, least, sum } from "d3-array";
import Papa from "papaparse";
import { hasRealData } from "../test/support/shared.ts";
import { DOBS, DOBS_COMMAND } from "./dobs.ts";
import { report, runPythonPeer, timeCommand } from "./harness.ts";

type Row = Record<string, number | string | null>;

/** The level, the count of "yes" and the total, for each of the experiment's psychometric functions. */
function dobsFunctions(): number[][][] {
  const { data } = Papa.parse<Row>(readFileSync(DOBS, "utf8"), {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  });
  const conflictOf = ({ form, motion }: Row): string =>
    form === null
      ? "motion"
      : motion === null
        ? "form"
        : String(Math.sign(Math.round(1000 * (Number(form) - Number(motion)))));
  const levelOf = ({ form, motion }: Row): number =>
    Math.round(5000 * (Number(form ?? motion) + Number(motion ?? form))) / 10_000;
  const answered = data.filter(({ response }) => response !== null);
  return groups(
    answered,
    (row) => [row.subject, conflictOf(row), row.form === null ? "" : row.old].join(),
    levelOf,
  ).map(([, levels]) =>
    levels.map(([level, rows]) => [level, sum(rows, ({ response }) => Number(response)), rows.length]),
  );
}

export function run(): void {
  if (!hasRealData) return;
  const out = mkdtempSync(join(tmpdir(), "cuekit-bench-"));
  const runs = [1, 2, 3].map(() => timeCommand([...DOBS_COMMAND, "--out", out]));
  rmSync(out, { recursive: true });
  const { ms, megabytes } = least(runs, (each) => each.ms) as (typeof runs)[number];
  const fits = dobsFunctions().map((data) => ({ data, options: { experiment_type: "equal asymptote" } }));
  const peer = runPythonPeer<{ ms: number }[]>("psignifit_fits.py", "psignifit", fits);
  const name = `psignifit's ${fits.length} bare fits`;
  report(
    "Dobs, from process start to report",
    ms,
    { name, ms: peer && sum(peer, (fit) => fit.ms) },
    `${Math.round(megabytes)} MB`,
  );
}
