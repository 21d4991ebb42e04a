import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { clamp, dot } from "./elementary.ts";

/** A smooth function on the unit cube. */
export interface Objective {
  value(point: Float64Array): number;
  /** At the point last given to `value`: the gradient, and a positive semi-definite guess at minus the Hessian. */
  slope(point: Float64Array): { gradient: Float64Array; curvature: number[][] };
}

export interface Maximum {
  point: Float64Array;
  value: number;
  converged: boolean;
}

export interface MaximiseOptions {
  /** Stop when the gain that a full step promises is below this. */
  tolerance?: number;
  maxIterations?: number;
}

const LONGEST_STEP = 0.3;
/** After a larger gain the curvature has changed too much for a BFGS update to be of use. */
const LARGE_GAIN = 2;

/** Solves (curvature + damping) step = gradient over the `free` coordinates. */
function solveStep(curvature: number[][], gradient: Float64Array, free: number[], damping: number): number[] {
  for (let ridge = 1e-10; ridge < 1e6; ridge *= 100) {
    const rows = free.map((i) =>
      free.map((j) => (i === j ? curvature[i][i] * (1 + ridge) + damping : curvature[i][j])),
    );
    const factor = new CholeskyDecomposition(rows);
    if (factor.isPositiveDefinite()) return factor.solve(Matrix.columnVector(free.map((i) => gradient[i]))).to1DArray();
  }
  return free.map((i) => gradient[i] / (Math.abs(curvature[i][i]) + damping));
}

/** A Newton step that leaves coordinates on a face of the cube there if it would push them out. */
function boundedStep(point: Float64Array, gradient: Float64Array, curvature: number[][]): Float64Array {
  const leaves = (i: number, push: number): boolean => (point[i] <= 0 && push < 0) || (point[i] >= 1 && push > 0);
  const step = new Float64Array(point.length);
  let free = [...point.keys()].filter((i) => !leaves(i, gradient[i]));
  let damping = 1e-9;
  while (free.length > 0) {
    const solved = solveStep(curvature, gradient, free, damping);
    const staying = free.filter((i, k) => !leaves(i, solved[k]));
    const longest = Math.max(...solved.map(Math.abs));
    if (staying.length < free.length) free = staying;
    // Damping shortens the step along flat directions and spares the well-measured ones.
    else if (longest > LONGEST_STEP)
      damping = Math.max(
        4 * damping,
        dot(
          solved,
          free.map((i) => gradient[i]),
        ) /
          dot(solved, solved) /
          2,
      );
    else {
      for (const [k, i] of free.entries()) step[i] = solved[k];
      break;
    }
  }
  return step;
}

/** The BFGS update in place, with Powell's damping to keep the matrix positive definite. */
function updateCurvature(curvature: number[][], moved: Float64Array, gradientDrop: Float64Array): void {
  const expected = curvature.map((row) => dot(row, moved));
  const expectedBend = dot(moved, expected);
  if (!(expectedBend > 0)) return;
  const bend = dot(moved, gradientDrop);
  const trust = bend >= 0.2 * expectedBend ? 1 : (0.8 * expectedBend) / (expectedBend - bend);
  const drop = expected.map((value, i) => trust * gradientDrop[i] + (1 - trust) * value);
  const dampedBend = dot(moved, drop);
  for (let i = 0; i < moved.length; i++) {
    for (let j = 0; j < moved.length; j++) {
      curvature[i][j] += (drop[i] * drop[j]) / dampedBend - (expected[i] * expected[j]) / expectedBend;
    }
  }
}

function lineSearch(objective: Objective, from: Maximum, step: Float64Array, promise: number): Maximum | undefined {
  for (let length = 1; length > 1e-6; ) {
    const point = from.point.map((x, i) => clamp(x + length * step[i], 0, 1));
    const value = objective.value(point);
    if (value > from.value) return { point, value, converged: false };
    const parabolaPeak = (promise * length) / (2 * (promise * length + from.value - value));
    length *= Number.isFinite(parabolaPeak) ? clamp(parabolaPeak, 0.1, 0.5) : 0.1;
  }
  return undefined;
}

/** Climbs to a local maximum on the unit cube: scoring steps while far away, then BFGS. */
export function maximise(objective: Objective, start: ArrayLike<number>, options: MaximiseOptions = {}): Maximum {
  const { tolerance = 1e-8, maxIterations = 300 } = options;
  const point = Float64Array.from(start, (x) => clamp(x, 0, 1));
  let best: Maximum = { point, value: objective.value(point), converged: point.length === 0 };
  if (best.converged || !Number.isFinite(best.value)) return best;
  let local = objective.slope(point);
  let curvature = local.curvature;
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    if (!local.gradient.every(Number.isFinite)) return best;
    const step = boundedStep(best.point, local.gradient, curvature);
    const promise = dot(step, local.gradient);
    if (promise < 2 * tolerance) return { ...best, converged: true };
    const next = lineSearch(objective, best, step, promise);
    if (!next) {
      if (curvature === local.curvature) return { ...best, converged: promise < 0.01 };
      curvature = local.curvature;
      continue;
    }
    const nextLocal = objective.slope(next.point);
    if (next.value - best.value > LARGE_GAIN) curvature = nextLocal.curvature;
    else {
      const moved = next.point.map((x, i) => x - best.point[i]);
      updateCurvature(
        curvature,
        moved,
        local.gradient.map((g, i) => g - nextLocal.gradient[i]),
      );
    }
    [best, local] = [next, nextLocal];
  }
  return best;
}
