import { clamp } from "../../numeric/elementary.ts";
import { normalCdf, normalQuantile, Z_95 } from "../../numeric/normal.ts";
import { type Estimate, estimateOf } from "../../support/result.ts";

const BUCKETS = 256;

/**
 * For each share, the smallest value with that share of the weight at or below it. One pass drops the values into
 * buckets, and only the buckets that hold a quantile are sorted.
 */
export function weightedQuantiles(values: Float64Array, weights: Float64Array, shares: readonly number[]): number[] {
  // A few values mark out the bulk, so that far or infinite ones cannot crowd the rest into one bucket.
  const marks = Float64Array.from({ length: 32 }, (_, i) => values[(i * values.length) >> 5]).sort();
  const from = marks[2] - (marks[29] - marks[2]) / 2;
  const perUnit = BUCKETS / (2 * (marks[29] - marks[2]));
  const masses = new Float64Array(BUCKETS);
  const heads = new Int32Array(BUCKETS).fill(-1);
  const next = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const position = (values[i] - from) * perUnit;
    const bucket = position >= BUCKETS ? BUCKETS - 1 : position > 0 ? position | 0 : 0;
    masses[bucket] += weights[i];
    next[i] = heads[bucket];
    heads[bucket] = i;
  }
  const last = masses.findLastIndex((mass) => mass > 0);
  return shares.map((share) => {
    let [bucket, rest] = [0, share];
    while (bucket < last && masses[bucket] < rest) rest -= masses[bucket++];
    const members: number[] = [];
    for (let i = heads[bucket]; i >= 0; i = next[i]) members.push(i);
    members.sort((a, b) => values[a] - values[b] || 0);
    let at = 0;
    while (at < members.length - 1 && weights[members[at]] < rest) rest -= weights[members[at++]];
    return values[members[at]];
  });
}

/** The mean with the central 95%. The median stands in where infinite or far values leave no useful mean. */
export function posteriorEstimate(values: Float64Array, weights: Float64Array): Estimate {
  const [lower, median, upper] = weightedQuantiles(values, weights, [0.025, 0.5, 0.975]);
  let mass = 0;
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    mass += weights[i];
    total += weights[i] * values[i];
  }
  const mean = total / mass;
  const useful = Number.isFinite(upper - lower) && mean > lower && mean < upper;
  return estimateOf(useful ? mean : median, lower, upper);
}

/**
 * The percentile interval of bootstrap values, widened to take in the bias-corrected one. The correction alone
 * overshoots when the lapse rate is estimated at 0, where every refit can only err one way.
 */
export function bootstrapEstimate(estimate: number, values: Float64Array, weights: Float64Array): Estimate {
  let below = 0;
  for (let i = 0; i < values.length; i++) {
    below += values[i] < estimate ? weights[i] : values[i] === estimate ? weights[i] / 2 : 0;
  }
  // A larger correction would rest on a handful of resamples.
  const bias = normalQuantile(clamp(below, 0.25, 0.75));
  const shares = [Math.min(2 * bias, 0) - Z_95, Math.max(2 * bias, 0) + Z_95].map(normalCdf);
  const [lower, upper] = weightedQuantiles(values, weights, shares);
  return estimateOf(estimate, Math.min(lower, estimate), Math.max(upper, estimate));
}

/** The indices of `count` equally likely draws, in their order, by systematic resampling. */
export function evenIndices(weights: Float64Array, count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let k = 0, i = 0, passed = weights[0]; k < count; k++) {
    while (passed < (k + 0.5) / count && i < weights.length - 1) passed += weights[++i];
    indices[k] = i;
  }
  return indices;
}
