import { extent, range, rollup, ticks } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import { clamp } from "../numeric/elementary.ts";
import { formatNumber } from "../support/format.ts";
import type { Axis, Mark, Panel } from "./figure.ts";

export type Direction = "x" | "y";
export type Span = readonly [number, number];

/** From data to pixels. */
export type Scale = (value: number) => number;

export interface Tick {
  value: number;
  label: string;
}

export const isRaster = (mark: Mark): mark is Mark & { type: "heatmap" | "image" } =>
  mark.type === "heatmap" || mark.type === "image";

/** Bars lie along x when y names categories. */
export const barDirection = ({ y }: Panel): Direction => (y.categories ? "x" : "y");

function valuesOf(mark: Mark, direction: Direction, panel: Panel): readonly number[] {
  switch (mark.type) {
    case "band":
      return direction === "x" ? mark.x : [...mark.lower, ...mark.upper];
    case "points":
      return mark.points.flatMap((point) => [point[direction], ...(point[`${direction}Interval`] ?? [])]);
    case "bars": {
      const half = (mark.width ?? 1) / 2;
      return mark.points.flatMap(({ [direction]: value, [`${direction}Interval` as const]: interval = [] }) =>
        direction === barDirection(panel) ? [0, value, ...interval] : [value - half, value + half],
      );
    }
    case "diagonal":
      return [];
    default:
      return [mark[direction] ?? []].flat();
  }
}

/** The axis's own domain, or else one that holds every mark. */
export function domainOf(panel: Panel, direction: Direction): Span {
  const { domain, categories, scale } = panel[direction];
  if (categories) return [-0.5, categories.length - 0.5];
  const drawable = (value: number): boolean => Number.isFinite(value) && (scale !== "log" || value > 0);
  if (domain?.every(drawable) && domain[0] !== domain[1]) return domain;
  const [from = 1, to = 1] = extent(panel.marks.flatMap((mark) => valuesOf(mark, direction, panel)).filter(drawable));
  if (to - from > Math.max(1e-12 * Math.abs(to), 1 / HUGE)) return [from, to];
  if (scale === "log") return [Math.max(from / 2, Number.MIN_VALUE), 2 * to];
  const margin = Math.abs(to) > 1 / HUGE ? Math.abs(to) / 2 : 1;
  return [from - margin, to + margin];
}

/** Gives axes with the same label the same domain, so that conditions can be compared by eye. */
export function onCommonAxes(panels: readonly Panel[]): Panel[] {
  const common = (direction: Direction): ((axis: Axis) => Axis) => {
    const domains = rollup(
      panels,
      (alike) => extent(alike.flatMap((panel) => domainOf(panel, direction))) as Span,
      (panel) => panel[direction].label,
    );
    return (axis) => (axis.categories ? axis : { ...axis, domain: domains.get(axis.label) });
  };
  const [x, y] = [common("x"), common("y")];
  return panels.map((panel) => ({ ...panel, x: x(panel.x), y: y(panel.y) }));
}

/** Beyond this many pixels a value is surely out of sight, and renderers lose precision. */
const FAR = 1e5;
/** Stands for infinity, which a scale would turn into NaN. */
const HUGE = 1e150;

export function scaleOf(axis: Axis, domain: Span, pixels: Span): Scale {
  const log = axis.scale === "log" && !axis.categories;
  const scale = (log ? scaleLog : scaleLinear)(domain, axis.reverse ? [pixels[1], pixels[0]] : pixels);
  return (value) => clamp(scale(clamp(value, log ? Number.MIN_VALUE : -HUGE, HUGE)), -FAR, FAR);
}

/** Round values in each decade, from sparse to dense. */
const LOG_STEPS = [[1], [1, 3], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]];

function logTicks([from, to]: Span, count: number): number[] {
  const [first, last] = [Math.floor(Math.log10(from)), Math.ceil(Math.log10(to))];
  const decades = range(first, last + 1, Math.ceil((last - first) / (count + 1)));
  const choices = LOG_STEPS.map((steps) =>
    decades.flatMap((power) => steps.map((step) => Number(`${step}e${power}`))).filter((x) => x >= from && x <= to),
  );
  return (
    choices.find(({ length }) => length >= 4) ?? choices.find(({ length }) => length >= 3) ?? ticks(from, to, count - 1)
  );
}

/** About `count` labelled ticks. */
export function ticksOf(axis: Axis, domain: Span, count: number): Tick[] {
  if (axis.categories) return axis.categories.map((label, value) => ({ value, label }));
  const [from, to] = [Math.min(...domain), Math.max(...domain)];
  const values = axis.ticks ?? (axis.scale === "log" ? logTicks([from, to], count) : ticks(from, to, count));
  const labelOf = (value: number): string =>
    formatNumber(value, axis.ticks ? 4 : 10)
      .replace(/\.?0+e/, "e")
      .replace(/^-/, "−");
  return values.filter((value) => value >= from && value <= to).map((value) => ({ value, label: labelOf(value) }));
}
