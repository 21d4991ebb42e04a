import { fromUnit } from "../model/parameter.ts";
import { solveDamped } from "../numeric/cholesky.ts";
import { clamp } from "../numeric/elementary.ts";
import type { Maximum } from "../numeric/maximise.ts";
import { Z_95 } from "../numeric/normal.ts";
import { type Estimate, estimateOf } from "../support/result.ts";
import { climb } from "./climb.ts";
import type { Likelihood } from "./likelihood.ts";
import { heightAt, likelihoodObjective, pointOf, valuesAt } from "./objective.ts";

/** Within this share of its range from a bound, an estimate is at the bound. */
const NEAR_BOUND = 1e-3;
/** A profile that falls by less than this over a tenth of the range is a ridge. */
const FLAT = 0.01;
/** An end is interpolated from a point whose likelihood root is this close to 1.96. */
const CLOSE_ENOUGH = 0.04;
/** Or it is taken from further off, if the root there proves to be this close. */
const CONFIRMED = 0.015;
/** A log-likelihood that is higher by this much belongs to another peak. */
const HIGHER = 0.02;
const MOST_POINTS = 14;

export interface ParameterProfile {
  /** The maximum-likelihood value and its 95% profile interval, which ends at a bound if it reaches one. */
  estimate: Estimate;
  atBound: boolean;
  /** False when the interval is the whole range, or the likelihood is flat along a ridge. */
  identified: boolean;
}

export interface Profiles {
  /** In the order of the likelihood's `names`. */
  profiles: ParameterProfile[];
  /** Values that fit better than those given, if the profiles came upon any. Climb from them and profile again. */
  higher?: number[];
}

/** A point on a profile: how far the held parameter has moved, and the root of twice the fall in log-likelihood. */
interface Mark {
  distance: number;
  root: number;
  point: Float64Array;
}

interface Walk {
  likelihood: Likelihood;
  /** The highest log-likelihood known. */
  top: number;
  from: Required<Maximum>;
  index: number;
  direction: 1 | -1;
  /** Hears of every point on the profile. */
  seen(reached: Maximum): void;
}

export function isAtBound(place: number): boolean {
  return place < NEAR_BOUND || place > 1 - NEAR_BOUND;
}

/** By the quadratic model: the parameter's SD, and how the others follow it. */
function ridgeOf({ point, curvature }: Required<Maximum>, index: number): { sd: number; follow: number[] } {
  const follow = Array.from(point, (_, i): number => (i === index ? 1 : 0));
  const free = [...point.keys()].filter((i) => i === index || !isAtBound(point[i]));
  // The damping stands for the cube itself, which no SD can exceed.
  const column = solveDamped(curvature, follow, free, 12);
  const variance = column[free.indexOf(index)];
  for (const [k, i] of free.entries()) follow[i] = column[k] / variance;
  return { sd: Math.sqrt(variance), follow };
}

/** The distance at which the line through two marks reaches 1.96. */
function crossing(a: Mark, b: Mark): number {
  return a.distance + ((Z_95 - a.root) * (b.distance - a.distance)) / (b.root - a.root);
}

/** Climbs with the parameter held, from the better of two guesses at where the others belong. */
function visit(walk: Walk, distance: number, inside: Mark, follow: number[]): Mark {
  const { likelihood, index, direction, from, top } = walk;
  const held = clamp(from.point[index] + direction * distance, 0, 1);
  const guesses = [inside.point.map((x, i) => clamp(x + follow[i] * (held - inside.point[index]), 0, 1)), inside.point];
  const [ahead, still] = guesses.map((guess) => guess.with(index, held));
  const aheadHeight = heightAt(likelihood, ahead);
  const start = top - aheadHeight < Z_95 ** 2 || aheadHeight >= heightAt(likelihood, still) ? ahead : still;
  const reached = climb(likelihood, start, { held: index, tolerance: 1e-3, maxIterations: 60 });
  walk.seen(reached);
  return { distance, root: Math.sqrt(2 * Math.max(0, top - reached.value)), point: reached.point };
}

/** The point at `distance` on the line through two marks, which costs one evaluation where a climb costs dozens. */
function probe({ likelihood, top }: Walk, a: Mark, b: Mark, distance: number): Mark {
  const share = (distance - a.distance) / (b.distance - a.distance);
  const point = a.point.map((x, i) => clamp(x + share * (b.point[i] - x), 0, 1));
  return { distance, root: Math.sqrt(2 * (top - heightAt(likelihood, point))), point };
}

