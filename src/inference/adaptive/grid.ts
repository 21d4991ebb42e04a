import { InputError } from "../../support/errors.ts";
import type { Estimate } from "../../support/result.ts";

/** Named lists of values. The grid's nodes are all their combinations, with the last name changing fastest. */
export type Axes<Value = number> = Readonly<Record<string, readonly Value[]>>;

/** Weights this far below 1 are set to 0, because arithmetic on subnormal numbers is very slow. */
const SMALLEST_WEIGHT = 1e-280;

export function nodeCount(axes: Axes<unknown>): number {
  return Object.values(axes).reduce((count, values) => count * values.length, 1);
}

/** A function from a node's number to its values. */
export function nodeReader<Value>(axes: Axes<Value>): (node: number) => Record<string, Value> {
  const entries = Object.entries(axes);
  const total = nodeCount(axes);
  return (node) => {
    const point: Record<string, Value> = {};
    let stride = total;
    for (const [name, values] of entries) {
      stride /= values.length;
      point[name] = values[Math.floor(node / stride) % values.length];
    }
    return point;
  };
}

/** One axis's value at every node, or that of a list laid out along the axis. */
export function alongAxis(axes: Axes, name: string, values: readonly number[] = axes[name]): Float64Array {
  const later = Object.entries(axes).slice(Object.keys(axes).indexOf(name) + 1);
  const stride = nodeCount(Object.fromEntries(later));
  const spread = new Float64Array(nodeCount(axes));
  for (let node = 0; node < spread.length; node++) spread[node] = values[Math.floor(node / stride) % values.length];
  return spread;
}

/** Nearly all the work of a trial. Four running sums let the processor overlap the additions, which `dot` cannot. */
export function expectation(weights: Float64Array, values: Float64Array): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  const spare = weights.length % 4;
  for (let node = 0; node < spare; node++) a += weights[node] * values[node];
  for (let node = spare; node < weights.length; node += 4) {
    a += weights[node] * values[node];
    b += weights[node + 1] * values[node + 1];
    c += weights[node + 2] * values[node + 2];
    d += weights[node + 3] * values[node + 3];
  }
  return a + b + (c + d);
}

/** Bayes' rule, in place. Returns the probability that the weights gave to the evidence. */
export function reweigh(weights: Float64Array, likelihood: Float64Array): number {
  const total = expectation(weights, likelihood);
  if (!(total > 0)) {
    throw new InputError(
      "No parameter values on the grid allow this response. Give the observer a lapse rate above 0.",
    );
  }
  for (let node = 0; node < weights.length; node++) {
    const weight = (weights[node] * likelihood[node]) / total;
    weights[node] = weight < SMALLEST_WEIGHT ? 0 : weight;
  }
  return total;
}

/** The product of relative weights along some axes, flat along the others, summing to 1. */
export function priorWeights(axes: Axes, prior: Axes = {}): Float64Array {
  const weights = new Float64Array(nodeCount(axes)).fill(1 / nodeCount(axes));
  for (const [name, relative] of Object.entries(prior)) reweigh(weights, alongAxis(axes, name, relative));
  return weights;
}

/** The probability of each value on one axis. */
export function marginalOf(axes: Axes, name: string, weights: Float64Array): number[] {
  const places = alongAxis(axes, name, [...axes[name].keys()]);
  const marginal = axes[name].map(() => 0);
  for (let node = 0; node < weights.length; node++) marginal[places[node]] += weights[node];
  return marginal;
}

/** The mean and central 95% interval. Each value's probability is spread to halfway towards its neighbours. */
export function summariseMarginal(values: readonly number[], probabilities: readonly number[]): Estimate {
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  const quantile = (share: number): number => {
    let [rank, rest] = [0, share];
    while (rank < order.length - 1 && rest > probabilities[order[rank]]) rest -= probabilities[order[rank++]];
    const [from, to] = [rank - 1, rank + 1].map(
      (next) => (values[order[rank]] + values[order[next] ?? order[rank]]) / 2,
    );
    return from + ((to - from) * rest) / probabilities[order[rank]];
  };
  const estimate = values.reduce((mean, value, i) => mean + value * probabilities[i], 0);
  return { estimate, lower: Math.min(estimate, quantile(0.025)), upper: Math.max(estimate, quantile(0.975)) };
}
