import { groups } from "d3-array";
import type { JSX } from "preact";
import type { Mark, Panel, Style } from "./figure.ts";
import { colourOf, fitText, LINE_HEIGHT, rounded, strokeOf, TICK_FONT_SIZE, textWidth } from "./theme.ts";

/** A series, with every kind of mark that draws it. */
export interface LegendEntry {
  name: string;
  marks: (Mark & Style)[];
}

export interface LegendLayout {
  height: number;
  placed: (LegendEntry & { x: number; y: number })[];
}

const SWATCH_WIDTH = 22;
const MOST_ENTRIES = 24;

export function legendEntries(panels: readonly Panel[]): LegendEntry[] {
  const named = panels
    .flatMap(({ marks }) => marks)
    .filter((mark): mark is Mark & Style => "series" in mark && Boolean(mark.series))
    .filter((mark) => !("points" in mark) || mark.points.length > 0);
  return groups(named, ({ series, colour }) => `${colourOf(colour)} ${series}`).map(([, marks]) => ({
    name: marks[0].series as string,
    marks: groups(marks, ({ type }) => type).map(([, alike]) => alike[0]),
  }));
}

/** One legend serves all panels unless two series would look alike in it. */
export function isUnambiguous(entries: readonly LegendEntry[]): boolean {
  const looks = entries.map(({ marks }) => marks.map((mark) => [mark.type, colourOf(mark.colour), mark.dashed]).join());
  return new Set(looks).size === looks.length;
}

/** Fills lines of this width from left to right. */
export function layOutLegend(entries: readonly LegendEntry[], width: number): LegendLayout {
  let [x, y] = [0, 0];
  const placed = entries.slice(0, MOST_ENTRIES).map((entry) => {
    const name = fitText(entry.name, width - SWATCH_WIDTH, TICK_FONT_SIZE);
    const needed = SWATCH_WIDTH + textWidth(name, TICK_FONT_SIZE);
    if (x > 0 && x + needed > width) [x, y] = [0, y + LINE_HEIGHT];
    const at = { ...entry, name, x: rounded(x), y };
    x += needed + 12;
    return at;
  });
  return { placed, height: placed.length > 0 ? y + LINE_HEIGHT : 0 };
}

function Swatch({ mark }: { mark: Mark & Style }): JSX.Element {
  const fill = colourOf(mark.colour);
  if (mark.type === "points") return <circle cx={9} cy={8} r={mark.faint ? 2.5 : 3.5} fill={fill} />;
  if (mark.type !== "band" && mark.type !== "bars") return <path d="M0,8H18" {...strokeOf(mark)} />;
  return (
    <rect y={3} width={18} height={10} fill={fill} fill-opacity={mark.type === "band" || mark.faint ? 0.25 : 0.8} />
  );
}

export function Legend({ layout, x, y }: { layout: LegendLayout; x: number; y: number }): JSX.Element {
  return (
    <>
      {layout.placed.map((entry, i) => (
        <g key={i} transform={`translate(${x + entry.x},${y + entry.y})`}>
          {entry.marks.map((mark) => (
            <Swatch key={mark.type} mark={mark} />
          ))}
          <text x={SWATCH_WIDTH} y={12} font-size={TICK_FONT_SIZE}>
            {entry.name}
          </text>
        </g>
      ))}
    </>
  );
}
