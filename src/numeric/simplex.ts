import { clamp } from "./elementary.ts";
import type { MaximiseOptions, Maximum } from "./maximise.ts";

type Surface = (point: Float64Array) => number;

const MOST_RESTARTS = 4;

/**
 * Nelder and Mead's search on the unit cube, for functions too rough for gradients. A simplex can go flat against a
 * face or on a step, so it is opened again until that gains nothing.
 */
export function maximiseBySimplex(f: Surface, start: ArrayLike<number>, options: MaximiseOptions = {}): Maximum {
  const { tolerance = 1e-3, maxIterations = 200 * start.length, held } = options;
  let best = shrinkSimplex(f, start, tolerance, maxIterations, held);
  for (let restart = 0; restart < MOST_RESTARTS; restart++) {
    const earlier = best.value;
    best = shrinkSimplex(f, best.point, tolerance, maxIterations, held);
    if (!(best.value - earlier > 10 * tolerance)) break;
  }
  return best;
}

function shrinkSimplex(
  f: Surface,
  start: ArrayLike<number>,
  tolerance: number,
  maxIterations: number,
  held?: number,
): Maximum {
  const visit = (coordinates: ArrayLike<number>): Maximum => {
    const point = Float64Array.from(coordinates, (x, i) => clamp(i === held ? start[i] : x, 0, 1));
    return { point, value: f(point), converged: false };
  };
  const origin = visit(start);
  const nudge = (axis: number): Maximum =>
    visit(origin.point.map((x, i) => (i !== axis ? x : x > 0.5 ? x - 0.15 : x + 0.15)));
  let corners = [origin, ...[...origin.point.keys()].filter((axis) => axis !== held).map(nudge)];
  const last = corners.length - 1;
  for (let iteration = 0; ; iteration++) {
    corners.sort((a, b) => b.value - a.value);
    const [best, worst] = [corners[0], corners[last]];
    const converged = !(best.value - worst.value > tolerance);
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
