import { max, min } from "d3-array";
import type { Colour, Figure, Mark, Panel, Point } from "../../figures/figure.ts";
import { onCommonAxes } from "../../figures/scale.ts";
import type { ObserverResult, Pair } from "../../inference/combination/describe.ts";
import type { GroupResult } from "../../inference/combination/group-summary.ts";
import type { Estimate } from "../../support/result.ts";
import { intervalOf } from "../../support/result.ts";
import type { AnalyzeResult } from "./result.ts";

/** A condition with its subjects. */
export interface GroupView {
  summary: GroupResult;
  members: ObserverResult[];
  title: string;
  unit?: string;
}

export const withUnit = (label: string, unit?: string): string => (unit ? `${label} (${unit})` : label);

function pointAt(x: number, y: Estimate, label?: string): Point[] {
  return y.estimate === null ? [] : [{ x, y: y.estimate, yInterval: intervalOf(y), label }];
}

function pairPoint({ predicted, observed }: Pair, label: string, open = false): Point[] {
  if (predicted.estimate === null) return [];
  return pointAt(predicted.estimate, observed, label).map((point) => ({
    ...point,
    xInterval: intervalOf(predicted),
    open,
  }));
}

/** Holds the estimates, and the intervals' ends within reason: those of two or three subjects can be vast. */
function spanOf(estimates: number[], ends: number[], log: boolean): [number, number] {
  const [from, to] = [min(estimates) ?? 1, max(estimates) ?? 1];
  const [lowest, highest] = log ? [from / 2, 2 * to] : [from - 0.5, to + 0.5];
  return [Math.max(lowest, Math.min(from, ...ends)), Math.min(highest, Math.max(to, ...ends))];
}

/** Observed against predicted on equal axes, which span the estimates rather than their widest intervals. */
function againstPrediction(
  view: GroupView,
  label: string,
  pairOf: (of: ObserverResult | GroupResult) => Pair,
  colour: Colour,
  log: boolean,
): Panel {
  const points = view.members.flatMap((member) =>
    pairPoint(pairOf(member), member.subject, member.warnings.length > 0),
  );
  const mean = pairPoint(pairOf(view.summary), "Group");
  const values = [...points, ...mean].flatMap(({ x, y }) => [x, y]);
  const [lowest, highest] = spanOf(
    values,
    mean.flatMap(({ yInterval }) => yInterval ?? []),
    log,
  );
  const domain: [number, number] = log
    ? [lowest / 1.3, highest * 1.3]
    : [Math.min(0, lowest - 0.05), Math.max(1, highest + 0.05)];
  const scale = log ? "log" : "linear";
  return {
    title: view.title,
    aspect: 1,
    x: { label: `Predicted ${label}`, domain, scale },
    y: { label: `Observed ${label}`, domain, scale },
    marks: [
      { type: "diagonal", colour: "predicted", dashed: true, series: "Ideal observer" },
      { type: "points", points, colour, faint: points.length > 1, series: "Subjects" },
      { type: "points", points: points.length > 1 ? mean : [], colour: "combined", series: "Group mean" },
    ],
  };
}

function sigmaPanel({ summary, members, title, unit }: GroupView): Panel {
  const { cues } = summary;
  const sigmasOf = ({ sigma, combinedSigma }: ObserverResult | GroupResult): Estimate[] => [
    ...cues.map((cue) => sigma[cue]),
    combinedSigma.observed,
    combinedSigma.predicted,
  ];
  const colours: Colour[] = [...cues.keys(), "combined", "predicted"];
  const lines = members.map((member): Mark => {
    const y = sigmasOf(member).map(({ estimate }) => estimate ?? Number.NaN);
    return { type: "line", x: [...y.keys()], y, colour: "muted", faint: true };
  });
  const estimates = members.flatMap(sigmasOf).flatMap(({ estimate }) => estimate ?? []);
  const domain = spanOf(
    estimates,
    sigmasOf(summary).flatMap((sigma) => intervalOf(sigma) ?? []),
    true,
  );
  return {
    title,
    x: { label: "Cues shown", categories: [...cues, "together", "ideal"] },
    y: { label: withUnit("Sigma", unit), scale: "log", domain },
    marks: [
      ...lines,
      ...sigmasOf(summary).map(
        (sigma, i): Mark => ({ type: "points", points: pointAt(i, sigma, "Group"), colour: colours[i] }),
      ),
    ],
  };
}

function weightBySizePanel({ summary, title, unit }: GroupView, colour: Colour): Panel {
  const [cue] = summary.cues;
  const points = summary.weightByConflict.flatMap(({ size, weight }) => pointAt(size, weight[cue]));
  const predicted = summary.weight[cue].predicted.estimate;
  const heights = points.flatMap(({ y, yInterval }) => yInterval ?? [y]);
  return {
    title,
    x: { label: withUnit("Size of conflict", unit), domain: [0, 1.15 * (max(points, ({ x }) => x) ?? 1)] },
    y: { label: `Weight of ${cue}`, domain: spanOf([0, 1, ...points.map(({ y }) => y)], heights, false) },
    marks: [
      ...(predicted === null
        ? []
        : [{ type: "rule", y: predicted, colour: "predicted", dashed: true, series: "Ideal observer" } as const]),
      { type: "line", x: points.map(({ x }) => x), y: points.map(({ y }) => y), colour },
      { type: "points", points, colour, series: "Observed" },
    ],
  };
}

