import { greatest, group, median } from "d3-array";
import type { Cell, Finding, Presentation, ResultTable, Section } from "../../figures/presentation.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import { type Comparison, CRITERIA, TIE } from "./comparison.ts";
import { comparisonFigure, parameterFigure, predictionFigures, subjectFigure } from "./figures.ts";
import type { FitResult } from "./result.ts";
import type { ModelFit } from "./task.ts";

/** More subjects than this get no figures of their own, which would make the report slow to build and to open. */
const MOST_SUBJECT_FIGURES = 30;
/** Up to this many fits, the terminal lists each one's parameters. */
const MOST_FITS_LISTED = 3;

const columnsOf = (labels: Record<string, string>): ResultTable["columns"] =>
  Object.entries(labels).map(([name, label]) => ({ name, label }));

function fitsTable({ fits, options }: FitResult): ResultTable {
  return {
    id: "fits",
    title: "Fits",
    summary: fits.length <= 7,
    columns: columnsOf({
      ...{ subject: "Subject", model: "Model", trials: "Trials", parameters: "Parameters" },
      ...{ logLikelihood: "Log-likelihood", aic: "AIC", bic: "BIC" },
      ...(options.folds ? { crossValidated: "Cross-validated" } : {}),
      ...(options.posterior ? { logEvidence: "Log evidence", logEvidenceError: "Its error" } : {}),
      ...{ starts: "Starts", startsAgreeing: "Agreeing" },
    }),
    rows: fits.map((fit) => [
      ...[fit.subject, fit.model, fit.trials, Object.keys(fit.parameters).length, fit.logLikelihood, fit.aic, fit.bic],
      ...(options.folds ? [fit.crossValidated ?? null] : []),
      ...(options.posterior ? [fit.logEvidence ?? null, fit.logEvidenceError ?? null] : []),
      ...[fit.starts, fit.startsAgreeing],
    ]),
  };
}

function parametersTable({ fits, options }: FitResult): ResultTable {
  const rows = fits.flatMap(({ subject, model, parameters, atBound, notIdentified, posterior }) =>
    Object.entries(parameters).map(([name, estimate]): Cell[] => {
      const flag = notIdentified.includes(name) ? "not identified" : atBound.includes(name) ? "at bound" : "";
      if (!posterior) return [subject, model, name, estimate, flag];
      const { rHat, effectiveSampleSize, ...summary } = posterior[name];
      return [subject, model, name, estimate, flag, summary, rHat, effectiveSampleSize];
    }),
  );
  const columns = columnsOf({
    ...{ subject: "Subject", model: "Model", parameter: "Parameter", value: "Maximum likelihood", flag: "Flag" },
    ...(options.posterior
      ? { posterior: "Posterior mean", rHat: "R-hat", effectiveSampleSize: "Effective draws" }
      : {}),
  });
  return { id: "parameters", title: "Parameters", columns, rows, summary: fits.length <= MOST_FITS_LISTED };
}

function mediansTable({ declared, fits: all }: FitResult, fits: ModelFit[]): ResultTable {
  const byModel = [...group(fits, ({ model }) => model)];
  const middle = (own: ModelFit[], name: string): number | null =>
    median(own, ({ parameters, notIdentified }) =>
      notIdentified.includes(name) ? null : parameters[name]?.estimate,
    ) ?? null;
  return {
    id: "parameter-medians",
    title: "Median of the identified estimates over subjects",
    summary: all.length > MOST_FITS_LISTED,
    columns: [{ name: "parameter", label: "Parameter" }, ...byModel.map(([name]) => ({ name }))],
    rows: Object.keys(declared).map((name) => [name, ...byModel.map(([, own]) => middle(own, name))]),
  };
}

function comparisonTable({ criterion, models }: Comparison, summary: boolean): ResultTable {
  return {
    id: `comparison-${criterion}`,
    title: `Models by ${CRITERIA[criterion].label}, in log-likelihood units`,
    summary,
    columns: columnsOf({
      ...{ model: "Model", difference: "Summed difference", wins: "Best for" },
      ...{ frequency: "Frequency", protectedExceedance: "Protected exceedance" },
    }),
    rows: models.map((each) => [each.model, each.difference, each.wins, each.frequency, each.protectedExceedance]),
  };
}

function comparisonFinding({ criterion, subjects, models }: Comparison): Finding {
  const [first, second] = models.toSorted((a, b) => b.difference - a.difference);
  const lead = -second.difference;
  const margin = `${first.model} leads ${second.model} by ${formatNumber(lead)} log-likelihood units`;
  const summed =
    lead < TIE
      ? `${first.model} and ${second.model} tie`
      : lead < 3
        ? `${margin}, too little to choose between them`
        : margin;
  const heading = `By ${CRITERIA[criterion].label}`;
  if (subjects.length === 1) return { heading, text: `${summed}.` };
  const commonest = greatest(models, ({ protectedExceedance }) => protectedExceedance) ?? first;
  const probability = commonest.protectedExceedance as number;
  const verdict =
    probability >= 0.95
      ? `${commonest.model} is the commonest model`
      : `no model is clearly the commonest; the likeliest is ${commonest.model}`;
  const support = `protected exceedance probability ${probability > 0.999 ? "above 0.999" : formatNumber(probability)}; best for ${commonest.wins} of ${subjects.length}`;
  return { heading, text: `Summed over subjects, ${summed}. If subjects may differ, ${verdict} (${support}).` };
}

