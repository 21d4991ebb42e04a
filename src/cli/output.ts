import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Analysis, Result } from "../analyses/analysis.ts";
import { PNG_CHOICES, type SaveSettings } from "../node/save.ts";
import { REPORT_FILE, resultJson } from "../report/names.ts";
import { note } from "./streams.ts";
import { printSummary, printWarnings } from "./terminal.ts";

export interface OutputFlags extends SaveSettings {
  json?: boolean;
}

export function wholeNumber(lowest: number, highest: number): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= lowest && Number(text) <= highest) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${lowest} to ${highest}.`);
  };
}

function folder(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Name a folder.");
  return text;
}

export function addOutputFlags(command: Command): Command {
  const png = "figures to draw as PNG; auto leaves out subjects' own when there are over 40";
  return command
    .optionsGroup("Output and running:")
    .option("--out <folder>", "write the report, results.json, tables and figures there", folder)
    .option("--json", "print the result as JSON, and nothing else")
    .addOption(new Option("--png <which>", png).choices(PNG_CHOICES));
}

/** For commands that compute nothing random, so that a script may pass the same flags to every command. */
export function ignoreRunFlags(command: Command): Command {
  return command.addOption(new Option("--seed <n>").hideHelp()).addOption(new Option("--workers <n>").hideHelp());
}

/** Prints a result, its warnings, and where its files went. */
export function announce(
  analysis: Analysis,
  result: Result,
  { json, out }: OutputFlags,
  written: readonly string[] = [],
): void {
  if (json) process.stdout.write(resultJson(result));
  else printSummary(analysis.present(result));
  printWarnings(result.warnings);
  const paths = [...written, ...(out === undefined ? [] : [join(out, REPORT_FILE)])];
  if (paths.length > 0) note(`\nWrote ${paths.join(", ")}`);
  if (out === undefined && !json && analysis.name !== "inspect")
    note("\nAdd --out FOLDER for the report, with its figures and tables.");
}
