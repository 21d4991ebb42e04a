import { extent } from "d3-array";
import type { Axis, Figure, Mark, Panel } from "../../figures/figure.ts";
import { isCovered } from "../../inference/planning/recovery.ts";
import { formatNumber } from "../../support/format.ts";
import { CRITERIA, type ParameterRecovery, type RecoverResult } from "./result.ts";

/** More points than this hide each other, and only make the file large. */
const MOST_POINTS = 500;

/** White to mid blue, under which the numbers stay legible. */
const TINTS = { ramp: "diverging", domain: [1.6, -1.6] } as const;

function matrixPanel(title: string, models: string[], shares: (number | null)[][]): Panel {
  const edges = [-0.5, models.length - 0.5] as const;
  const labels = shares.flatMap((row, y) =>
    row.map((share, x): Mark => ({ type: "text", x, y, text: share === null ? "–" : share.toFixed(2) })),
  );
  const values = shares.flat().map((share) => share ?? Number.NaN);
  return {
    title,
    x: { label: "Model that fits best", categories: models },
    y: { label: "Model that made the data", categories: models, reverse: true },
    aspect: 1,
    marks: [
      { type: "heatmap", width: models.length, height: models.length, x: edges, y: edges, values, ...TINTS },
      ...labels,
    ],
  };
}

export function confusionFigures({ confusion, models }: RecoverResult): Figure[] {
  if (!confusion) return [];
  const chosen = CRITERIA.map((criterion) =>
    matrixPanel(
      criterion.toUpperCase(),
      models,
      confusion[criterion].chosen.map((row) => row.map(({ estimate }) => estimate)),
    ),
  );
  return [
    {
      id: "confusion",
      title: "Model confusion",
      caption:
        "Each row shows how often each model fits best, among the data sets simulated from one model. Rows sum to 1; ties are shared.",
      panels: chosen,
    },
    {
      id: "inversion",
      title: "How far a winning model can be trusted",
      caption:
        "Each column shows where the data came from when one model fits best, if all the models are equally likely beforehand. Columns sum to 1.",
      panels: CRITERIA.map((criterion) => matrixPanel(criterion.toUpperCase(), models, confusion[criterion].source)),
    },
  ];
}

function recoveryPanel({ fits }: RecoverResult, { model, parameter, scale, correlation }: ParameterRecovery): Panel {
  const pairs = fits
    .flatMap((fit) => (fit.model === model ? (fit.parameters[parameter] ?? []) : []))
    .slice(0, MOST_POINTS);
  const points = pairs.flatMap((pair) =>
    pair.fitted.estimate === null ? [] : { x: pair.truth, y: pair.fitted.estimate, open: !isCovered(pair) },
  );
  const [from = 0, to = 1] = extent(points.flatMap(({ x, y }) => [x, y]));
  const log = scale === "log";
  const margin = log ? 1.01 * (to / from) ** 0.05 : 0.05 * (to - from || 1);
  const axis: Omit<Axis, "label"> = {
    scale: log ? "log" : "linear",
    domain: log ? [from / margin, to * margin] : [from - margin, to + margin],
  };
  return {
    title: correlation.estimate === null ? parameter : `${parameter}: r = ${formatNumber(correlation.estimate, 2)}`,
    x: { label: "True", ...axis },
    y: { label: "Estimated", ...axis },
    aspect: 1,
    marks: [
      { type: "diagonal", colour: "muted" },
      { type: "points", points, colour: 0 },
    ],
  };
}

export function parameterFigure(result: RecoverResult, model: string): Figure[] {
  const panels = result.parameters.filter((each) => each.model === model).map((each) => recoveryPanel(result, each));
  const hollow =
    result.options.intervals === "profile" ? " A point is hollow when its 95% interval misses the truth." : "";
  const caption = `Each point is one simulated subject, fitted by the model that made their data.${hollow}`;
  return panels.length > 0
    ? [{ id: `parameters-${model}`, title: `Parameter recovery: ${model}`, caption, panels }]
    : [];
}
