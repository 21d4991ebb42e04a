import { range } from "d3-array";
import type { JSX } from "preact";
import type { PanelLayout } from "./layout.ts";
import type { Frame } from "./marks.tsx";
import { RAMP_STEPS } from "./ramp.ts";
import { type Heatmap, RasterView, rampDomain } from "./raster.tsx";
import { scaleOf, ticksOf } from "./scale.ts";
import { fitText, INK, LINE_HEIGHT, rounded, TICK_FONT_SIZE } from "./theme.ts";

function UprightLabel({ text, x, height }: { text: string; x: number; height: number }): JSX.Element {
  return (
    <text transform={`translate(${x},${height / 2})rotate(-90)`} text-anchor="middle">
      {fitText(text, height + 60)}
    </text>
  );
}

/** Both axes, around a data area whose top left corner is the origin. */
export function Axes({ layout, frame }: { layout: PanelLayout; frame: Frame }): JSX.Element {
  const { panel, width, height, left, bottom, ticks, slanted, xLabel } = layout;
  const xs = ticks.x.map(({ value }) => rounded(frame.x(value)));
  const ys = ticks.y.map(({ value }) => rounded(frame.y(value)));
  const tickMarks = [...xs.map((x) => `M${x},${height}v4`), ...ys.map((y) => `M0,${y}h-4`)].join("");
  return (
    <>
      <path d={`M0,0V${height}H${width}${tickMarks}`} fill="none" stroke={INK} stroke-width={0.8} />
      <g font-size={TICK_FONT_SIZE} text-anchor={slanted ? "end" : "middle"}>
        {ticks.x.map(({ label }, i) => (
          <text
            key={i}
            transform={`translate(${xs[i]},${height + (slanted ? 12 : 16)})${slanted ? "rotate(-45)" : ""}`}
          >
            {label}
          </text>
        ))}
      </g>
      <g font-size={TICK_FONT_SIZE} text-anchor="end">
        {ticks.y.map(({ label }, i) => (
          <text key={i} x={-7} y={rounded(ys[i] + 4)}>
            {label}
          </text>
        ))}
      </g>
      {xLabel.map((text, i) => (
        <text
          key={i}
          x={width / 2}
          y={height + bottom - 12 - LINE_HEIGHT * (xLabel.length - 1 - i)}
          text-anchor="middle"
        >
          {text}
        </text>
      ))}
      <UprightLabel text={panel.y.label} x={15 - left} height={height} />
    </>
  );
}

/** The key to a map's colours, to the right of the data area. */
export function ColourBar({ map, layout }: { map: Heatmap; layout: PanelLayout }): JSX.Element {
  const { width, height } = layout;
  const [axis, domain] = [{ label: map.label ?? "" }, rampDomain(map)];
  const y = scaleOf(axis, domain, [height, 0]);
  const steps = { width: 1, height: RAMP_STEPS, values: range(RAMP_STEPS), domain: [0, RAMP_STEPS - 1] as const };
  return (
    <>
      <RasterView mark={{ ...map, ...steps }} x={[width + 6, width + 15]} y={[height, 0]} />
      {ticksOf(axis, domain, 4).map(({ value, label }) => (
        <text key={value} x={width + 18} y={rounded(y(value) + 4)} font-size={TICK_FONT_SIZE - 1}>
          {label}
        </text>
      ))}
      <UprightLabel text={axis.label} x={width + 63} height={height} />
    </>
  );
}