/**
 * One end of an interval, on the unit scale. The likelihood root is nearly linear in the parameter, so secants from
 * the quadratic model's guess find it in two or three constrained climbs.
 */
function findEnd(walk: Walk): number {
  const { from, index, direction, top } = walk;
  const room = direction > 0 ? 1 - from.point[index] : from.point[index];
  const placeAt = (distance: number): number =>
    distance >= room ? Math.max(direction, 0) : from.point[index] + direction * distance;
  let { sd, follow } = ridgeOf(from, index);
  let inside: Mark = { distance: 0, root: Math.sqrt(2 * Math.max(0, top - from.value)), point: from.point };
  let outside: Mark | undefined;
  let last = inside;
  let distance = Math.min(Z_95 * sd, 0.2, room);
  for (let count = 0; count < MOST_POINTS && inside.distance < room; count++) {
    const mark = visit(walk, distance, inside, follow);
    const secant = crossing(last, mark);
    const stretch = Math.abs(secant - distance) / distance;
    if (Math.abs(mark.root - Z_95) < CLOSE_ENOUGH && stretch < 0.1) return placeAt(secant);
    const probed = stretch < 0.25 && secant < room ? probe(walk, last, mark, secant) : undefined;
    if (probed && Math.abs(probed.root - Z_95) < CONFIRMED) return placeAt(crossing(mark, probed));
    if (mark.root > Z_95) outside = mark;
    else {
      const moved = mark.point[index] - inside.point[index];
      follow = Array.from(mark.point, (x, i) => (x - inside.point[i]) / moved);
      inside = mark;
    }
    last = mark;
    if (outside) {
      const width = outside.distance - inside.distance;
      const guess = secant > inside.distance && secant < outside.distance ? secant : crossing(inside, outside);
      const margin = (count < 2 ? 0.02 : 0.15) * width;
      distance = clamp(guess, inside.distance + margin, outside.distance - margin);
    } else distance = Math.min(secant > distance ? secant : 1, 3 * distance, distance + 0.3, room);
  }
  return placeAt(outside ? crossing(inside, outside) : room);
}

function peakAt(likelihood: Likelihood, values: ArrayLike<number>): Required<Maximum> {
  const objective = likelihoodObjective(likelihood);
  const point = pointOf(likelihood, values);
  const value = objective.value(point);
  return { point, value, converged: true, curvature: objective.slope(point).curvature };
}

/**
 * 95% profile-likelihood intervals around the maximum at `values`: each holds the values at which, with the other
 * parameters refitted, the log-likelihood is within 1.92 of its maximum. Those of `otherPeaks` that come that close
 * widen the intervals to cover them.
 */
export function profileIntervals(
  likelihood: Likelihood,
  values: ArrayLike<number>,
  otherPeaks: readonly ArrayLike<number>[] = [],
): Profiles {
  const [best, ...others] = [values, ...otherPeaks].map((peak) => peakAt(likelihood, peak));
  const top = best.value;
  const peaks = [best, ...others.filter(({ value }) => top - value < Z_95 ** 2 / 2)];
  let highest: Maximum = best;
  const profiles = likelihood.parameters.map((parameter, index): ParameterProfile => {
    let flat = false;
    const seen = (reached: Maximum): void => {
      if (reached.value > highest.value) highest = reached;
      flat ||= top - reached.value < FLAT && Math.abs(reached.point[index] - best.point[index]) >= 0.1;
    };
    const [lower, upper] = ([-1, 1] as const).map((direction) =>
      peaks.reduce((end, from) => {
        if (from !== best && direction * (from.point[index] - end) <= 0) return end;
        return findEnd({ likelihood, top, from, index, direction, seen });
      }, best.point[index]),
    );
    const atBound = isAtBound(best.point[index]);
    const value = values[index];
    return {
      estimate: estimateOf(
        value,
        Math.min(value, fromUnit(parameter, lower)),
        Math.max(value, fromUnit(parameter, upper)),
      ),
      atBound,
      identified: !(lower <= 0 && upper >= 1) && (atBound || !flat),
    };
  });
  return { profiles, higher: highest.value > top + HIGHER ? valuesAt(likelihood, highest.point) : undefined };
}
