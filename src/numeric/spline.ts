/** Smooth functions as tables of cubic Hermite pieces, for hot loops. */

/** Four coefficients for each step from `from` to `to`. `value` is called once at each node, in rising order. */
export function tabulateSpline(
  value: (x: number) => number,
  slope: (x: number) => number,
  [from, to]: readonly [number, number],
  stepsPerUnit: number,
): Float64Array {
  // One piece more than the range needs, so that `to` itself can be read.
  const table = new Float64Array(4 * ((to - from) * stepsPerUnit + 1));
  let [left, leftSlope] = [value(from), slope(from) / stepsPerUnit];
  for (let at = 0; at < table.length; at += 4) {
    const x = from + (at / 4 + 1) / stepsPerUnit;
    const right = value(x);
    const rightSlope = slope(x) / stepsPerUnit;
    table[at] = left;
    table[at + 1] = leftSlope;
    table[at + 2] = 3 * (right - left) - 2 * leftSlope - rightSlope;
    table[at + 3] = 2 * (left - right) + leftSlope + rightSlope;
    left = right;
    leftSlope = rightSlope;
  }
  return table;
}

/** The value at `position`, which counts steps from the start of the table and must lie within it. */
export function splineAt(table: Float64Array, position: number): number {
  const step = position | 0;
  const t = position - step;
  const at = step << 2;
  return table[at] + t * (table[at + 1] + t * (table[at + 2] + t * table[at + 3]));
}
