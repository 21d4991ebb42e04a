/** Functions of the inner loops, as cubic splines: several times faster than `Math.exp`, and smooth enough to difference. */
import { logistic } from "../../numeric/elementary.ts";
import { gaussLegendre } from "../../numeric/gauss.ts";
import { splineAt, tabulateSpline } from "../../numeric/spline.ts";

const STEPS_PER_UNIT = 32;

const REACH = 36;

const tailTable = tabulateSpline(
  (x) => logistic(-x),
  (x) => -logistic(x) * logistic(-x),
  [0, REACH],
  STEPS_PER_UNIT,
);

/** Within 1e-9 of `logistic`. */
export function fastLogistic(x: number): number {
  const size = Math.abs(x);
  const tail = size < REACH ? splineAt(tailTable, size * STEPS_PER_UNIT) : 0;
  return x < 0 ? tail : 1 - tail;
}

const decay = (x: number): number => Math.exp(-x) / (2 * Math.PI);
const decayTable = tabulateSpline(decay, (x) => -decay(x), [0, REACH], STEPS_PER_UNIT);

/** The standard normal density in two dimensions at this squared distance, to 1e-8 of itself; 0 beyond 8.5 SDs. */
export function planeDensity(squared: number): number {
  return squared < 2 * REACH ? splineAt(decayTable, 0.5 * squared * STEPS_PER_UNIT) : 0;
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
  return tabulateSpline(areaUpTo, sinc, [0, SINC_REACH], STEPS_PER_UNIT);
}

const sincTable = tabulateSincArea();

function farSincArea(x: number): number {
  const angle = Math.PI * x;
  return 0.5 - (Math.cos(angle) + Math.sin(angle) / angle) / (Math.PI * angle);
}

/** The integral of sin(πt) / (πt) from minus infinity to `x`, to 1e-7. */
export function sincMass(x: number): number {
  const size = Math.abs(x);
  const area = size < SINC_REACH ? splineAt(sincTable, size * STEPS_PER_UNIT) : farSincArea(size);
  return x < 0 ? 0.5 - area : 0.5 + area;
}
