import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "devalue";
import { writing } from "./write-files.ts";

/** The outputs of a job's finished tasks, kept on disk until its result is. */
export interface Checkpoint {
  finished: Map<string, unknown>;
  add(key: string, output: unknown): void;
  remove(): void;
}

/** A line that an interruption cut short does not parse, and its task runs again. */
function parseLine(line: string): [string, unknown][] {
  try {
    return [parse(line)];
  } catch {
    return [];
  }
}

/** `id` names the job, so another job in the same folder neither reads nor removes this one's work. */
export function openCheckpoint(folder: string, id: string): Checkpoint {
  const path = join(folder, `.cuekit-checkpoint-${id}`);
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  return {
    finished: new Map(existsSync(path) ? readFileSync(path, "utf8").split("\n").flatMap(parseLine) : []),
    add: (key, output) => writing(path, () => appendFileSync(path, `\n${stringify([key, output])}`)),
    remove: () => rmSync(path, { force: true }),
  };
}
