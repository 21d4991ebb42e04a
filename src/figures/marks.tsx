import { max, range } from "d3-array";
import { area, line } from "d3-shape";
import type { JSX } from "preact";
import { formatEstimate, formatNumber } from "../support/format.ts";
import { estimateOf } from "../support/result.ts";
import type { Mark, Panel, Point } from "./figure.ts";
import { RasterView } from "./raster.tsx";
import { barDirection, type Direction, type Scale, type Span } from "./scale.ts";
import { colourOf, INK, rounded, strokeOf, TICK_FONT_SIZE } from "./theme.ts";

/** Where a panel's marks go. */
export interface Frame {
  panel: Panel;
  x: Scale;
  y: Scale;
  width: number;
  height: number;
  xDomain: Span;
  /** The weight of the panel's heaviest point. */
  heaviest: number;
}

type Of<Type extends Mark["type"]> = { mark: Extract<Mark, { type: Type }>; frame: Frame };

export function heaviestPoint({ marks }: Panel): number {
  return max(marks, (mark) => (mark.type === "points" ? max(mark.points, ({ weight }) => weight) : 0)) || 1;
}

const segment = (x1: number, y1: number, x2: number, y2: number): string =>
  `M${rounded(x1)},${rounded(y1)}L${rounded(x2)},${rounded(y2)}`;

const isPlaced = ({ x, y }: Point): boolean => Number.isFinite(x) && Number.isFinite(y);

function hoverText(point: Point, { panel }: Frame, series?: string): string {
  const along = (direction: Direction): string => {
    const { label, categories } = panel[direction];
    const value = point[direction];
    const text =
      categories?.[Math.round(value)] ?? formatEstimate(estimateOf(value, ...(point[`${direction}Interval`] ?? [])));
    return label && !categories ? `${label}: ${text}` : text;
  };
  const count = point.weight === undefined ? "" : `n = ${formatNumber(point.weight)}`;
  return [point.label ?? series, along("x"), along("y"), count].filter(Boolean).join("\n");
}

function intervalPath(points: readonly Point[], { x, y }: Frame): string {
  const known = (interval?: Span): interval is Span => interval !== undefined && !interval.some(Number.isNaN);
  return points
    .flatMap(({ xInterval: across, yInterval: up, ...at }) => [
      known(across) ? segment(x(across[0]), y(at.y), x(across[1]), y(at.y)) : "",
      known(up) ? segment(x(at.x), y(up[0]), x(at.x), y(up[1])) : "",
    ])
    .join("");
}

function Points({ mark, frame }: Of<"points">): JSX.Element {
  const points = mark.points.filter(isPlaced);
  const colour = colourOf(mark.colour);
  const intervals = intervalPath(points, frame);
  const plain = mark.faint || points.length > 30 ? 2.5 : 3.5;
  const radius = ({ weight }: Point): number =>
    weight === undefined ? plain : Math.max(1.2, (plain + 0.5) * Math.sqrt(weight / frame.heaviest));
  return (
    <g fill={colour} fill-opacity={mark.faint ? 0.6 : undefined}>
      {intervals && <path d={intervals} {...strokeOf({ ...mark, dashed: false }, 1.3)} />}
      {points.map((point, i) => (
        <circle
          key={i}
          cx={rounded(frame.x(point.x))}
          cy={rounded(frame.y(point.y))}
          r={rounded(radius(point))}
          {...(point.open && { "fill-opacity": 0, stroke: colour })}
        >
          <title>{hoverText(point, frame, mark.series)}</title>
        </circle>
      ))}
    </g>
  );
}

function Bars({ mark, frame }: Of<"bars">): JSX.Element {
  const points = mark.points.filter(isPlaced);
  const half = (mark.width ?? 0.7) / 2;
  const edges = (point: Point, direction: Direction): number[] => {
    const value = point[direction];
    const span = direction === barDirection(frame.panel) ? [0, value] : [value - half, value + half];
    return span.map((edge) => rounded(frame[direction](edge)));
  };
  const intervals = intervalPath(points, frame);
  return (
    <g fill={colourOf(mark.colour)} fill-opacity={mark.faint ? 0.35 : 0.8}>
      {points.map((point, i) => {
        const [[left, right], [base, top]] = [edges(point, "x"), edges(point, "y")];
        return (
          <path key={i} d={`M${left},${base}H${right}V${top}H${left}Z`}>
            <title>{hoverText(point, frame, mark.series)}</title>
          </path>
        );
      })}
      {intervals && <path d={intervals} stroke={INK} />}
    </g>
  );
}

function linePath({ x, y }: Of<"line">["mark"], frame: Frame): string | null {
  return line<number>()
    .digits(1)
    .defined((i) => Number.isFinite(x[i]) && Number.isFinite(y[i]))
    .x((i) => frame.x(x[i]))
    .y((i) => frame.y(y[i]))(range(x.length));
}

function bandPath({ x, lower, upper }: Of<"band">["mark"], frame: Frame): string | null {
  return area<number>()
    .digits(1)
    .defined((i) => [x[i], lower[i], upper[i]].every(Number.isFinite))
    .x((i) => frame.x(x[i]))
    .y0((i) => frame.y(lower[i]))
    .y1((i) => frame.y(upper[i]))(range(x.length));
}

function rulePath({ x, y }: Of<"rule">["mark"], frame: Frame): string {
  const upright = Number.isFinite(x) ? segment(frame.x(x as number), 0, frame.x(x as number), frame.height) : "";
  return upright + (Number.isFinite(y) ? segment(0, frame.y(y as number), frame.width, frame.y(y as number)) : "");
}

export function MarkView({ mark, frame }: Of<Mark["type"]>): JSX.Element {
  const { x, y, xDomain } = frame;
  switch (mark.type) {
    case "points":
      return <Points mark={mark} frame={frame} />;
    case "bars":
      return <Bars mark={mark} frame={frame} />;
    case "line":
      return <path d={linePath(mark, frame) ?? ""} stroke-linejoin="round" {...strokeOf(mark)} />;
    case "band":
      return (
        <path d={bandPath(mark, frame) ?? ""} fill={colourOf(mark.colour)} fill-opacity={mark.faint ? 0.08 : 0.16} />
      );
    case "rule":
      return <path d={rulePath(mark, frame)} {...strokeOf(mark, 1.2)} />;
    case "diagonal":
      return <path d={segment(x(xDomain[0]), y(xDomain[0]), x(xDomain[1]), y(xDomain[1]))} {...strokeOf(mark, 1.2)} />;
    case "text":
      return (
        <text
          x={rounded(x(mark.x))}
          y={rounded(y(mark.y) + 4)}
          text-anchor="middle"
          font-size={TICK_FONT_SIZE}
          fill={colourOf(mark.colour ?? "combined")}
        >
          {mark.text}
        </text>
      );
    default:
      return <RasterView mark={mark} x={[x(mark.x[0]), x(mark.x[1])]} y={[y(mark.y[0]), y(mark.y[1])]} />;
  }
}
