import { greatestIndex, mean } from "d3-array";
import type { Finding, Presentation, ResultTable } from "../../figures/presentation.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import { formatRate, formatShare } from "../../support/percent.ts";
import { confusionFigures, parameterFigure } from "./figures.ts";
import { CRITERIA, type ParameterRecovery, type RecoverResult } from "./result.ts";

/** Below this, estimates carry under half the variance of the true values. */
const POOR_CORRELATION = 0.7;
const STRONG_TRADE = 0.7;
const NOTABLE_CONFUSION = 0.1;

function choiceSentence({ confusion, models }: RecoverResult, index: number): string {
  if (!confusion) return "";
  const [byAic, byBic] = CRITERIA.map((criterion) => confusion[criterion].chosen[index]);
  const rival = greatestIndex(byAic.map(({ estimate }, j) => (j === index ? -1 : (estimate ?? 0)))) as number;
  const share = byAic[rival].estimate ?? 0;
  const confused = share >= NOTABLE_CONFUSION ? ` AIC takes it for ${models[rival]} in ${formatShare(share)}.` : "";
  return `It fits its own data best in ${formatRate(byAic[index])} of data sets by AIC, and ${formatShare(byBic[index].estimate)} by BIC.${confused}`;
}

function parameterSentences(parameters: ParameterRecovery[]): string[] {
  const scored = parameters.filter(({ correlation }) => correlation.estimate !== null);
  const poor = scored.filter(({ correlation }) => (correlation.estimate ?? 0) < POOR_CORRELATION);
  const listed = poor.map(
    ({ parameter, correlation }) => `${parameter} (r = ${formatNumber(correlation.estimate, 2)})`,
  );
  const lowest = Math.min(...scored.map(({ correlation }) => correlation.estimate ?? 1));
  const trades = parameters.flatMap(({ parameter, tradesWith }) => {
    const { lower = null, upper = null } = tradesWith?.correlation ?? {};
    return (lower ?? 0) > STRONG_TRADE || (upper ?? 0) < -STRONG_TRADE
      ? [parameter, tradesWith?.parameter].sort().join(" with ")
      : [];
  });
  // Judged strictly, because among many parameters some fall short of 95% by chance.
  const narrow = parameters.filter(({ coverage }) => (coverage.upper ?? 1) < 0.92);
  return [
    poor.length > 0
      ? `Differences between subjects come back poorly for ${listed.join(", ")}.`
      : scored.length > 0
        ? `Every parameter that varies comes back with a correlation of ${formatNumber(lowest, 2)} or more.`
        : "",
    trades.length > 0 ? `Errors trade off: ${[...new Set(trades)].join("; ")}.` : "",
    narrow.length > 0
      ? `The 95% intervals miss too often for ${narrow.map(({ parameter }) => parameter).join(", ")}.`
      : "",
  ];
}

function modelFinding(result: RecoverResult, model: string, index: number): Finding {
  const sentences = [
    choiceSentence(result, index),
    ...parameterSentences(result.parameters.filter((each) => each.model === model)),
  ];
  return {
    heading: `Model ${model}`,
    text: sentences.filter(Boolean).join(" ") || "There are no correlations to report; the table gives the errors.",
  };
}

function confusionTables({ confusion, models }: RecoverResult): ResultTable[] {
  if (!confusion) return [];
  const rows = CRITERIA.flatMap((criterion) => {
    const { chosen, source } = confusion[criterion];
    return models.flatMap((from, i) => models.map((best, j) => [criterion, from, best, chosen[i][j], source[i][j]]));
  });
  const columns = [
    { name: "criterion" },
    { name: "simulated", label: "data from" },
    { name: "chosen", label: "best fit" },
    { name: "share", label: "share of the model's data sets" },
    { name: "shareOfWins", label: "share of the winner's wins" },
  ];
  return [{ id: "confusion", title: "Model confusion", columns, rows }];
}

function parameterTable({ parameters }: RecoverResult): ResultTable {
  return {
    id: "recovery",
    title: "Parameter recovery; bias and error are on the parameter's scale",
    summary: true,
    columns: [
      { name: "model" },
      { name: "parameter" },
      { name: "scale" },
      { name: "correlation" },
      { name: "bias" },
      { name: "rmsError", label: "RMS error" },
      { name: "coverage" },
    ],
    rows: parameters.map((each) => [
      each.model,
      each.parameter,
      each.scale,
      each.correlation,
      each.bias,
      each.rmsError,
      each.coverage,
    ]),
  };
}

function fitTables({ fits, models }: RecoverResult): ResultTable[] {
  const leading = [{ name: "simulated", label: "data from" }, { name: "run" }, { name: "subject" }];
  return [
    {
      id: "estimates",
      title: "True and estimated parameters",
      columns: [...leading, { name: "parameter" }, { name: "truth" }, { name: "estimate" }],
      rows: fits.flatMap(({ model, run, subject, parameters }) =>
        Object.entries(parameters).map(([name, { truth, fitted }]) => [model, run, subject, name, truth, fitted]),
      ),
    },
    {
      id: "scores",
      title: "Every fit's scores",
      columns: [
        ...leading,
        { name: "fitted", label: "model fitted" },
        { name: "aic", label: "AIC" },
        { name: "bic", label: "BIC" },
      ],
      rows: fits.flatMap(({ model, run, subject, aic, bic }) =>
        models.map((rival, j) => [model, run, subject, rival, aic[j], bic[j]]),
      ),
    },
  ];
}

function methodsOf({ cuekit, seed, options, models, fits }: RecoverResult): string {
  const trials = formatCount(Math.round(mean(fits, (fit) => fit.trials) ?? 0), "response");
  const design = options.files.length > 0 ? `, on the stimuli of ${options.files.join(", ")}` : "";
  const given = options.fitted
    ? "were those fitted to real subjects"
    : "were drawn evenly over their plausible ranges, except those given a median";
  return [
    `Recovery was tested with cuekit ${cuekit} (seed ${seed}).`,
    `For each model (${models.join(", ")}), ${formatCount(options.runs, "data set")} of ${formatCount(options.subjects, "subject")} were simulated, with ${trials} per subject on average${design}.`,
    `True parameters ${given}.`,
    "Each model was fitted to each subject by maximum likelihood, from starts that did not depend on the true values.",
    models.length > 1
      ? "The model with the lowest AIC or BIC, summed over a data set's subjects, was chosen. Shares carry 95% Wilson intervals."
      : "",
  ]
    .join(" ")
    .trim();
}

export function presentRecovery(result: RecoverResult): Presentation {
  const { models, confusion } = result;
  return {
    title: "Recovery from simulated data",
    findings: models.map((model, index) => modelFinding(result, model, index)),
    sections: [
      ...(confusion
        ? [
            {
              title: "Can the models be told apart?",
              figures: confusionFigures(result),
              tables: confusionTables(result),
            },
          ]
        : []),
      {
        title: "Do the parameters come back?",
        figures: models.flatMap((model) => parameterFigure(result, model)),
        tables: [parameterTable(result)],
      },
      { title: "Every fit", detail: true, tables: fitTables(result) },
    ],
    methods: methodsOf(result),
  };
}
