import { greatest } from "d3-array";
import type { ParameterValues } from "../model/observer.ts";
import { plausibleUnitRange } from "../model/parameter.ts";
import { countTrials, type Trials } from "../model/trials.ts";
import { dot } from "../numeric/elementary.ts";
import type { Maximum } from "../numeric/maximise.ts";
import { createRandom, type Random } from "../numeric/random.ts";
import { climb, type Fit, fitAt } from "./climb.ts";
import { createLikelihood, type Likelihood } from "./likelihood.ts";
import { heightAt, namedPoint, pointOf } from "./objective.ts";

export interface SearchOptions {
  random?: Random;
  /** Promising starts, such as the peaks of a rival model. A parameter left out starts at its typical value. */
  seeds?: readonly Partial<ParameterValues>[];
  /** The peaks of models that this one contains. Each is a start if nothing higher is found. */
  limits?: readonly Partial<ParameterValues>[];
  /** Starts spread over the ranges. By default there are more, the more the climbs disagree. */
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
/** Spread starts come in batches, each of which covers the ranges. */
const BATCH = 6;
const MOST_BATCHES = 6;
/** A peak this far below the best is no rival to it. */
const CONTENDING = 15;
const LEAST_SAMPLE = 600;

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
  return Array.from({ length: count }, (_, k) => {
    const candidates = pools[k % 2].splice(0, CANDIDATES);
    return greatest(candidates, (point) => heightAt(likelihood, point)) ?? candidates[0];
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
function explore(likelihood: Likelihood, start: Float64Array, found: Found[], climbs = 1): void {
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
  if (known) known.climbs += climbs;
  else found.push({ ...reached, climbs });
  found.sort((a, b) => b.value - a.value);
}

/** Whether to stop: the climbs agree, or there have been more of them and several have reached the best peak. */
function isSettled([best, ...others]: Found[], batches: number): boolean {
  const rivals = others.filter(({ value, climbs }) => climbs > 1 || value > best.value - CONTENDING);
  return best.climbs >= 3 && (rivals.length === 0 || batches > 1);
}

function exploreWidely(
  likelihood: Likelihood,
  { random = createRandom(1), seeds = [], starts }: SearchOptions,
): Found[] {
  const found: Found[] = [];
  for (const seed of seeds.length > 0 ? seeds : [{}]) explore(likelihood, namedPoint(likelihood, seed), found);
  for (let batches = 1; likelihood.names.length > 0; batches++) {
    for (const start of spreadStarts(likelihood, starts ?? BATCH, random)) explore(likelihood, start, found);
    if (starts !== undefined || batches === MOST_BATCHES || isSettled(found, batches)) break;
  }
  return found;
}

/** Every so many trials, if there are so many distinct conditions that this saves most of the work. */
function thinned(trials: Trials): Trials | undefined {
  const total = countTrials(trials);
  const share = Math.max(LEAST_SAMPLE, 10 * Math.sqrt(total)) / total;
  let passed = 0;
  const sample = trials.map((condition) => {
    const counts = condition.counts.map((count) => {
      passed += count;
      return Math.round(passed * share) - Math.round((passed - count) * share);
    });
    const isKept = (_: number, k: number): boolean => counts[k] > 0;
    return { ...condition, responses: condition.responses.filter(isKept), counts: counts.filter(isKept) };
  });
  const kept = sample.filter(({ counts }) => counts.length > 0);
  return 2.5 * kept.length < trials.length ? sample : undefined;
}

/** The true peaks that lie near the contending peaks of a cheaper stand-in for the likelihood. */
function refine(likelihood: Likelihood, rough: Found[]): Found[] {
  const found: Found[] = [];
  for (const { point, value, climbs } of rough) {
    if (value > rough[0].value - CONTENDING) explore(likelihood, point, found, climbs);
    else found.push({ point, value: heightAt(likelihood, point), converged: false, climbs });
  }
  return found.sort((a, b) => b.value - a.value);
}

/** Maximum likelihood where there may be several peaks. */
export function searchLikelihood(likelihood: Likelihood, options: SearchOptions = {}): Search {
  const { observer, trials, design } = likelihood;
  const sample = options.starts === undefined ? thinned(trials) : undefined;
  const quick = observer.draft ? { ...observer, predict: observer.draft } : observer;
  const standIn = sample || observer.draft ? createLikelihood(quick, sample ?? trials, design) : undefined;
  const found = standIn ? refine(likelihood, exploreWidely(standIn, options)) : exploreWidely(likelihood, options);
  // A sample may lead to a plateau, where an effect that only all the trials reveal has no slope to climb.
  if (sample) explore(likelihood, namedPoint(likelihood, options.seeds?.[0] ?? {}), found);
  for (const point of (options.limits ?? []).map((limit) => namedPoint(likelihood, limit))) {
    if (heightAt(likelihood, point) > found[0].value + SAME_HEIGHT) explore(likelihood, point, found);
  }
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
