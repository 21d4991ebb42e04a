import { clamp, dot } from "../../numeric/elementary.ts";
import type { Random } from "../../numeric/random.ts";
import { covarianceRoot, invertSymmetric } from "../../numeric/regression.ts";
import { selectRank } from "../../numeric/statistics.ts";
import type { Predictors } from "./cells.ts";
import { fillSigmoid, HIGHEST_LAPSE, type ProbitFit, scoreCells } from "./probit.ts";
import { momentsOf, type Quantity } from "./quantity.ts";

const OFFSET_PRIOR_SD = 2;
const LAPSE_PRIOR_SCALE = 0.02;
/** Tails this heavy let one proposal cover a skewed posterior. */
const PROPOSAL_FREEDOM = 4;
const WARM_UP_ROUNDS = [80, 160];

/** Half-Cauchy on 1 / sigma, with median sigma equal to the levels' SD: a cue may have no reliability at all. */
function logPrior(coefficients: Float64Array): number {
  let squares = 0;
  for (let j = 1; j < coefficients.length; j++) squares += coefficients[j] ** 2;
  return -Math.log(Math.cosh(coefficients[0])) - squares / (2 * OFFSET_PRIOR_SD ** 2);
}

/** Most of the mass lies below 0.05, with a tail that data from a careless subject can follow. */
const logLapsePrior = (lapse: number): number => -1.4 * Math.log1p(lapse / LAPSE_PRIOR_SCALE);

/** Metropolis-Hastings for one curve's coefficients, given the lapse rate. */
class CurveChain {
  position: Float64Array;
  sigmoid: Float64Array;
  logLikelihood = 0;
  private candidate: Float64Array;
  private candidateSigmoid: Float64Array;
  private readonly normals: Float64Array;
  private centre: number[] = [];
  private root: number[][] = [];
  private covariance: number[][] = [];
  private precision: number[][] = [];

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
    this.aim(start, invertSymmetric(precision));
  }

  private aim(centre: number[], covariance: number[][]): void {
    this.centre = centre;
    this.root = covarianceRoot(covariance);
    this.precision = invertSymmetric(covariance);
    this.covariance = covariance;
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

  private logProposal(point: Float64Array): number {
    let distance = 0;
    for (let i = 0; i < point.length; i++) {
      const offset = point[i] - this.centre[i];
      for (let j = 0; j < point.length; j++) distance += offset * this.precision[i][j] * (point[j] - this.centre[j]);
    }
    return (-(PROPOSAL_FREEDOM + point.length) / 2) * Math.log1p(distance / PROPOSAL_FREEDOM);
  }

  /** A fresh Student t draw mixes fast; a random walk reaches what that proposal misses. */
  step(kind: "fresh" | "walk", lapse: number, random: Random): void {
    const { candidate, position, normals } = this;
    // -2 ln(u1 u2) is chi-square with four degrees of freedom.
    const stretch = kind === "walk" ? 1.3 : Math.sqrt(-2 / Math.log(random.uniform() * random.uniform()));
    for (let i = 0; i < normals.length; i++) {
      normals[i] = stretch * random.normal();
      candidate[i] = kind === "walk" ? position[i] : this.centre[i];
      for (let j = 0; j <= i; j++) candidate[i] += this.root[i][j] * normals[j];
    }
    if (!(candidate[0] > 0)) return;
    const logLikelihood = scoreCells(this.curve, fillSigmoid(this.curve, candidate, this.candidateSigmoid), lapse);
    let gain = logLikelihood - this.logLikelihood + logPrior(candidate) - logPrior(position);
    if (kind === "fresh") gain += this.logProposal(position) - this.logProposal(candidate);
    if (!(Math.log(random.uniform()) < gain)) return;
    this.position = candidate;
    this.candidate = position;
    [this.sigmoid, this.candidateSigmoid] = [this.candidateSigmoid, this.sigmoid];
    this.logLikelihood = logLikelihood;
  }
}

/** A random walk on the root of the lapse rate, on which its posterior is nearly symmetric. */
function stepLapse(chains: CurveChain[], informing: number, lapse: number, stride: number, random: Random): number {
  const candidate = (Math.sqrt(lapse) + stride * random.normal()) ** 2;
  if (candidate > HIGHEST_LAPSE) return lapse;
  const scores = chains.map(({ curve, sigmoid }) => scoreCells(curve, sigmoid, candidate));
  let gain = logLapsePrior(candidate) - logLapsePrior(lapse) + Math.log(candidate / lapse) / 2;
  for (let c = 0; c < informing; c++) gain += scores[c] - chains[c].logLikelihood;
  if (!(Math.log(random.uniform()) < gain)) return lapse;
  for (const [c, chain] of chains.entries()) chain.logLikelihood = scores[c];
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
  const chains = curves.map(({ predictors, fit }) => new CurveChain(predictors, fit, lapse));
  const run = (sweeps: number, tuning: boolean): { coefficients: Quantity[][]; lapse: Quantity } => {
    const blank = (): Quantity => ({ value: Number.NaN, draws: new Float64Array(sweeps) });
    const kept = { coefficients: chains.map(({ position }) => Array.from(position, blank)), lapse: blank() };
    for (let sweep = 0; sweep < sweeps; sweep++) {
      for (let c = 0; c < chains.length; c++) {
        chains[c].step("fresh", lapse, random);
        if (tuning || sweep % 4 === 0) chains[c].step("walk", lapse, random);
        for (let j = 0; j < chains[c].position.length; j++)
          kept.coefficients[c][j].draws[sweep] = chains[c].position[j];
      }
      const next = startingLapse.fixed ? lapse : stepLapse(chains, informing, lapse, stride, random);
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
