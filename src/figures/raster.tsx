import { extent } from "d3-array";
import { encode } from "fast-png";
import { strFromU8 } from "fflate";
import type { JSX } from "preact";
import type { Mark } from "./figure.ts";
import { rampBytes } from "./ramp.ts";
import type { Span } from "./scale.ts";
import { rounded } from "./theme.ts";

export type Heatmap = Extract<Mark, { type: "heatmap" }>;

/** The values at the two ends of a map's colour ramp. A diverging ramp is centred on zero. */
export function rampDomain({ domain, values, ramp }: Heatmap): Span {
  if (domain) return domain;
  const [from = 0, to = 1] = extent(Array.from(values).filter(Number.isFinite));
  const reach = Math.max(-from, to) || 1;
  return ramp === "diverging" ? [-reach, reach] : [from, to > from ? to : from + 1];
}

/** Up to this many cells a side, each is drawn as a sharp square. Finer grids are smoothed. */
const MOST_SHARP_CELLS = 48;

/** A map or image whose outer edges lie at these pixels. Either span may run backwards. */
export function RasterView(props: { mark: Mark & { type: "heatmap" | "image" }; x: Span; y: Span }): JSX.Element {
  const { mark, x, y } = props;
  const { width, height } = mark;
  const data =
    mark.type === "image" ? Uint8Array.from(mark.values) : rampBytes(mark.values, rampDomain(mark), mark.ramp);
  const png = encode({ width, height, data, channels: 4 }, { zlib: { level: 1 } });
  const sharp = Math.max(width, height) <= MOST_SHARP_CELLS;
  return (
    <image
      width={rounded(Math.abs(x[1] - x[0]))}
      height={rounded(Math.abs(y[1] - y[0]))}
      transform={`matrix(${Math.sign(x[1] - x[0])} 0 0 ${Math.sign(y[1] - y[0])} ${rounded(x[0])} ${rounded(y[0])})`}
      preserveAspectRatio="none"
      style={sharp ? "image-rendering:pixelated" : undefined}
      href={`data:image/png;base64,${btoa(strFromU8(png, true))}`}
    />
  );
}
