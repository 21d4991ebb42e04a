import { normalQuantile } from "../../numeric/normal.ts";

/** Points always have this many coordinates, so that loops over them can be unrolled; those not in use are 0. */
export const STRIDE = 5;
/** The degrees of freedom of the Student t points. */
export const FREEDOM = 6;

const BITS = 30;
/** For each axis of Sobol's sequence after the first: its polynomial's inner coefficients, and its first numbers. */
const GENERATORS: [inner: number, first: number[]][] = [
  [0, [1]],
  [1, [1, 3]],
  [1, [1, 3, 1]],
  [2, [1, 1, 1]],
  [1, [1, 1, 3, 3]],
];

function directionNumbers(inner: number, first: number[]): number[] {
  const degree = first.length;
  const numbers = first.map((number, bit) => number << (BITS - 1 - bit));
  for (let bit = degree; bit < BITS; bit++) {
    let number = numbers[bit - degree] ^ (numbers[bit - degree] >> degree);
    for (let k = 1; k < degree; k++) if ((inner >> (degree - 1 - k)) & 1) number ^= numbers[bit - k];
    numbers.push(number);
  }
  return numbers;
}

const DIRECTIONS = [
  Array.from({ length: BITS }, (_, bit) => 1 << (BITS - 1 - bit)),
  ...GENERATORS.map(([inner, first]) => directionNumbers(inner, first)),
];

function sobol(index: number, axis: number): number {
  // A fixed digital shift moves the points off the cube's faces.
  let digits = Math.imul(axis + 19, 0x9e3779b1) >>> (32 - BITS);
  for (let bit = 0; index >> bit > 0; bit++) if ((index >> bit) & 1) digits ^= DIRECTIONS[axis][bit];
  return (digits + 0.5) / 2 ** BITS;
}

/** The chi-square value, on six degrees of freedom, with this upper tail: exp(-h) (1 + h + h²/2) at twice h. */
function chiSquareAtTail(tail: number): number {
  const target = Math.log(tail);
  let half = 3 - target;
  for (let step = 1; Math.abs(step) > 1e-7; half += step) {
    const polynomial = 1 + half + (half * half) / 2;
    step = ((Math.log(polynomial) - half - target) * polynomial * 2) / (half * half);
  }
  return 2 * half;
}

const RADIUS_AXIS = 2;
let known = new Float64Array(0);

/** At least `count` evenly spread points of a standard multivariate t. They never change, so they are kept. */
export function standardPoints(count: number): Float64Array {
  if (count * STRIDE <= known.length) return known;
  const grown = new Float64Array(count * STRIDE);
  grown.set(known);
  for (let i = known.length / STRIDE; i < count; i++) {
    const stretch = Math.sqrt(FREEDOM / chiSquareAtTail(sobol(i, RADIUS_AXIS)));
    for (let j = 0; j < STRIDE; j++) {
      grown[i * STRIDE + j] = stretch * normalQuantile(sobol(i, j < RADIUS_AXIS ? j : j + 1));
    }
  }
  known = grown;
  return grown;
}
