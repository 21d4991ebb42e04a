import type { Random } from "../../numeric/random.ts";
import { coarsen } from "./condense.ts";
import type { Problem } from "./maximum.ts";
import { blankDraws, type Draws, heightAt, type Model } from "./model.ts";
import { Climber, climb } from "./newton.ts";

const DEFAULT_RESAMPLES = 1000;
/** Past this many levels, neighbours are simulated together. */
const MOST_SIMULATED_LEVELS = 100;
/** A refit is within a hundredth of a standard error of its peak. */
const REFIT_TOLERANCE = 1e-4;

function drawCount(trials: number, probability: number, random: Random): number {
  if (trials > 24) return random.binomial(trials, probability);
  // Inversion takes one random number, where the general method takes many.
  const rarer = Math.min(probability, 1 - probability);
  let mass = (1 - rarer) ** trials;
  let count = 0;
  for (let rest = random.uniform() - mass; rest > 0 && count < trials; rest -= mass) {
    mass *= (rarer * (trials - count)) / ((1 - rarer) * ++count);
  }
  return rarer === probability ? count : trials - count;
}

/** The parametric bootstrap: refits to experiments simulated from the peaks, which share their lapse rate. */
export function bootstrap(problems: readonly Problem[], model: Model, random: Random): Draws[] {
  const peaks = problems.map(({ peak }) => peak);
  const { resamples = DEFAULT_RESAMPLES } = model.options;
  const climbers = problems.map(({ data: { pooled } }, c) => {
    const design = pooled.x.length > MOST_SIMULATED_LEVELS ? coarsen(pooled, peaks[c].curve) : pooled;
    return new Climber({ ...design, yes: design.yes.slice() }, model, peaks[c].curve);
  });
  const heights = climbers.map(({ counts }, c) => counts.x.map((x) => heightAt(model, peaks[c].curve, x)));
  const draws = problems.map(() => blankDraws(resamples));
  for (let draw = 0; draw < resamples; draw++) {
    for (const [c, climber] of climbers.entries()) {
      const { yes, total } = climber.counts;
      for (let i = 0; i < yes.length; i++) yes[i] = drawCount(total[i], heights[c][i], random);
      climber.moveTo(peaks[c].curve);
    }
    climb(climbers, model, REFIT_TOLERANCE);
    for (const [c, { curve }] of climbers.entries()) {
      draws[c].location[draw] = curve.location;
      draws[c].scale[draw] = curve.scale;
      draws[c].floor[draw] = curve.floor;
      draws[c].gap[draw] = curve.gap;
      draws[c].weights[draw] = 1 / resamples;
    }
  }
  return draws;
}
