import { covarianceRoot, invertSymmetric } from "../../numeric/cholesky.ts";
import { clamp, dot } from "../../numeric/elementary.ts";
import type { Random } from "../../numeric/random.ts";
import { selectRank } from "../../numeric/statistics.ts";
import { fillNormal } from "../../numeric/ziggurat.ts";
import type { Predictors } from "./cells.ts";
import { LEAST_PROBABILITY, logProbability } from "./log-probability.ts";
import { fillSigmoid, HIGHEST_LAPSE, type ProbitFit, scoreCells } from "./probit.ts";
import { momentsOf, type Quantity } from "./quantity.ts";

const OFFSET_PRIOR_SD = 2;
const LAPSE_PRIOR_SCALE = 0.02;
const RARE_LAPSE = 0.14;
/** Tails this heavy let one proposal cover a skewed posterior. */
const PROPOSAL_FREEDOM = 4;
const WARM_UP_ROUNDS = [80, 160];

/** Half-Cauchy on 1 / sigma, with median sigma equal to the levels' SD: a cue may have no reliability at all. */
function logPrior(coefficients: Float64Array): number {
  let squares = 0;
  for (let j = 1; j < coefficients.length; j++) squares += coefficients[j] * coefficients[j];
  // This is -ln cosh u, up to a constant, for u above 0.
  const u = coefficients[0];
  return logProbability(1 / (1 + Math.exp(-2 * u))) - u - squares / (2 * OFFSET_PRIOR_SD ** 2);
}

/** The log density of the proposal, up to a constant, at this squared distance from its centre in its own SDs. */
function logProposal(distance: number, size: number): number {
  const height = Math.max(PROPOSAL_FREEDOM / (PROPOSAL_FREEDOM + distance), LEAST_PROBABILITY);
  return ((PROPOSAL_FREEDOM + size) / 2) * logProbability(height);
}

/**
 * Most of the mass lies below 0.05, with a tail that data from a careless subject can follow. The tail thins beyond
 * `RARE_LAPSE`, or a short curve with no easy levels would be read as a steep one with many lapses.
 */
function logLapsePrior(lapse: number): number {
  const squared = (lapse / RARE_LAPSE) * (lapse / RARE_LAPSE);
  return -1.4 * Math.log1p(lapse / LAPSE_PRIOR_SCALE) - Math.log1p(squared * squared);
}

/** The sampler's randomness, all of it made from normal values, which are far cheaper in bulk. */
class Noise {
  readonly values = new Float64Array(2048);
  private next = this.values.length;
  constructor(private readonly random: Random) {}

  /** Where `count` unused values start. */
  take(count: number): number {
    if (this.next + count > this.values.length) {
      fillNormal(this.values, this.random);
      this.next = 0;
    }
    this.next += count;
    return this.next - count;
  }

  chiSquare(freedom: number): number {
    let squares = 0;
    for (let at = this.take(freedom); at < this.next; at++) squares += this.values[at] * this.values[at];
    return squares;
  }

  /** Metropolis's test. With two degrees of freedom, chi-square is -2 ln u for a uniform u. */
  accepts(gain: number): boolean {
    return gain > 0 || this.chiSquare(2) > -2 * gain;
  }
}

/** Metropolis-Hastings for one curve's coefficients, given the lapse rate. */
class CurveChain {
  position: Float64Array;
  sigmoid: Float64Array;
  logLikelihood = Number.NaN;
  /** The log-likelihood at a lapse rate that has been proposed. */
  proposed = Number.NaN;
  private logPrior = Number.NaN;
  private logProposal = Number.NaN;
  private candidate: Float64Array;
  private candidateSigmoid: Float64Array;
  private readonly normals: Float64Array;
  private centre = new Float64Array();
  /** Row by row. */
  private root = new Float64Array();
  private covariance: number[][] = [];

  constructor(
    readonly curve: Predictors,
    { coefficients, covariance }: ProbitFit,
    lapse: number,
  ) {
    // A curve that is flat or a step has no useful maximum; the prior's precision and a moderate slope stand in.
    const precision = invertSymmetric(covariance).map((row, i) => row.with(i, row[i] + 1));
    const isStep = covariance[0][0] > 1 && coefficients[0] > 3;
    const start = coefficients.with(0, isStep ? 3 : Math.max(coefficients[0], 0.02));
    this.position = Float64Array.from(start);
    this.candidate = this.position.slice();
    this.normals = this.position.slice();
    this.sigmoid = fillSigmoid(curve, this.position, new Float64Array(curve.total.length));
    this.candidateSigmoid = this.sigmoid.slice();
    this.logLikelihood = scoreCells(curve, this.sigmoid, lapse);
    this.logPrior = logPrior(this.position);
    this.aim(start, invertSymmetric(precision));
  }

  private aim(centre: number[], covariance: number[][]): void {
    this.centre = Float64Array.from(centre);
    this.root = Float64Array.from(covarianceRoot(covariance).flatMap((row) => centre.map((_, j) => row[j] ?? 0)));
    this.covariance = covariance;
    this.logProposal = this.proposalAt(this.position);
  }

  /** Moves the proposal to where the chain has been, keeping a little of the old one so that it cannot collapse. */
  adapt(visited: Quantity[]): void {
    const means = visited.map((quantity) => momentsOf(quantity).mean);
    const deviations = visited.map(({ draws }, i) => draws.map((draw) => draw - means[i]));
    const blend = (i: number, j: number): number =>
      dot(deviations[i], deviations[j]) / deviations[i].length + 0.1 * this.covariance[i][j];
    this.aim(
      means,
      means.map((_, i) => means.map((__, j) => blend(i, j))),
    );
  }

