import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../support/errors.ts";
import { openLedger } from "./ledger.ts";

export interface OutputFile {
  path: string;
  content: Uint8Array | string;
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would pass the limit on file size",
  EACCES: "permission is denied",
  EROFS: "the file system is read-only",
  ENOTDIR: "part of its path is a file, not a folder",
  EEXIST: "part of its path is a file, not a folder",
};

/** Runs `write`, and words any failure of the file system for the user. */
export function writing<Value>(path: string, write: () => Value): Value {
  try {
    return write();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    throw new InputError(`${path} could not be written: ${CAUSES[code] ?? message}. Earlier results are untouched.`);
  }
}

/** Fails now, rather than after the work, if these files cannot be written. */
export function checkWritable(paths: readonly string[]): void {
  const ledger = openLedger();
  for (const path of paths) writing(path, () => ledger.checkFree(path));
}

/**
 * Writes all the files or none: each goes to a temporary name, and only then are they all renamed. It is synchronous,
 * so a signal's handler cannot run in between. A file that cuekit did not write is never replaced.
 */
export function writeFiles(files: readonly OutputFile[]): void {
  const ledger = openLedger();
  for (const { path, content } of files) writing(path, () => ledger.checkFree(path, content));
  const temporaries: string[] = [];
  try {
    for (const { path, content } of files) {
      writing(path, () => {
        mkdirSync(dirname(path), { recursive: true });
        temporaries.push(join(dirname(path), `.cuekit-${randomUUID()}.tmp`));
        writeFileSync(temporaries.at(-1) as string, content);
        ledger.record(path, content);
      });
    }
    for (const [i, { path }] of files.entries()) writing(path, () => renameSync(temporaries[i], path));
  } finally {
    for (const temporary of temporaries) rmSync(temporary, { force: true });
  }
}
