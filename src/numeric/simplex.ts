import { clamp } from "./elementary.ts";
import type { MaximiseOptions, Maximum } from "./maximise.ts";

/** Nelder and Mead's search on the unit cube, for functions too rough for gradients. */
export function maximiseBySimplex(
  f: (point: Float64Array) => number,
  start: ArrayLike<number>,
  { tolerance = 1e-3, maxIterations = 200 * start.length }: MaximiseOptions = {},
): Maximum {
  const visit = (coordinates: ArrayLike<number>): Maximum => {
    const point = Float64Array.from(coordinates, (x) => clamp(x, 0, 1));
    return { point, value: f(point), converged: false };
  };
  const origin = visit(start);
  const nudge = (axis: number): Maximum =>
    visit(origin.point.map((x, i) => (i !== axis ? x : x > 0.5 ? x - 0.15 : x + 0.15)));
  let corners = [origin, ...[...origin.point.keys()].map(nudge)];
  const last = corners.length - 1;
  for (let iteration = 0; ; iteration++) {
    corners.sort((a, b) => b.value - a.value);
    const [best, worst] = [corners[0], corners[last]];
    const converged = best.value - worst.value <= tolerance;
    if (converged || iteration >= maxIterations) return { ...best, converged };
    const centre = worst.point.map((x, i) => (corners.reduce((sum, { point }) => sum + point[i], 0) - x) / last);
    const along = (distance: number): Maximum => visit(centre.map((x, i) => x + distance * (x - worst.point[i])));
    const reflected = along(1);
    if (reflected.value > best.value) {
      const expanded = along(2);
      corners[last] = expanded.value > reflected.value ? expanded : reflected;
    } else if (reflected.value > corners[last - 1].value) corners[last] = reflected;
    else {
      const contracted = along(reflected.value > worst.value ? 0.5 : -0.5);
      if (contracted.value > Math.max(worst.value, reflected.value)) corners[last] = contracted;
      else
        corners = corners.map((corner, k) => (k ? visit(corner.point.map((x, i) => (x + best.point[i]) / 2)) : corner));
    }
  }
}
