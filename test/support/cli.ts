import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");

/** Runs the built command. */
export function cuekit(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", cwd: ROOT, maxBuffer: 2 ** 29, ...options });
}

export function cuekitJson(args, options = {}) {
  const { status, stdout, stderr } = cuekit([...args, "--json"], options);
  if (status !== 0) throw new Error(`cuekit exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** An empty folder that lasts as long as the test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "cuekit-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
