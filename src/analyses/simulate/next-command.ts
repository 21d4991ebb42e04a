import type { Analysis } from "../analysis.ts";
import { commandLine, commandOf } from "../command-line.ts";
import { analysis as fitAnalysis } from "../fit/analysis.ts";
import { splitAssignment } from "../options.ts";
import { cueLayoutOptions, type SimulationOptions } from "./options.ts";
import type { Setup } from "./setup.ts";

type Flags = Record<string, unknown>;

const FIT_FLAGS = [
  "study",
  "cues",
  "task",
  "response",
  "report",
  "yes",
  "total",
  "absent",
  "stimulus",
  "fix",
  "free",
  "range",
  "split",
  "tie",
] as const;

function pick(options: SimulationOptions, keys: readonly string[]): Flags {
  return Object.fromEntries(keys.map((key) => [key, options[key as keyof SimulationOptions]]));
}

/** A split of one cue's parameter is a factor that changes only that cue. */
function factorsFor({ options, cues = [] }: Setup): string[] {
  const cuesOf = new Map<string, Set<string | undefined>>();
  for (const [name, column] of options.split.map(splitAssignment)) {
    const cue = cues[Number(/^(?:sigma|bias)(\d)$/.exec(name)?.[1]) - 1];
    cuesOf.set(column, (cuesOf.get(column) ?? new Set()).add(cue));
  }
  return Array.from(cuesOf, ([column, [cue, ...others]]) => (cue && others.length === 0 ? `${column}:${cue}` : column));
}

function fitFlags({ options, study, models: [{ name, source }] }: Setup, header: string[]): Flags {
  const setting = "setting" in source ? source.setting : undefined;
  const continuous = [study, ...(study.tasks ?? [])].some(({ kind }) => kind === "continuous");
  return {
    ...pick(options, FIT_FLAGS),
    models: ["module" in source ? source.module : name],
    // These two would otherwise be guessed anew from the simulated responses.
    buttons: options.buttons || !study.buttons ? setting?.buttons : undefined,
    lapseRange: continuous && (options.lapseRange || !study.lapseRange) ? setting?.lapseRange : undefined,
    columnNames: study.columns && header,
  };
}

/** The command that analyses the simulated table, whose first column names the subject. */
export function nextCommand(setup: Setup, file: string, header: string[]): string {
  const { family, options, responses } = setup;
  const [files, subject, response] = [[file], header[0], responses[0].name];
  if (family === "psychometric") {
    const by = [subject, ...factorsFor(setup)];
    const level = options.level ?? "level";
    return commandLine("psychometric", {
      files,
      level,
      response,
      by,
      ...pick(options, ["total", "yes", "sigmoid", "asymptotes"]),
    });
  }
  if (family !== "cue rule")
    return commandOf(fitAnalysis as unknown as Analysis, { files, subject, ...fitFlags(setup, header) });
  const layout = ["cues", "level", ...Object.keys(cueLayoutOptions), ...(options.files.length > 0 ? ["conflict"] : [])];
  return commandLine("analyze", {
    ...{ files, subject, ...pick(options, layout), response, by: factorsFor(setup) },
    ...pick(options, ["total", "yes", "estimates"]),
  });
}
