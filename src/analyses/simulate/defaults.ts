/** Refuses flags that would have no effect, and fills in those that a design given by flags can do without. */
import { InputError } from "../../support/errors.ts";
import { flagOf, splitAssignment } from "../options.ts";
import { USUAL } from "../plan/options.ts";
import type { Family } from "./family.ts";
import { cueLayoutOptions, type SimulationOptions } from "./options.ts";

type Key = keyof SimulationOptions;

const CUE_LAYOUT = Object.keys(cueLayoutOptions) as Key[];
const CAUSAL: Key[] = ["study", "task", "report", "buttons", "lapseRange", "absent"];
const CURVE: Key[] = ["sigmoid", "asymptotes"];
const FUNCTIONS: Key[] = ["trials", "levels", "reach"];
const READING: Key[] = ["where", "sheet", "variable", "decimal", "encoding", "columnNames", "total", "condition"];

const FOREIGN: Record<Family, Key[]> = {
  "cue rule": [...CAUSAL, ...CURVE],
  psychometric: [...CAUSAL, ...CUE_LAYOUT, "cues", "conflict", "estimates"],
  causal: [...CUE_LAYOUT, ...CURVE, ...FUNCTIONS, "level", "conflict", "estimates"],
  own: [...CUE_LAYOUT, ...CURVE, ...FUNCTIONS, "level", "conflict", "estimates"],
};

function refuse(options: SimulationOptions, keys: Key[], reason: string): void {
  const isGiven = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  const stray = keys.find((key) => isGiven(options[key]));
  if (stray) throw new InputError(`${flagOf(stray)} has no effect ${reason}. Drop it.`);
}

function checkFlags(family: Family, options: SimulationOptions): void {
  const { files, grid, cues, response, trials, levels = USUAL.levels } = options;
  const byGrid = family === "causal" || family === "own";
  refuse(
    options,
    FOREIGN[family],
    `on ${family === "own" ? "your own" : `a ${family}`} observer${byGrid ? ", whose design comes from --grid and --repeats or a trial file" : ""}`,
  );
  if (files.length > 0)
    refuse(options, [...FUNCTIONS, "grid", "repeats"], "when the design is copied from a trial file");
  else {
    refuse(options, READING, "without a trial file");
    if (grid.length > 0) refuse(options, [...FUNCTIONS, "conflict"], "with --grid, whose trials --repeats counts");
    else if (!byGrid) refuse(options, ["repeats"], "without --grid; --trials counts a psychometric function's trials");
  }
  if (trials !== undefined && trials < levels) {
    throw new InputError(`--trials ${trials} cannot cover ${levels} levels. Raise it, or lower --levels.`);
  }
  if (byGrid && cues && cues.length !== 2) throw new InputError("--cues must name two columns for these observers.");
  if (!byGrid && response?.length === 2) throw new InputError("--response must name one column for these observers.");
}

function withCueRuleDefaults(options: SimulationOptions): SimulationOptions {
  const { sigmas, grid } = options;
  const columns = grid.map((axis) => splitAssignment(axis)[0]);
  const count = sigmas?.length ?? USUAL.sigmas.length;
  const cues = options.cues ?? (grid.length > 0 ? columns : Array.from({ length: count }, (_, cue) => `cue${cue + 1}`));
  if (sigmas && sigmas.length !== cues.length) {
    throw new InputError(
      `--sigmas needs one value for each cue: ${cues.join(", ")}. If those are not all cues, give --cues.`,
    );
  }
  return { ...options, cues };
}

function withCausalDefaults(options: SimulationOptions): SimulationOptions {
  const { grid, task = "continuous", report } = options;
  const cues =
    options.cues ?? (grid.length >= 2 ? grid.slice(0, 2).map((axis) => splitAssignment(axis)[0]) : ["s1", "s2"]);
  const both = task !== "unity" && report === undefined;
  const response = options.response ?? (both ? cues.map((cue) => `response_${cue}`) : ["response"]);
  return { ...options, cues, task, response };
}

export function completeOptions(family: Family, options: SimulationOptions): SimulationOptions {
  checkFlags(family, options);
  if (options.files.length > 0 || options.study !== undefined) return options;
  if (family === "cue rule") return withCueRuleDefaults(options);
  if (family === "causal") return withCausalDefaults(options);
  if (family === "own" || options.grid.length === 0) return options;
  return { ...options, level: options.level ?? splitAssignment(options.grid[0])[0] };
}

/** The medians that the standard designs are made for. Elsewhere the observer's typical values, scaled to the stimuli, serve. */
export function usualMedians(
  family: Family,
  { files, grid, cues = [], sigmoid }: SimulationOptions,
): [string, number][] {
  if (files.length > 0 || grid.length > 0) return [];
  if (family === "cue rule") return cues.map((_, cue) => [`sigma${cue + 1}`, USUAL.sigmas[Math.min(cue, 1)]]);
  return family === "psychometric"
    ? Object.entries(sigmoid === "weibull" ? { pse: 1, sigma: 0.5 } : { pse: 0, sigma: 1 })
    : [];
}
