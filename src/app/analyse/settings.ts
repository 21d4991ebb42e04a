import type { Inspection } from "../../analyses/inspect/describe.ts";
import type { OptionInfo } from "../../analyses/options.ts";
import { trialFileOptions } from "../../analyses/trial-options.ts";
import { CAUSAL_STRATEGIES } from "../../observers/causal.ts";
import { type FormValue, type FormValues, itemsOf } from "../controls/form-values.ts";

export const ANALYSES = [
  ["analyze", "Cue combination"],
  ["psychometric", "Psychometric functions"],
  ["fit", "Model comparison"],
] as const;

export type AnalysisName = (typeof ANALYSES)[number][0];

/** The options that are always in view. Any other joins them once it has a value. */
export const MAIN_OPTIONS: Record<AnalysisName, readonly string[]> = {
  analyze: ["subject", "cues", "standard", "response", "by"],
  psychometric: ["level", "response", "by", "sigmoid", "asymptotes"],
  fit: ["study", "models"],
};

export const READING_OPTIONS = Object.keys(trialFileOptions);

export interface Settings {
  analysis: AnalysisName;
  /** For each analysis, so that trying another loses nothing. */
  values: Record<AnalysisName, FormValues>;
  /** The options that were filled in for the user. */
  suggested: readonly string[];
  /** Whether the user has changed anything. Until then, each new table brings its own suggestions. */
  edited: boolean;
}

export const NO_SETTINGS: Settings = {
  analysis: "analyze",
  values: { analyze: {}, psychometric: {}, fit: {} },
  suggested: [],
  edited: false,
};

export function withValues(settings: Settings, changes: FormValues, analysis = settings.analysis): Settings {
  const values = { ...settings.values, [analysis]: { ...settings.values[analysis], ...changes } };
  return { ...settings, analysis, values, edited: true };
}

/** The settings that a table suggests. Reading options stay apart, except for conditions that a suggestion adds. */
export function suggestedSettings({ suggestions }: Inspection): Settings {
  const own = ([key]: [string, FormValue]): boolean => key === "where" || !READING_OPTIONS.includes(key);
  const entries = suggestions
    .toReversed()
    .map(({ analysis, options }) => [analysis, Object.fromEntries(Object.entries(options).filter(own))]);
  const values = { ...NO_SETTINGS.values, ...Object.fromEntries(entries) };
  const suggested = Object.values<FormValues>(values).flatMap((each) =>
    Object.keys(each).filter((key) => itemsOf(each[key]).length > 0),
  );
  return { analysis: suggestions[0]?.analysis ?? "analyze", values, suggested, edited: false };
}

/** What a field may offer, beyond what its schema lists. */
export function choicesFor(
  { key, role }: OptionInfo,
  { analysis, values }: Settings,
  columns: readonly string[],
): readonly string[] | undefined {
  if (key === "models") return CAUSAL_STRATEGIES;
  if (role !== "column") return undefined;
  const cues = analysis === "analyze" && key === "by" ? itemsOf(values.analyze.cues) : [];
  return columns.flatMap((column) => [column, ...cues.map((cue) => `${column}:${cue}`)]);
}

/** A factor may name the cue that it changes, as in `blur:vision`. */
const names = (item: string, column: string): boolean => item === column || item.startsWith(`${column}:`);

export function roleOf(column: string, roles: readonly OptionInfo[], values: FormValues): string {
  return roles.find(({ key }) => itemsOf(values[key]).some((item) => names(item, column)))?.key ?? "";
}

/** The values once a column has this role and no other. */
export function withRole(column: string, role: string, roles: readonly OptionInfo[], values: FormValues): FormValues {
  const entries = roles.map(({ key, list }) => {
    const others = itemsOf(values[key]).filter((item) => !names(item, column));
    const items = key === role ? [...others, column] : others;
    return [key, list ? items : items.at(-1)];
  });
  return Object.fromEntries(entries);
}
