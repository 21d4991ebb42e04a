const STEPS_PER_UNIT = 64;
const LOWEST = -48;
const HIGHEST = 48;
const TABLE = Float64Array.from({ length: (HIGHEST - LOWEST) * STEPS_PER_UNIT + 1 }, (_, step) =>
  Math.exp(LOWEST + step / STEPS_PER_UNIT),
);

/** exp(x) to a relative 2e-10 for x up to 48, and 0 below -48. Several times faster than `Math.exp`. */
export function quickExp(x: number): number {
  if (!(x > LOWEST)) return 0;
  const step = ((x - LOWEST) * STEPS_PER_UNIT + 0.5) | 0;
  const rest = x - LOWEST - step / STEPS_PER_UNIT;
  return TABLE[step] * (1 + rest * (1 + rest * (0.5 + rest * (1 / 6))));
}
