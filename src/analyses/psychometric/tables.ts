import { type Cell, type ResultTable, withFactors } from "../../figures/presentation.ts";
import type { GroupDifference, GroupFit, PsychometricResult } from "./result.ts";

type Column = [name: string, label: string, cell: (fit: GroupFit) => Cell];

function tableOf({ design, fits }: PsychometricResult, id: string, title: string, columns: Column[]): ResultTable {
  return {
    id,
    title,
    columns: withFactors(
      design.by,
      columns.map(([name, label]) => ({ name, label })),
    ),
    rows: fits.map((fit) => [...design.by.map((name) => fit.group[name]), ...columns.map(([, , cell]) => cell(fit))]),
  };
}

export const percent = (probability: number): string => `${Number((100 * probability).toPrecision(6))}%`;

export function estimateTable(result: PsychometricResult): ResultTable {
  const thresholds = result.fits[0].thresholds.map(
    ({ performance }, i): Column => [
      `threshold_${performance}`,
      `Level at ${percent(performance)}`,
      (fit) => fit.thresholds[i].level,
    ],
  );
  const columns: Column[] = [
    ["trials", "Trials", (fit) => fit.trials],
    ["pse", "PSE", (fit) => fit.pse],
    ["sigma", "Sigma", (fit) => fit.sigma],
    ...thresholds,
    ["lapse", "Lapse", (fit) => fit.lapse],
    ["warnings", "Warnings", (fit) => fit.warnings.map(({ code }) => code).join(" ")],
  ];
  return { ...tableOf(result, "fits", "Estimates with 95% intervals", columns), summary: result.fits.length > 1 };
}

export function detailTables(result: PsychometricResult): ResultTable[] {
  const { sigmoid, asymptotes, method } = result.options;
  const shape: (Column | false)[] = [
    ["direction", "Direction", (fit) => fit.direction],
    ["jnd", "JND", (fit) => fit.jnd],
    ["width", "Width, 5% to 95%", (fit) => fit.width],
    sigmoid === "weibull" && ["alpha", "Alpha", (fit) => fit.alpha ?? null],
    sigmoid === "weibull" && ["beta", "Beta", (fit) => fit.beta ?? null],
    /free/i.test(asymptotes) && ["guess", "Lower asymptote", (fit) => fit.guess],
    method === "bayes" && ["overdispersion", "Overdispersion", (fit) => fit.overdispersion],
  ];
  const goodness: Column[] = [
    ["log_likelihood", "Log-likelihood", (fit) => fit.logLikelihood],
    ["deviance", "Deviance", (fit) => fit.goodnessOfFit?.deviance ?? null],
    ["degrees_of_freedom", "Degrees of freedom", (fit) => fit.goodnessOfFit?.degreesOfFreedom ?? null],
    ["p", "p", (fit) => fit.goodnessOfFit?.p ?? null],
  ];
  return [
    tableOf(
      result,
      "shape",
      "Other measures of each curve",
      shape.filter((column) => column !== false),
    ),
    tableOf(result, "goodness-of-fit", "Goodness of fit", goodness),
  ];
}

function contrastTable(id: string, title: string, differences: readonly GroupDifference[]): ResultTable {
  const others = Object.keys(differences[0].group);
  return {
    id,
    title,
    columns: withFactors(others, [
      { name: "first", label: "First" },
      { name: "second", label: "Second" },
      { name: "pse_difference", label: "PSE, second less first" },
      { name: "sigma_ratio", label: "Sigma, second over first" },
    ]),
    rows: differences.map((each) => [
      ...others.map((name) => each.group[name]),
      each.first,
      each.second,
      each.pseDifference,
      each.sigmaRatio,
    ]),
  };
}

export function differenceTables({ differences, meanDifferences }: PsychometricResult): ResultTable[] {
  const [{ column }] = differences;
  const each = contrastTable("differences", `Differences by ${column}`, differences);
  if (meanDifferences.length === 0) return [each];
  const means = contrastTable("mean-differences", `Differences by ${column}, mean over subjects`, meanDifferences);
  return [{ ...means, summary: true }, each];
}
