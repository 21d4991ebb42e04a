import { type Command, Option } from "commander";
import { loadAnalysis } from "../analyses/catalog.ts";
import { describeOptions, type OptionInfo, optionFromText } from "../analyses/options.ts";
import { runAnalysis } from "../analyses/run.ts";
import { nodeHost } from "../node/host.ts";
import { threadExecutor } from "../node/threads.ts";

function toFlag(info: OptionInfo): Option {
  const description = info.description + (info.choices ? ` (${info.choices.join(", ")})` : "");
  if (info.type === "boolean") return new Option(info.flag, description);
  return new Option(`${info.flag} <value>`, description).argParser((text, earlier: unknown) => {
    const value = optionFromText(info, text);
    return Array.isArray(value) ? [...((earlier as unknown[]) ?? []), ...value] : value;
  });
}

/** Gives a command the arguments and flags of the analysis of the same name. */
export async function defineCommand(command: Command): Promise<void> {
  const analysis = await loadAnalysis(command.name());
  const { positionals = [] } = analysis;
  const infos = describeOptions(analysis.options);
  for (const key of positionals) {
    const info = infos.find((candidate) => candidate.key === key);
    command.argument(`[${key}${info?.list ? "..." : ""}]`, info?.description);
  }
  for (const info of infos) if (!positionals.includes(info.key)) command.addOption(toFlag(info));
  command
    .option("--json")
    .option("--out <folder>")
    .option("--seed <n>", "", Number)
    .option("--workers <n>", "", Number);
  command.action(async () => {
    const { json, out, seed, workers, ...options } = command.opts();
    for (const [index, key] of positionals.entries()) options[key] = command.processedArgs[index];
    const { result } = await runAnalysis(analysis, options, {
      host: nodeHost,
      seed,
      executor: threadExecutor(workers),
    });
    console.log(JSON.stringify(json && !out ? result : analysis.present(result).findings));
  });
}
