// A disparity map is made in horizontal bands, each of which can go to a worker of its own.
import { createGreyImage, type GreyImage } from "../image.ts";
import { ROWS_HELD } from "./comb.ts";
import { confidenceOf, type Signs } from "./confidence.ts";
import { cropRows } from "./filters.ts";
import type { ImagePair } from "./pair.ts";
import { type DisparityRange, labelsOf, type Matches } from "./stereo-candidates.ts";
import { completeMatches } from "./stereo-finish.ts";
import { matchStereo } from "./stereo-match.ts";
import { refineDisparity } from "./stereo-refine.ts";

/** Rows matched beyond each end of a band, for context. */
const MARGIN = 16;
const BAND_PIXELS = 200_000;
const FEWEST_BAND_ROWS = 128;
const MOST_BANDS = 8;
/** What all the bands may hold at once, were each on a worker of its own. */
const MEMORY_BYTES = 600e6;

/** The left image's disparities, and how far each can be trusted. */
export interface DisparityMap {
  /** In pixels: left (x, y) shows what right (x - disparity, y) does. */
  disparity: GreyImage;
  /** The probability that the disparity is right to within a pixel. */
  confidence: GreyImage;
}

/** Rows `first` up to `last` of the pair are wanted; the others give context. */
export interface Band {
  pair: ImagePair;
  range: DisparityRange;
  first: number;
  last: number;
}

function signsOf({ width, disparity, probability, cost, census }: Matches, whole: Int16Array): Signs {
  const [doubt, unseen] = [new Float32Array(whole.length), new Uint8Array(whole.length)];
  for (let row = 0; row < whole.length; row += width) {
    for (let x = 0, at = row; x < width; x++, at++) {
      doubt[at] = Math.abs(whole[at] - disparity[at]) > 1 ? 1 : 1 - probability[at];
      unseen[at] = +(x < whole[at] || x - whole[at] >= width);
    }
  }
  return { doubt, cost, unseen, census };
}

export function matchBand({ pair, range, first, last }: Band): DisparityMap {
  const matches = matchStereo(...pair, range);
  const whole = completeMatches(pair[0], matches, range);
  const disparity = refineDisparity(pair, whole, matches.probability, range);
  const confidence = confidenceOf([disparity], signsOf(matches, whole));
  return { disparity: cropRows(disparity, first, last), confidence: cropRows(confidence, first, last) };
}

export function joinBands(bands: readonly DisparityMap[]): DisparityMap {
  const height = bands.reduce((sum, band) => sum + band.disparity.height, 0);
  const join = (key: keyof DisparityMap): GreyImage => {
    const whole = createGreyImage(bands[0][key].width, height);
    let at = 0;
    for (const band of bands) {
      whole.data.set(band[key].data, at);
      at += band[key].data.length;
    }
    return whole;
  };
  return { disparity: join("disparity"), confidence: join("confidence") };
}

/** The division depends on the sizes alone, so the map is the same at any number of workers. */
export function splitIntoBands([left, right]: ImagePair, range: DisparityRange): Band[] {
  const { width, height } = left;
  const affordable = Math.max(2, MEMORY_BYTES / (4 * ROWS_HELD * width * labelsOf(range)));
  const wanted = Math.min((width * height) / BAND_PIXELS, height / FEWEST_BAND_ROWS, MOST_BANDS, affordable);
  const count = Math.max(1, 2 * Math.floor(wanted / 2));
  return Array.from({ length: count }, (_, index) => {
    const [first, last] = [index, index + 1].map((edge) => Math.round((edge * height) / count));
    const [top, bottom] = [Math.max(first - MARGIN, 0), Math.min(last + MARGIN, height)];
    const pair = [cropRows(left, top, bottom), cropRows(right, top, bottom)] as const;
    return { pair, range, first: first - top, last: last - top };
  });
}
