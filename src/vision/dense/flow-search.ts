// Whole-pixel flow: pixel (x, y) of the first frame moves to (x + u, y + v) in the second.
import { clamp } from "../../numeric/elementary.ts";
import { createGreyImage, type GreyImage } from "../image.ts";
import { allCandidates, inferRows, type Matching, mostProbable } from "./comb.ts";
import { type Features, MISMATCH_TABLES, mismatch, UNSEEN_COST, unseenLikelihood } from "./likelihood.ts";

/** Rightward and downward displacement, in pixels. */
export interface Flow {
  u: GreyImage;
  v: GreyImage;
}

/** Minus the log likelihood that pixel `at` of the first frame lands on (x, y) of the second. */
export type CostOf = (at: number, x: number, y: number) => number;

export function costsBetween([first, { width, height, census, gradient }]: readonly Features[]): CostOf {
  const { costs } = MISMATCH_TABLES;
  return (at, x, y) =>
    x < 0 || y < 0 || x >= width || y >= height
      ? UNSEEN_COST
      : costs[mismatch(first.census[at], census[y * width + x], first.gradient[at], gradient[y * width + x])];
}

/** Writes each pixel's likelihoods as rows of displacements, each row ending in a zero. */
function rowFiller(first: Features, { width, height, census, gradient }: Features, reach: number): Matching["fillRow"] {
  const { likelihoods } = MISMATCH_TABLES;
  return (y, row) => {
    for (let x = 0, at = 0; x < width; x++) {
      const ownCensus = first.census[y * width + x];
      const ownGradient = first.gradient[y * width + x];
      const unseen = unseenLikelihood(likelihoods, ownCensus, ownGradient);
      for (let toY = y - reach; toY <= y + reach; toY++) {
        for (let toX = x - reach, to = toY * width + toX; toX <= x + reach; toX++, to++) {
          const outside = toX < 0 || toY < 0 || toX >= width || toY >= height;
          row[at++] = outside ? unseen : likelihoods[mismatch(ownCensus, census[to], ownGradient, gradient[to])];
        }
        row[at++] = 0;
      }
    }
  };
}

/** The posterior's mode over displacements of up to `reach` pixels on each axis, and its mass within a pixel of that. */
export function searchFlow([first, second]: readonly Features[], reach: number): Flow & { probability: GreyImage } {
  const { width, height } = first;
  const latticeWidth = 2 * reach + 2;
  const labels = latticeWidth * (2 * reach + 1);
  const [u, v, probability] = [0, 1, 2].map(() => createGreyImage(width, height));
  const total = new Float64Array(1);
  const fillRow = rowFiller(first, second, reach);
  const readRow = (y: number, row: Float32Array): void => {
    for (let x = 0, start = 0; x < width; x++, start += labels) {
      const best = mostProbable(row, start, start + labels, total);
      let mass = 0;
      for (let middle = best - latticeWidth; middle <= best + latticeWidth; middle += latticeWidth)
        for (let at = Math.max(middle - 1, start); at <= Math.min(middle + 1, start + labels - 1); at++)
          mass += row[at];
      u.data[y * width + x] = ((best - start) % latticeWidth) - reach;
      v.data[y * width + x] = Math.floor((best - start) / latticeWidth) - reach;
      probability.data[y * width + x] = mass / total[0];
    }
  };
  const { lowest, counts } = allCandidates(width * height, labels);
  inferRows({ width, height, lowest, counts, labels, latticeWidth, stiffness: 1, guide: first.grey, fillRow, readRow });
  return { u, v, probability };
}

/** Where a pixel's neighbours are asked for their flow, and what theirs must gain, in nats over nine pixels. */
const NEIGHBOUR_DISTANCES = [3, 8];
const SWITCHING_COST = 2;

/** Sharpens the motion edges that a smaller copy blurred: a pixel takes a neighbour's flow if it fits clearly better. */
export function adoptNeighbours({ u, v }: Flow, costOf: CostOf): Flow {
  const { width, height } = u;
  const adopted = { u: { ...u, data: u.data.slice() }, v: { ...v, data: v.data.slice() } };
  const steps = NEIGHBOUR_DISTANCES.flatMap((step) => [
    [step, 0],
    [-step, 0],
    [0, step],
    [0, -step],
  ]);
  const [stepsAcross, stepsDown] = [0, 1].map((axis) => Int32Array.from(steps, (step) => step[axis]));
  const patchCost = (x: number, y: number, source: number): number => {
    const across = Math.round(u.data[source]);
    const down = Math.round(v.data[source]);
    let cost = 0;
    for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++)
      for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, width - 1); column++)
        cost += costOf(row * width + column, column + across, row + down);
    return cost;
  };
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      let best = Number.NaN;
      for (let k = 0; k < steps.length; k++) {
        const near = clamp(y + stepsDown[k], 0, height - 1) * width + clamp(x + stepsAcross[k], 0, width - 1);
        if (Math.abs(u.data[near] - u.data[at]) + Math.abs(v.data[near] - v.data[at]) < 1) continue;
        if (Number.isNaN(best)) best = patchCost(x, y, at) - SWITCHING_COST;
        const cost = patchCost(x, y, near);
        if (cost >= best) continue;
        best = cost;
        adopted.u.data[at] = u.data[near];
        adopted.v.data[at] = v.data[near];
      }
    }
  }
  return adopted;
}
