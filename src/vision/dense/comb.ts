// Each pixel's posterior over displacements, under a smoothness prior on a comb-shaped tree: its own column, and every
// row (the tree of Bleyer & Gelautz). On a tree, sum-product message passing is exact, and all the combs share their
// messages, so four sweeps serve every pixel.
import type { Size } from "../image.ts";

/** Prior odds against a neighbour's label staying the same, as logarithms. */
interface Smoothness {
  /** For a change of one pixel. */
  step: number;
  /** For a jump to anywhere, where the image is flat and across a strong edge; below 0, a jump is the likelier. */
  jump: number;
  jumpAtEdge: number;
}

const ALONG_ROWS: Smoothness = { step: 5.5, jump: 6, jumpAtEdge: -1.5 };
/** Stiffer against jumps, because the evidence here is that of whole rows. */
const ALONG_COLUMNS: Smoothness = { step: 4.5, jump: 14, jumpAtEdge: 2.5 };
/** In standardised grey levels. */
const EDGE_CONTRAST = 12;
const STRONGEST_EDGE = 127;

/** Rows are finished in blocks, each hearing from `LOOK_AHEAD` rows below it, so memory does not grow with height. */
const BLOCK = 24;
const LOOK_AHEAD = 8;
/** How many arrays of width x labels numbers are held at once. */
export const ROWS_HELD = 2 * BLOCK + LOOK_AHEAD + 3;

/** The labels that each pixel may take: `counts` of them, from `lowest` up. */
export interface Candidates {
  lowest: Int16Array;
  counts: Int16Array;
}

/** A row's numbers are packed: those of the first pixel's candidates, then the second's, and so on. */
export interface Matching extends Size, Candidates {
  labels: number;
  /** For labels on a 2-D lattice, the length of its rows. Each must end in a label of zero likelihood. */
  latticeWidth: number;
  /** Scales the cost of jumps; 1 is the prior itself. */
  stiffness: number;
  /** The image whose edges permit jumps. */
  guide: Float32Array;
  /** Writes the likelihoods of row `y`. */
  fillRow(y: number, likelihoods: Float32Array): void;
  /** Receives the posteriors of row `y`, not yet normalised. */
  readRow(y: number, posteriors: Float32Array): void;
}

export function allCandidates(pixels: number, labels: number): Candidates {
  return { lowest: new Int16Array(pixels), counts: new Int16Array(pixels).fill(labels) };
}

/** Chains of pixels side by side: one along a row, or one for each column. */
interface Chains {
  step: number;
  /** The weight of a jump to one label, by the grey-level difference that it crosses. */
  jumps: Float64Array;
  /** Each chain's last pixel's evidence times its message, by label, with a zero at both ends. */
  beliefs: Float32Array;
  totals: Float64Array;
  spare: Float32Array;
}

function createChains({ labels, stiffness }: Matching, prior: Smoothness, count: number): Chains {
  const jumps = Float64Array.from({ length: STRONGEST_EDGE + 1 }, (_, edge) => {
    const cost = prior.jumpAtEdge + (prior.jump - prior.jumpAtEdge) * Math.exp(-edge / EDGE_CONTRAST);
    return Math.exp(-stiffness * cost) / labels;
  });
  const [beliefs, totals] = [new Float32Array(count * (labels + 2)), new Float64Array(count).fill(1)];
  return { step: Math.exp(-prior.step), jumps, beliefs, totals, spare: new Float32Array(labels) };
}

/** The prior's steps between the rows of a 2-D lattice of labels. */
function stepAcrossLattice({ step, beliefs, spare }: Chains, origin: number, latticeWidth: number): void {
  for (let label = 0; label < spare.length; label++) spare[label] = beliefs[origin + label];
  for (let label = latticeWidth; label < spare.length; label++) {
    beliefs[origin + label] += step * spare[label - latticeWidth];
    beliefs[origin + label - latticeWidth] += step * spare[label];
  }
}

/** A row of evidence, and where to put `factor` times the messages that its pixels receive. */
interface Destination {
  evidence: Float32Array;
  factor: Float32Array;
  product: Float32Array;
}