  private proposalAt(point: Float64Array): number {
    const { centre, root, normals } = this;
    let distance = 0;
    for (let i = 0; i < point.length; i++) {
      let rest = point[i] - centre[i];
      for (let j = 0; j < i; j++) rest -= root[i * point.length + j] * normals[j];
      normals[i] = rest / root[i * point.length + i];
      distance += normals[i] * normals[i];
    }
    return logProposal(distance, point.length);
  }

  /** A fresh Student t draw mixes fast; a random walk reaches what that proposal misses. */
  step(fresh: boolean, lapse: number, noise: Noise): void {
    const { candidate, position, normals, root } = this;
    const size = normals.length;
    const stretch = fresh ? Math.sqrt(PROPOSAL_FREEDOM / noise.chiSquare(PROPOSAL_FREEDOM)) : 1.3;
    const first = noise.take(size);
    const origin = fresh ? this.centre : position;
    let distance = 0;
    for (let i = 0; i < size; i++) {
      normals[i] = stretch * noise.values[first + i];
      let value = origin[i];
      for (let j = 0; j <= i; j++) value += root[i * size + j] * normals[j];
      candidate[i] = value;
      distance += normals[i] * normals[i];
    }
    if (!(candidate[0] > 0)) return;
    const logLikelihood = scoreCells(this.curve, fillSigmoid(this.curve, candidate, this.candidateSigmoid), lapse);
    const prior = logPrior(candidate);
    const proposal = fresh ? logProposal(distance, size) : this.logProposal;
    const gain = logLikelihood - this.logLikelihood + prior - this.logPrior + this.logProposal - proposal;
    if (!noise.accepts(gain)) return;
    const { sigmoid } = this;
    this.position = candidate;
    this.candidate = position;
    this.sigmoid = this.candidateSigmoid;
    this.candidateSigmoid = sigmoid;
    this.logLikelihood = logLikelihood;
    this.logPrior = prior;
    this.logProposal = fresh ? proposal : this.proposalAt(candidate);
  }
}

/** A random walk on the root of the lapse rate, on which its posterior is nearly symmetric. */
function stepLapse(chains: CurveChain[], informing: number, lapse: number, stride: number, noise: Noise): number {
  const candidate = (Math.sqrt(lapse) + stride * noise.values[noise.take(1)]) ** 2;
  if (candidate > HIGHEST_LAPSE) return lapse;
  let gain = logLapsePrior(candidate) - logLapsePrior(lapse) + Math.log(candidate / lapse) / 2;
  for (let c = 0; c < chains.length; c++) {
    const chain = chains[c];
    chain.proposed = scoreCells(chain.curve, chain.sigmoid, candidate);
    if (c < informing) gain += chain.proposed - chain.logLikelihood;
  }
  if (!noise.accepts(gain)) return lapse;
  for (const chain of chains) chain.logLikelihood = chain.proposed;
  return candidate;
}

function atMedian({ draws }: Quantity): Quantity {
  return { value: selectRank(draws.slice(), draws.length >> 1), draws };
}

/**
 * Draws from the joint posterior of curves that share a lapse rate, with medians as the estimates.
 * Only the first `informing` curves bear on the lapse rate; later ones repeat some of their trials.
 */
export function sampleProbits(
  curves: readonly { predictors: Predictors; fit: ProbitFit }[],
  informing: number,
  startingLapse: { value: number; fixed: boolean },
  count: number,
  random: Random,
): { coefficients: Quantity[][]; lapse: Quantity } {
  let lapse = startingLapse.fixed ? startingLapse.value : clamp(startingLapse.value, 1e-3, HIGHEST_LAPSE);
  let stride = 0.05;
  const noise = new Noise(random);
  const chains = curves.map(({ predictors, fit }) => new CurveChain(predictors, fit, lapse));
  const run = (sweeps: number, tuning: boolean): { coefficients: Quantity[][]; lapse: Quantity } => {
    const blank = (): Quantity => ({ value: Number.NaN, draws: new Float64Array(sweeps) });
    const kept = { coefficients: chains.map(({ position }) => Array.from(position, blank)), lapse: blank() };
    for (let sweep = 0; sweep < sweeps; sweep++) {
      for (let c = 0; c < chains.length; c++) {
        chains[c].step(true, lapse, noise);
        if (tuning || sweep % 4 === 0) chains[c].step(false, lapse, noise);
        for (let j = 0; j < chains[c].position.length; j++)
          kept.coefficients[c][j].draws[sweep] = chains[c].position[j];
      }
      const next = startingLapse.fixed ? lapse : stepLapse(chains, informing, lapse, stride, noise);
      if (tuning) stride *= next === lapse ? 0.95 : 1.07;
      lapse = next;
      kept.lapse.draws[sweep] = lapse;
    }
    return kept;
  };
  for (const sweeps of WARM_UP_ROUNDS) {
    for (const [c, visited] of run(sweeps, true).coefficients.entries()) chains[c].adapt(visited);
  }
  const kept = run(count, false);
  return { coefficients: kept.coefficients.map((curve) => curve.map(atMedian)), lapse: atMedian(kept.lapse) };
}
