// From whole-pixel matches to a dense map: gaps filled, fractions of a pixel found, and neighbours pooled.
import { clamp } from "../../numeric/elementary.ts";
import type { GreyImage } from "../image.ts";
import { BINOMIAL, DERIVATIVE, filter, IDENTITY } from "./filters.ts";
import { type DisparityRange, labelsOf, type Matches } from "./stereo-candidates.ts";

/** Matches less probable than this are replaced by their neighbours'. */
const LEAST_PROBABILITY = 0.8;
/** The vote of a replaced match, against up to 1 for the others. */
const FILLED_VOTE = 0.3;
const REACH = 2;
/** A neighbour's vote falls by 1/e at this difference in standardised grey levels. */
const SIMILARITY = 12;
const MOST_UNLIKE = 127;
/** The precision of the prior that a whole-pixel match is exact, in the units of a squared image slope. */
const PRIOR_PRECISION = 4;
const LARGEST_FRACTION = 0.6;

/** A hidden surface is the farther one, so each gap takes the smaller disparity at its two ends. */
function fillGaps({ width, disparity, probability }: Matches): Int16Array {
  const filled = disparity.slice();
  for (let row = 0; row < filled.length; row += width) {
    for (let start = row; start < row + width; start++) {
      let end = start;
      while (end < row + width && probability[end] < LEAST_PROBABILITY) end++;
      if (end > start && end - start < width) {
        const before = disparity[start > row ? start - 1 : end];
        filled.fill(Math.min(before, end < row + width ? disparity[end] : before), start, end);
      }
      start = end;
    }
  }
  return filled;
}

function isSmoothAround(whole: Int16Array, at: number, width: number): boolean {
  for (let near = at - REACH * (width + 1); near <= at + REACH * width; near += REACH * width) {
    const own = whole[at];
    if (
      Math.abs(whole[near] - own) > 1 ||
      Math.abs(whole[near + REACH] - own) > 1 ||
      Math.abs(whole[near + 2 * REACH] - own) > 1
    )
      return false;
  }
  return true;
}

/** Near depth edges, the median of 5 x 5 pixels, in which those that look like the centre count most. */
function alignEdges(
  whole: Int16Array,
  { width, height, data: guide }: GreyImage,
  probability: Float32Array,
  range: DisparityRange,
): Int16Array {
  const aligned = whole.slice();
  const likeness = Float64Array.from({ length: MOST_UNLIKE + 1 }, (_, unlike) => Math.exp(-unlike / SIMILARITY));
  const votes = new Float64Array(labelsOf(range));
  const lowest = range.minDisparity;
  for (let y = REACH; y < height - REACH; y++) {
    for (let at = y * width + REACH; at < (y + 1) * width - REACH; at++) {
      if (isSmoothAround(whole, at, width)) continue;
      let total = 0;
      let label = votes.length;
      for (let middle = at - REACH * width; middle <= at + REACH * width; middle += width) {
        for (let near = middle - REACH; near <= middle + REACH; near++) {
          const unlike = Math.min(Math.abs(guide[near] - guide[at]) | 0, MOST_UNLIKE);
          const vote = likeness[unlike] * (probability[near] < LEAST_PROBABILITY ? FILLED_VOTE : 1);
          votes[whole[near] - lowest] += vote;
          total += vote;
          label = Math.min(label, whole[near] - lowest);
        }
      }
      for (let below = votes[label]; below < total / 2; below += votes[label]) label++;
      aligned[at] = label + lowest;
      votes.fill(0);
    }
  }
  return aligned;
}

/** One Gauss-Newton step on the images' gradients, which exposure does not shift. */
function refine(left: GreyImage, right: GreyImage, whole: Int16Array, probability: Float32Array): Float32Array {
  const { width } = left;
  const [own, other] = [left, right].map((image) => filter(image, DERIVATIVE, BINOMIAL).data);
  const fine = new Float32Array(whole);
  for (let row = 0; row < whole.length; row += width) {
    for (let at = row + 1; at < row + width - 1; at++) {
      const partner = at - whole[at];
      if (partner <= row || partner >= row + width - 1 || probability[at] < LEAST_PROBABILITY) continue;
      const slope = (own[at + 1] - own[at - 1] + other[partner + 1] - other[partner - 1]) / 4;
      const fraction = (slope * (other[partner] - own[at])) / (PRIOR_PRECISION + slope * slope);
      fine[at] += clamp(fraction, -LARGEST_FRACTION, LARGEST_FRACTION);
    }
  }
  return fine;
}

/**
 * Over the five pixels, `stride` apart, around each one: the mean disparity of those on the same surface, and the mean
 * probability, in which those on another surface count as 0.
 */
function poolAlong(
  [fine, probability]: Float32Array[],
  whole: Int16Array,
  width: number,
  stride: number,
): Float32Array[] {
  const [disparity, agreement] = [new Float32Array(whole.length), new Float32Array(whole.length)];
  for (let row = 0; row < whole.length; row += width) {
    const [start, end] = stride === 1 ? [row, row + width] : [0, whole.length];
    for (let at = row; at < row + width; at++) {
      let inside = 0;
      let alike = 0;
      let sum = 0;
      let support = 0;
      for (let near = at - REACH * stride; near <= at + REACH * stride; near += stride) {
        if (near < start || near >= end) continue;
        inside++;
        if (Math.abs(whole[near] - whole[at]) > 1) continue;
        alike++;
        sum += fine[near];
        support += probability[near];
      }
      disparity[at] = sum / alike;
      agreement[at] = support / inside;
    }
  }
  return [disparity, agreement];
}

/** The disparity of each pixel, and the posterior probability of its 5 x 5 neighbours that they share it. */
export function poolMatches(left: GreyImage, right: GreyImage, matches: Matches, range: DisparityRange): GreyImage[] {
  const { width, height, probability } = matches;
  const whole = alignEdges(fillGaps(matches), filter(left, BINOMIAL, IDENTITY), probability, range);
  const alongRows = poolAlong([refine(left, right, whole, probability), probability], whole, width, 1);
  return poolAlong(alongRows, whole, width, width).map((data) => ({ width, height, data }));
}
