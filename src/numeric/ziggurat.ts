import type { Random } from "./random.ts";

// Marsaglia and Tsang's (2000) constants for covering exp(-x²/2) with 256 layers of equal area.
const LAYERS = 256;
const TAIL_START = 3.6541528853610088;
const LAYER_AREA = 0.00492867323399;

const height = (x: number): number => Math.exp(-0.5 * x * x);

function layerWidths(): Float64Array {
  const widths = new Float64Array(LAYERS + 1);
  widths.set([LAYER_AREA / height(TAIL_START), TAIL_START]);
  for (let layer = 2; layer < LAYERS; layer++)
    widths[layer] = Math.sqrt(-2 * Math.log(LAYER_AREA / widths[layer - 1] + height(widths[layer - 1])));
  return widths;
}

const WIDTHS = layerWidths();

/** For the one draw in seventy that falls outside the part of its layer that is wholly under the curve. */
function drawFromEdge(layer: number, x: number, random: Random): number {
  if (layer > 0) {
    const bottom = height(WIDTHS[layer]);
    return bottom + random.uniform() * (height(WIDTHS[layer + 1]) - bottom) < height(x) ? x : random.normal();
  }
  for (;;) {
    const beyond = -Math.log(1 - random.uniform()) / TAIL_START;
    if (-2 * Math.log(1 - random.uniform()) > beyond * beyond) return Math.sign(x) * (TAIL_START + beyond);
  }
}

/** Fills part of an array with normal values of mean 0, about three times as fast as `random.normal`. */
export function fillNormal(values: Float64Array, start: number, end: number, sd: number, random: Random): void {
  for (let at = start; at < end; at++) {
    const scaled = random.uniform() * LAYERS;
    const layer = scaled | 0;
    const x = (2 * (scaled - layer) - 1) * WIDTHS[layer];
    values[at] = sd * (Math.abs(x) < WIDTHS[layer + 1] ? x : drawFromEdge(layer, x, random));
  }
}
