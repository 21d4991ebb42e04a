import { dirname } from "node:path";
import type { Command } from "commander";
import { openResult } from "../analyses/saved.ts";
import { nodeHost } from "../node/host.ts";
import { saveOutcome, saveReport } from "../node/save.ts";
import { addOutputFlags, announce, ignoreRunFlags, type OutputFlags } from "./output.ts";

export function defineCommand(command: Command): void {
  addOutputFlags(
    ignoreRunFlags(command).argument(
      "<results>",
      "a saved results.json; without --out, it is redrawn in its own folder",
    ),
  ).action(async (path: string, flags: OutputFlags) => {
    const { analysis, result } = await openResult(await nodeHost.readFile(path));
    const settings = { ...flags, out: flags.out ?? dirname(path) };
    if (flags.out === undefined) await saveReport(analysis, result, settings);
    else await saveOutcome(analysis, { result, attachments: [] }, settings);
    announce(analysis, result, settings);
  });
}
