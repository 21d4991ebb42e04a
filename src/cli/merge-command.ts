import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { mergeShards } from "../analyses/shards.ts";
import { nodeHost } from "../node/host.ts";
import { saveOutcome } from "../node/save.ts";
import type { InputFile } from "../support/result.ts";
import { addOutputFlags, announce, ignoreRunFlags, type OutputFlags } from "./output.ts";

function shardsAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => (/^shard-\d+-of-\d+\.json$/.test(name) ? [join(path, name)] : []));
}

export function defineCommand(command: Command): void {
  addOutputFlags(ignoreRunFlags(command).argument("<shards...>", "shard files, or folders of them")).action(
    async (paths: string[], flags: OutputFlags) => {
      const files: InputFile[] = [];
      for (const path of paths.flatMap(shardsAt)) files.push(await nodeHost.readFile(path));
      const { analysis, outcome } = await mergeShards(files);
      announce(analysis, outcome.result, flags, await saveOutcome(analysis, outcome, flags));
    },
  );
}
