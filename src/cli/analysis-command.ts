import { join } from "node:path";
import { type Command, Option } from "commander";
import type { Analysis } from "../analyses/analysis.ts";
import { loadAnalysis } from "../analyses/catalog.ts";
import { describeOptions, flagOf, isRepeated, type OptionInfo, optionFromText } from "../analyses/options.ts";
import { LARGEST_SEED } from "../analyses/run.ts";
import { MOST_SHARDS, parseShardPlace, type ShardPlace, shardName } from "../analyses/shards.ts";
import { type NodeSettings, run, runShard } from "../node/run.ts";
import { InputError } from "../support/errors.ts";
import { formatCount } from "../support/format.ts";
import { addOutputFlags, announce, type OutputFlags, wholeNumber } from "./output.ts";
import { note, print, progressBar } from "./streams.ts";

interface RunFlags extends OutputFlags, Pick<NodeSettings, "seed" | "workers"> {
  shard?: ShardPlace;
  slurm?: number | true;
  sbatch?: string[];
}

const DEFAULT_SHARDS = 10;
const MOST_WORKERS = 256;
const PLACEHOLDERS = { column: "column", file: "file", output: "file", assignments: "name=value" };

function toFlag(info: OptionInfo): Option {
  const { type, role, list, choices } = info;
  if (type === "boolean" && info.default === true)
    return new Option(flagOf(`no-${info.key}`), `do not ${info.description}`);
  if (type === "boolean") return new Option(info.flag, info.description);
  const fallback = [info.default ?? []].flat().join(",");
  const notes = [choices?.join(", "), info.required && "needed", fallback && `default: ${fallback}`].filter(Boolean);
  const placeholder = role ? PLACEHOLDERS[role] : type === "number" ? "n" : "value";
  const more = list && !isRepeated(info) ? ",…" : "";
  const description = info.description + (notes.length > 0 ? ` (${notes.join("; ")})` : "");
  return new Option(`${info.flag} <${placeholder}${more}>`, description).argParser((text, earlier: unknown) => {
    const value = optionFromText(info, text);
    return Array.isArray(value) ? [...((earlier as unknown[]) ?? []), ...value] : value;
  });
}

function addClusterFlags(command: Command): void {
  const slurm = `submit a Slurm array job of this many shards (${DEFAULT_SHARDS}), and their merge; needs --out`;
  command
    .option("--shard <i/n>", "run only part I of N, for cuekit merge", parseShardPlace)
    .addOption(new Option("--slurm [shards]", slurm).argParser(wholeNumber(1, MOST_SHARDS)).conflicts("shard"))
    .option(
      "--sbatch <option>",
      "pass an option to sbatch, as in --sbatch=--time=30",
      (text, earlier: string[] = []) => [...earlier, text],
    );
}

async function submit(analysis: Analysis, options: unknown, { slurm, out, json, ...flags }: RunFlags): Promise<void> {
  if (out === undefined)
    throw new InputError("--slurm needs --out, a folder that every node of the cluster can reach.");
  const { submitToSlurm } = await import("../node/slurm.ts");
  const shards = typeof slurm === "number" ? slurm : DEFAULT_SHARDS;
  const submission = await submitToSlurm(analysis, options, { ...flags, out, shards });
  const { arrayJob, mergeJob, submitted, count } = submission;
  const array = arrayJob ? `job ${arrayJob} (${submitted.length} of ${formatCount(count, "shard")}) and ` : "";
  print(
    json ? JSON.stringify(submission) : `Submitted ${array}the merge, job ${mergeJob}. The report will be in ${out}.`,
  );
}

async function perform(analysis: Analysis, options: Record<string, unknown>, flags: RunFlags): Promise<void> {
  const { json, shard, slurm, sbatch } = flags;
  if (slurm) return submit(analysis, options, flags);
  if (sbatch) throw new InputError("--sbatch applies only with --slurm.");
  const onResume = (finished: number): void => note(`Resuming after ${formatCount(finished, "finished task")}.`);
  const settings = { ...flags, onProgress: progressBar(), onResume };
  if (!shard) {
    const { result, written } = await run(analysis, options, settings);
    return announce(analysis, result, flags, written);
  }
  const out = flags.out ?? (json ? undefined : ".");
  const content = await runShard(analysis, options, shard, { ...settings, out });
  if (json) process.stdout.write(content);
  if (out) note(`Wrote ${join(out, shardName(shard))}. Join the shards with cuekit merge.`);
}

/** Gives a command the arguments and flags of the analysis of the same name. */
export async function defineCommand(command: Command): Promise<void> {
  const analysis = await loadAnalysis(command.name());
  const { positionals = [], examples = [] } = analysis;
  const infos = describeOptions(analysis.options);
  const placed = positionals.map((key) => infos.find((info) => info.key === key) as OptionInfo);
  for (const { key, list, description } of placed) command.argument(`[${key}${list ? "..." : ""}]`, description);
  for (const info of infos) if (!placed.includes(info)) command.addOption(toFlag(info));
  addOutputFlags(command)
    .option("--seed <n>", "seed of the random numbers (default: 1)", wholeNumber(0, LARGEST_SEED))
    .option("--workers <n>", "threads (default: one for each core)", wholeNumber(1, MOST_WORKERS));
  if (analysis.long) addClusterFlags(command);
  if (examples.length > 0) command.addHelpText("after", `\nExamples:\n  ${examples.join("\n  ")}`);
  command.action(() => {
    const { json, out, png, seed, workers, shard, slurm, sbatch, ...options } = command.opts();
    for (const [index, { key }] of placed.entries()) options[key] = command.processedArgs[index];
    return perform(analysis, options, { json, out, png, seed, workers, shard, slurm, sbatch });
  });
}
