// From whole-pixel matches to a dense map: gaps are filled, and depth edges are moved onto image edges.
import type { GreyImage } from "../image.ts";
import { BINOMIAL, filter, IDENTITY } from "./filters.ts";
import { type DisparityRange, labelsOf, type Matches } from "./stereo-candidates.ts";

/** Matches less probable than this are replaced by their neighbours'. */
export const LEAST_PROBABILITY = 0.8;
/** The vote of a replaced match, against up to 1 for the others. */
const FILLED_VOTE = 0.3;
const REACH = 2;
/** A neighbour's vote falls by 1/e at this difference in standardised grey levels. */
const SIMILARITY = 12;
const MOST_UNLIKE = 127;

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

/** A whole-pixel disparity for every pixel. */
export function completeMatches(left: GreyImage, matches: Matches, range: DisparityRange): Int16Array {
  return alignEdges(fillGaps(matches), filter(left, BINOMIAL, IDENTITY), matches.probability, range);
}
