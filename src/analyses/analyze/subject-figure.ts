import type { Axis, Colour, Figure, Mark, Panel } from "../../figures/figure.ts";
import type { ObserverResult } from "../../inference/combination/describe.ts";
import type { CurvePlot } from "../../inference/combination/experiment.ts";
import { linspace } from "../../numeric/elementary.ts";
import { formatGroup } from "../../support/format.ts";
import { psePanel, relativeWeight, withUnit } from "./figures.ts";
import type { AnalyzeResult } from "./result.ts";

/** More bands than this hide each other's curves. */
const MOST_BANDS = 5;
const NO_CONFLICT = "no conflict";

function curveMarks({ label, points, range, fitted, lower, upper }: CurvePlot, colour: Colour, banded = true): Mark[] {
  const x = linspace(...range, fitted.length);
  return [
    ...(banded ? [{ type: "band", x, lower, upper, colour } as const] : []),
    { type: "line", x, y: fitted, colour, series: label },
    {
      type: "points",
      points: points.level.map((level, i) => ({ x: level, y: points.mean[i], weight: points.trials[i] })),
      colour,
    },
  ];
}

/** The curves come in order of conflict, and are graded outward from the middle one. */
function conflictMarks(curves: CurvePlot[]): Mark[] {
  const none = curves.findIndex(({ label }) => label === NO_CONFLICT);
  const middle = none < 0 ? (curves.length - 1) / 2 : none;
  const reach = Math.max(middle, curves.length - 1 - middle) + 0.5;
  const few = curves.length <= MOST_BANDS;
  return curves.flatMap((curve, i) => {
    const label = (few ? curve.label : i === none ? "0" : curve.label.replace("conflict ", "")).replaceAll("-", "−");
    const colour = i === none ? "combined" : i === middle ? "muted" : { grade: (i - middle) / reach };
    return curveMarks({ ...curve, label }, colour, few);
  });
}

function axesOf({ design, options }: AnalyzeResult): { x: Axis; y: Axis } {
  const said = options.total === undefined ? `${options.response} = ${design.yes}` : options.response;
  return {
    x: { label: withUnit(options.standard ? "Judged − standard" : (options.level ?? "Level"), options.unit) },
    y: design.response === "choice" ? { label: `P(${said})`, domain: [0, 1] } : { label: "Estimate" },
  };
}

export function subjectFigure(conditions: ObserverResult[], result: AnalyzeResult): Figure {
  const { subject } = conditions[0];
  const withPses = conditions.every(({ pseByConflict }) => pseByConflict.length > 1);
  const panels = conditions.flatMap((condition): Panel[] => {
    const titled = (text: string): string => [text, formatGroup(condition.group)].filter(Boolean).join("; ");
    const panel = (title: string, marks: Mark[]): Panel => ({ title: titled(title), ...axesOf(result), marks });
    const alone = condition.curves.flatMap((curve) =>
      curve.cue === null ? [] : curveMarks(curve, result.design.cues.indexOf(curve.label)),
    );
    const together = condition.curves.filter(({ cue }) => cue === null);
    if (together.length === 1) {
      const label = together[0].label === NO_CONFLICT ? "together" : together[0].label;
      return [panel("", [...alone, ...curveMarks({ ...together[0], label }, "combined")])];
    }
    return [
      panel("Alone", alone),
      panel("By conflict", conflictMarks(together)),
      ...(withPses ? [psePanel([condition], relativeWeight(condition), titled("PSE"), result.options.unit)] : []),
    ];
  });
  return {
    id: `subject-${subject}`,
    title: `Subject ${subject}`,
    caption: `Data and fitted curves, with 95% bands in panels of up to ${MOST_BANDS} curves. A point's area shows its number of trials; with several cues, the level is their mean, and the conflict is each one's lead over the last.`,
    panels,
  };
}
