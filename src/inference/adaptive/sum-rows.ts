const ROWS_AT_ONCE = 8;

/**
 * The weighted sum of a table's rows, one for each node, leaving out nodes whose weights together come to less than
 * `negligible`. This is nearly all the work of a trial; taking eight rows at once saves most of the stores.
 */
export function sumRows(table: Float64Array, weights: Float64Array, negligible: number): Float64Array {
  const width = table.length / weights.length;
  const sums = new Float64Array(width);
  const least = negligible / weights.length;
  const starts = new Int32Array(ROWS_AT_ONCE);
  const factors = new Float64Array(ROWS_AT_ONCE);
  let waiting = 0;
  for (let node = 0; node < weights.length; node++) {
    if (weights[node] <= least) continue;
    starts[waiting] = node * width;
    factors[waiting++] = weights[node];
    if (waiting < ROWS_AT_ONCE) continue;
    addRows(sums, table, starts, factors);
    waiting = 0;
  }
  addRows(sums, table, starts, factors.fill(0, waiting));
  return sums;
}

function addRows(sums: Float64Array, table: Float64Array, starts: Int32Array, factors: Float64Array): void {
  // Destructuring a typed array would go through its iterator.
  const [a, b, c, d] = [starts[0], starts[1], starts[2], starts[3]];
  const [e, f, g, h] = [starts[4], starts[5], starts[6], starts[7]];
  const [wa, wb, wc, wd] = [factors[0], factors[1], factors[2], factors[3]];
  const [we, wf, wg, wh] = [factors[4], factors[5], factors[6], factors[7]];
  for (let j = 0; j < sums.length; j++) {
    sums[j] +=
      wa * table[(a + j) | 0] +
      wb * table[(b + j) | 0] +
      (wc * table[(c + j) | 0] + wd * table[(d + j) | 0]) +
      (we * table[(e + j) | 0] + wf * table[(f + j) | 0] + (wg * table[(g + j) | 0] + wh * table[(h + j) | 0]));
  }
}
