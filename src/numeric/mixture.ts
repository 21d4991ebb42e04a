import { sum } from "d3-array";
import { cholesky, type SquareMatrix, solveLower } from "./cholesky.ts";
import { dot, logSumExp } from "./elementary.ts";
import { logGamma } from "./gamma.ts";
import { drawIndex, type Random } from "./random.ts";

/** A multivariate Student t, whose heavy tails make it a safe proposal for a sampler. */
export interface Component {
  weight: number;
  centre: number[];
  /** The Cholesky factor of its scale matrix. */
  factor: SquareMatrix;
  logHeight: number;
}

/** Components whose weights sum to 1. */
export type Mixture = readonly Component[];

const FREEDOM = 8;

/** A mixture of that one component, or of none if `scale` is not positive definite. */
export function componentAt(weight: number, centre: number[], scale: SquareMatrix): Component[] {
  const factor = cholesky(scale);
  if (!factor) return [];
  const logHeight =
    logGamma((FREEDOM + centre.length) / 2) -
    logGamma(FREEDOM / 2) -
    (centre.length / 2) * Math.log(FREEDOM * Math.PI) -
    sum(factor, (row, i) => Math.log(row[i]));
  return [{ weight, centre, factor, logHeight }];
}

/** The same components, with weights that sum to `total`. */
export function weighted(components: Mixture, total = 1): Component[] {
  const present = sum(components, ({ weight }) => weight);
  return components.map((component) => ({ ...component, weight: (component.weight * total) / present }));
}

function logTerms(mixture: Mixture, x: readonly number[]): number[] {
  return mixture.map(({ weight, centre, factor, logHeight }) => {
    const offset = centre.map((middle, i) => x[i] - middle);
    const whitened = solveLower(factor, offset);
    return Math.log(weight) + logHeight - ((FREEDOM + x.length) / 2) * Math.log1p(dot(whitened, whitened) / FREEDOM);
  });
}

export function logMixtureDensity(mixture: Mixture, x: readonly number[]): number {
  return logSumExp(logTerms(mixture, x));
}

export function drawComponent(mixture: Mixture, random: Random): Component {
  const weights = mixture.map(({ weight }) => weight);
  return mixture[drawIndex(weights, random)];
}

/** A normal step from `from` with the component's shape, times `size`. */
export function stepLike({ factor }: Component, from: readonly number[], size: number, random: Random): number[] {
  const noise = from.map(() => size * random.normal());
  return from.map((x, i) => x + dot(factor[i], noise));
}

export function drawFromMixture(mixture: Mixture, random: Random): number[] {
  const component = drawComponent(mixture, random);
  let chiSquare = 0;
  for (let k = 0; k < FREEDOM; k++) chiSquare += random.normal() ** 2;
  return stepLike(component, component.centre, Math.sqrt(FREEDOM / chiSquare), random);
}

function momentsOf(draws: readonly number[][], shares: number[]): { centre: number[]; scatter: number[][] } {
  const total = sum(shares);
  const centre = draws[0].map((_, i) => sum(draws, (x, n) => shares[n] * x[i]) / total);
  const scatter = centre.map(() => centre.map(() => 0));
  for (const [n, x] of draws.entries()) {
    for (let i = 0; i < x.length; i++) {
      for (let j = 0; j <= i; j++) scatter[i][j] += (shares[n] * (x[i] - centre[i]) * (x[j] - centre[j])) / total;
    }
  }
  return { centre, scatter };
}

/**
 * Up to `size` components that follow the draws, by expectation-maximisation. Each is shrunk a little towards the
 * shape of the whole, so that none collapses on a few repeated draws.
 */
export function fitMixture(draws: readonly number[][], size: number, random: Random): Mixture {
  const alike = draws.map(() => 1);
  const whole = momentsOf(draws, alike).scatter;
  const anyDraw = (): number[] => draws[Math.floor(random.uniform() * draws.length)];
  let mixture: Mixture = Array.from({ length: size }, () => componentAt(1 / size, anyDraw(), whole)).flat();
  for (let iteration = 0; iteration < 12 && mixture.length > 0; iteration++) {
    const terms = draws.map((x) => logTerms(mixture, x));
    const totals = terms.map(logSumExp);
    const refitted = mixture.flatMap((_, k) => {
      const shares = terms.map((row, n) => Math.exp(row[k] - totals[n]));
      const count = sum(shares);
      const { centre, scatter } = momentsOf(draws, shares);
      const pull = centre.length / (centre.length + count);
      const scale = scatter.map((row, i) => row.map((value, j) => value + pull * (whole[i][j] - value)));
      return componentAt(count, centre, scale);
    });
    mixture = weighted(refitted);
  }
  return mixture;
}
