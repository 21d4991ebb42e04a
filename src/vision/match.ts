import { createBesselTable, lookUpBessel, scaledBesselI0 } from "../numeric/bessel.ts";
import { logistic, logit } from "../numeric/elementary.ts";
import type { CorrespondenceSettings, MatchPrior } from "./settings.ts";
import type { Responses } from "./simple-cells.ts";

/** The prior probability π that a pairing `distance` pixels apart is a true match. */
export function matchPrior(distance: number, { priorWidth, priorHeight }: MatchPrior): number {
  const lobe = (offset: number): number => (priorWidth ** 2 + offset ** 2) ** -1.5;
  return (
    (priorHeight * (lobe(distance - priorWidth / 2) + lobe(distance + priorWidth / 2))) / (2 * lobe(priorWidth / 2))
  );
}

/** What one complex cell knows. */
export interface MatchEvidence {
  /** a = |z₁|: the amplitude in the first image, from which a match predicts a complex response of 4a². */
  monocular: number;
  /** m = |z₁ + z₂|: the root of the actual complex response. */
  binocular: number;
  /** V: the channel's response variance. */
  variance: number;
  /** σ: the retinal noise. */
  noise: number;
}

/** ln Λ, the ratio of two Rice densities of m: centred on 2a if the sites match, and on a if they are unrelated. */
export function matchLogLikelihoodRatio({ monocular: a, binocular: m, variance, noise }: MatchEvidence): number {
  if (variance === 0) return 0;
  const bessels = scaledBesselI0((m * a) / noise ** 2) / scaledBesselI0((m * a) / variance);
  return (
    Math.log((variance / (2 * noise ** 2)) * bessels) -
    (m - 2 * a) ** 2 / (4 * noise ** 2) +
    (m - a) ** 2 / (2 * variance)
  );
}

/** The probability that one pairing is a true match, given its prior probability. */
export function matchProbability(evidence: MatchEvidence, prior: number): number {
  return logistic(matchLogLikelihoodRatio(evidence) + logit(prior));
}

/** Λ for those complex cells of one channel that could be matches. The rest have a probability under 1e-20. */
export interface Candidates {
  sites: number;
  /** Stereo pairs only sites in the same row; motion pairs all. */
  sameRow: boolean;
  /** The row of each site. */
  rows: Int32Array;
  count: number;
  /** Each cell's |Δy| and Δx, as |Δy| · (2 sites - 1) + Δx + sites - 1, in grid steps. */
  offsets: Int32Array;
  ratios: Float64Array;
  bessel: Float64Array;
}

export function createCandidates({ sites, system }: CorrespondenceSettings): Candidates {
  const sameRow = system === "stereo";
  const cells = sites ** (sameRow ? 3 : 4);
  const [offsets, ratios] = [new Int32Array(cells), new Float64Array(cells)];
  const rows = Int32Array.from({ length: sites * sites }, (_, site) => Math.floor(site / sites));
  return { sites, sameRow, rows, count: 0, offsets, ratios, bessel: createBesselTable() };
}

/** π / (1 - π) at each of the `offsets`. */
export function priorOdds({ sites, spacing }: CorrespondenceSettings, prior: MatchPrior): Float64Array {
  const width = 2 * sites - 1;
  return Float64Array.from({ length: sites * width }, (_, offset) => {
    const probability = matchPrior(
      spacing * Math.hypot((offset % width) - sites + 1, Math.floor(offset / width)),
      prior,
    );
    return probability / (1 - probability);
  });
}

/** V: half the mean of |z|² over a channel's sites in both images. */
export function responseVariance(first: Responses, second: Responses, start: number, end: number): number {
  let sum = 0;
  for (let at = start; at < end; at++) sum += first[at] * first[at] + second[at] * second[at];
  return sum / (2 * (end - start));
}

/** A cell is rejected where the exponential factor of Λ is below e^-60. */
const REJECTED_EXPONENT = 60;
/** Keeps Λ finite. P is 1 to rounding long before this. */
const LARGEST_EXPONENT = 500;

