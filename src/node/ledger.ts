import { createHash } from "node:crypto";
import { appendFileSync, existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../support/errors.ts";

/** Lists the SHA-256 and name of each file that cuekit wrote in its folder. It only grows, so processes can share it. */
const LEDGER = ".cuekit-written";

export interface Ledger {
  /** Whether the file is there, just as cuekit wrote it. */
  isOurs(path: string): boolean;
  /** Throws if writing there would destroy something of the user's. Equal `content` destroys nothing. */
  checkFree(path: string, content?: Uint8Array | string): void;
  record(path: string, content: Uint8Array | string): void;
}

const ledgerOf = (path: string): string => join(dirname(path), LEDGER);

function entryFor(path: string, content: Uint8Array | string): string {
  return `${createHash("sha256").update(content).digest("hex")} ${JSON.stringify(basename(path))}`;
}

export function openLedger(): Ledger {
  const folders = new Map<string, Set<string>>();
  const entries = (path: string): Set<string> => {
    const file = ledgerOf(path);
    if (!folders.has(file)) folders.set(file, new Set(existsSync(file) ? readFileSync(file, "utf8").split("\n") : []));
    return folders.get(file) as Set<string>;
  };
  const statsOf = (path: string): ReturnType<typeof lstatSync> => lstatSync(path, { throwIfNoEntry: false });
  const isOurs = (path: string): boolean =>
    statsOf(path)?.isFile() === true && entries(path).has(entryFor(path, readFileSync(path)));
  return {
    isOurs,
    checkFree(path, content = "") {
      const stats = statsOf(path);
      if (!stats || isOurs(path)) return;
      if (stats.isFile() && (stats.size === 0 || readFileSync(path).equals(Buffer.from(content)))) return;
      throw new InputError(
        `${path} exists, and cuekit did not write it or it has been changed since. Move it, or write somewhere else.`,
      );
    },
    record(path, content) {
      const entry = entryFor(path, content);
      // The line break comes first, to close a line that a full disk cut short.
      if (!entries(path).has(entry)) appendFileSync(ledgerOf(path), `\n${entry}`);
    },
  };
}
