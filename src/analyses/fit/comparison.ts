import { group, max, sum } from "d3-array";
import { selectAcrossSubjects } from "../../inference/group-selection.ts";
import type { ModelFit } from "./task.ts";

/** Each criterion on the scale of a log-likelihood, where higher is better. The later ones are preferred. */
export const CRITERIA = {
  aic: { label: "AIC", score: ({ aic }: ModelFit) => (aic === null ? null : -aic / 2) },
  bic: { label: "BIC", score: ({ bic }: ModelFit) => (bic === null ? null : -bic / 2) },
  crossValidated: { label: "cross-validated log-likelihood", score: (fit: ModelFit) => fit.crossValidated },
  logEvidence: { label: "log evidence", score: (fit: ModelFit) => fit.logEvidence },
} as const;

export type Criterion = keyof typeof CRITERIA;

export interface Standing {
  model: string;
  /** Summed over subjects, less the best model's sum, in log-likelihood units: AIC and BIC are halved. */
  difference: number;
  /** The subjects for whom no model is better. */
  wins: number;
  /** From random-effects selection, which takes two or more subjects. */
  frequency: number | null;
  exceedance: number | null;
  protectedExceedance: number | null;
}

export interface Comparison {
  criterion: Criterion;
  /** Those for whom every model compared has a score. */
  subjects: string[];
  models: Standing[];
  omnibusRisk: number | null;
}

/** Scores this close are a tie, as when two models make the same predictions for a task. */
export const TIE = 0.01;

function compareBy(criterion: Criterion, fits: readonly ModelFit[]): Comparison[] {
  const { score } = CRITERIA[criterion];
  const scored = fits.filter((fit) => typeof score(fit) === "number");
  const models = [...new Set(fits.map(({ model }) => model))].filter((name) =>
    scored.some(({ model }) => model === name),
  );
  const complete = [...group(scored, ({ subject }) => subject)].filter(([, own]) => own.length === models.length);
  if (models.length < 2 || complete.length === 0) return [];
  const rows = complete.map(([, own]) => own.map((fit) => score(fit) as number));
  const totals = models.map((_, k) => sum(rows, (row) => row[k]));
  const selection = rows.length > 1 ? selectAcrossSubjects(rows) : undefined;
  const standings = models.map((model, k) => ({
    model,
    difference: totals[k] - (max(totals) as number),
    wins: rows.filter((row) => row[k] > (max(row) as number) - TIE).length,
    frequency: selection?.frequencies[k] ?? null,
    exceedance: selection?.exceedance[k] ?? null,
    protectedExceedance: selection?.protectedExceedance[k] ?? null,
  }));
  const subjects = complete.map(([subject]) => subject);
  return [{ criterion, subjects, models: standings, omnibusRisk: selection?.omnibusRisk ?? null }];
}

/** The models compared by every criterion that was computed. `fits` lists each subject's models in one order. */
export function compareModels(fits: readonly ModelFit[]): Comparison[] {
  return (Object.keys(CRITERIA) as Criterion[]).flatMap((criterion) => compareBy(criterion, fits));
}
