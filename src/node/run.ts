import { join } from "node:path";
import type * as z from "zod";
import type { Analysis, Job, ResultBody } from "../analyses/analysis.ts";
import { finishJob, type Header, type Outcome, prepareJob, type RunSettings, runTasks } from "../analyses/run.ts";
import { jobId, type ShardPlace, shardJson, shardName, shardOf } from "../analyses/shards.ts";
import { type Checkpoint, openCheckpoint } from "./checkpoint.ts";
import { nodeHost } from "./host.ts";
import { checkDestinations, type SaveSettings, saveOutcome } from "./save.ts";
import { threadExecutor } from "./threads.ts";
import { checkWritable, writeFiles } from "./write-files.ts";

export interface NodeSettings extends SaveSettings, Pick<RunSettings, "seed" | "onProgress" | "signal"> {
  /** Threads; one for each core by default. */
  workers?: number;
  /** Told how many tasks an interrupted run had finished. */
  onResume?: (finished: number) => void;
}

/** The outputs of a job's tasks, in order. A long job with a folder resumes from its checkpoint, which is also given. */
async function perform(
  analysis: Analysis,
  job: Job,
  id: () => string,
  settings: NodeSettings,
): Promise<[unknown[], Checkpoint?]> {
  const checkpoint = analysis.long && settings.out !== undefined ? openCheckpoint(settings.out, id()) : undefined;
  if (checkpoint?.finished.size) settings.onResume?.(checkpoint.finished.size);
  const outputs = await runTasks(analysis, job, {
    ...settings,
    host: nodeHost,
    executor: threadExecutor(settings.workers),
    finished: checkpoint?.finished,
    onOutput: checkpoint?.add,
  });
  return [job.tasks.map(({ key }) => outputs.get(key)), checkpoint];
}

export function prepareOnDisk(
  analysis: Analysis,
  options: unknown,
  seed?: number,
): Promise<{ header: Header; job: Job }> {
  return prepareJob(analysis, options, { host: nodeHost, seed });
}

/** Runs an analysis as the command does: from files, on threads, and into the `out` folder if there is one. */
export async function run<Schema extends z.ZodObject, Input, Output, Shared, Body extends ResultBody>(
  typed: Analysis<Schema, Input, Output, Shared, Body>,
  options: z.input<Schema>,
  settings: NodeSettings = {},
): Promise<Outcome<Body, z.output<Schema>> & { written: string[] }> {
  const analysis = typed as unknown as Analysis;
  const { header, job } = await prepareOnDisk(analysis, options, settings.seed);
  checkDestinations(analysis, header, settings.out);
  const [outputs, checkpoint] = await perform(analysis, job, () => jobId(header, job), settings);
  const outcome = finishJob(analysis, header, job.shared, outputs);
  const written = await saveOutcome(analysis, outcome, settings);
  checkpoint?.remove();
  return { ...(outcome as unknown as Outcome<Body, z.output<Schema>>), written };
}

/** Runs one shard of a job, and gives its JSON. With `out`, it also saves the shard there. */
export async function runShard(
  analysis: Analysis,
  options: unknown,
  place: ShardPlace,
  settings: NodeSettings,
): Promise<string> {
  const { header, job } = await prepareOnDisk(analysis, options, settings.seed);
  const paths = settings.out === undefined ? [] : [join(settings.out, shardName(place))];
  checkWritable(paths);
  const id = (): string => `${jobId(header, job)}-${place.index}-of-${place.count}`;
  const [outputs, checkpoint] = await perform(analysis, shardOf(job, place), id, settings);
  const content = shardJson(header, job, place, outputs);
  writeFiles(paths.map((path) => ({ path, content })));
  checkpoint?.remove();
  return content;
}
