/** From here up, five terms of the asymptotic series are good to 1e-8. */
const ASYMPTOTIC_FROM = 32;
const NODES_PER_UNIT = 32;

function asymptotic(t: number): number {
  const u = 1 / t;
  const series = 1 + u * (1 / 8 + u * (9 / 128 + u * (75 / 1024 + u * (3675 / 32768))));
  return series * Math.sqrt(u * (0.5 / Math.PI));
}

/** exp(-t) I₀(t) and its slope, by the power series of I₀ and I₁. */
function powerSeries(t: number): [value: number, slope: number] {
  let [zeroth, first] = [0, 0];
  for (let k = 1, term = Math.exp(-t); term > 1e-17 * zeroth; k++) {
    zeroth += term;
    first += (term * t) / (2 * k);
    term *= (t * t) / (4 * k * k);
  }
  return [zeroth, first - zeroth];
}

/** exp(-t) I₀(t) for t ≥ 0, where I₀ is the modified Bessel function, which itself overflows. */
export function scaledBesselI0(t: number): number {
  return t < ASYMPTOTIC_FROM ? powerSeries(t)[0] : asymptotic(t);
}

/** The coefficients of one Hermite cubic for each step of the argument. */
export function createBesselTable(): Float64Array {
  const table = new Float64Array(4 * ASYMPTOTIC_FROM * NODES_PER_UNIT);
  let [value, slope] = powerSeries(0);
  for (let at = 0; at < table.length; at += 4) {
    const [next, nextSlope] = powerSeries((at / 4 + 1) / NODES_PER_UNIT);
    table[at] = value;
    table[at + 1] = slope / NODES_PER_UNIT;
    table[at + 2] = 3 * (next - value) - (2 * slope + nextSlope) / NODES_PER_UNIT;
    table[at + 3] = 2 * (value - next) + (slope + nextSlope) / NODES_PER_UNIT;
    [value, slope] = [next, nextSlope];
  }
  return table;
}

/** `scaledBesselI0` to 2e-8, for hot loops. */
export function lookUpBessel(table: Float64Array, t: number): number {
  if (t >= ASYMPTOTIC_FROM) return asymptotic(t);
  const node = (t * NODES_PER_UNIT) | 0;
  const x = t * NODES_PER_UNIT - node;
  const at = node << 2;
  return table[at] + x * (table[at + 1] + x * (table[at + 2] + x * table[at + 3]));
}
