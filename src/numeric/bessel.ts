import { splineAt, tabulateSpline } from "./spline.ts";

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

/** For `lookUpBessel`. */
export function createBesselTable(): Float64Array {
  return tabulateSpline(
    (t) => powerSeries(t)[0],
    (t) => powerSeries(t)[1],
    [0, ASYMPTOTIC_FROM],
    NODES_PER_UNIT,
  );
}

/** `scaledBesselI0` to 2e-8, for hot loops. */
export function lookUpBessel(table: Float64Array, t: number): number {
  return t >= ASYMPTOTIC_FROM ? asymptotic(t) : splineAt(table, t * NODES_PER_UNIT);
}
