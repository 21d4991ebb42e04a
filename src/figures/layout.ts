import { max, range } from "d3-array";
import type { Figure, Panel } from "./figure.ts";
import { isUnambiguous, type LegendLayout, layOutLegend, legendEntries } from "./legend.tsx";
import type { Heatmap } from "./raster.tsx";
import { domainOf, type Span, type Tick, ticksOf } from "./scale.ts";
import { fitText, LINE_HEIGHT, TICK_FONT_SIZE, textWidth, wrapText } from "./theme.ts";

/** In pixels. `x` and `y` place the panel's cell in the figure; `left` and `top` place the data area in the cell. */
export interface PanelLayout {
  panel: Panel;
  x: number;
  y: number;
  left: number;
  top: number;
  width: number;
  height: number;
  bottom: number;
  domain: { x: Span; y: Span };
  ticks: { x: Tick[]; y: Tick[] };
  /** Whether the x axis's labels slant, for lack of room. */
  slanted: boolean;
  title: string[];
  xLabel: string[];
  legend: LegendLayout;
  colourBar?: Heatmap;
}

export interface FigureLayout {
  width: number;
  height: number;
  legend: LegendLayout;
  panels: PanelLayout[];
}

const WIDEST_FIGURE = 960;
const CELL_WIDTHS = [480, 400];
const COLOUR_BAR_ROOM = 70;
export const MARGIN = 6;

const widest = (ticks: Tick[]): number => max(ticks, ({ label }) => textWidth(label, TICK_FONT_SIZE)) ?? 0;

/** Shortens labels to this width, and keeps every n-th when there is room for only `most`. */
function fitted(ticks: Tick[], width: number, most: number): Tick[] {
  return ticks
    .filter((_, i) => i % Math.ceil(ticks.length / most) === 0)
    .map((tick) => ({ ...tick, label: fitText(tick.label, width, TICK_FONT_SIZE) }));
}

function layOutPanel(panel: Panel, cell: number, ownLegend: boolean): PanelLayout {
  const domain = { x: domainOf(panel, "x"), y: domainOf(panel, "y") };
  const colourBar = panel.marks.find((mark): mark is Heatmap => mark.type === "heatmap" && mark.label !== undefined);
  const yTicks = fitted(ticksOf(panel.y, domain.y, 5), 0.4 * cell, 60);
  const left = panel.bare ? MARGIN : Math.ceil((panel.y.label ? 28 : 12) + Math.max(24, widest(yTicks)));
  const width = cell - left - (colourBar ? COLOUR_BAR_ROOM : panel.bare ? MARGIN : 14);
  const listed = panel.y.categories && panel.aspect === undefined;
  const height = listed
    ? Math.max(120, (yTicks.length > 12 ? 15 : 28) * yTicks.length)
    : (panel.aspect ?? 0.75) * width;
  const wanted = ticksOf(panel.x, domain.x, width < 200 ? 3 : 5);
  const slanted = (widest(wanted) + 2) * wanted.length > width && panel.x.categories !== undefined;
  const xTicks = fitted(wanted, slanted ? 90 : width, width / (slanted ? 13 : widest(wanted) + 2));
  const xLabel = wrapText(panel.x.label, width + 20);
  const tickRoom = slanted ? 14 + 0.72 * widest(xTicks) : 20;
  const title = wrapText(panel.title ?? "", cell - left - 12);
  const legend = layOutLegend(ownLegend ? legendEntries([panel]) : [], cell - left);
  return {
    ...{ panel, x: 0, y: 0, left, width, height: Math.round(height), domain },
    ...{ slanted, title, xLabel, legend, colourBar },
    top: MARGIN + 2 + LINE_HEIGHT * title.length + legend.height,
    bottom: panel.bare ? MARGIN : Math.ceil(tickRoom + LINE_HEIGHT * xLabel.length + 10),
    ticks: { x: xTicks, y: yTicks },
  };
}

/** Sets the panels in rows, with the data areas of each row starting level. */
export function layOutFigure({ panels, columns: asked }: Figure): FigureLayout {
  const columns = Math.max(1, Math.min(panels.length, asked ?? (panels.length === 4 ? 2 : 3)));
  const cell = CELL_WIDTHS[columns - 1] ?? Math.floor(WIDEST_FIGURE / columns);
  const width = columns * cell;
  const entries = legendEntries(panels);
  const shared = panels.length > 1 && isUnambiguous(entries);
  const legend = layOutLegend(shared ? entries : [], width - 4 * MARGIN);
  let y = MARGIN + legend.height;
  const placed = range(0, panels.length, columns).flatMap((first) => {
    const row = panels.slice(first, first + columns).map((panel) => layOutPanel(panel, cell, !shared));
    const top = max(row, (layout) => layout.top) as number;
    const level = row.map((layout, i) => ({ ...layout, x: i * cell, y, top }));
    y += top + (max(row, ({ height, bottom }) => height + bottom) as number);
    return level;
  });
  return { width, height: y, legend, panels: placed };
}
