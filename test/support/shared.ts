import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = process.env.CUEKIT_DATA ?? fileURLToPath(new URL("../../../shared", import.meta.url));

/** Whether the real data and reference values are present. */
export const hasRealData = existsSync(join(folder, "reference"));
if (!hasRealData)
  console.warn(`No real data in ${folder}, so what needs it is skipped. Set CUEKIT_DATA to its folder.`);

export const sharedPath = (...parts) => join(folder, ...parts);
export const reference = (name) => JSON.parse(readFileSync(sharedPath("reference", `${name}.json`), "utf8"));
