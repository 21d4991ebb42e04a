import { clamp } from "../../numeric/elementary.ts";
import { condense, MOST_LEVELS } from "./condense.ts";
import type { Counts, Observations } from "./counts.ts";
import type { Curve, Model } from "./model.ts";
import { Climber, climb } from "./newton.ts";
import { bestStep } from "./rivals.ts";

/** The curve of greatest binomial likelihood. */
export interface Peak {
  curve: Curve;
  logLikelihood: number;
  /** The counts on which it was found: condensed, if the levels are many. */
  counts: Counts;
}

/** One function's data and model, with their peak. */
export interface Problem {
  data: Observations;
  /** With the gap fixed, if it is shared. */
  model: Model;
  peak: Peak;
}

/** A later start must gain this much to replace an earlier one, so that ties go to the shallower, rising curve. */
const TIE = 1e-7;
/** A direction this far behind after one climb is given up. */
const HOPELESS = 30;
/** The gaps from which a shared one is climbed, as shares of its range. */
const SHARED_STARTS = [0.02, 0.1, 0.3];

function climbFrom(counts: Counts, data: Observations, model: Model, start: Curve): Peak {
  const climber = new Climber(counts, model, {
    location: model.location === undefined ? start.location : 0,
    scale: model.scale === undefined ? start.scale : model.scale / data.unit,
    floor: model.floor ?? start.floor,
    gap: model.gap ?? start.gap,
    falling: start.falling,
  });
  const logLikelihood = climb([climber], model);
  return { curve: climber.curve, logLikelihood, counts };
}

const higher = <Found extends { logLikelihood: number }>(first: Found, second: Found): Found =>
  second.logLikelihood > first.logLikelihood + TIE ? second : first;

/** With lapses, a shallow curve and a steep one may both be peaks, so the climbs start from several. */
export function searchCounts(counts: Counts, data: Observations, model: Model): Peak {
  const { direction } = model.options;
  const middle = (data.lowest + data.highest) / 2;
  const firsts = (direction ? [direction === "falling"] : [false, true]).map((falling) =>
    climbFrom(counts, data, model, { location: middle, scale: 0.3, floor: 0.01, gap: 0.01, falling }),
  );
  const leader = firsts.reduce(higher).logLikelihood;
  const peaks = firsts.flatMap((first) => {
    const step = bestStep(counts, model, first.curve.falling);
    if (Math.max(first.logLikelihood, step.logLikelihood) < leader - HOPELESS) return [];
    const location = clamp(step.location, data.lowest, data.highest);
    const rates = { floor: Math.max(step.floor / 2, 0.005), gap: Math.max(step.gap / 2, 0.005) };
    const starts = [
      { ...step, ...rates, location, scale: Math.max(Math.min(first.curve.scale, 0.3) / 2, step.scale) },
      { ...step, location, floor: Math.max(step.floor, 0.005), gap: Math.max(step.gap, 0.005) },
    ];
    return [first, ...starts.map((start) => climbFrom(counts, data, model, start))];
  });
  return peaks.reduce(higher);
}

/** Maximum likelihood for one function. Many levels are condensed around the curve, which is refined in turn. */
export function findPeak(data: Observations, model: Model): Peak {
  const { pooled } = data;
  if (pooled.x.length <= MOST_LEVELS) return searchCounts(pooled, data, model);
  let near: Curve = { location: pooled.x[pooled.x.length >> 1], scale: 0.01, floor: 0, gap: 0, falling: false };
  for (let round = 0; ; round++) {
    const peak = searchCounts(condense(pooled, near), data, model);
    const { location, scale } = peak.curve;
    const settled = Math.abs(location - near.location) < scale && near.scale < 1.5 * scale;
    if ((round > 0 && settled) || round === 5) return peak;
    near = peak.curve;
  }
}

/** Maximum likelihood for functions that share their lapse rate. */
export function findSharedPeaks(sets: readonly Observations[], model: Model): Peak[] {
  const alone = sets.map((data) => findPeak(data, model));
  const tries = SHARED_STARTS.map((share) => {
    const held = { ...model, gap: share * model.highestRate };
    const climbers = alone.map(
      ({ counts }, c) => new Climber(counts, model, searchCounts(counts, sets[c], held).curve),
    );
    return { climbers, logLikelihood: climb(climbers, model) };
  });
  return tries.reduce(higher).climbers.map(({ curve, logLikelihood, counts }) => ({ curve, logLikelihood, counts }));
}
