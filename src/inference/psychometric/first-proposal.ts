import { sum } from "d3-array";
import { invertSymmetric } from "../../numeric/cholesky.ts";
import { clamp } from "../../numeric/elementary.ts";
import type { Blocks } from "./beta-binomial.ts";
import type { Peak } from "./maximum.ts";
import { heightAt, type Model } from "./model.ts";
import { Climber } from "./newton.ts";
import type { Prior } from "./prior.ts";
import { type Component, componentOf, type Proposal } from "./proposal.ts";

export type Coordinate = "scale" | "location" | "gap" | "floor" | "overdispersion";

interface Sampling {
  model: Model;
  prior: Prior;
  peak: Peak;
  blocks: Blocks;
  coordinates: Coordinate[];
}

/** A centre and a spread on each coordinate. */
type Guesses = Record<Coordinate, number[]>;

/** The overdispersion that would account for Pearson's chi-square, and how much it inflates variances. */
function excessScatter({ blocks, model, peak }: Sampling): { inflation: number; value: number; error: number } {
  const { x, yes, total, repeats } = blocks;
  const repeated = [...x.keys()].filter((i) => total[i] > 1);
  const count = sum(repeated, (i) => repeats[i]);
  const size = sum(repeated, (i) => repeats[i] * (total[i] - 1)) / count || 1;
  const pearson = sum(repeated, (i) => {
    const p = heightAt(model, peak.curve, x[i]);
    return (repeats[i] * (yes[i] - total[i] * p) ** 2) / (total[i] * p * (1 - p) + 0.25);
  });
  const squared = model.overdispersion === undefined ? (pearson / Math.max(count - 2, 1) - 1) / size : 0;
  const value = model.overdispersion ?? Math.sqrt(clamp(squared, 0, 0.3));
  const inflation = 1 + size * value * value;
  const noise = (inflation * Math.sqrt(2 / Math.max(count, 1))) / size;
  return { inflation, value, error: Math.min(Math.sqrt(value * value + noise) - value, 0.1) };
}

/** On the cube root of a rate. */
function rateGuess(value: number, error: number): number[] {
  const [low, high] = [Math.cbrt(Math.max(value - error, error / 6)), Math.cbrt(value + 2 * error)];
  return [(low + high) / 2, (high - low) / 2];
}

/** From the curvature of the binomial likelihood near its peak, held in by the spread of the prior. */
function guessPosterior(problem: Sampling): Guesses {
  const { prior, peak, model } = problem;
  const range = prior.highest - prior.lowest;
  let { location, scale } = peak.curve;
  if (model.scale === undefined) scale = clamp(scale, 1.5 * prior.finest, 2 * prior.broadest);
  if (model.location === undefined) location = clamp(location, prior.lowest - range / 4, prior.highest + range / 4);
  const climber = new Climber(peak.counts, model, { ...peak.curve, location, scale });
  climber.evaluate(true);
  const [aa, ab, bb, floorInformation, gapInformation] = [0, 1, 6, 12, 18].map((at) => climber.system[at]);
  const { inflation, value, error } = excessScatter(problem);
  // From intercept and slope to log scale and location.
  const unit = 1 / (scale * scale * inflation);
  const cross = unit * (ab - location * aa);
  const [[scaleVariance], [, locationVariance]] = invertSymmetric([
    [Math.max(unit * (bb - 2 * location * ab + location * location * aa), 0) + 2, cross],
    [cross, unit * aa + 8 / range ** 2],
  ]);
  const rateError = (information: number): number => 1.5 / Math.sqrt(information / inflation + 300);
  return {
    scale: [Math.log(scale), 1.3 * Math.sqrt(scaleVariance)],
    location: [location, 1.2 * Math.sqrt(locationVariance)],
    gap: rateGuess(peak.curve.gap, rateError(gapInformation)),
    floor: rateGuess(peak.curve.floor, rateError(floorInformation)),
    overdispersion: rateGuess(value, error / 1.5),
  };
}

/** Where sampling starts, and a vague component for the broad curves that strong overdispersion would allow. */
export function firstProposals(problem: Sampling): { start: Proposal; vague: Component } {
  const { coordinates, prior } = problem;
  const component = (share: number, guesses: Guesses, stretch: number): Component =>
    componentOf(
      share,
      coordinates.map((name) => guesses[name][0]),
      coordinates.map((name) => coordinates.map((other) => (name === other ? (stretch * guesses[name][1]) ** 2 : 0))),
    );
  const near = guessPosterior(problem);
  const broad: Guesses = {
    scale: [(near.scale[0] + Math.log(1.5 * prior.broadest)) / 2, 0.6],
    location: [near.location[0], (prior.highest - prior.lowest) / 5],
    gap: [0.36, 0.11],
    floor: [0.36, 0.11],
    overdispersion: [0.58, 0.12],
  };
  const vague = component(0.125, broad, 1);
  return { start: [component(0.625, near, 0.9), component(0.25, near, 2), vague], vague };
}
