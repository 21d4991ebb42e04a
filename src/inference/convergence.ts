import { mean, median, rank, variance } from "d3-array";
import { normalQuantile } from "../numeric/normal.ts";

type Chains = readonly (readonly number[])[];

export interface Convergence {
  /** Near 1 when the chains agree; above 1.01 they do not. */
  rHat: number;
  /** The number of independent draws that would be as informative about the bulk of the distribution. */
  effectiveSampleSize: number;
}

function normalScores(chains: Chains): Chains {
  const all = chains.flat();
  const lowest = rank(all);
  const highest = rank(all.map((draw) => -draw));
  const { length } = chains[0];
  // Rejected proposals repeat a draw, so ties are common and take their mean rank.
  const score = (i: number): number =>
    normalQuantile(((lowest[i] + all.length - 1 - highest[i]) / 2 + 0.625) / (all.length + 0.25));
  return chains.map((chain, c) => chain.map((_, i) => score(c * length + i)));
}

function spreadOf(chains: Chains): { within: number; total: number } {
  const { length } = chains[0];
  const within = mean(chains, (chain) => variance(chain)) as number;
  return { within, total: (within * (length - 1)) / length + (variance(chains, (chain) => mean(chain)) as number) };
}

function rHatOf(chains: Chains): number {
  const { within, total } = spreadOf(chains);
  return Math.sqrt(total / within);
}

/** Sums autocorrelations in pairs for as long as they stay positive and falling (Geyer's initial monotone sequence). */
function effectiveSizeOf(chains: Chains): number {
  const { length } = chains[0];
  const { within, total } = spreadOf(chains);
  const centred = chains.map((chain) => {
    const centre = mean(chain) as number;
    return Float64Array.from(chain, (draw) => draw - centre);
  });
  const correlation = (lag: number): number => {
    let products = 0;
    for (const chain of centred) for (let i = lag; i < length; i++) products += chain[i] * chain[i - lag];
    return 1 - (within - products / (chains.length * length)) / total;
  };
  let time = -1;
  let pair = Number.POSITIVE_INFINITY;
  for (let lag = 0; lag + 1 < length; lag += 2) {
    pair = Math.min(pair, correlation(lag) + correlation(lag + 1));
    if (!(pair > 0)) break;
    time += 2 * pair;
  }
  return (chains.length * length) / Math.max(time, 1);
}

/** Rank-normalised split R-hat and bulk effective sample size (Vehtari et al. 2021), for chains of one length. */
export function convergenceOf(chains: Chains): Convergence {
  const half = Math.floor(chains[0].length / 2);
  const halves = chains.flatMap((chain) => [chain.slice(0, half), chain.slice(-half)]);
  const centre = median(halves.flat()) as number;
  const bulk = normalScores(halves);
  const folded = normalScores(halves.map((chain) => chain.map((draw) => Math.abs(draw - centre))));
  return { rHat: Math.max(rHatOf(bulk), rHatOf(folded)), effectiveSampleSize: effectiveSizeOf(bulk) };
}