/** The PSE against the first cue's lead over the last, with lines through the PSEs' mean for given weights. */
export function psePanel(members: ObserverResult[], weight: Pair, title: string, unit?: string): Panel {
  const { cues } = members[0];
  const others = ({ conflict }: ObserverResult["pseByConflict"][number]): boolean =>
    cues.length === 2 || conflict.slice(1).every((contrast) => contrast === 0);
  const series = members.map((member) =>
    member.pseByConflict.filter(others).flatMap(({ conflict, pse }) => pointAt(conflict[0], pse, member.subject)),
  );
  const points = series.flat();
  const [x0, y0] = (["x", "y"] as const).map(
    (axis) => points.reduce((total, point) => total + point[axis], 0) / points.length,
  );
  const x = [min(points, (point) => point.x) ?? 0, max(points, (point) => point.x) ?? 0];
  const lineFor = (
    share: number | null,
    style: Pick<Mark & { type: "line" }, "colour" | "series" | "dashed">,
  ): Mark[] =>
    share === null
      ? []
      : [{ type: "line", x, y: x.map((conflict) => y0 - (share - 1 / cues.length) * (conflict - x0)), ...style }];
  const data: Mark[] =
    members.length === 1
      ? [{ type: "points", points, colour: "combined" }]
      : series.map((own) => ({
          type: "line",
          x: own.map((point) => point.x),
          y: own.map((point) => point.y),
          colour: "muted",
          faint: true,
        }));
  return {
    title,
    x: { label: withUnit(`Conflict, ${cues[0]} − ${cues.length === 2 ? cues[1] : "others"}`, unit) },
    y: { label: withUnit("PSE, as the cues' mean", unit) },
    marks: [
      ...data,
      ...lineFor(weight.predicted.estimate, { colour: "predicted", dashed: true, series: "Ideal observer" }),
      ...lineFor(weight.observed.estimate, { colour: "combined", series: "Observed weight" }),
    ],
  };
}

/** A weight as a share of the weights' sum, which for estimates need not be 1. */
export function relativeWeight({ weight, weightSum, cues }: ObserverResult | GroupResult): Pair {
  const share = (value: Estimate): Estimate => ({
    ...value,
    estimate: value.estimate === null ? null : value.estimate / (weightSum?.estimate ?? 1),
  });
  return { predicted: share(weight[cues[0]].predicted), observed: share(weight[cues[0]].observed) };
}

export function groupFigures(views: GroupView[], { design }: AnalyzeResult): Figure[] {
  const colourOf = (cue: string): number => design.cues.indexOf(cue);
  const withWeights = views.filter(({ summary }) => summary.weight[summary.cues[0]].observed.estimate !== null);
  const weightPanels = withWeights.flatMap((view) =>
    view.summary.cues
      .slice(0, view.summary.cues.length === 2 ? 1 : undefined)
      .map((cue) =>
        againstPrediction(view, `weight of ${cue}`, ({ weight }) => weight[cue], colourOf(view.summary.cues[0]), false),
      ),
  );
  const hollow = "Bars are 95% intervals. Hollow points are subjects with a warning.";
  const figures: Figure[] = [
    {
      id: "sigmas",
      title: "Precision alone and together",
      caption: "Geometric mean sigma with its 95% interval; each grey line is a subject. Lower is more precise.",
      panels: views.map(sigmaPanel),
    },
    {
      id: "combined-sigma",
      title: "Observed against predicted combined sigma",
      caption: `Points above the diagonal are less precise than the ideal observer. ${hollow}`,
      panels: views.map((view) =>
        againstPrediction(view, withUnit("sigma", view.unit), ({ combinedSigma }) => combinedSigma, 2, true),
      ),
    },
    {
      id: "weights",
      title: "Observed against predicted weights",
      caption: `The ideal observer lies on the diagonal. ${hollow}`,
      panels: weightPanels,
    },
    {
      id: "pse-by-conflict",
      title: "PSE against conflict",
      caption:
        "The slope measures the weight: it is flat for equal weights, and falls when the first cue counts for more. Each grey line is a subject.",
      panels: withWeights
        .filter(({ members }) => members.some(({ pseByConflict }) => pseByConflict.length > 1))
        .map(({ members, summary, title, unit }) => psePanel(members, relativeWeight(summary), title, unit)),
    },
    {
      id: "weight-by-conflict",
      title: "Weight against size of conflict",
      caption:
        "Group means with 95% intervals. A linear rule keeps one weight at every size; a robust observer discounts a cue as the conflict grows.",
      panels: views
        .filter(({ summary }) => summary.weightByConflict.length > 1)
        .map((view) => weightBySizePanel(view, colourOf(view.summary.cues[0]))),
    },
  ];
  return figures
    .filter(({ panels }) => panels.length > 0)
    .map((figure) => ({ ...figure, panels: onCommonAxes(figure.panels) }));
}

export function ruleFigure({ rules: { ranking } }: AnalyzeResult): Figure {
  const points = ranking.map(({ aicBehind, rule }, y) => ({
    x: aicBehind.estimate ?? 0,
    xInterval: intervalOf(aicBehind),
    y,
    label: rule,
  }));
  return {
    id: "rules",
    title: "Rules compared",
    caption: "How far each rule lies behind the best one in AIC: the mean over subjects, with its 95% interval.",
    panels: [
      {
        x: { label: "AIC behind the best rule, per subject" },
        y: { label: "Rule", categories: ranking.map(({ rule }) => rule) },
        marks: [
          { type: "rule", x: 0, colour: "muted" },
          { type: "points", points, colour: "combined" },
        ],
      },
    ],
  };
}
