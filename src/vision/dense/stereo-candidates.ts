// Narrows each pixel's search to the disparities found near it at half the size, which is where most time is saved.
import { clamp } from "../../numeric/elementary.ts";
import type { Size } from "../image.ts";
import { allCandidates, type Candidates } from "./comb.ts";

/** Tiles of this many half-size pixels a side share their candidates. */
const TILE = 4;
/** A tile in which this many half-size pixels fit poorly may hold fine detail, and is searched in full. */
const MANY_POOR = 5;
const POOR_COST = 2.3;
/** Pixels added at both ends of a tile's range. */
const SLACK = 2;

/** In whole pixels, both ends included. */
export interface DisparityRange {
  minDisparity: number;
  maxDisparity: number;
}

export function labelsOf({ minDisparity, maxDisparity }: DisparityRange): number {
  return maxDisparity - minDisparity + 1;
}

export interface Matches extends Size {
  /** The posterior's mode. */
  disparity: Int16Array;
  /** The posterior probability within one pixel of the mode; 0 if the pixel is taken to be occluded. */
  probability: Float32Array;
  /** Minus the log likelihood at the mode. */
  cost: Float32Array;
  /** The left image's. */
  census: Int32Array;
}

/** For each tile, the range of the half-size matches in it and in the eight around it, at full size. */
function tileRanges({ width, height, disparity, cost }: Matches): (column: number, row: number) => number[] {
  const [columns, rows] = [Math.ceil(width / TILE) + 2, Math.ceil(height / TILE) + 2];
  const [least, most] = [new Int16Array(columns * rows).fill(32_767), new Int16Array(columns * rows).fill(-32_768)];
  const poor = new Uint8Array(columns * rows);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      const tile = (1 + ((y / TILE) | 0)) * columns + 1 + ((x / TILE) | 0);
      least[tile] = Math.min(least[tile], disparity[pixel]);
      most[tile] = Math.max(most[tile], disparity[pixel]);
      poor[tile] += +(cost[pixel] > POOR_COST);
    }
  }
  return (column, row) => {
    const tile = (row + 1) * columns + column + 1;
    if (poor[tile] >= MANY_POOR) return [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
    let [low, high] = [least[tile], most[tile]];
    for (let middle = tile - columns; middle <= tile + columns; middle += columns) {
      low = Math.min(low, least[middle - 1], least[middle], least[middle + 1]);
      high = Math.max(high, most[middle - 1], most[middle], most[middle + 1]);
    }
    return [2 * low - SLACK, 2 * high + SLACK];
  };
}

export function candidatesFrom(halfSize: Matches, { width, height }: Size, range: DisparityRange): Candidates {
  const labels = labelsOf(range);
  const { lowest, counts } = allCandidates(width * height, labels);
  const rangeOf = tileRanges(halfSize);
  const side = 2 * TILE;
  for (let top = 0; top < height; top += side) {
    for (let x = 0; x < width; x++) {
      if (x % side > 0) {
        lowest[top * width + x] = lowest[top * width + x - 1];
        counts[top * width + x] = counts[top * width + x - 1];
        continue;
      }
      const [low, high] = rangeOf(x / side, top / side).map((end) => clamp(end - range.minDisparity, 0, labels - 1));
      lowest[top * width + x] = low;
      counts[top * width + x] = high - low + 1;
    }
    for (let y = top + 1; y < Math.min(top + side, height); y++)
      for (const plane of [lowest, counts]) plane.copyWithin(y * width, top * width, (top + 1) * width);
  }
  return { lowest, counts };
}
