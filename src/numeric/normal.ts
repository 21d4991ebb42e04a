import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import erfcx from "@stdlib/math-base-special-erfcx";

export const LOG_SQRT_2PI = 0.5 * Math.log(2 * Math.PI);
const PEAK_DENSITY = 1 / Math.sqrt(2 * Math.PI);
/** Half-width of a 95% interval, in SDs. */
export const Z_95 = 1.959963984540054;

export function normalPdf(z: number): number {
  return PEAK_DENSITY * Math.exp(-0.5 * z * z);
}

export function logNormalPdf(x: number, mean = 0, sd = 1): number {
  const z = (x - mean) / sd;
  return -0.5 * z * z - Math.log(sd) - LOG_SQRT_2PI;
}

/** Accurate to rounding, in relative terms, far into the lower tail. */
export function normalCdf(z: number): number {
  return 0.5 * erfc(-z * Math.SQRT1_2);
}

export function logNormalCdf(z: number): number {
  return z < -1 ? Math.log(0.5 * erfcx(-z * Math.SQRT1_2)) - 0.5 * z * z : Math.log1p(-normalCdf(-z));
}

export function normalQuantile(probability: number): number {
  return -Math.SQRT2 * erfcinv(2 * probability);
}

const REACH = 8.5;
const STEPS_PER_SD = 128;
const STEPS = 2 * REACH * STEPS_PER_SD;

/** Cubic Hermite coefficients for each step of -REACH..REACH. */
function tabulate(value: (z: number) => number, slope: (z: number) => number): Float64Array {
  const table = new Float64Array(4 * (STEPS + 1));
  let [left, leftSlope] = [value(-REACH), slope(-REACH) / STEPS_PER_SD];
  for (let step = 0; step <= STEPS; step++) {
    const z = (step + 1) / STEPS_PER_SD - REACH;
    const right = value(z);
    const rightSlope = slope(z) / STEPS_PER_SD;
    table[4 * step] = left;
    table[4 * step + 1] = leftSlope;
    table[4 * step + 2] = 3 * (right - left) - 2 * leftSlope - rightSlope;
    table[4 * step + 3] = 2 * (left - right) + leftSlope + rightSlope;
    left = right;
    leftSlope = rightSlope;
  }
  return table;
}

const cdfTable = tabulate(normalCdf, normalPdf);
const pdfTable = tabulate(normalPdf, (z) => -z * normalPdf(z));

function interpolate(table: Float64Array, z: number): number {
  const position = (z + REACH) * STEPS_PER_SD;
  const step = position | 0;
  const t = position - step;
  const at = step << 2;
  return table[at] + t * (table[at + 1] + t * (table[at + 2] + t * table[at + 3]));
}

/** For hot loops: smooth, within 1e-11 of `normalCdf`, and exactly 0 or 1 beyond 8.5 SDs. */
export function fastNormalCdf(z: number): number {
  return z <= -REACH ? 0 : z >= REACH ? 1 : interpolate(cdfTable, z);
}

/** For hot loops: within 2e-11 of `normalPdf`, and exactly 0 beyond 8.5 SDs. */
export function fastNormalPdf(z: number): number {
  return z <= -REACH || z >= REACH ? 0 : interpolate(pdfTable, z);
}
