import { type SquareMatrix, solveDamped } from "./cholesky.ts";
import { clamp, dot } from "./elementary.ts";

/** A smooth function on the unit cube. */
export interface Objective {
  value(point: Float64Array): number;
  /**
   * At the point last given to `value`: the gradient, and a positive semi-definite guess at minus the Hessian.
   * The coordinate `held` need not be worked out.
   */
  slope(point: Float64Array, held?: number): { gradient: Float64Array; curvature: number[][] };
}

export interface Maximum {
  point: Float64Array;
  value: number;
  converged: boolean;
  /** The last guess at minus the Hessian, from searches that use gradients. */
  curvature?: SquareMatrix;
}

export interface MaximiseOptions {
  /** Stop when the gain that a full step promises is below this. */
  tolerance?: number;
  maxIterations?: number;
  /** A coordinate that keeps its starting value. */
  held?: number;
  /** Ends the climb early, given where the next step leads and the gain that it promises. */
  giveUp?: (here: Maximum, step: Float64Array, gain: number) => boolean;
}

const LONGEST_STEP = 0.3;
const LEAST_DAMPING = 1e-9;
/** After a larger gain the curvature has changed too much for a BFGS update to be of use. */
const LARGE_GAIN = 2;
/** A climb that can go no higher has converged if the step it could not take promised less than this. */
const NEGLIGIBLE_GAIN = 0.005;

/**
 * The peak of the damped quadratic model inside the cube. Each coordinate that meets a face stays on it, and the rest
 * are solved for again; cutting the step off at the face would leave a ridge that runs into it.
 */
function stepWithin(
  point: Float64Array,
  gradient: Float64Array,
  curvature: SquareMatrix,
  movable: number[],
  damping: number,
): Float64Array {
  const step = new Float64Array(point.length);
  let free = movable;
  let pull: ArrayLike<number> = gradient;
  while (free.length > 0) {
    const solved = solveDamped(curvature, pull, free, damping);
    let share = 1;
    let blocked = -1;
    for (let k = 0; k < free.length; k++) {
      const room = ((solved[k] > 0 ? 1 : 0) - point[free[k]] - step[free[k]]) / solved[k];
      if (solved[k] !== 0 && room < share) [share, blocked] = [room, k];
    }
    for (let k = 0; k < free.length; k++) step[free[k]] += share * solved[k];
    if (blocked < 0) break;
    step[free[blocked]] = (solved[blocked] > 0 ? 1 : 0) - point[free[blocked]];
    free = free.toSpliced(blocked, 1);
    pull = curvature.map((row, i) => gradient[i] - dot(row, step) - damping * step[i]);
  }
  return step;
}

function longestOf(step: Float64Array): number {
  let longest = 0;
  for (let i = 0; i < step.length; i++) longest = Math.max(longest, Math.abs(step[i]));
  return longest;
}

/** A Newton step of at most `reach` along any axis. Damping shortens it along flat directions and spares the rest. */
function boundedStep(
  point: Float64Array,
  gradient: Float64Array,
  curvature: SquareMatrix,
  reach: number,
  held?: number,
): Float64Array {
  const movable: number[] = [];
  for (let i = 0; i < point.length; i++) {
    if (i !== held && (gradient[i] < 0 ? point[i] > 0 : gradient[i] > 0 ? point[i] < 1 : true)) movable.push(i);
  }
  for (let damping = LEAST_DAMPING; ; ) {
    const step = stepWithin(point, gradient, curvature, movable, damping);
    if (!(longestOf(step) > reach)) return step;
    const bend = dot(step, gradient) / dot(step, step);
    damping = Math.max(3 * damping, bend / 16);
  }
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

/** A higher point along `step`, where the function's slope is `rise`. It is the last point that `objective` sees. */
function lineSearch(objective: Objective, from: Maximum, step: Float64Array, rise: number): Maximum | undefined {
  const visit = (length: number): Maximum => {
    const point = new Float64Array(step.length);
    for (let i = 0; i < step.length; i++) point[i] = clamp(from.point[i] + length * step[i], 0, 1);
    return { point, value: objective.value(point), converged: false };
  };
  let reached = visit(1);
  // Far from the peak the scores overstate the curvature, and the function still rises steeply at the step's end.
  const farthest = LONGEST_STEP / longestOf(step);
  for (let length = 1; length < farthest && reached.value - from.value > 0.75 * rise * length; ) {
    length = Math.min(3 * length, farthest);
    const further = visit(length);
    if (!(further.value > reached.value)) return { ...reached, value: objective.value(reached.point) };
    reached = further;
  }
  for (let length = 1; !(reached.value > from.value); ) {
    const parabolaPeak = (rise * length) / (2 * (rise * length + from.value - reached.value));
    length *= Number.isFinite(parabolaPeak) ? clamp(parabolaPeak, 0.1, 0.5) : 0.1;
    if (length < 1e-6) return undefined;
    reached = visit(length);
  }
  return reached;
}

/** Climbs to a local maximum on the unit cube: scoring steps while far away, then BFGS. */
export function maximise(objective: Objective, start: ArrayLike<number>, options: MaximiseOptions = {}): Maximum {
  const { tolerance = 1e-9, maxIterations = 300, held, giveUp } = options;
  const point = Float64Array.from(start, (x) => clamp(x, 0, 1));
  const nothingFree = point.length === (held === undefined ? 0 : 1);
  let best: Maximum = { point, value: objective.value(point), converged: nothingFree };
  if (nothingFree || !Number.isFinite(best.value)) return best;
  let local = objective.slope(point, held);
  let curvature = local.curvature;
  let reach = LONGEST_STEP;
  for (let iteration = 0; iteration < maxIterations && local.gradient.every(Number.isFinite); iteration++) {
    const step = boundedStep(best.point, local.gradient, curvature, reach, held);
    const rise = dot(step, local.gradient);
    if (rise < 2 * tolerance) return { ...best, converged: true, curvature };
    if (giveUp?.(best, step, rise / 2)) break;
    const next = lineSearch(objective, best, step, rise);
    if (!next) {
      if (curvature === local.curvature) return { ...best, converged: rise < 2 * NEGLIGIBLE_GAIN, curvature };
      [curvature, reach] = [local.curvature, LONGEST_STEP];
      continue;
    }
    const nextLocal = objective.slope(next.point, held);
    const moved = next.point.map((x, i) => x - best.point[i]);
    const [meant, taken] = [longestOf(step), longestOf(moved)];
    reach = clamp(taken < 0.9 * meant ? Math.max(2 * taken, meant / 4) : 3 * reach, 1e-3, LONGEST_STEP);
    if (next.value - best.value > LARGE_GAIN) curvature = nextLocal.curvature;
    else {
      const gradientDrop = local.gradient.map((g, i) => g - nextLocal.gradient[i]);
      updateCurvature(curvature, moved, gradientDrop);
    }
    [best, local] = [next, nextLocal];
  }
  return { ...best, curvature };
}
