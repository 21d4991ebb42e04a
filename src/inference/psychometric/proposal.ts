import { covarianceRoot } from "../../numeric/cholesky.ts";
import { FREEDOM, STRIDE, standardPoints } from "./sobol.ts";

/** A Student t distribution, as one part of a mixture. */
export interface Component {
  share: number;
  mean: number[];
  /** The Cholesky factor of the scale matrix. */
  root: number[][];
}

export type Proposal = readonly Component[];

/** Points, `STRIDE` numbers each, with weights that sum to 1. */
export interface WeightedPoints {
  points: Float64Array;
  weights: Float64Array;
}

export function componentOf(share: number, mean: number[], covariance: number[][]): Component {
  return { share, mean, root: covarianceRoot(covariance) };
}

/** The mean, the factor's diagonal and the entries below it, with zeros for the coordinates that are not in use. */
function padded({ mean, root }: Component): Record<"centre" | "diagonal" | "below", Float64Array> {
  const [centre, diagonal, below] = [new Float64Array(STRIDE), new Float64Array(STRIDE), new Float64Array(10)];
  for (let j = 0, at = 0; j < mean.length; j++) {
    centre[j] = mean[j];
    diagonal[j] = root[j][j];
    for (let k = 0; k < j; k++) below[at++] = root[j][k];
  }
  return { centre, diagonal, below };
}

function place(component: Component, standard: Float64Array, points: Float64Array, from: number, to: number): void {
  const { centre: m, diagonal: d, below: r } = padded(component);
  for (let at = from * STRIDE; at < to * STRIDE; at += STRIDE) {
    const z0 = standard[at];
    const z1 = standard[at + 1];
    const z2 = standard[at + 2];
    const z3 = standard[at + 3];
    points[at] = m[0] + d[0] * z0;
    points[at + 1] = m[1] + r[0] * z0 + d[1] * z1;
    points[at + 2] = m[2] + r[1] * z0 + r[2] * z1 + d[2] * z2;
    points[at + 3] = m[3] + r[3] * z0 + r[4] * z1 + r[5] * z2 + d[3] * z3;
    points[at + 4] = m[4] + r[6] * z0 + r[7] * z1 + r[8] * z2 + r[9] * z3 + d[4] * standard[at + 4];
  }
}

/** Adds a component's density at each point, up to a factor that depends on the dimension alone. */
function addDensity(component: Component, share: number, points: Float64Array, densities: Float64Array): void {
  const { centre: m, diagonal: d, below: r } = padded(component);
  const size = component.mean.length;
  let height = share;
  for (let j = 0; j < size; j++) {
    d[j] = 1 / d[j];
    height *= d[j];
  }
  for (let i = 0, at = 0; i < densities.length; i++, at += STRIDE) {
    const z0 = (points[at] - m[0]) * d[0];
    const z1 = (points[at + 1] - m[1] - r[0] * z0) * d[1];
    const z2 = (points[at + 2] - m[2] - r[1] * z0 - r[2] * z1) * d[2];
    const z3 = (points[at + 3] - m[3] - r[3] * z0 - r[4] * z1 - r[5] * z2) * d[3];
    const z4 = (points[at + 4] - m[4] - r[6] * z0 - r[7] * z1 - r[8] * z2 - r[9] * z3) * d[4];
    // The density falls as this to the power (6 + size) / 2.
    const base = FREEDOM / (FREEDOM + z0 * z0 + z1 * z1 + z2 * z2 + z3 * z3 + z4 * z4);
    const rest = (size > 3 ? base * base : size > 1 ? base : 1) * (size & 1 ? Math.sqrt(base) : 1);
    densities[i] += height * base * base * base * rest;
  }
}

