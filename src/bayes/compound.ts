/** Distributions with parts: mixtures, point masses, categories, and measurements that are lists. */
import { randomPoisson } from "d3-random";
import { cholesky, type SquareMatrix, solveLower } from "../numeric/cholesky.ts";
import { dot, logSumExp } from "../numeric/elementary.ts";
import { logGamma } from "../numeric/gamma.ts";
import { LOG_SQRT_2PI } from "../numeric/normal.ts";
import { drawIndex, type Random } from "../numeric/random.ts";
import { InputError } from "../support/errors.ts";
import type { Distribution } from "./distributions.ts";

export class PointMass implements Distribution {
  constructor(readonly at: number) {}
  logDensity(): number {
    throw new InputError(
      "A point mass has no density. Use it only in a prior, at a constant or at another variable, and choose it by a mixture or a discrete variable. For a cue without noise, use `given`.",
    );
  }
  sample(): number {
    return this.at;
  }
}

export class Mixture<Value = number> implements Distribution<Value> {
  constructor(readonly components: Readonly<Record<string, readonly [weight: number, part: Distribution<Value>]>>) {}
  logDensity(value: Value): number {
    return logSumExp(Object.values(this.components).map(([weight, part]) => Math.log(weight) + part.logDensity(value)));
  }
  sample(random: Random): Value {
    const parts = Object.values(this.components);
    const weights = parts.map(([weight]) => weight);
    return drawFrom(parts[drawIndex(weights, random)][1], random);
  }
}

export class Categorical implements Distribution<string | number> {
  constructor(readonly probabilities: Readonly<Record<string, number>>) {}
  logDensity(level: string | number): number {
    return Math.log(Object.hasOwn(this.probabilities, level) ? this.probabilities[level] : 0);
  }
  sample(random: Random): string {
    return Object.keys(this.probabilities)[drawIndex(Object.values(this.probabilities), random)];
  }
}

export function drawFrom<Value>(distribution: Distribution<Value>, random: Random): Value {
  if (!distribution.sample) throw new InputError("This distribution cannot be drawn from. Give it a sample function.");
  return distribution.sample(random);
}

function checkShares(total: number, lowest: number, what: string): void {
  if (lowest >= 0 && Math.abs(total - 1) < 1e-6) return;
  throw new InputError(`The ${what} must be 0 or more and sum to 1, but the least is ${lowest} and the sum ${total}.`);
}

/** All the probability at one value: a constant, or another scene variable, which makes the two equal. */
export function pointMass(at: number): Distribution {
  if (!Number.isFinite(at)) throw new InputError(`A point mass must be at a finite number, but is at ${at}.`);
  return new PointMass(at);
}

/** Named components with weights that sum to 1, as in `{ circle: [0.9, pointMass(1)], ellipse: [0.1, normal(1, 0.25)] }`. */
export function mixture<Value = number>(components: Mixture<Value>["components"]): Distribution<Value> {
  let [total, lowest] = [0, 1];
  for (const name in components) {
    const [weight, part] = components[name];
    if (part instanceof Mixture)
      throw new InputError(`Component "${name}" is itself a mixture. List its parts instead.`);
    total += weight;
    lowest = Math.min(lowest, weight);
  }
  checkShares(total, lowest, "weights of a mixture");
  return new Mixture(components);
}

/** Probabilities by level, for a discrete variable or measurement. A level that is not listed has none. */
export function categorical(probabilities: Readonly<Record<string, number>>): Distribution<string | number> {
  const shares = Object.values(probabilities);
  const total = shares.reduce((sum, share) => sum + share, 0);
  checkShares(total, Math.min(...shares), "probabilities");
  return new Categorical(probabilities);
}

function checkLength(measurement: readonly number[], length: number): void {
  if (measurement.length === length) return;
  throw new InputError(`The measurement must be a list of ${length} numbers, but is ${JSON.stringify(measurement)}.`);
}

/** The Cholesky factor of a covariance matrix, or an error that says what is wrong with it. */
export function factorCovariance(covariance: SquareMatrix, size: number): number[][] {
  const refuse = (fault: string): InputError =>
    new InputError(`The covariance ${JSON.stringify(covariance)} ${fault}.`);
  if (covariance.length !== size || covariance.some((row) => row.length !== size)) {
    throw refuse(`must have ${size} rows of ${size} numbers, one for each measurement`);
  }
  const lopsided = (value: number, i: number, j: number): boolean =>
    Math.abs(value - covariance[j][i]) > 1e-9 * Math.sqrt(covariance[i][i] * covariance[j][j]);
  if (covariance.some((row, i) => row.some((value, j) => lopsided(value, i, j)))) throw refuse("must be symmetric");
  const factor = cholesky(covariance);
  // A pivot lost in rounding means a singular matrix, whichever way it rounded.
  if (factor?.every((row, i) => row[i] ** 2 > 1e-12 * covariance[i][i])) return factor;
  throw refuse("is not positive definite. Variances must be above 0, and the correlations possible together");
}

interface Factored {
  entries: number[][];
  factor: number[][];
  constant: number;
}

/** A cue gives the same matrix at every node, so it is factored once. */
const factored = new WeakMap<SquareMatrix, Factored>();

function factorOnce(covariance: SquareMatrix, size: number): Factored {
  const known = factored.get(covariance);
  const unchanged = (row: readonly number[], i: number): boolean =>
    row.every((value, j) => value === covariance[i]?.[j]);
  if (known?.entries.length === size && known.entries.every(unchanged)) return known;
  const factor = factorCovariance(covariance, size);
  const constant = factor.reduce((sum, row, i) => sum + Math.log(row[i]) + LOG_SQRT_2PI, 0);
  const fresh = { entries: covariance.map((row) => [...row]), factor, constant };
  factored.set(covariance, fresh);
  return fresh;
}

/** Several measurements whose normal noises are correlated. */
export function multivariateNormal(
  means: readonly number[],
  covariance: SquareMatrix,
): Distribution<readonly number[]> {
  const { factor, constant } = factorOnce(covariance, means.length);
  return {
    logDensity(values) {
      checkLength(values, means.length);
      const errors = values.map((value, i) => value - means[i]);
      const whitened = solveLower(factor, errors);
      return -0.5 * dot(whitened, whitened) - constant;
    },
    sample(random) {
      const noise = means.map(() => random.normal());
      return means.map((mean, i) => mean + dot(factor[i], noise));
    },
  };
}

/** Spike counts of independent Poisson neurons, given each one's mean count (Ma, Beck, Latham & Pouget 2006). */
export function poissonPopulation(rates: readonly number[]): Distribution<readonly number[]> {
  const bad = rates.findIndex((rate) => !(rate >= 0 && rate < Number.POSITIVE_INFINITY));
  if (bad >= 0) throw new InputError(`The rate of neuron ${bad + 1} must be 0 or more, but is ${rates[bad]}.`);
  return {
    logDensity(counts) {
      checkLength(counts, rates.length);
      let total = 0;
      for (let k = 0; k < rates.length; k++) {
        const count = counts[k];
        if (!(count >= 0)) throw new InputError(`The count of neuron ${k + 1} must be 0 or more, but is ${count}.`);
        total += count === 0 ? -rates[k] : count * Math.log(rates[k]) - rates[k] - logGamma(count + 1);
      }
      return total;
    },
    sample(random) {
      const poisson = randomPoisson.source(random.uniform);
      return rates.map((rate) => poisson(rate)());
    },
  };
}
