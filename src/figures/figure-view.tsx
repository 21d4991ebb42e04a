import type { JSX } from "preact";
import { Axes, ColourBar } from "./axes.tsx";
import type { Figure } from "./figure.ts";
import { layOutFigure, MARGIN, type PanelLayout } from "./layout.ts";
import { Legend } from "./legend.tsx";
import { type Frame, heaviestPoint, MarkView } from "./marks.tsx";
import { isRaster, scaleOf } from "./scale.ts";
import { FONT_FAMILY, FONT_SIZE, INK, LINE_HEIGHT } from "./theme.ts";

function frameOf({ panel, width, height, domain }: PanelLayout): Frame {
  // Leaves room for a point at the very end of an axis; a map fills its frame.
  const inset = panel.marks.some(isRaster) ? 0 : 7;
  // Categories read from the top down, except beside a map, whose rows keep their own order.
  const ends =
    panel.y.categories && inset > 0 ? ([inset, height - inset] as const) : ([height - inset, inset] as const);
  return {
    ...{ panel, width, height, xDomain: domain.x, heaviest: heaviestPoint(panel) },
    x: scaleOf(panel.x, domain.x, [inset, width - inset]),
    y: scaleOf(panel.y, domain.y, ends),
  };
}

function PanelView({ layout }: { layout: PanelLayout }): JSX.Element {
  const { panel, left, top, width, height, title, legend, colourBar } = layout;
  const frame = frameOf(layout);
  return (
    <g transform={`translate(${layout.x + left},${layout.y + top})`}>
      {title.map((text, i) => (
        <text key={i} y={MARGIN + 11 - top + LINE_HEIGHT * i} font-weight="bold">
          {text}
        </text>
      ))}
      <Legend layout={legend} x={0} y={-legend.height - 2} />
      {/* An inner svg clips, and needs no id that could clash with another figure's. */}
      <svg width={width} height={height} role="presentation">
        {panel.marks.map((mark, i) => (
          <MarkView key={i} mark={mark} frame={frame} />
        ))}
      </svg>
      {!panel.bare && <Axes layout={layout} frame={frame} />}
      {colourBar && <ColourBar map={colourBar} layout={layout} />}
    </g>
  );
}

/** A figure as SVG, in the page's text colour. With `paper`, it has a background of that colour. */
export function FigureView({ figure, paper }: { figure: Figure; paper?: string }): JSX.Element {
  const { width, height, legend, panels } = layOutFigure(figure);
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`0 0 ${width} ${height}`}
      {...{ width, height }}
      role="img"
      aria-label={figure.title}
      font-family={FONT_FAMILY}
      font-size={FONT_SIZE}
      fill={INK}
    >
      {paper && <rect width={width} height={height} fill={paper} />}
      <Legend layout={legend} x={2 * MARGIN} y={MARGIN} />
      {panels.map((layout, i) => (
        <PanelView key={i} layout={layout} />
      ))}
    </svg>
  );
}
