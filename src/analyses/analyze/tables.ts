import { type Cell, type ResultTable, withFactors } from "../../figures/presentation.ts";
import type { ObserverResult } from "../../inference/combination/describe.ts";
import type { Group } from "../../inference/combination/experiment.ts";
import type { AnalyzeResult } from "./result.ts";

type Columns = ResultTable["columns"];

/** Columns from `name` or `name|Label`. */
const named = (...specs: string[]): Columns =>
  specs.map((spec) => ({ name: spec.split("|")[0], label: spec.split("|")[1] }));

function factorsOf({ groups }: AnalyzeResult): {
  columns: (...specs: string[]) => Columns;
  cells: (group: Group) => Cell[];
} {
  const factors = Object.keys(groups[0].group);
  return {
    columns: (...specs) => withFactors(factors, named(...specs)),
    cells: (group) => factors.map((name) => group[name]),
  };
}

export function groupTables(result: AnalyzeResult): ResultTable[] {
  const { columns, cells } = factorsOf(result);
  const { groups } = result;
  return [
    {
      id: "group-means",
      title: "Group means",
      summary: true,
      columns: columns("quantity", "observed", "predicted"),
      rows: groups.flatMap(({ group, cues, sigma, combinedSigma, weight }) => [
        ...cues.map((cue) => [...cells(group), `sigma of ${cue}`, sigma[cue], null]),
        [...cells(group), "combined sigma", combinedSigma.observed, combinedSigma.predicted],
        ...cues.map((cue) => [...cells(group), `weight of ${cue}`, weight[cue].observed, weight[cue].predicted]),
      ]),
    },
    {
      id: "findings",
      title: "Findings",
      columns: columns("subjects", "beats_best_cue|beats best cue", "optimal"),
      rows: groups.map(({ group, findings, tests }) => [
        ...cells(group),
        tests.benefit.subjects,
        findings.beatsBestCue,
        findings.optimal,
      ]),
    },
    {
      id: "group-tests",
      title: "Tests against zero",
      columns: columns("quantity", "mean", "p", "subjects"),
      rows: groups.flatMap(({ group, cues, tests, weightTrend }) =>
        [
          { name: "ln(best single / combined sigma)", test: tests.benefit },
          { name: "ln(observed / predicted combined sigma)", test: tests.logSigmaRatio },
          ...tests.weightErrors.map((test, cue) => ({ name: `observed − predicted weight of ${cues[cue]}`, test })),
          { name: `slope of the weight of ${cues[0]} on conflict size`, test: weightTrend },
        ]
          .filter(({ test }) => test.subjects > 0)
          .map(({ name, test }) => [...cells(group), name, test, test.p, test.subjects]),
      ),
    },
  ];
}

export function subjectTables(result: AnalyzeResult): ResultTable[] {
  const { columns, cells } = factorsOf(result);
  const table = (
    id: string,
    title: string,
    specs: string[],
    rowsOf: (observer: ObserverResult) => Cell[][],
  ): ResultTable => ({
    id,
    title,
    columns: [...named("subject"), ...columns(...specs)],
    rows: result.observers.flatMap((observer) =>
      rowsOf(observer).map((row) => [observer.subject, ...cells(observer.group), ...row]),
    ),
  });
  const choices = result.design.response === "choice";
  return [
    table(
      "cues",
      "Each cue",
      [
        "cue",
        "sigma",
        "noise",
        choices ? "pse|PSE" : "gain",
        "predicted_weight|predicted weight",
        "observed_weight|observed weight",
      ],
      ({ cues, sigma, noise, pse, gain, weight }) =>
        cues.map((cue) => [
          cue,
          sigma[cue],
          noise[cue],
          (pse ?? gain)?.[cue] ?? null,
          weight[cue].predicted,
          weight[cue].observed,
        ]),
    ),
    table(
      "combined",
      "Cues together",
      [
        "predicted_sigma|predicted sigma",
        "observed_sigma|observed sigma",
        "benefit|benefit, ln(best single / combined sigma)",
        choices ? "lapse" : "weight_sum|sum of weights",
        "warnings",
      ],
      ({ combinedSigma, benefit, lapse, weightSum, warnings }) => [
        [
          combinedSigma.predicted,
          combinedSigma.observed,
          benefit.observed,
          lapse ?? weightSum ?? null,
          warnings.map(({ code }) => code).join(" "),
        ],
      ],
    ),
    table("pse-by-conflict", "PSE at each conflict", ["conflict", "pse|PSE"], ({ pseByConflict }) =>
      pseByConflict.map(({ conflict, pse }) => [conflict.length === 1 ? conflict[0] : conflict.join(" "), pse]),
    ),
    table(
      "weight-by-conflict",
      "Weights at each size of conflict",
      ["size|size of conflict", "cue", "weight"],
      ({ cues, weightByConflict }) =>
        weightByConflict.flatMap(({ size, weight }) => cues.map((cue) => [size, cue, weight[cue]])),
    ),
    {
      id: "rule-fits",
      title: "Rule fits",
      columns: named("subject", "rule", "log_likelihood|log-likelihood", "parameters", "aic|AIC", "bic|BIC"),
      rows: result.rules.subjects.flatMap(({ subject, fits }) =>
        fits.map((fit) => [subject, fit.rule, fit.logLikelihood, fit.parameterCount, fit.aic, fit.bic]),
      ),
    },
  ].filter(({ rows }) => rows.length > 0);
}

export function ruleTable({ rules: { ranking } }: AnalyzeResult): ResultTable {
  const bestBic = Math.min(...ranking.map(({ bic }) => bic));
  return {
    id: "rules",
    title: "Rules, best first",
    summary: true,
    columns: named("rule", "delta_aic|summed ΔAIC", "delta_bic|summed ΔBIC", "best_for|best for (subjects)"),
    rows: ranking.map(({ rule, aic, bic, bestFor }) => [rule, aic - ranking[0].aic, bic - bestBic, bestFor]),
  };
}
