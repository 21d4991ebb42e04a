import { BlockLikelihood, type Blocks, blocksOf } from "./beta-binomial.ts";
import { type Coordinate, firstProposals } from "./first-proposal.ts";
import { adapt, hasSharpEnds, sampleTarget, type Target } from "./importance.ts";
import type { Peak, Problem } from "./maximum.ts";
import { blankDraws, type Curve, type Draws, hasFreeFloor, type Model } from "./model.ts";
import { locationDensity, type Prior, rateDensity, scaleDensity } from "./prior.ts";
import type { Component, Proposal, WeightedPoints } from "./proposal.ts";
import { STRIDE } from "./sobol.ts";

const SAMPLE_SIZE = 2048;
/** The whole sample when every parameter is fixed. */
export const SINGLE_POINT: WeightedPoints = { points: new Float64Array(0), weights: Float64Array.of(1) };

/**
 * One function's posterior. Its coordinates are the free ones among the log scale, the location, and the cube roots
 * of the gap, floor and overdispersion, on which distributions that pile up at 0 are nearly Gaussian.
 */
export class Posterior implements Target {
  readonly peak: Peak;
  readonly model: Model;
  readonly blocks: Blocks;
  readonly coordinates: Coordinate[];
  /** Holds the fixed parameters, and the free ones of the point last read. */
  readonly curve: Curve;
  readonly start: Proposal;
  readonly vague: Component;
  private overdispersion: number;
  private readonly likelihood: BlockLikelihood;
  /** The place of each parameter among the coordinates, or -1. */
  private readonly place: Record<Coordinate, number>;

  constructor(
    { data, peak, model }: Problem,
    readonly prior: Prior,
  ) {
    this.peak = peak;
    this.model = model;
    this.blocks = blocksOf(data, peak);
    this.likelihood = new BlockLikelihood(this.blocks, model.sigmoid);
    this.curve = { ...peak.curve };
    this.overdispersion = model.overdispersion ?? 0;
    const free = {
      scale: model.scale === undefined,
      location: model.location === undefined,
      gap: model.gap === undefined,
      floor: hasFreeFloor(model),
      // Single trials say nothing about it.
      overdispersion: model.overdispersion === undefined && this.blocks.total.some((trials) => trials > 1),
    };
    const names = Object.keys(free) as Coordinate[];
    this.coordinates = names.filter((name) => free[name]);
    this.place = Object.fromEntries(names.map((name) => [name, this.coordinates.indexOf(name)])) as typeof this.place;
    ({ start: this.start, vague: this.vague } = firstProposals(this));
  }

  private read(points: Float64Array, offset: number): void {
    const { curve, place } = this;
    if (place.scale >= 0) curve.scale = Math.exp(points[offset + place.scale]);
    if (place.location >= 0) curve.location = points[offset + place.location];
    if (place.gap >= 0) curve.gap = cube(points[offset + place.gap]);
    if (place.floor >= 0) curve.floor = cube(points[offset + place.floor]);
    if (place.overdispersion >= 0) this.overdispersion = cube(points[offset + place.overdispersion]);
    if (this.model.equal) curve.floor = curve.gap;
  }

  logDensity(points: Float64Array, offset: number): number {
    this.read(points, offset);
    const { curve, place, prior } = this;
    let density = curve.floor + curve.gap < 1 ? 1 : 0;
    if (place.scale >= 0) density *= curve.scale * scaleDensity(prior, curve.scale);
    if (place.location >= 0) density *= locationDensity(prior, curve.location);
    if (place.gap >= 0) density *= rootDensity(points[offset + place.gap], prior.highestRate);
    if (place.floor >= 0) density *= rootDensity(points[offset + place.floor], prior.highestRate);
    if (place.overdispersion >= 0) density *= rootDensity(points[offset + place.overdispersion], 1 - 1e-6);
    return density > 0 ? Math.log(density) + this.likelihood.at(curve, this.overdispersion) : Number.NEGATIVE_INFINITY;
  }

  /** The points that have any weight, as curves. */
  drawsOf({ points, weights }: WeightedPoints): Draws {
    const { curve } = this;
    let count = 0;
    for (let i = 0; i < weights.length; i++) if (weights[i] > 1e-12) count++;
    const draws = blankDraws(count);
    for (let i = 0, at = 0; i < weights.length; i++) {
      if (!(weights[i] > 1e-12)) continue;
      this.read(points, i * STRIDE);
      draws.location[at] = curve.location;
      draws.scale[at] = curve.scale;
      draws.floor[at] = curve.floor;
      draws.gap[at] = curve.gap;
      draws.overdispersion[at] = this.overdispersion;
      draws.weights[at++] = weights[i];
    }
    return draws;
  }
}

const cube = (root: number): number => root * root * root;

/** A rate's prior density, over its cube root. */
function rootDensity(root: number, highest: number): number {
  return root > 0 && cube(root) < highest ? root * root * rateDensity(cube(root)) : 0;
}

/** Weighted draws from one function's posterior. They use no random numbers. */
export function samplePosterior(problem: Problem, prior: Prior): Draws {
  const posterior = new Posterior(problem, prior);
  const isFixed = posterior.coordinates.length === 0;
  return posterior.drawsOf(
    isFixed ? SINGLE_POINT : sampleTarget(posterior, adapt(posterior, posterior.start), SAMPLE_SIZE, hasSharpEnds),
  );
}
