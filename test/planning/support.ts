import { memoryHost, runAnalysis } from "../../src/index.ts";

export const fileOf = (name, content) => ({
  name,
  bytes: new TextEncoder().encode(typeof content === "string" ? content : JSON.stringify(content)),
});

/** Runs an analysis on files held in memory. `csv` is the table that `simulate` wrote. */
export async function run(analysis, options, { files = [], modules = {}, seed = 1 } = {}) {
  const { result, attachments } = await runAnalysis(analysis, options, { host: memoryHost(files, modules), seed });
  return { ...result, csv: attachments[0]?.content };
}

export function rowsOf(csv) {
  const [header, ...lines] = csv
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}
