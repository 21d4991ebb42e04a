// How likely two pixels are to show the same point. Both terms level off, so that an outlier costs a bounded amount.
import { clamp } from "../../numeric/elementary.ts";
import type { GreyImage, Size } from "../image.ts";
import { filter, IDENTITY, LIGHT_BLUR, type Taps } from "./filters.ts";

/** The census compares a pixel with rows up to this far away. */
const CENSUS_REACH = 2;
/** Differences smaller than this, in standardised grey levels, count as none. */
const CENSUS_THRESHOLD = 0.4;
const CENSUS_BITS = 28;
/** Gradients are coded on a compressive scale, as noise grows with contrast. */
const GRADIENT_KNEE = 12;
const GRADIENT_CODES_PER_NEPER = 16;
const LARGEST_GRADIENT_CODE = 63;
/** The greatest cost of each term in nats, and the mismatch at which it reaches 63% of that. */
const CENSUS_COST = { most: 4, scale: 14 };
const GRADIENT_COST = { most: 1.4, scale: 4 };
/** Removes the column-by-column pattern noise of many cameras. */
const SMOOTHING: Taps = [0.22, 0.56, 0.22];

/** The cost in nats of a partner that lies outside the other image: between a match and a mismatch. */
export const UNSEEN_COST = 2.5;
const UNSEEN_LIKELIHOOD = Math.exp(-UNSEEN_COST);

export interface Features extends Size {
  /** The image, lightly smoothed. */
  grey: Float32Array;
  /** Two bits for each of 14 neighbours: lighter, darker or neither (Zabih & Woodfill's census, with a dead zone). */
  census: Int32Array;
  /** The horizontal gradient's code. */
  gradient: Int8Array;
}

/** Shifts in the comparisons with the three neighbours in the row that starts at `other`. */
function addNeighbours(census: Int32Array, { width, data }: GreyImage, row: number, other: number): void {
  for (let x = 0; x < width; x++) {
    const light = data[row + x] + CENSUS_THRESHOLD;
    const dark = data[row + x] - CENSUS_THRESHOLD;
    const left = data[other + (x < 2 ? 0 : x - 2)];
    const middle = data[other + x];
    const right = data[other + (x + 2 < width ? x + 2 : width - 1)];
    const lighter = (+(left > light) << 2) | (+(middle > light) << 1) | +(right > light);
    const darker = (+(left < dark) << 2) | (+(middle < dark) << 1) | +(right < dark);
    census[row + x] = (census[row + x] << 6) | (lighter << 3) | darker;
  }
}

/** The code of each gradient, in steps of a quarter of a grey level. */
const [CODE_STEPS, CODE_REACH] = [4, 1280];
const GRADIENT_CODES = new Int8Array(2 * CODE_REACH + 1).map((_, index) => {
  const code = Math.round(GRADIENT_CODES_PER_NEPER * Math.asinh((index - CODE_REACH) / CODE_STEPS / GRADIENT_KNEE));
  return clamp(code, -LARGEST_GRADIENT_CODE, LARGEST_GRADIENT_CODE);
});

function gradientCodes(image: GreyImage): Int8Array {
  const { data } = filter(image, [-CODE_STEPS, 0, CODE_STEPS], LIGHT_BLUR);
  const gradient = new Int8Array(data.length);
  for (let at = 0; at < data.length; at++)
    gradient[at] = GRADIENT_CODES[Math.max(0, Math.min((data[at] + CODE_REACH + 0.5) | 0, 2 * CODE_REACH))];
  return gradient;
}

/** Of a standardised image. */
export function featuresOf(image: GreyImage): Features {
  const smooth = filter(image, SMOOTHING, IDENTITY);
  const census = new Int32Array(image.data.length);
  for (let y = 0; y < image.height; y++)
    for (let near = y - CENSUS_REACH; near <= y + CENSUS_REACH; near++)
      addNeighbours(census, smooth, y * image.width, clamp(near, 0, image.height - 1) * image.width);
  return { width: image.width, height: image.height, grey: smooth.data, census, gradient: gradientCodes(image) };
}

/** The index, in the tables below, of the mismatch between two pixels' features. */
export function mismatch(census: number, otherCensus: number, gradient: number, otherGradient: number): number {
  let bits = census ^ otherCensus;
  bits -= (bits >> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
  const count = Math.imul((bits + (bits >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
  return (count << 8) | ((gradient - otherGradient) & 255);
}

function mismatchTables(): { likelihoods: Float32Array; costs: Float32Array } {
  const term = ({ most, scale }: typeof CENSUS_COST, size: number): number => most * (1 - Math.exp(-size / scale));
  const census = Float64Array.from({ length: CENSUS_BITS + 1 }, (_, bits) => term(CENSUS_COST, bits));
  const gradient = Float64Array.from({ length: 256 }, (_, byte) => term(GRADIENT_COST, Math.min(byte, 256 - byte)));
  const costs = new Float32Array(census.length << 8).map((_, index) => census[index >> 8] + gradient[index & 255]);
  return { costs, likelihoods: costs.map((cost) => Math.exp(-cost)) };
}

/** The likelihood of each mismatch, and its cost: minus its logarithm. */
export const MISMATCH_TABLES = mismatchTables();

/**
 * The likelihood of a partner outside the other image. A blank pixel matches there as well as anywhere, or the image's
 * border alone would settle the displacement of a blank background.
 */
export function unseenLikelihood(likelihoods: Float32Array, census: number, gradient: number): number {
  return Math.max(UNSEEN_LIKELIHOOD, likelihoods[mismatch(census, 0, gradient, 0)]);
}