function methodsOf(result: FitResult, fits: ModelFit[]): string {
  const { options, declared, comparisons, models, fixed, subjects, seed, cuekit } = result;
  const ranges = Object.entries(declared).map(
    ([name, { range }]) => `${name} ${formatNumber(range[0])} to ${formatNumber(range[1], 4)}`,
  );
  const held = Object.entries(fixed).map(([name, value]) => `${name} = ${value}`);
  const starts = fits.map((fit) => fit.starts).sort((a, b) => a - b);
  const startCount = starts[0] === starts.at(-1) ? `${starts[0]}` : `${starts[0]} to ${starts.at(-1)}`;
  const sentences = [
    `We fitted ${formatCount(models.length, "model")} (${models.map(({ name }) => name).join(", ")}) to ${subjects.length > 1 ? `each of ${subjects.length} subjects` : "one subject"} by maximum likelihood, with cuekit ${cuekit} (seed ${seed}).`,
    models.some(({ builtIn }) => builtIn) &&
      "The causal-inference observers follow Körding et al. (2007), Wozny et al. (2010) and Acerbi et al. (2018); their response probabilities were computed by numerical integration.",
    result.twoReports && "Two reports on one trial were scored as independent.",
    ranges.length > 0 && `Each fit is the best of ${startCount} starts within these bounds: ${ranges.join("; ")}.`,
    result.lapseRange &&
      `Lapses in continuous reports were uniform from ${result.lapseRange.map((end) => formatNumber(end, 4)).join(" to ")}.`,
    held.length > 0 && `Fixed were ${held.join(", ")}.`,
    "Parameters with no effect on a subject's trials were not counted.",
    options.intervals === "profile" && "Intervals are 95% profile-likelihood intervals.",
    options.folds &&
      `Log-likelihoods were cross-validated over ${options.folds} random folds of trials, the same for all models.`,
    options.posterior &&
      "Posteriors were sampled by four Metropolis-Hastings chains, with priors flat within the bounds on each parameter's scale unless the observer declared one; model evidence came from bridge sampling.",
    comparisons.length > 0 &&
      `Models were compared by ${comparisons.map(({ criterion }) => CRITERIA[criterion].label).join(", ")}.`,
    comparisons.some(({ omnibusRisk }) => omnibusRisk !== null) &&
      "Across subjects we used random-effects model selection with protected exceedance probabilities (Stephan et al. 2009; Rigoux et al. 2014).",
  ];
  return sentences.filter(Boolean).join(" ");
}

function subjectSections(result: FitResult, fits: ModelFit[], preferred?: Comparison): Section[] {
  const { length } = result.subjects;
  if (length < 2 || result.views.length === 0) return [];
  if (length > MOST_SUBJECT_FIGURES) {
    return [{ title: "Subjects", text: ["For one subject's figures, run again with --where on the subject column."] }];
  }
  const { score } = CRITERIA[preferred?.criterion ?? "bic"];
  return Array.from(
    group(fits, ({ subject }) => subject),
    ([subject, own]) => {
      const best = greatest(own, (fit) => score(fit) ?? Number.NEGATIVE_INFINITY) as ModelFit;
      return { title: `Subject ${subject}`, detail: true, figures: [subjectFigure(result, best)] };
    },
  );
}

export function present(result: FitResult): Presentation {
  const { comparisons, subjects, models, declared } = result;
  const fits = result.fits.filter(({ logLikelihood }) => logLikelihood !== null);
  const preferred = comparisons.at(-1);
  const failures = result.fits.length - fits.length;
  const done = `Fitted ${formatCount(models.length, "model")} to ${formatCount(subjects.length, "subject")}.`;
  const comparison: Section[] = preferred
    ? [
        {
          title: "Comparison",
          figures: [comparisonFigure(preferred, fits)],
          tables: comparisons.toReversed().map((each) => comparisonTable(each, each === preferred)),
        },
      ]
    : [];
  const hasParameters = Object.keys(declared).length > 0;
  const parameters: Section[] = hasParameters
    ? [{ title: "Parameters", figures: [parameterFigure(result, fits)], tables: [mediansTable(result, fits)] }]
    : [];
  return {
    title: "Model fits",
    findings: [
      { text: failures > 0 ? `${done} ${formatCount(failures, "fit")} failed; see the warnings.` : done },
      ...comparisons.toReversed().map(comparisonFinding),
    ],
    sections: [
      ...comparison,
      { title: "Predictions over data", figures: predictionFigures(result, fits) },
      ...parameters,
      {
        title: "Every fit",
        detail: result.fits.length > 7,
        tables: [fitsTable(result), ...(hasParameters ? [parametersTable(result)] : [])],
      },
      ...subjectSections(result, fits, preferred),
    ],
    methods: methodsOf(result, fits),
  };
}
