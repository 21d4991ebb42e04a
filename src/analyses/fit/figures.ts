import { deviation, extent, group, mean } from "d3-array";
import type { Figure, Mark, Panel, Point } from "../../figures/figure.ts";
import { intervalOf } from "../../support/result.ts";
import { type Comparison, CRITERIA } from "./comparison.ts";
import type { Curves } from "./curves.ts";
import type { FitResult } from "./result.ts";
import type { ModelFit } from "./task.ts";
import type { View } from "./views.ts";

/** One series of one view: at each bin, the mean over subjects and, for several, its standard error. */
function averaged(view: View, subjects: Curves[], index: number, series: number): Point[] {
  return view.x.flatMap((x, bin) => {
    const values = subjects.map((curves) => curves[index][series][bin]).filter((value) => value !== null);
    if (values.length === 0) return [];
    const y = mean(values) as number;
    const error = (deviation(values) ?? Number.NaN) / Math.sqrt(values.length);
    return [{ x, y, yInterval: Number.isNaN(error) ? undefined : ([y - error, y + error] as const) }];
  });
}

/** Blanks the bins that either side lacks, so that data and predictions average over the same subjects. */
function matching(curves: Curves, other: Curves): Curves {
  return curves.map((view, v) =>
    view.map((series, s) => series.map((y, bin) => (other[v][s][bin] === null ? null : y))),
  );
}

function viewPanel(result: FitResult, index: number, fits: ModelFit[], title: string): Panel {
  const view = result.views[index];
  const observedBy = new Map(result.subjects.map(({ subject, curves }) => [subject, curves]));
  const pairs = fits.map(({ subject, curves }) => [observedBy.get(subject) as Curves, curves]);
  const observed = pairs.map(([data, model]) => matching(data, model));
  const predicted = pairs.map(([data, model]) => matching(model, data));
  // A series keeps its colour in every view, so that panels can share a legend.
  const named = [...new Set(result.views.flatMap(({ series }) => series))].filter(Boolean);
  const marks = view.series.flatMap((name, k): Mark[] => {
    const colour = name ? named.indexOf(name) : "combined";
    const line = averaged(view, predicted, index, k);
    const series = name || undefined;
    return [
      { type: "line", x: line.map(({ x }) => x), y: line.map(({ y }) => y), colour, series },
      { type: "points", points: averaged(view, observed, index, k), colour, series },
    ];
  });
  const zero: Mark[] =
    view.measure === "bias" || view.measure === "shift" ? [{ type: "rule", y: 0, colour: "muted" }] : [];
  const domain = view.yLabel.startsWith("P(") ? ([0, 1] as const) : undefined;
  return { title, x: { label: view.xLabel }, y: { label: view.yLabel, domain }, marks: [...zero, ...marks] };
}

function sharingY(panels: Panel[]): Panel[] {
  const heights = panels
    .flatMap(({ marks }) => marks)
    .flatMap((mark) =>
      mark.type === "line"
        ? mark.y
        : mark.type === "points"
          ? mark.points.flatMap(({ y, yInterval }) => yInterval ?? [y])
          : [],
    );
  const [from = 0, to = 0] = extent(heights);
  const margin = 0.05 * (to - from);
  return from < to
    ? panels.map((panel) => ({ ...panel, y: { ...panel.y, domain: panel.y.domain ?? [from - margin, to + margin] } }))
    : panels;
}

const CAPTIONS = {
  mean: "",
  bias: " Bias is the mean response less the reported cue.",
  shift:
    " Bias is minus the point of subjective equality of a cumulative Gaussian, fitted alike to the data and to the predictions.",
  share: "",
};

/** For each view, a panel for each model, averaged over subjects. */
export function predictionFigures(result: FitResult, fits: ModelFit[]): Figure[] {
  const byModel = [...group(fits, ({ model }) => model)];
  const data = result.subjects.length > 1 ? "the data (mean over subjects, with its standard error)" : "the data";
  return result.views.map((view, index) => ({
    id: `predictions-${view.task}-${view.title}`,
    title: `${view.task}: ${view.title}`,
    caption: `Points are ${data}; lines are each model's predictions for the same trials.${CAPTIONS[view.measure]}`,
    panels: sharingY(byModel.map(([model, own]) => viewPanel(result, index, own, model))),
  }));
}

