import type * as z from "zod";
import type { Presentation } from "../figures/presentation.ts";
import type { Random } from "../numeric/random.ts";
import type { InputFile, Warning } from "../support/result.ts";

/** What an analysis needs from the place it runs in. */
export interface Host {
  readFile(name: string): Promise<InputFile>;
  /** The exports of a user's module, such as an observer. Also available inside tasks. */
  importModule(name: string): Promise<Record<string, unknown>>;
  /** Opens a MATLAB v7.3 file. Its reader is too large for the browser app, so only Node has it. */
  loadHdf5?: () => Promise<unknown>;
}

export interface Task<Input = unknown> {
  /** Unique in its job. It names the task's random stream, its checkpoint and its place in a shard. */
  key: string;
  /** Plain data, which may hold typed arrays. */
  input: Input;
}

export interface Job<Input = unknown, Shared = unknown> {
  /** The same for any number of workers, so that the result is too. */
  tasks: Task<Input>[];
  /** Plain data for `combine`. It is stored in each shard. */
  shared: Shared;
  /** True when all the tasks together take less time than starting threads would, about 0.2 s. */
  light?: boolean;
}

export interface TaskContext extends Pick<Host, "importModule"> {
  /** This task's own stream. */
  random: Random;
  seed: number;
}

/** A file that is part of the outcome but not of `results.json`, such as a disparity map. */
export interface Attachment {
  /** Its name inside the `--out` folder. */
  name: string;
  /** The option that may give it a path of its own, such as `map`. */
  option?: string;
  content: Uint8Array | string;
}

export interface ResultBody {
  warnings: Warning[];
  attachments?: Attachment[];
}

export const RESULT_FORMAT = "cuekit-result";
export const RESULT_VERSION = 1;

/** Plain JSON: all that `present` needs, and what it takes to repeat the run. */
export type Result<Body = ResultBody, Options = Record<string, unknown>> = Omit<Body, "attachments"> & {
  format: typeof RESULT_FORMAT;
  formatVersion: number;
  cuekit: string;
  analysis: string;
  options: Options;
  seed: number;
  /** The files that were read. */
  inputs: { name: string; sha256: string }[];
};

/** One user task. Its command, its form in the app and its report all derive from this. */
export interface Analysis<
  Schema extends z.ZodObject = z.ZodObject,
  Input = unknown,
  Output = unknown,
  Shared = unknown,
  Body extends ResultBody = ResultBody,
> {
  name: string;
  /** A strict object made of the kinds in `options.ts`. The key `maxDisparity` is the flag `--max-disparity`. */
  options: Schema;
  /** Options given on the command line by position. */
  positionals?: readonly string[];
  /** Whole command lines, for the help text. */
  examples?: readonly string[];
  /** Long jobs: they take `--shard` and `--slurm`, and resume from the `--out` folder. */
  long?: boolean;
  /** Reads and checks the input, and divides the work. */
  prepare(options: z.output<Schema>, host: Host, seed: number): Promise<Job<Input, Shared>>;
  /** Runs on any thread or machine, and returns plain data. */
  runTask(input: Input, context: TaskContext): Output | Promise<Output>;
  /** Gets the outputs in the order of the tasks. */
  combine(outputs: Output[], shared: Shared, options: z.output<Schema>, random: Random): Body;
  present(result: Result<Body, z.output<Schema>>): Presentation;
}

/** What drawing a result needs of its analysis, whatever that analysis's own types. */
export type Presenter<Saved extends Result = Result> = Pick<Analysis, "name" | "options" | "positionals"> & {
  present(result: Saved): Presentation;
};

export function defineAnalysis<Schema extends z.ZodObject, Input, Output, Shared, Body extends ResultBody>(
  analysis: Analysis<Schema, Input, Output, Shared, Body>,
): Analysis<Schema, Input, Output, Shared, Body> {
  return analysis;
}
