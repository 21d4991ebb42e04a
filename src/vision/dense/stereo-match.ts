// Whole-pixel stereo matching. Left pixel x shows what right pixel x - disparity does.
import type { GreyImage } from "../image.ts";
import { allCandidates, type Candidates, inferRows, mostProbable } from "./comb.ts";
import { halve } from "./filters.ts";
import { type Features, featuresOf, MISMATCH_TABLES, mismatch, UNSEEN_COST, unseenLikelihood } from "./likelihood.ts";
import { candidatesFrom, type DisparityRange, labelsOf, type Matches } from "./stereo-candidates.ts";

/** A search over more disparities than this is first made at half the size, up to twice over. */
const FEW_LABELS = 40;
const MOST_HALVINGS = 2;
const FEWEST_ROWS_TO_HALVE = 48;
/** The half-size search has a weak prior, so that rival readings of repeated texture all stay candidates. */
const SCOUTING_STIFFNESS = 0.1;

interface Pair extends Candidates {
  minDisparity: number;
  left: Features;
  right: Features;
  likelihoods: Float32Array;
  costs: Float32Array;
}

function fillRow({ left, right, lowest, counts, minDisparity, likelihoods }: Pair, y: number, row: Float32Array): void {
  const { census, gradient, width } = right;
  const [first, end] = [y * width, y * width + width];
  for (let pixel = first, at = 0; pixel < end; pixel++) {
    const ownCensus = left.census[pixel];
    const ownGradient = left.gradient[pixel];
    const unseen = unseenLikelihood(likelihoods, ownCensus, ownGradient);
    for (let label = lowest[pixel], stop = label + counts[pixel]; label < stop; label++, at++) {
      const partner = pixel - minDisparity - label;
      if (partner < first || partner >= end) row[at] = unseen;
      else row[at] = likelihoods[mismatch(ownCensus, census[partner], ownGradient, gradient[partner])];
    }
  }
}

/**
 * A point has one depth, so of the left pixels that claim one right pixel, all but the best supported are occluded.
 * A claim outside the right image rests on no evidence, and is dropped too.
 */
function rejectOccluded(disparity: Int16Array, probability: Float32Array, support: Float32Array): void {
  const owners = new Int32Array(disparity.length).fill(-1);
  for (let x = 0; x < disparity.length; x++) {
    const partner = x - disparity[x];
    if (partner < 0 || partner >= owners.length) continue;
    if (owners[partner] < 0 || support[x] > support[owners[partner]]) owners[partner] = x;
  }
  for (let x = 0; x < disparity.length; x++) {
    const partner = x - disparity[x];
    if (partner < 0 || partner >= owners.length || Math.abs(owners[partner] - x) > 1) probability[x] = 0;
  }
}

function readRow(pair: Pair, y: number, posteriors: Float32Array, matches: Matches): void {
  const { left, right, lowest, counts, minDisparity, costs } = pair;
  const { width } = left;
  const offset = y * width;
  const disparity = matches.disparity.subarray(offset, offset + width);
  const probability = matches.probability.subarray(offset, offset + width);
  const [support, total] = [new Float32Array(width), new Float64Array(1)];
  for (let x = 0, pixel = y * width, start = 0; x < width; x++, start += counts[pixel++]) {
    const end = start + counts[pixel];
    const best = mostProbable(posteriors, start, end, total);
    const mass =
      posteriors[best] + (best > start ? posteriors[best - 1] : 0) + (best < end - 1 ? posteriors[best + 1] : 0);
    const shift = minDisparity + lowest[pixel] + best - start;
    support[x] = mass;
    disparity[x] = shift;
    probability[x] = mass / total[0];
    matches.cost[offset + x] =
      x < shift || x - shift >= width
        ? UNSEEN_COST
        : costs[
            mismatch(
              left.census[pixel],
              right.census[pixel - shift],
              left.gradient[pixel],
              right.gradient[pixel - shift],
            )
          ];
  }
  rejectOccluded(disparity, probability, support);
}

function findCandidates(left: GreyImage, right: GreyImage, range: DisparityRange, halvings: number): Candidates {
  if (halvings === MOST_HALVINGS || labelsOf(range) <= FEW_LABELS || left.height < FEWEST_ROWS_TO_HALVE)
    return allCandidates(left.data.length, labelsOf(range));
  const half = { minDisparity: Math.floor(range.minDisparity / 2), maxDisparity: Math.ceil(range.maxDisparity / 2) };
  return candidatesFrom(matchStereo(halve(left), halve(right), half, halvings + 1), left, range);
}

/** The posterior's mode at each pixel of the left image. Both images are standardised. */
export function matchStereo(leftImage: GreyImage, rightImage: GreyImage, range: DisparityRange, halvings = 0): Matches {
  const { width, height } = leftImage;
  const { lowest, counts } = findCandidates(leftImage, rightImage, range, halvings);
  const [left, right] = [featuresOf(leftImage), featuresOf(rightImage)];
  const { likelihoods, costs } = MISMATCH_TABLES;
  const pair = { left, right, lowest, counts, minDisparity: range.minDisparity, likelihoods, costs };
  const [probability, cost] = [new Float32Array(width * height), new Float32Array(width * height)];
  const matches = { width, height, disparity: new Int16Array(width * height), probability, cost, census: left.census };
  inferRows({
    width,
    height,
    lowest,
    counts,
    labels: labelsOf(range),
    latticeWidth: 0,
    stiffness: halvings > 0 ? SCOUTING_STIFFNESS : 1,
    guide: left.grey,
    fillRow: (y, row) => fillRow(pair, y, row),
    readRow: (y, row) => readRow(pair, y, row, matches),
  });
  return matches;
}
