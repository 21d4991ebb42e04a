import { deviation, mean, median } from "d3-array";
import { logistic } from "../numeric/elementary.ts";
import {
  drawComponent,
  drawFromMixture,
  fitMixture,
  logMixtureDensity,
  type Mixture,
  stepLike,
  weighted,
} from "../numeric/mixture.ts";
import { normalCdf } from "../numeric/normal.ts";
import type { Random } from "../numeric/random.ts";
import { findRoot } from "../numeric/search.ts";
import { percentileEstimate } from "../numeric/statistics.ts";
import type { Estimate } from "../support/result.ts";
import { type Convergence, convergenceOf } from "./convergence.ts";
import type { Likelihood } from "./likelihood.ts";
import { valuesAt } from "./objective.ts";
import { type PosteriorSurface, posteriorSurface } from "./posterior-surface.ts";

const CHAINS = 4;
const WARM_UP_ROUNDS = [150, 300, 600];
const FIRST_DRAWS = 1000;
const MOST_R_HAT = 1.01;
const LEAST_EFFECTIVE_SIZE = 400;

/** The posterior mean with the central 95% interval. */
export type PosteriorSummary = Estimate & Convergence;

export interface Posterior {
  parameters: Record<string, PosteriorSummary>;
  /** By chain, draw and free parameter. */
  draws: number[][][];
  /** Every R-hat is below 1.01 and every effective sample size above 400. */
  converged: boolean;
  /** The log marginal likelihood, and its Monte Carlo standard error. */
  logEvidence: number;
  logEvidenceError: number;
}

interface Run {
  draws: number[][];
  /** Log of posterior over proposal density: at each draw, and at each point that the mixture proposed. */
  ratios: number[];
  proposedRatios: number[];
}

/** Metropolis-Hastings, taking turns between a fresh draw from the mixture and a random-walk step shaped like it. */
function runChain(surface: PosteriorSurface, mixture: Mixture, start: number[], length: number, random: Random): Run {
  const run: Run = { draws: [], ratios: [], proposedRatios: [] };
  const visit = (x: number[]): { x: number[]; height: number; ratio: number } => {
    const height = surface.logDensity(x);
    return { x, height, ratio: height - logMixtureDensity(mixture, x) };
  };
  let here = visit(start);
  for (let step = 0; step < length; step++) {
    const fresh = step % 3 !== 0;
    const size = (2.4 / Math.sqrt(start.length)) * 0.25 ** random.uniform();
    const next = visit(
      fresh ? drawFromMixture(mixture, random) : stepLike(drawComponent(mixture, random), here.x, size, random),
    );
    if (fresh) run.proposedRatios.push(next.ratio);
    if (Math.log(random.uniform()) < (fresh ? next.ratio - here.ratio : next.height - here.height)) here = next;
    run.draws.push(here.x);
    run.ratios.push(here.ratio);
  }
  return run;
}

/** Bridge sampling (Meng & Wong 1996). The sampler has already scored draws from both distributions, so it is free. */
function bridge(runs: Run[]): number {
  const posterior = runs.flatMap(({ ratios }) => ratios);
  const proposed = runs.flatMap(({ proposedRatios }) => proposedRatios);
  const imbalance = (logEvidence: number): number =>
    (mean(proposed, (ratio) => logistic(ratio - logEvidence)) as number) -
    (mean(posterior, (ratio) => logistic(logEvidence - ratio)) as number);
  const centre = median(posterior) as number;
  return findRoot(imbalance, centre - 50, centre + 50, 1e-8);
}

function summarise(likelihood: Likelihood, runs: Run[]): Posterior {
  const draws = runs.map((run) => run.draws.map((probits) => valuesAt(likelihood, probits.map(normalCdf))));
  const summaries = likelihood.names.map((_, i): PosteriorSummary => {
    const chains = draws.map((chain) => chain.map((values) => values[i]));
    const all = chains.flat();
    return { ...percentileEstimate(mean(all) as number, all), ...convergenceOf(chains) };
  });
  return {
    parameters: Object.fromEntries(likelihood.names.map((name, i) => [name, summaries[i]])),
    draws,
    converged: summaries.every((each) => each.rHat < MOST_R_HAT && each.effectiveSampleSize > LEAST_EFFECTIVE_SIZE),
    logEvidence: bridge(runs),
    logEvidenceError: (deviation(runs, (run) => bridge([run])) as number) / Math.sqrt(runs.length),
  };
}

/** A proposal that follows the chains so far, and keeps the Laplace approximations for what they have not visited. */
function adapt({ approximation }: PosteriorSurface, runs: Run[], random: Random): Mixture {
  const all = runs.flatMap(({ draws }) => draws);
  const draws = all.filter((_, index) => index % Math.ceil(all.length / 3000) === 0);
  const size = Math.min(8, Math.ceil(draws.length / (80 * draws[0].length)));
  return weighted([...weighted(fitMixture(draws, size, random), 0.85), ...weighted(approximation, 0.15)]);
}

/**
 * Samples the posterior with four chains, starting around `peaks` (values of the free parameters, best first). Priors
 * are flat on each parameter's scale within its range, unless it has a `logPrior`. Until the chains converge, the run
 * becomes warm-up for one twice as long, up to `mostDraws` a chain.
 */
export function samplePosterior(
  likelihood: Likelihood,
  peaks: readonly ArrayLike<number>[],
  random: Random,
  mostDraws = 16_000,
): Posterior {
  if (likelihood.names.length === 0) {
    return {
      parameters: {},
      draws: [],
      converged: true,
      logEvidence: likelihood.logLikelihood([]),
      logEvidenceError: 0,
    };
  }
  const surface = posteriorSurface(likelihood, peaks);
  const { approximation } = surface;
  let mixture = approximation;
  let starts = Array.from({ length: CHAINS }, (_, chain) => {
    const component = approximation[chain % approximation.length];
    return stepLike(component, component.centre, 2, random);
  });
  const advance = (length: number): Run[] => {
    const runs = starts.map((start) => runChain(surface, mixture, start, length, random));
    starts = runs.map(({ draws }) => draws[length - 1]);
    return runs;
  };
  for (const length of WARM_UP_ROUNDS) mixture = adapt(surface, advance(length), random);
  for (let length = Math.min(FIRST_DRAWS, mostDraws); ; length = Math.min(2 * length, mostDraws)) {
    const runs = advance(length);
    const posterior = summarise(likelihood, runs);
    if (posterior.converged || length === mostDraws) return posterior;
    mixture = adapt(surface, runs, random);
  }
}