/** Lists the cells of one site whose energy |z₁ + z₂|² lies between two bounds, with that energy in place of Λ. */
function listPartners(
  into: Candidates,
  first: Responses,
  second: Responses,
  start: number,
  site: number,
  lowest: number,
  highest: number,
): void {
  const { sites, sameRow, rows, offsets, ratios } = into;
  const re = first[start + 2 * site];
  const im = first[start + 2 * site + 1];
  const ownRow = rows[site];
  const ownColumn = site - ownRow * sites;
  const middle = (lowest + highest) / 2;
  const halfWidth = (highest - lowest) / 2;
  const end = start + 2 * sites * (sameRow ? ownRow + 1 : sites);
  let count = into.count;
  for (let at = sameRow ? end - 2 * sites : start; at < end; at += 2) {
    const even = re + second[at];
    const odd = im + second[at + 1];
    const energy = even * even + odd * odd;
    // One comparison is seldom true and so is predicted well, where each of two would be true half the time.
    if (Math.abs(energy - middle) > halfWidth) continue;
    const partner = (at - start) >> 1;
    const row = rows[partner];
    offsets[count] = Math.abs(row - ownRow) * (2 * sites - 1) + partner - row * sites - ownColumn + sites - 1;
    ratios[count++] = energy;
  }
  into.count = count;
}

/** Computes Λ for one channel's complex cells; `matchLogLikelihoodRatio` states the formula. */
export function findCandidates(
  into: Candidates,
  first: Responses,
  second: Responses,
  channel: number,
  noise: number,
): void {
  const { sites, ratios, bessel } = into;
  const start = 2 * channel * sites * sites;
  const end = start + 2 * sites * sites;
  // With V = 2σ² and no response, Λ is 1, as a silent channel's should be.
  const variance = responseVariance(first, second, start, end) || 2 * noise * noise;
  let strongest = 0;
  for (let at = start; at < end; at += 2) strongest = Math.max(strongest, second[at] ** 2 + second[at + 1] ** 2);
  const perNoise = 1 / (noise * noise);
  const perVariance = 1 / variance;
  const tolerance = 2 * noise * Math.sqrt(REJECTED_EXPONENT + (strongest * perVariance) / 2);
  into.count = 0;
  for (let site = 0; site < sites * sites; site++) {
    const a = Math.sqrt(first[start + 2 * site] ** 2 + first[start + 2 * site + 1] ** 2);
    const from = into.count;
    const least = 2 * a - tolerance;
    // The signed square keeps an energy of 0 clear of the bound's rounding.
    listPartners(into, first, second, start, site, least * Math.abs(least), (2 * a + tolerance) ** 2);
    for (let cell = from, last = into.count; cell < last; cell++) {
      const m = Math.sqrt(ratios[cell]);
      const exponent = 0.5 * perVariance * (m - a) * (m - a) - 0.25 * perNoise * (m - 2 * a) * (m - 2 * a);
      const bessels = lookUpBessel(bessel, m * a * perNoise) / lookUpBessel(bessel, m * a * perVariance);
      ratios[cell] = 0.5 * variance * perNoise * bessels * Math.exp(Math.min(exponent, LARGEST_EXPONENT));
    }
  }
}

/** Adds the candidates' mean match probability at each Δx to `profile`, from `start`. `sums` is scratch like `odds`. */
export function addProfile(
  candidates: Candidates,
  odds: Float64Array,
  sums: Float64Array,
  profile: Float64Array,
  start: number,
): void {
  const { sites, sameRow, count, offsets, ratios } = candidates;
  const width = 2 * sites - 1;
  const used = sameRow ? width : sites * width;
  for (let offset = 0; offset < used; offset++) sums[offset] = 0;
  for (let cell = 0; cell < count; cell++) {
    const offset = offsets[cell];
    const posteriorOdds = odds[offset] * ratios[cell];
    sums[offset] += posteriorOdds / (1 + posteriorOdds);
  }
  for (let step = 0; step < width; step++) {
    let sum = 0;
    for (let offset = step; offset < used; offset += width) sum += sums[offset];
    profile[start + step] += sum / ((sameRow ? sites : sites * sites) * (sites - Math.abs(step - sites + 1)));
  }
}
