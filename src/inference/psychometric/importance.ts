import { dot } from "../../numeric/elementary.ts";
import { weightedQuantiles } from "./intervals.ts";
import { type Component, LEADING, type Proposal, proposalLike, spreadPoints, type WeightedPoints } from "./proposal.ts";
import { STRIDE } from "./sobol.ts";

export interface Target {
  /** The log of an unnormalised density, at the point that starts at `offset`. */
  logDensity(points: Float64Array, offset: number): number;
  /** Spread over all that is plausible before the data, to find any far tail. */
  readonly vague: Component;
}

export interface ImportanceSample extends WeightedPoints {
  /** The log of the target's integral, up to a constant that depends on the dimension alone. */
  logEvidence: number;
  /** The number of independent draws that the sample is worth. */
  effectiveSize: number;
}

const [FIRST_PILOT, LAST_PILOT] = [256, 512];
const MOST_PILOTS = 25;
/** A proposal will do once its points are worth this share of their number. */
const FAIR_EFFICIENCY = 0.2;
/** A proposal is never shaped on fewer points than this; the largest weights are levelled to reach it. */
const FEWEST_POINTS = 24;
const MOST_DOUBLINGS = 3;
/** For independent points; evenly spread ones err by about a third of it. */
const LARGEST_END_ERROR = 0.035;

function weigh(target: Target, proposal: Proposal, count: number): ImportanceSample {
  const { points, densities } = spreadPoints(proposal, count);
  const weights = new Float64Array(count);
  let peak = -Number.MAX_VALUE;
  for (let i = 0; i < count; i++) {
    weights[i] = target.logDensity(points, i * STRIDE);
    if (weights[i] > peak) peak = weights[i];
  }
  let total = 0;
  for (let i = 0; i < count; i++) {
    // Kept above 0 inside the bounds, so that a proposal far from the peak still learns which way to go.
    const drop = weights[i] - peak;
    weights[i] = drop > -100 ? Math.exp(drop) / densities[i] : drop > -Number.MAX_VALUE ? 1e-90 / -drop : 0;
    total += weights[i];
  }
  for (let i = 0; i < count; i++) weights[i] /= total;
  return { points, weights, logEvidence: peak + Math.log(total / count), effectiveSize: 1 / dot(weights, weights) };
}

/** The proposal that a sample suggests for the next one. */
export function nextProposal({ vague }: Target, { points, weights, effectiveSize }: ImportanceSample): Proposal {
  if (effectiveSize >= FEWEST_POINTS) return proposalLike({ points, weights }, vague);
  const sorted = weights.filter((weight) => weight > 0).sort();
  const cap = sorted[Math.max(sorted.length - FEWEST_POINTS, 0)];
  return proposalLike({ points, weights: weights.map((weight) => Math.min(weight / cap, 1)) }, vague);
}

/** Reshapes a rough proposal on small samples until it suits the target. */
export function adapt(target: Target, start: Proposal): Proposal {
  let proposal = start;
  for (let round = 0; round < MOST_PILOTS; round++) {
    const pilot = weigh(target, proposal, FIRST_PILOT);
    proposal = nextProposal(target, pilot);
    if (pilot.effectiveSize > FAIR_EFFICIENCY * FIRST_PILOT) break;
  }
  return nextProposal(target, weigh(target, proposal, LAST_PILOT));
}

/** The larger standard error of the ends of a coordinate's 95% interval, over its length, for independent points. */
function endError({ points, weights }: WeightedPoints, axis: number): number {
  const values = new Float64Array(weights.length);
  for (let i = 0; i < values.length; i++) values[i] = points[i * STRIDE + axis];
  const [first, lower, second, third, upper, last] = weightedQuantiles(
    values,
    weights,
    [0.01, 0.025, 0.04, 0.96, 0.975, 0.99],
  );
  let below = 0;
  let above = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] <= second) below += weights[i] * weights[i];
    if (values[i] >= third) above += weights[i] * weights[i];
  }
  return Math.max(Math.sqrt(below) * (second - first), Math.sqrt(above) * (last - third)) / 0.03 / (upper - lower);
}

/** Whether the ends of the leading coordinates' intervals are precise enough to report. */
export function hasSharpEnds(sample: ImportanceSample, { vague }: Target): boolean {
  return vague.mean.slice(0, LEADING).every((_, axis) => endError(sample, axis) < LARGEST_END_ERROR);
}

/** A quasi-Monte Carlo importance sample of `count` points, or of more while it is uneven or fails `suffices`. */
export function sampleTarget(
  target: Target,
  proposal: Proposal,
  count: number,
  suffices?: (sample: ImportanceSample, target: Target) => boolean,
): ImportanceSample {
  let sample = weigh(target, proposal, count);
  for (let round = 1; round <= MOST_DOUBLINGS; round++) {
    if (sample.effectiveSize > FAIR_EFFICIENCY * count && (suffices?.(sample, target) ?? true)) break;
    const next = nextProposal(target, sample);
    sample = weigh(target, sample.effectiveSize > FEWEST_POINTS ? next : adapt(target, next), count << round);
  }
  return sample;
}