/** The views that tell most about one subject, under one model. */
export function subjectFigure(result: FitResult, fit: ModelFit): Figure {
  const { views } = result;
  const shown = [...views.keys()].filter(
    (index) =>
      fit.curves[index].some((series) => series.some((y) => y !== null)) &&
      !(
        views[index].title === "responses" &&
        views.some(({ task, title }) => task === views[index].task && title === "bias")
      ),
  );
  return {
    id: `subject-${fit.subject}`,
    title: `${fit.subject}: ${fit.model}`,
    caption: "Points are the data; lines are the predictions of this subject's best model.",
    panels: shown.map((index) =>
      viewPanel(result, index, [fit], `${views[index].task}: ${views[index].title} (${fit.model})`),
    ),
  };
}

const MOST_PARAMETER_PANELS = 24;
const MOST_COLOURED_SUBJECTS = 8;

/** A colour for each subject, if they are few, so that one can be followed across panels. */
function subjectMarks(points: Point[], subjects: FitResult["subjects"]): Mark[] {
  if (subjects.length > MOST_COLOURED_SUBJECTS) return [{ type: "points", points, colour: 0 }];
  return subjects.map(({ subject }, colour) => ({
    type: "points",
    points: points.filter(({ label }) => label === subject),
    colour,
    series: subject,
  }));
}

export function parameterFigure({ declared, subjects }: FitResult, fits: ModelFit[]): Figure {
  const models = [...new Set(fits.map(({ model }) => model))];
  const places = new Map(subjects.map(({ subject }, k) => [subject, 0.7 * ((k + 0.5) / subjects.length - 0.5)]));
  const panels = Object.entries(declared).map(([name, { scale, unit }]): Panel => {
    const having = fits.filter(({ parameters }) => Object.hasOwn(parameters, name));
    const categories = models.filter((model) => having.some((fit) => fit.model === model));
    const points = having.map(({ subject, model, parameters, atBound, notIdentified }): Point => {
      return {
        x: parameters[name].estimate as number,
        y: categories.indexOf(model) + (places.get(subject) as number),
        xInterval: intervalOf(parameters[name]),
        open: atBound.includes(name) || notIdentified.includes(name),
        label: subject,
      };
    });
    const x = { label: unit ? `${name} (${unit})` : name, scale: scale === "log" ? "log" : "linear" } as const;
    return { x, y: { label: "", categories }, marks: subjectMarks(points, subjects) };
  });
  return {
    id: "parameters",
    title: "Parameters across subjects",
    caption: "One point for each subject, with its 95% interval. Hollow points are at a bound or not identified.",
    panels: panels.slice(0, MOST_PARAMETER_PANELS),
  };
}

export function comparisonFigure({ criterion, subjects, models }: Comparison, fits: ModelFit[]): Figure {
  const { label, score } = CRITERIA[criterion];
  const categories = models.map(({ model }) => model);
  const y = { label: "", categories };
  const bySubject = group(fits, ({ subject }) => subject);
  const points = subjects.flatMap((subject, k) => {
    const own = (bySubject.get(subject) ?? []).filter(({ model }) => categories.includes(model));
    const best = Math.max(...own.map((fit) => score(fit) as number));
    const offset = 0.5 * ((k + 0.5) / subjects.length - 0.5);
    return own.map((fit) => ({
      x: best - (score(fit) as number),
      y: categories.indexOf(fit.model) + offset,
      label: subject,
    }));
  });
  const bars = (title: string, key: "frequency" | "protectedExceedance"): Panel => ({
    x: { label: title, domain: [0, 1] },
    y,
    marks: [{ type: "bars", colour: 0, points: models.map((standing, k) => ({ x: standing[key] ?? 0, y: k })) }],
  });
  const behind: Panel = {
    x: { label: "Behind the subject's best model" },
    y,
    marks: [{ type: "points", points, colour: 0 }],
  };
  const population = [
    bars("Estimated frequency", "frequency"),
    bars("Protected exceedance probability", "protectedExceedance"),
  ];
  return {
    id: "comparison",
    title: `Model comparison by ${label}`,
    caption: "One point for each subject and model, in log-likelihood units (half a difference in AIC or BIC).",
    panels: [behind, ...(subjects.length > 1 ? population : [])],
  };
}