/** `count` points spread as the proposal is, with its density at each. */
export function spreadPoints(proposal: Proposal, count: number): { points: Float64Array; densities: Float64Array } {
  const standard = standardPoints(count);
  const points = new Float64Array(count * STRIDE);
  const densities = new Float64Array(count);
  let cumulative = 0;
  const shares = proposal.map((component) => {
    const from = Math.round(cumulative * count);
    cumulative += component.share;
    const to = Math.round(cumulative * count);
    place(component, standard, points, from, to);
    return (to - from) / count;
  });
  for (const [c, component] of proposal.entries()) addDensity(component, shares[c], points, densities);
  return { points, densities };
}

interface Moments {
  mean: number[];
  covariance: number[][];
}

/** Of the first `size` coordinates; nothing if no point has weight. `origin` lies near the points, to spare rounding. */
function momentsOf(points: Float64Array, weights: Float64Array, origin: number[]): Moments | undefined {
  const size = origin.length;
  const [offsets, sums, products] = [new Float64Array(size), new Float64Array(size), new Float64Array(size * size)];
  let mass = 0;
  for (let i = 0; i < weights.length; i++) {
    if (weights[i] === 0) continue;
    mass += weights[i];
    for (let j = 0; j < size; j++) {
      offsets[j] = points[i * STRIDE + j] - origin[j];
      const pull = weights[i] * offsets[j];
      sums[j] += pull;
      for (let k = 0; k <= j; k++) products[j * size + k] += pull * offsets[k];
    }
  }
  if (!(mass > 1e-100)) return undefined;
  const covariance = (j: number, k: number): number =>
    products[Math.max(j, k) * size + Math.min(j, k)] / mass - (sums[j] / mass) * (sums[k] / mass);
  return {
    mean: origin.map((value, j) => value + sums[j] / mass),
    covariance: origin.map((_, j) => origin.map((__, k) => covariance(j, k))),
  };
}

/** The coordinates whose intervals matter most come first, and there are at most this many. */
export const LEADING = 2;
/** The shares of the points. The wide component looks for what the sample missed. */
const SHARES = { bulk: 4 / 16, tails: 10 / 16, wide: 1 / 16, vague: 1 / 16 };

/** The weights, faded in from one SD out along one coordinate. */
function tailWeights({ points, weights }: WeightedPoints, whole: Moments, axis: number, side: number): Float64Array {
  const centre = whole.mean[axis];
  const steepness = side / Math.sqrt(whole.covariance[axis][axis]);
  const faded = new Float64Array(weights.length);
  for (let i = 0; i < weights.length; i++) {
    const depth = (points[i * STRIDE + axis] - centre) * steepness - 1;
    if (depth > 0) faded[i] = weights[i] * Math.min(depth, 2);
  }
  return faded;
}

/**
 * A proposal shaped like the sample, with `vague` kept in it. Both tails of the leading coordinates get a component
 * of their own: interval ends lie there, and a posterior that bends or fans out differs most there from its bulk.
 */
export function proposalLike(sample: WeightedPoints, vague: Component): Proposal {
  const whole = momentsOf(sample.points, sample.weights, vague.mean) ?? { mean: vague.mean, covariance: [] };
  if (!(whole.covariance[0]?.[0] > 0)) return [{ ...vague, share: 1 }];
  const blend = (own: Moments, ownShare: number, wholeShare: number): number[][] =>
    own.covariance.map((row, j) => row.map((value, k) => ownShare * value + wholeShare * whole.covariance[j][k]));
  const axes = [...whole.mean.keys()].slice(0, LEADING);
  const tails = axes.flatMap((axis) =>
    [-1, 1].map((side) => {
      const tail = momentsOf(sample.points, tailWeights(sample, whole, axis, side), whole.mean) ?? whole;
      return componentOf(SHARES.tails / (2 * axes.length), tail.mean, blend(tail, 1.3, 0.15));
    }),
  );
  return [
    componentOf(SHARES.bulk, whole.mean, blend(whole, 0.8, 0)),
    ...tails,
    componentOf(SHARES.wide, whole.mean, blend(whole, 4, 0)),
    { ...vague, share: SHARES.vague },
  ];
}
