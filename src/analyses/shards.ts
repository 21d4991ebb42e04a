import { group, range } from "d3-array";
import { parse, stringify } from "devalue";
import * as z from "zod";
import { version } from "../../package.json";
import { InputError } from "../support/errors.ts";
import { sha256 } from "../support/hash.ts";
import type { InputFile } from "../support/result.ts";
import type { Analysis, Job } from "./analysis.ts";
import { loadAnalysis } from "./catalog.ts";
import { finishJob, type Header, type Outcome } from "./run.ts";
import { headerSchema, parseStored } from "./stored.ts";

/** Shard `index` of `count`, counting from 1. */
export interface ShardPlace {
  index: number;
  count: number;
}

export const MOST_SHARDS = 10_000;

const SHARD = {
  format: "cuekit-shard",
  version: 1,
  schema: z.object({
    job: z.string(),
    header: headerSchema,
    index: z.int().min(1),
    count: z.int().min(1).max(MOST_SHARDS),
    tasks: z.int().min(0),
    /** `{ shared, outputs }` in devalue's notation, which keeps typed arrays, NaN and infinities. */
    content: z.string(),
    sha256: z.string(),
  }),
};

type Shard = z.output<typeof SHARD.schema> & { name: string };

export function parseShardPlace(text: string): ShardPlace {
  const [index, count] = (text.match(/^\s*(\d+)\s*\/\s*(\d+)\s*$/) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(
    `--shard cannot be "${text}". Give I/N, as in 2/10, with I from 1 to N and N up to ${MOST_SHARDS}.`,
  );
}

/** Equal for runs that give the same numbers. */
export function jobId(header: Header, { tasks }: Job): string {
  return sha256(JSON.stringify([header, tasks.map(({ key }) => key)])).slice(0, 16);
}

export const shardName = ({ index, count }: ShardPlace): string => `shard-${index}-of-${count}.json`;

/** Tasks are dealt in turn, which spreads slow ones that lie together. */
export function shardOf(job: Job, { index, count }: ShardPlace): Job {
  return { ...job, tasks: job.tasks.filter((_, i) => i % count === index - 1) };
}

/** `outputs` are those of this shard's tasks, in order. */
export function shardJson(header: Header, job: Job, place: ShardPlace, outputs: unknown[]): string {
  const content = stringify({ shared: job.shared, outputs });
  const identity = { format: SHARD.format, formatVersion: SHARD.version, job: jobId(header, job), header };
  return `${JSON.stringify({ ...identity, ...place, tasks: job.tasks.length, sha256: sha256(content), content })}\n`;
}

export function readShard(file: InputFile): Shard {
  const shard = { ...parseStored(file, SHARD), name: file.name };
  if (sha256(shard.content) === shard.sha256 && shard.index <= shard.count) return shard;
  throw new InputError(`${file.name} is damaged. Run --shard ${shard.index}/${shard.count} again.`);
}

function difference(stray: Shard, { header, count }: Shard): string {
  const valuesOf = ({ options, ...rest }: Shard["header"]): Record<string, unknown> => ({ ...rest, ...options });
  const [theirs, ours] = [valuesOf(stray.header), valuesOf(header)];
  const keys = Object.keys({ ...ours, ...theirs }).filter(
    (key) => JSON.stringify(ours[key]) !== JSON.stringify(theirs[key]),
  );
  return [...keys, ...(stray.count === count ? [] : ["number of shards"])].join(", ") || "tasks";
}

/** Everything that keeps these shards from making one whole job. */
function faultsOf(shards: Shard[]): string[] {
  const jobs = [...group(shards, ({ job, count }) => `${job}/${count}`).values()];
  const [own, ...others] = jobs.sort((a, b) => b.length - a.length);
  const { count, header } = own[0];
  const copies = group(own, ({ index }) => index);
  const missing = range(1, count + 1).filter((index) => !copies.has(index));
  return [
    ...others.flat().map((stray) => `${stray.name} is from another job: it differs in ${difference(stray, own[0])}.`),
    ...[...copies]
      .filter(([, alike]) => alike.length > 1)
      .map(([index, alike]) => `Shard ${index}/${count} is repeated: ${alike.map(({ name }) => name).join(", ")}.`),
    ...missing
      .slice(0, 20)
      .map((index) => `Shard ${index}/${count} is missing. Run it with --shard ${index}/${count}.`),
    ...(missing.length > 20 ? [`${missing.length - 20} more shards are missing.`] : []),
    ...(header.cuekit === version
      ? []
      : [`These shards are from cuekit ${header.cuekit}. Merge them with that version.`]),
  ];
}

/** Joins shards into the result that an unsharded run gives. */
export async function mergeShards(files: readonly InputFile[]): Promise<{ analysis: Analysis; outcome: Outcome }> {
  if (files.length === 0) throw new InputError("There are no shards to merge. Name their files, or their folder.");
  const shards = files.map(readShard).sort((a, b) => a.index - b.index);
  const faults = faultsOf(shards);
  if (faults.length > 0) throw new InputError(faults.join("\n"));
  const { header, count, tasks } = shards[0];
  const contents = shards.map(({ content }) => parse(content) as { shared: unknown; outputs: unknown[] });
  const outputs = range(tasks).map((i) => contents[i % count].outputs[Math.floor(i / count)]);
  const analysis = await loadAnalysis(header.analysis);
  return { analysis, outcome: finishJob(analysis, header, contents[0].shared, outputs) };
}
