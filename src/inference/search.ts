import { greatest } from "d3-array";
import type { ParameterValues } from "../model/observer.ts";
import { plausibleUnitRange } from "../model/parameter.ts";
import { dot } from "../numeric/elementary.ts";
import type { Maximum } from "../numeric/maximise.ts";
import { createRandom, type Random } from "../numeric/random.ts";
import { climb, type Fit, fitAt } from "./climb.ts";
import type { Likelihood } from "./likelihood.ts";
import { namedPoint, pointOf, valuesAt } from "./objective.ts";

export interface SearchOptions {
  random?: Random;
  /** Promising starts, such as the peaks of a rival model. A parameter left out starts at its typical value. */
  seeds?: readonly Partial<ParameterValues>[];
  /** Starts spread over the ranges. */
  starts?: number;
}

export interface Peak {
  parameters: Record<string, number>;
  values: number[];
  logLikelihood: number;
}

export interface Search {
  fit: Fit;
  /** The distinct peaks that were found, best first. */
  peaks: Peak[];
}

interface Found extends Maximum {
  /** The climbs that led to it. */
  climbs: number;
}

/** Peaks whose log-likelihoods are this close count as one. */
const SAME_HEIGHT = 0.01;
const EXPLORING_TOLERANCE = 1e-3;
const FINAL_TOLERANCE = 1e-7;
/** Each start is the best of this many points, since scoring one costs a hundredth of a climb. */
const CANDIDATES = 4;

/** `count` points, one in each of as many slices of every axis. */
function latinHypercube(ranges: (readonly [number, number])[], count: number, random: Random): Float64Array[] {
  const axes = ranges.map(([from, to]) =>
    Array.from({ length: count }, (_, slice) => ({
      place: from + ((to - from) * (slice + random.uniform())) / count,
      order: random.uniform(),
    })).sort((a, b) => a.order - b.order),
  );
  return Array.from({ length: count }, (_, k) => Float64Array.from(axes, (axis) => axis[k].place));
}

/** Starts that take turns between the plausible ranges and the whole ones. */
function spreadStarts(likelihood: Likelihood, count: number, random: Random): Float64Array[] {
  const { parameters } = likelihood;
  const pools = [parameters.map(plausibleUnitRange), parameters.map(() => [0, 1] as const)].map((ranges) =>
    latinHypercube(ranges, CANDIDATES * Math.ceil(count / 2), random),
  );
  const height = (point: Float64Array): number => likelihood.logLikelihood(valuesAt(likelihood, point));
  return Array.from({ length: count }, (_, k) => {
    const candidates = pools[k % 2].splice(0, CANDIDATES);
    return greatest(candidates, height) ?? candidates[0];
  });
}

/** Whether a climb's next step lands on a known peak, at that peak's height. */
function leadsTo({ point, value, curvature }: Maximum, here: Maximum, step: Float64Array, gain: number): boolean {
  if (!curvature || here.value > value || here.value < value - 1 || Math.abs(here.value + gain - value) > 0.2)
    return false;
  const miss = point.map((x, i) => here.point[i] + step[i] - x);
  const bent = curvature.map((row) => dot(row, miss));
  return dot(miss, bent) + 10 * dot(miss, miss) < 0.5;
}

/** Climbs from `start` and files the outcome in `found`, best first. A climb ends as soon as its peak is known. */
function explore(likelihood: Likelihood, start: Float64Array, found: Found[]): void {
  let known: Found | undefined;
  const giveUp = (here: Maximum, step: Float64Array, gain: number): boolean => {
    known = found.find((peak) => leadsTo(peak, here, step, gain));
    const behind = found.length > 0 ? found[0].value - here.value : 0;
    return known !== undefined || (behind > 10 && gain < behind / 2000);
  };
  const reached = climb(likelihood, start, {
    tolerance: EXPLORING_TOLERANCE,
    maxIterations: likelihood.observer.rough ? undefined : 100,
    giveUp,
  });
  known ??= found.find(({ value }) => Math.abs(value - reached.value) < SAME_HEIGHT);
  if (known) known.climbs++;
  else found.push({ ...reached, climbs: 1 });
  found.sort((a, b) => b.value - a.value);
}

/** Maximum likelihood where there may be several peaks. */
export function searchLikelihood(likelihood: Likelihood, options: SearchOptions = {}): Search {
  const { random = createRandom(1), seeds = [], starts = 12 } = options;
  const found: Found[] = [];
  for (const seed of [...seeds, {}]) explore(likelihood, namedPoint(likelihood, seed), found);
  for (const start of spreadStarts(likelihood, starts, random)) explore(likelihood, start, found);
  const best = climb(likelihood, found[0].point, { tolerance: FINAL_TOLERANCE });
  const climbs = found.reduce((total, peak) => total + peak.climbs, 0);
  const peaks = [best, ...found.slice(1)].map((peak) => {
    const { parameters, values, logLikelihood } = fitAt(likelihood, peak, 0, 0);
    return { parameters, values, logLikelihood };
  });
  return { fit: fitAt(likelihood, best, climbs, found[0].climbs), peaks };
}

/** The search with one more climb, from `values`, as when a profile has come upon higher ground. */
export function includePeak(likelihood: Likelihood, { fit, peaks }: Search, values: ArrayLike<number>): Search {
  const reached = climb(likelihood, pointOf(likelihood, values), { tolerance: FINAL_TOLERANCE });
  const best = fitAt(likelihood, reached, fit.starts + 1, 1);
  return { fit: best, peaks: [best, ...peaks] };
}
