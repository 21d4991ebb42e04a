import type { CorrespondenceSettings } from "./settings.ts";

/** What one orientation contributes to the motion read-out. */
export interface OrientationVote {
  /** e_θ: where its profile peaks, in pixels. */
  estimate: number;
  /** w_θ: the peak's share of its profile. */
  weight: number;
}

/** The horizontal displacements that the complex cells stand for, in pixels. */
export function gridDisplacements({ sites, spacing }: CorrespondenceSettings): number[] {
  return Array.from({ length: 2 * sites - 1 }, (_, step) => (step - sites + 1) * spacing);
}

/** The mean of `count` profiles of `width` values, taken `stride` profiles apart from profile `first`. */
export function meanProfile(profiles: Float64Array, width: number, first: number, stride: number): number[] {
  const count = profiles.length / width / stride;
  const mean = new Array<number>(width).fill(0);
  for (let start = first * width; start < profiles.length; start += stride * width)
    for (let step = 0; step < width; step++) mean[step] += profiles[start + step] / count;
  return mean;
}

/** Values this close count as tied; sums of equal terms differ by rounding. */
const TIED = 1 + 1e-12;

/** The index of the highest value. A tie goes to the one nearer the middle, and then to the earlier. */
export function peakIndex(profile: ArrayLike<number>): number {
  const middle = profile.length >> 1;
  let best = middle;
  for (let distance = 1; distance <= middle; distance++) {
    if (profile[middle - distance] > profile[best] * TIED) best = middle - distance;
    if (profile[middle + distance] > profile[best] * TIED) best = middle + distance;
  }
  return best;
}

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

export function orientationVote(
  profile: readonly number[],
  { sites, spacing, floor }: CorrespondenceSettings,
): OrientationVote {
  const peak = peakIndex(profile);
  return { estimate: (peak - sites + 1) * spacing, weight: profile[peak] / (total(profile) + floor) };
}

/**
 * The perceived displacement, from every channel's profile. Stereo averages all channels and then takes the peak.
 * Motion takes each orientation's peak and then averages. With no credible match, either gives 0.
 */
export function readOut(channelProfiles: Float64Array, settings: CorrespondenceSettings): number {
  const { system, sites, orientations, floor } = settings;
  const groups = system === "stereo" ? 1 : orientations;
  let [mass, weights, weighted] = [0, 0, 0];
  for (let group = 0; group < groups; group++) {
    const profile = meanProfile(channelProfiles, 2 * sites - 1, group, groups);
    const vote = orientationVote(profile, settings);
    mass += total(profile);
    if (system === "stereo") return mass > floor ? vote.estimate : 0;
    weights += vote.weight;
    weighted += vote.weight * vote.estimate;
  }
  return mass > floor ? weighted / weights : 0;
}
