import { existsSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import type { Analysis, Result } from "../analyses/analysis.ts";
import { describeOptions } from "../analyses/options.ts";
import type { Outcome } from "../analyses/run.ts";
import type { ReportFile } from "../report/files.ts";
import { REPORT_FILE, RESULT_FILE, resultJson } from "../report/names.ts";
import { InputError } from "../support/errors.ts";
import { openLedger } from "./ledger.ts";
import { checkWritable, type OutputFile, writeFiles } from "./write-files.ts";

export const PNG_CHOICES = ["auto", "all", "none"] as const;

export interface SaveSettings {
  /** The folder for the report, `results.json`, the tables and the figures. */
  out?: string;
  /** Which figures are also drawn as PNG. `auto` leaves out those of folded sections when there are over 40. */
  png?: (typeof PNG_CHOICES)[number];
}

const MOST_DETAIL_PNGS = 40;

/** Refuses a run at its start if its known outputs would replace a user's file, or one of its own inputs. */
export function checkDestinations(
  analysis: Analysis,
  { options, inputs }: Pick<Result, "options" | "inputs">,
  out?: string,
): void {
  const named = describeOptions(analysis.options).flatMap(({ role, key }) =>
    role === "output" && typeof options[key] === "string" ? [options[key]] : [],
  );
  const paths = [...named, ...(out === undefined ? [] : [join(out, REPORT_FILE), join(out, RESULT_FILE)])];
  refuseInputs(paths, inputs);
  checkWritable(paths);
}

function refuseInputs(paths: readonly string[], inputs: Result["inputs"]): void {
  const read = new Set(inputs.map(({ name }) => resolve(name)));
  const clash = paths.find((path) => read.has(resolve(path)));
  if (clash) throw new InputError(`${clash} is an input of this run, and would be replaced. Write somewhere else.`);
}

async function pngFiles(files: readonly ReportFile[], png: SaveSettings["png"] = "auto"): Promise<ReportFile[]> {
  const figures = png === "none" ? [] : files.filter(({ name }) => name.endsWith(".svg"));
  if (figures.length === 0) return [];
  const { svgToPng } = await import("./png.ts");
  const all = png === "all" || figures.filter(({ detail }) => detail).length <= MOST_DETAIL_PNGS;
  const queue = figures.filter(({ detail }) => all || !detail).values();
  const drawn: ReportFile[] = [];
  // A few at a time, since each holds megabytes of pixels.
  const draw = async (): Promise<void> => {
    for (const { name, content } of queue)
      drawn.push({ name: name.replace(/svg$/, "png"), content: await svgToPng(content as string) });
  };
  await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, draw));
  return drawn;
}

/** So that a folder never mixes two runs. What the user added or changed stays. */
function removeStale(out: string, kept: readonly string[]): void {
  const [ledger, keep] = [openLedger(), new Set(kept.map((path) => resolve(path)))];
  for (const folder of [join(out, "figures"), join(out, "tables")].filter(existsSync)) {
    for (const path of readdirSync(folder).map((name) => resolve(folder, name))) {
      if (!keep.has(path) && ledger.isOurs(path)) rmSync(path);
    }
  }
}

/** Writes the report, tables and figures of a result into `out`, together with the `others`. */
export async function saveReport(
  analysis: Analysis,
  result: Result,
  { out, png }: SaveSettings & { out: string },
  others: readonly OutputFile[] = [],
): Promise<void> {
  const drawn = (await import("../report/files.ts")).reportFiles(analysis, result);
  const report = [...drawn, ...(await pngFiles(drawn, png))];
  const files = [...report.map(({ name, content }) => ({ path: join(out, name), content })), ...others];
  const paths = files.map(({ path }) => path);
  refuseInputs(paths, result.inputs);
  writeFiles(files);
  removeStale(out, [...paths, ...result.inputs.map(({ name }) => name)]);
}

/** Writes all that a run leaves, and gives the paths of its attachments. */
export async function saveOutcome(
  analysis: Analysis,
  { result, attachments }: Outcome,
  { out, png }: SaveSettings,
): Promise<string[]> {
  const files = attachments.flatMap((attachment) =>
    [attachment.option && result.options[attachment.option], out && join(out, attachment.name)]
      .filter((path): path is string => typeof path === "string" && path !== "")
      // The content may be made only when it is read.
      .map((path) => ({ path, content: attachment.content })),
  );
  if (out === undefined) writeFiles(files);
  else {
    const saved = { path: join(out, RESULT_FILE), content: resultJson(result) };
    await saveReport(analysis, result, { out, png }, [...files, saved]);
  }
  return files.map(({ path }) => path);
}