/** Moves a chain on from pixel `sender` to `pixel`, whose numbers start at `start`. This is the hot loop. */
function send(
  matching: Matching,
  chains: Chains,
  chain: number,
  sender: number,
  pixel: number,
  to: Destination,
  start: number,
): void {
  const { guide, lowest, counts } = matching;
  const { beliefs, totals } = chains;
  const { evidence, factor, product } = to;
  const origin = chain * (matching.labels + 2) + 1;
  if (matching.latticeWidth > 0) stepAcrossLattice(chains, origin, matching.latticeWidth);
  const edge = Math.abs(guide[pixel] - guide[sender]) | 0;
  const jump = chains.jumps[Math.min(edge, STRONGEST_EDGE)];
  const stay = 1 / totals[chain];
  const step = chains.step * stay;
  const first = origin + lowest[pixel];
  const end = first + counts[pixel];
  let below = beliefs[first - 1];
  let here = beliefs[first];
  let total = 0;
  for (let label = first, at = start; label < end; label++, at++) {
    const above = beliefs[label + 1];
    const message = stay * here + jump + step * (below + above);
    const belief = message * evidence[at];
    product[at] = message * factor[at];
    beliefs[label] = belief;
    total += belief;
    below = here;
    here = above;
  }
  totals[chain] = total;
  const stale = origin + lowest[sender];
  for (let label = stale; label < first; label++) beliefs[label] = 0;
  for (let label = stale + counts[sender] - 1; label >= end; label--) beliefs[label] = 0;
}

/** What row `y` as a whole says about each of its pixels. */
function sweepRow(matching: Matching, chains: Chains, y: number, evidence: Float32Array, product: Float32Array): void {
  const { width, counts } = matching;
  const [first, last] = [y * width, y * width + width - 1];
  const rightward = { evidence, factor: evidence, product };
  const leftward = { evidence, factor: product, product };
  matching.fillRow(y, evidence);
  let start = 0;
  chains.beliefs.fill(0);
  for (let pixel = first; pixel <= last; start += counts[pixel++])
    send(matching, chains, 0, pixel > first ? pixel - 1 : pixel, pixel, rightward, start);
  chains.beliefs.fill(0);
  for (let pixel = last; pixel >= first; pixel--) {
    start -= counts[pixel];
    send(matching, chains, 0, pixel < last ? pixel + 1 : pixel, pixel, leftward, start);
  }
}

function sendRow(matching: Matching, chains: Chains, from: number, y: number, to: Destination): void {
  const { width, counts } = matching;
  for (let x = 0, start = 0; x < width; start += counts[y * width + x++])
    send(matching, chains, x, from * width + x, y * width + x, to, start);
}

function longestRow({ width, counts }: Matching): number {
  let longest = 0;
  for (let row = 0; row < counts.length; row += width) {
    let length = 0;
    for (let pixel = row; pixel < row + width; pixel++) length += counts[pixel];
    longest = Math.max(longest, length);
  }
  return longest;
}

/** Calls `readRow` for every row, from the top. */
export function inferRows(matching: Matching): void {
  const { width, height } = matching;
  const length = longestRow(matching);
  const createRows = (count: number): Float32Array[] =>
    Array.from({ length: Math.min(count, height) }, () => new Float32Array(length));
  const [held, posteriors, [scratch]] = [createRows(BLOCK + LOOK_AHEAD), createRows(BLOCK), createRows(1)];
  const sideways = createChains(matching, ALONG_ROWS, 1);
  const [upward, downward] = [
    createChains(matching, ALONG_COLUMNS, width),
    createChains(matching, ALONG_COLUMNS, width),
  ];
  let swept = 0;
  const into = (y: number, product: Float32Array, factor?: Float32Array): Destination => {
    for (; swept <= y; swept++) sweepRow(matching, sideways, swept, scratch, held[swept % held.length]);
    const evidence = held[y % held.length];
    return { evidence, factor: factor ?? evidence, product };
  };
  for (let top = 0; top < height; top += BLOCK) {
    const bottom = Math.min(top + BLOCK, height);
    upward.beliefs.fill(0);
    for (let y = Math.min(bottom + LOOK_AHEAD, height) - 1; y >= top; y--)
      sendRow(matching, upward, Math.min(y + 1, height - 1), y, into(y, y < bottom ? posteriors[y - top] : scratch));
    for (let y = top; y < bottom; y++) {
      sendRow(matching, downward, Math.max(y - 1, 0), y, into(y, posteriors[y - top], posteriors[y - top]));
      matching.readRow(y, posteriors[y - top]);
    }
  }
}

/** Where the largest of the numbers from `start` up to `end` lies. Their sum goes to `total[0]`. */
export function mostProbable(posteriors: Float32Array, start: number, end: number, total: Float64Array): number {
  let best = start;
  let highest = 0;
  let sum = 0;
  for (let at = start; at < end; at++) {
    const value = posteriors[at];
    sum += value;
    if (value > highest) {
      highest = value;
      best = at;
    }
  }
  total[0] = sum;
  return best;
}
