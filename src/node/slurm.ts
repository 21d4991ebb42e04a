import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { range } from "d3-array";
import type { Analysis } from "../analyses/analysis.ts";
import { commandOf, shellWord } from "../analyses/command-line.ts";
import { jobId, readShard, shardName } from "../analyses/shards.ts";
import { InputError } from "../support/errors.ts";
import { type NodeSettings, prepareOnDisk } from "./run.ts";
import { checkDestinations } from "./save.ts";
import { writeFiles } from "./write-files.ts";

export interface SlurmSettings extends NodeSettings {
  out: string;
  shards: number;
  /** Further arguments for sbatch, such as `--partition=short`. */
  sbatch?: readonly string[];
}

export interface Submission {
  /** Slurm's job ids. There is no array job when every shard is already finished. */
  arrayJob?: string;
  mergeJob: string;
  submitted: number[];
  count: number;
}

/** Runs in the scripts' folder, so that no path of the user's meets Slurm's patterns for log names. */
function sbatch(folder: string, args: readonly string[]): string {
  const { error, status, stdout, stderr } = spawnSync("sbatch", ["--parsable", ...args], {
    cwd: folder,
    encoding: "utf8",
  });
  if (status === 0) return stdout.trim().split(";")[0];
  const cause = error ? "sbatch could not be run. Use a login node of the cluster" : `sbatch refused: ${stderr.trim()}`;
  throw new InputError(`${cause}. The job's scripts are in ${folder}.`);
}

/** Slurm reads directives only above the first command, so nothing a user wrote can become one. */
function script(directives: readonly string[], command: string): string {
  const head = directives.map((directive) => `#SBATCH ${directive}`);
  return ["#!/bin/sh", ...head, "set -eu", `cd ${shellWord(process.cwd())}`, `exec ${command}`, ""].join("\n");
}

function isFinished(path: string, job: string): boolean {
  try {
    return existsSync(path) && readShard({ name: path, bytes: readFileSync(path) }).job === job;
  } catch {
    return false;
  }
}

/** Writes and submits an array job for the shards that `out` lacks, and a merge that waits for it. */
export async function submitToSlurm(
  analysis: Analysis,
  options: unknown,
  settings: SlurmSettings,
): Promise<Submission> {
  const { header, job } = await prepareOnDisk(analysis, options, settings.seed);
  const { workers = 1, png = "auto", sbatch: extra = [] } = settings;
  const [out, id] = [resolve(settings.out), jobId(header, job)];
  checkDestinations(analysis, header, out);
  const count = Math.max(1, Math.min(settings.shards, job.tasks.length));
  // A folder for each job, so that the merge cannot meet another job's shards.
  const folder = join(out, "slurm", `${id}-${count}`);
  const program = [process.execPath, fileURLToPath(new URL("cli.js", import.meta.url))].map(shellWord).join(" ");
  const shard = `--workers ${workers} --out ${shellWord(folder)} --shard "$SLURM_ARRAY_TASK_ID/${count}"`;
  const array = script(
    [`--job-name=cuekit-${analysis.name}`, `--array=1-${count}`, `--cpus-per-task=${workers}`, "--output=shard-%a.log"],
    `${commandOf(analysis, header.options, header.seed, program)} ${shard}`,
  );
  const merge = script(
    ["--job-name=cuekit-merge", "--output=merge.log"],
    `${program} merge ${shellWord(folder)} --png ${png} --out ${shellWord(out)}`,
  );
  writeFiles([
    { path: join(folder, "array.sh"), content: array },
    { path: join(folder, "merge.sh"), content: merge },
  ]);
  const submitted = range(1, count + 1).filter((index) => !isFinished(join(folder, shardName({ index, count })), id));
  const only = submitted.length < count ? [`--array=${submitted.join(",")}`] : [];
  const arrayJob = submitted.length > 0 ? sbatch(folder, [...extra, ...only, "array.sh"]) : undefined;
  // After any outcome, not only success: the merge then names the shards that failed.
  const wait = arrayJob ? [`--dependency=afterany:${arrayJob}`] : [];
  return { arrayJob, mergeJob: sbatch(folder, [...extra, ...wait, "merge.sh"]), submitted, count };
}
