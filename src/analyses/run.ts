import type * as z from "zod";
import { version } from "../../package.json";
import { createRandom } from "../numeric/random.ts";
import { InputError, unknownName } from "../support/errors.ts";
import { sha256 } from "../support/hash.ts";
import type { InputFile } from "../support/result.ts";
import {
  type Analysis,
  type Attachment,
  type Host,
  type Job,
  RESULT_FORMAT,
  RESULT_VERSION,
  type Result,
  type ResultBody,
  type Task,
} from "./analysis.ts";
import { parseOptions } from "./options.ts";

export const LARGEST_SEED = 2 ** 32 - 1;

/** What identifies a run: the same header gives the same numbers. */
export type Header = Pick<Result, "cuekit" | "analysis" | "options" | "seed" | "inputs">;

export interface TaskRequest extends Task {
  analysis: string;
  seed: number;
}

/** Runs tasks elsewhere, such as on threads, and calls `done` as each one ends. */
export type Executor = (
  requests: readonly TaskRequest[],
  done: (key: string, output: unknown) => void,
  signal?: AbortSignal,
) => Promise<void>;

export interface RunSettings {
  host: Host;
  /** 1 by default. */
  seed?: number;
  /** Without one, tasks run on this thread. */
  executor?: Executor;
  /** Outputs of an earlier, interrupted run, by task key; those tasks are not run again. */
  finished?: ReadonlyMap<string, unknown>;
  onOutput?: (key: string, output: unknown) => void;
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

export interface Outcome<Body = ResultBody, Options = Record<string, unknown>> {
  result: Result<Body, Options>;
  attachments: Attachment[];
}

/** A host over files held in memory. */
export function memoryHost(
  files: readonly InputFile[] = [],
  modules: Record<string, Record<string, unknown>> = {},
): Host {
  return {
    async readFile(name) {
      const file = files.find((candidate) => candidate.name === name);
      if (file) return file;
      throw unknownName(
        "file",
        name,
        files.map((candidate) => candidate.name),
      );
    },
    async importModule(name) {
      if (Object.hasOwn(modules, name)) return modules[name];
      throw new InputError(
        `The module "${name}" cannot be loaded here. Use the cuekit command for your own observers.`,
      );
    },
  };
}

export async function prepareJob(
  analysis: Analysis,
  given: unknown,
  settings: RunSettings,
): Promise<{ header: Header; job: Job }> {
  const { host, seed = 1 } = settings;
  if (!Number.isInteger(seed) || seed < 0 || seed > LARGEST_SEED) {
    throw new InputError(`The seed cannot be ${JSON.stringify(seed)}. Give a whole number from 0 to ${LARGEST_SEED}.`);
  }
  const options = parseOptions(analysis.options, given);
  const hashes = new Map<string, string>();
  const readFile = async (name: string): Promise<InputFile> => {
    const file = await host.readFile(name);
    hashes.set(name, sha256(file.bytes));
    return file;
  };
  const importModule: Host["importModule"] = async (name) => {
    const exports = await host.importModule(name);
    // An edited observer makes another job. A module held in memory has no file to hash.
    await readFile(name).catch(() => {});
    return exports;
  };
  const job = await analysis.prepare(options, { ...host, readFile, importModule }, seed);
  const inputs = [...hashes.keys()].sort().map((name) => ({ name, sha256: hashes.get(name) as string }));
  return { header: { cuekit: version, analysis: analysis.name, options, seed, inputs }, job };
}

/** One task, with its own random stream. Every executor ends here. */
export async function performTask(analysis: Analysis, { key, input, seed }: TaskRequest, host: Host): Promise<unknown> {
  return analysis.runTask(input, { random: createRandom(seed, key), seed, importModule: host.importModule });
}

/** The outputs of a job's tasks, by key. */
export async function runTasks(analysis: Analysis, job: Job, settings: RunSettings): Promise<Map<string, unknown>> {
  const { host, seed = 1, executor, finished, signal } = settings;
  const outputs = new Map(
    job.tasks.filter(({ key }) => finished?.has(key)).map(({ key }) => [key, finished?.get(key)]),
  );
  const requests = job.tasks
    .filter(({ key }) => !outputs.has(key))
    .map((task) => ({ ...task, analysis: analysis.name, seed }));
  const done = (key: string, output: unknown): void => {
    outputs.set(key, output);
    settings.onOutput?.(key, output);
    settings.onProgress?.(outputs.size, job.tasks.length);
  };
  settings.onProgress?.(outputs.size, job.tasks.length);
  if (executor && !job.light) await executor(requests, done, signal);
  else {
    for (const request of requests) {
      signal?.throwIfAborted();
      done(request.key, await performTask(analysis, request, host));
    }
  }
  return outputs;
}

export function finishJob(analysis: Analysis, header: Header, shared: unknown, outputs: unknown[]): Outcome {
  const { attachments = [], ...body } = analysis.combine(outputs, shared, header.options, createRandom(header.seed));
  // The round trip makes a fresh result identical to one that was saved and reopened.
  const result = JSON.parse(
    JSON.stringify({ format: RESULT_FORMAT, formatVersion: RESULT_VERSION, ...header, ...body }),
  );
  return { result, attachments };
}

/** Runs an analysis from its options to its result. */
export async function runAnalysis<Schema extends z.ZodObject, Input, Output, Shared, Body extends ResultBody>(
  typed: Analysis<Schema, Input, Output, Shared, Body>,
  options: z.input<Schema>,
  settings: RunSettings = { host: memoryHost() },
): Promise<Outcome<Body, z.output<Schema>>> {
  const analysis = typed as unknown as Analysis;
  const { header, job } = await prepareJob(analysis, options, settings);
  const outputs = await runTasks(analysis, job, settings);
  const ordered = job.tasks.map(({ key }) => outputs.get(key));
  return finishJob(analysis, header, job.shared, ordered) as unknown as Outcome<Body, z.output<Schema>>;
}
