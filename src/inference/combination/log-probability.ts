/** Keeps a log finite where the tabulated Φ is exactly 0 or 1. */
export const LEAST_PROBABILITY = 1e-16;

/** A single-precision number's exponent and first eight binary places pick its slot in the table. */
const DROPPED_BITS = 15;
const single = new Float32Array([LEAST_PROBABILITY / 2]);
const bits = new Int32Array(single.buffer);
const FIRST_SLOT = bits[0] >> DROPPED_BITS;

/** For each slot up to that of 1: the inverse and the log of its middle. */
function tabulate(): Float64Array {
  single[0] = 1;
  const table = new Float64Array(2 * ((bits[0] >> DROPPED_BITS) - FIRST_SLOT + 1));
  for (let slot = 0; 2 * slot < table.length; slot++) {
    bits[0] = ((slot + FIRST_SLOT) << DROPPED_BITS) | (1 << (DROPPED_BITS - 1));
    table[2 * slot] = 1 / single[0];
    table[2 * slot + 1] = Math.log(single[0]);
  }
  return table;
}

const TABLE = tabulate();

/** The log of a number from `LEAST_PROBABILITY` to 1, within 1e-14. Unlike `Math.log`, it is inlined in hot loops. */
export function logProbability(probability: number): number {
  single[0] = probability;
  const at = ((bits[0] >> DROPPED_BITS) - FIRST_SLOT) << 1;
  const r = probability * TABLE[at] - 1;
  return TABLE[at + 1] + r + r * r * (r * (1 / 3 + r * (r * 0.2 - 0.25)) - 0.5);
}
