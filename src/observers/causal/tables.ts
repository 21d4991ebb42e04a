/** Functions of the inner loops, as cubic splines: several times faster than `Math.exp`, and smooth enough to difference. */
import { logistic } from "../../numeric/elementary.ts";
import { gaussLegendre } from "../../numeric/gauss.ts";

const STEPS_PER_UNIT = 32;

/** Hermite coefficients on 0..reach of the function with this slope that starts from `first`. */
function tabulate(reach: number, value: (x: number) => number, slope: (x: number) => number): Float64Array {
  const table = new Float64Array(4 * reach * STEPS_PER_UNIT);
  let [left, leftSlope] = [value(0), slope(0) / STEPS_PER_UNIT];
  for (let at = 0; at < table.length; at += 4) {
    const x = (at / 4 + 1) / STEPS_PER_UNIT;
    const right = value(x);
    const rightSlope = slope(x) / STEPS_PER_UNIT;
    table[at] = left;
    table[at + 1] = leftSlope;
    table[at + 2] = 3 * (right - left) - 2 * leftSlope - rightSlope;
    table[at + 3] = 2 * (left - right) + leftSlope + rightSlope;
    left = right;
    leftSlope = rightSlope;
  }
  return table;
}

function interpolate(table: Float64Array, x: number): number {
  const position = x * STEPS_PER_UNIT;
  const step = position | 0;
  const t = position - step;
  const at = step << 2;
  return table[at] + t * (table[at + 1] + t * (table[at + 2] + t * table[at + 3]));
}

const REACH = 36;

const tailTable = tabulate(
  REACH,
  (x) => logistic(-x),
  (x) => -logistic(x) * logistic(-x),
);

/** Within 1e-9 of `logistic`. */
export function fastLogistic(x: number): number {
  const size = Math.abs(x);
  const tail = size < REACH ? interpolate(tailTable, size) : 0;
  return x < 0 ? tail : 1 - tail;
}

const decayTable = tabulate(
  REACH,
  (x) => Math.exp(-x) / (2 * Math.PI),
  (x) => -Math.exp(-x) / (2 * Math.PI),
);

/** The standard normal density in two dimensions at this squared distance, to 1e-8 of itself; 0 beyond 8.5 SDs. */
export function planeDensity(squared: number): number {
  return squared < 2 * REACH ? interpolate(decayTable, 0.5 * squared) : 0;
}

function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

const SINC_REACH = 128;

function tabulateSincArea(): Float64Array {
  const [node] = gaussLegendre(2).nodes;
  const half = 0.5 / STEPS_PER_UNIT;
  let area = 0;
  const areaUpTo = (x: number): number => {
    if (x > 0) area += half * (sinc(x - half * (1 + node)) + sinc(x - half * (1 - node)));
    return area;
  };
  return tabulate(SINC_REACH, areaUpTo, sinc);
}

const sincTable = tabulateSincArea();

function farSincArea(x: number): number {
  const angle = Math.PI * x;
  return 0.5 - (Math.cos(angle) + Math.sin(angle) / angle) / (Math.PI * angle);
}

/** The integral of sin(πt) / (πt) from minus infinity to `x`, to 1e-7. */
export function sincMass(x: number): number {
  const size = Math.abs(x);
  const area = size < SINC_REACH ? interpolate(sincTable, size) : farSincArea(size);
  return x < 0 ? 0.5 - area : 0.5 + area;
}
