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

const seedWord = (random: Random): number => random.uniform() * 2 ** 32;

/**
 * Fills an array with standard normal values, several times as fast as `random.normal`. The bits come from a
 * xoshiro128** generator that `random` seeds and that stays in registers: 8 pick the layer, and 24 the place in it.
 */
export function fillNormal(values: Float64Array, random: Random): void {
  let a = seedWord(random) | 1;
  let b = seedWord(random) | 0;
  let c = seedWord(random) | 0;
  let d = seedWord(random) | 0;
  for (let at = 0; at < values.length; at++) {
    const product = Math.imul(b, 5);
    const bits = Math.imul((product << 7) | (product >>> 25), 9);
    const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = (d << 11) | (d >>> 21);
    const layer = bits & (LAYERS - 1);
    const x = ((bits >> 8) + 0.5) * 2 ** -23 * WIDTHS[layer];
    values[at] = Math.abs(x) < WIDTHS[layer + 1] ? x : drawFromEdge(layer, x, random);
  }
}
