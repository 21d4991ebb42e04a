import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Host } from "../analyses/analysis.ts";
import { checkFileSize } from "../data/limits.ts";
import { InputError } from "../support/errors.ts";

async function checkReadable(name: string): Promise<void> {
  const stats = await stat(name).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      `${name}: ${error.code === "ENOENT" ? "there is no such file. Check the path." : error.message}`,
    );
  });
  if (stats.isDirectory()) throw new InputError(`${name} is a folder. Name the files in it, as in ${name}/*.csv.`);
  checkFileSize(name, stats.size);
}

/** Reads from the file system, relative to the working folder. */
export const nodeHost: Host = {
  async readFile(name) {
    await checkReadable(name);
    return { name, bytes: await readFile(name) };
  },
  async importModule(name) {
    await checkReadable(name);
    const { createJiti } = await import("jiti");
    // The alias lets a module import "cuekit" from a folder where the package is not installed.
    const jiti = createJiti(import.meta.url, {
      alias: { cuekit: fileURLToPath(new URL("index.js", import.meta.url)) },
    });
    return jiti.import<Record<string, unknown>>(resolve(name)).catch((error: Error) => {
      throw new InputError(`${name} could not be loaded: ${error.message}`);
    });
  },
  loadHdf5: () => import("h5wasm"),
};
