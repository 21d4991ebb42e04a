import { groups, min, range } from "d3-array";
import type { Axis, Figure, Mark, Panel, Point } from "../../figures/figure.ts";
import { formatGroup } from "../../support/format.ts";
import { intervalOf } from "../../support/result.ts";
import type { GroupFit, PsychometricResult } from "./result.ts";

/** More curves than this in one panel cannot be told apart. */
const MOST_CURVES = 6;
const PANELS_PER_FIGURE = 12;
/** Past this, a report would be too large to open; every curve is still in the results. */
export const MOST_PANELS = 120;
const MOST_CATEGORIES = 24;

export const labelOf = (value: string): string => (value === "" ? "(empty)" : value);

/** The column whose values share a panel, each in its own colour. */
function colouring({ design, fits, differences }: PsychometricResult): { column?: string; values: string[] } {
  const column = differences[0]?.column ?? design.by.at(-1);
  const values = column === undefined ? [] : [...new Set(fits.map(({ group }) => group[column]))];
  return values.length > 1 && values.length <= MOST_CURVES ? { column, values } : { values: [] };
}

/** The fits that differ in the coloured column alone, under the other columns' values. */
function familiesOf(
  result: PsychometricResult,
  column?: string,
): { values: string[]; title: string; fits: GroupFit[] }[] {
  const others = result.design.by.filter((name) => name !== column);
  return groups(result.fits, ({ group }) => JSON.stringify(others.map((name) => group[name]))).map(([, fits]) => ({
    values: others.map((name) => fits[0].group[name]),
    title: formatGroup(Object.fromEntries(others.map((name) => [name, fits[0].group[name]]))),
    fits,
  }));
}

function curveMarks({ plot, sigma }: GroupFit, colour: number, series?: string): Mark[] {
  if (!plot) return [];
  const { points, level, fitted, lower, upper } = plot;
  return [
    { type: "band", x: level, lower, upper, colour },
    { type: "line", x: level, y: fitted, colour, series, dashed: Object.values(sigma).includes(null) },
    {
      type: "points",
      points: points.level.map((x, i) => ({ x, y: points.proportion[i], weight: points.trials[i] })),
      colour,
    },
  ];
}

/** The curves, a dozen panels to a figure, and how many panels there would be in all. */
export function curveFigures(result: PsychometricResult): { figures: Figure[]; panels: number } {
  const { options, design } = result;
  const { column, values } = colouring(result);
  const families = familiesOf(result, column);
  const x: Axis = {
    label: options.unit ? `${options.level} (${options.unit})` : options.level,
    scale: options.sigmoid === "weibull" ? "log" : "linear",
  };
  const said = design.yes === null ? options.response : `${options.response} = ${design.yes}`;
  const worst = min(result.fits, ({ plot }) => min([...(plot?.points.proportion ?? []), ...(plot?.lower ?? [])])) ?? 0;
  const y: Axis = /afc$/i.test(options.asymptotes)
    ? { label: "Proportion correct", domain: [Math.floor(10 * worst) / 10, 1] }
    : { label: `P(${said})`, domain: [0, 1] };
  const panels = families.slice(0, MOST_PANELS).map(({ title, fits }): Panel => {
    const marks = fits.flatMap((fit) =>
      column === undefined
        ? curveMarks(fit, 0)
        : curveMarks(fit, values.indexOf(fit.group[column]), formatGroup({ [column]: fit.group[column] })),
    );
    return { title, x, y, marks };
  });
  const figures = range(0, panels.length, PANELS_PER_FIGURE).map((from, page, pages) => ({
    id: pages.length > 1 ? `curves-${page + 1}` : "curves",
    title: `Psychometric functions${pages.length > 1 ? ` (${page + 1} of ${pages.length})` : ""}`,
    caption:
      "Points are proportions of trials, with area in proportion to their number; many or sparse levels are binned for display only. " +
      "Bands are pointwise 95% intervals. A dashed curve has a sigma that the data do not bound.",
    panels: panels.slice(from, from + PANELS_PER_FIGURE),
  }));
  return { figures, panels: families.length };
}

function estimatePoint(fit: GroupFit, measure: "pse" | "sigma", x: number): Point[] {
  const { estimate } = fit[measure];
  if (estimate === null) return [];
  const yInterval = intervalOf(fit[measure]);
  return [{ x, y: estimate, yInterval, open: !yInterval, label: formatGroup(fit.group) }];
}

/** Every PSE and sigma side by side. */
export function estimateFigure(result: PsychometricResult): Figure {
  const coloured = colouring(result);
  const isOnlyColumn = result.design.by.length === 1;
  const { column, values } = isOnlyColumn ? { column: undefined, values: [] } : coloured;
  const families = familiesOf(result, column);
  const named = result.design.by.filter((name) => name !== column).join(", ");
  const x: Axis =
    families.length <= MOST_CATEGORIES
      ? { label: named, categories: families.map((family) => family.values.map(labelOf).join(", ")) }
      : { label: `${named} (in the order of the table)` };
  const first = x.categories ? 0 : 1;
  const panel = (measure: "pse" | "sigma", y: Axis): Panel => ({
    x,
    y,
    marks: (column === undefined ? [""] : values).map((value, colour, all) => {
      const offset = first + (0.6 * (colour - (all.length - 1) / 2)) / all.length;
      const points = families.flatMap(({ fits }, place) =>
        fits
          .filter(({ group }) => column === undefined || group[column] === value)
          .flatMap((fit) => estimatePoint(fit, measure, place + offset)),
      );
      return { type: "points", points, colour, series: column && formatGroup({ [column]: value }) };
    }),
  });
  const { level, sigmoid, unit = level } = result.options;
  return {
    id: "estimates",
    title: "PSE and sigma",
    caption: "Bars are 95% intervals. A hollow point has an interval that is open at one end or both.",
    columns: families.length > 8 ? 1 : 2,
    panels: [
      panel("pse", { label: `PSE (${unit})`, scale: sigmoid === "weibull" ? "log" : "linear" }),
      panel("sigma", { label: `Sigma (${unit})`, scale: "log" }),
    ].map((each) => ({ ...each, aspect: families.length > 8 ? 0.4 : undefined })),
  };
}
