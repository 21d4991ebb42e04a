/** In one degree. */
export const RADIANS = Math.PI / 180;

export function clamp(value: number, lowest: number, highest: number): number {
  return value < lowest ? lowest : Math.min(value, highest);
}

export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

export function logSumExp(values: ArrayLike<number>): number {
  let peak = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < values.length; i++) peak = Math.max(peak, values[i]);
  if (!Number.isFinite(peak)) return peak;
  let total = 0;
  for (let i = 0; i < values.length; i++) total += Math.exp(values[i] - peak);
  return peak + Math.log(total);
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** `count` evenly spaced values, both ends included. */
export function linspace(first: number, last: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => (i === count - 1 ? last : first + ((last - first) * i) / (count - 1)));
}
