import { sum } from "d3-array";
import { logistic, logSumExp } from "../numeric/elementary.ts";
import { digamma, logGamma } from "../numeric/gamma.ts";
import { gaussLegendre } from "../numeric/gauss.ts";
import { gammaCdf } from "../numeric/incomplete-gamma.ts";

/** Each list follows the order of the models. */
export interface GroupSelection {
  /** The expected share of the population that each model describes. */
  frequencies: number[];
  /** The probability that each model is the most frequent, given that frequencies differ. */
  exceedance: number[];
  /** The same, allowing for the chance that all models are equally frequent. */
  protectedExceedance: number[];
  /** That chance: the Bayesian omnibus risk. */
  omnibusRisk: number;
}

function expectedLogShares(counts: number[]): number[] {
  const whole = digamma(sum(counts));
  return counts.map((count) => digamma(count) - whole);
}

/** The variational posterior over model frequencies, a Dirichlet, from a flat prior. */
function dirichletCounts(logEvidence: readonly (readonly number[])[]): number[] {
  let counts = logEvidence[0].map(() => 1);
  for (let iteration = 0; iteration < 10_000; iteration++) {
    const logShares = expectedLogShares(counts);
    const next = counts.map(() => 1);
    for (const subject of logEvidence) {
      const weights = subject.map((value, model) => value + logShares[model]);
      const total = logSumExp(weights);
      for (const [model, weight] of weights.entries()) next[model] += Math.exp(weight - total);
    }
    const settled = next.every((count, model) => Math.abs(count - counts[model]) < 1e-9);
    counts = next;
    if (settled) break;
  }
  return counts;
}

/** Dirichlet shares are normalised gamma variables. The root of one has an SD near 1/2, so it is the variable of integration. */
function exceedanceOf(counts: number[]): number[] {
  const { nodes, weights } = gaussLegendre(128);
  return counts.map((count, model) => {
    const from = Math.max(0, Math.sqrt(count) - 5);
    const half = (Math.sqrt(count) + 5 - from) / 2;
    return sum(nodes, (node, k) => {
      const root = from + half * (node + 1);
      const density = 2 * Math.exp((2 * count - 1) * Math.log(root) - root * root - logGamma(count));
      const beaten = counts.reduce((all, other, j) => (j === model ? all : all * gammaCdf(root * root, other)), 1);
      return half * weights[k] * density * beaten;
    });
  });
}

function omnibusRiskOf(logEvidence: readonly (readonly number[])[], counts: number[]): number {
  const logShares = expectedLogShares(counts);
  const divergence =
    logGamma(sum(counts)) -
    logGamma(counts.length) +
    sum(counts, (count, model) => (count - 1) * logShares[model] - logGamma(count));
  const differing = sum(logEvidence, (row) => logSumExp(row.map((value, model) => value + logShares[model])));
  const equal = sum(logEvidence, (row) => logSumExp(row) - Math.log(counts.length));
  return logistic(equal - differing + divergence);
}

/**
 * Random-effects model selection (Stephan et al. 2009; Rigoux et al. 2014), in which each subject may follow a different
 * model. Takes one row for each subject, holding each model's log evidence.
 */
export function selectAcrossSubjects(logEvidence: readonly (readonly number[])[]): GroupSelection {
  const counts = dirichletCounts(logEvidence);
  const exceedance = exceedanceOf(counts);
  const omnibusRisk = omnibusRiskOf(logEvidence, counts);
  return {
    frequencies: counts.map((count) => count / sum(counts)),
    exceedance,
    protectedExceedance: exceedance.map((share) => share * (1 - omnibusRisk) + omnibusRisk / counts.length),
    omnibusRisk,
  };
}
