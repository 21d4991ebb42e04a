import { clamp } from "../../numeric/elementary.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { createGreyImage, type GreyImage } from "../image.ts";
import { ROWS_HELD } from "./comb.ts";
import { type Calibration, confidenceOf, confidenceWarnings, confidentValues } from "./confidence.ts";
import { cropRows } from "./filters.ts";
import { type ImagePair, preparePair, pyramidOf } from "./pair.ts";
import { type DisparityRange, labelsOf } from "./stereo-candidates.ts";
import { poolMatches } from "./stereo-finish.ts";
import { matchStereo } from "./stereo-match.ts";

const CALIBRATION: Calibration = { intercept: 4, agreement: 0.7, cost: -1.5 };
/** Rows matched beyond each end of a band, for context. */
const MARGIN = 16;
const BAND_PIXELS = 200_000;
const FEWEST_BAND_ROWS = 128;
const MOST_BANDS = 8;
/** What all the bands may hold at once, were each on a worker of its own. */
const MEMORY_BYTES = 600e6;
/** Width times disparities. */
const LONGEST_ROW = 4e6;
const MOST_LABELS = 4096;
const SURVEY_PIXELS = 16_000;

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

export function matchBand({ pair: [left, right], range, first, last }: Band): DisparityMap {
  const matches = matchStereo(left, right, range);
  const [disparity, agreement] = poolMatches(left, right, matches, range);
  const confidence = confidenceOf(
    agreement,
    { width: left.width, height: left.height, data: matches.cost },
    CALIBRATION,
  );
  for (let at = 0; at < disparity.data.length; at++)
    disparity.data[at] = clamp(disparity.data[at], range.minDisparity, range.maxDisparity);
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
function splitIntoBands([left, right]: ImagePair, range: DisparityRange): Band[] {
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

interface Survey extends DisparityRange {
  /** The confident disparities in ascending order, and their precision, in pixels of the full image. */
  found: Float32Array;
  factor: number;
}

/** A quick look at a small copy, over a third of the width either way. Gives nothing if too little of it matches. */
function survey(pair: ImagePair): Survey | undefined {
  const levels = pyramidOf(pair, ({ width, data }) => data.length <= SURVEY_PIXELS && width <= 256);
  const [small, factor] = [levels[levels.length - 1], 2 ** (levels.length - 1)];
  const reach = Math.min(Math.ceil(small[0].width / 3), 128);
  const range = { minDisparity: -reach, maxDisparity: reach };
  const { disparity, confidence } = matchBand({ pair: small, range, first: 0, last: small[0].height });
  const found = confidentValues(disparity, confidence).map((value) => value * factor);
  if (found.length < 0.1 * disparity.data.length) return undefined;
  const [low, high] = [0.001, 0.999].map((share) => found[Math.floor(share * found.length)]);
  // Generous, as small near objects are lost in the small copy and a wide range costs little.
  const room = (high - low) / 2 + 3 * factor;
  return { found, factor, minDisparity: Math.floor(low - room), maxDisparity: Math.ceil(high + room) };
}

function checkRange(range: DisparityRange, width: number): void {
  const { minDisparity, maxDisparity } = range;
  const start = `Disparities from ${minDisparity} to ${maxDisparity} cannot be searched:`;
  if (!Number.isInteger(minDisparity) || !Number.isInteger(maxDisparity))
    throw new InputError(`${start} both ends must be whole numbers.`);
  if (maxDisparity <= minDisparity) throw new InputError(`${start} --max-disparity must be above --min-disparity.`);
  if (Math.max(maxDisparity, -minDisparity) >= Math.min(width, 2 ** 15))
    throw new InputError(
      `${start} the images are ${width} pixels wide. Bring --min-disparity and --max-disparity closer to 0 than ${Math.min(width, 2 ** 15)}.`,
    );
  const most = Math.min(MOST_LABELS, Math.floor(LONGEST_ROW / width));
  if (labelsOf(range) > most)
    throw new InputError(
      `${start} the limit at this width is ${most} disparities. Narrow the range with --min-disparity and --max-disparity, or scale the images down.`,
    );
}

function rangeWarnings({ found, factor }: Survey, { minDisparity, maxDisparity }: DisparityRange): Warning[] {
  const shareWhere = (test: (value: number) => boolean): number => found.filter(test).length / found.length;
  const outside = shareWhere((value) => value < minDisparity - factor / 2 || value > maxDisparity + factor / 2);
  const warnings: Warning[] = [];
  if (outside > 0.02) {
    const message = `About ${Math.round(100 * outside)}% of the scene seems to lie outside the disparities searched (${minDisparity} to ${maxDisparity}), and the map is wrong there. Widen the range, or leave out --min-disparity and --max-disparity to have it found.`;
    warnings.push({ code: "range-too-narrow", message });
  }
  if (shareWhere((value) => value < -factor / 4) > 0.9) {
    const message =
      "Nearly all disparities are negative, so the views may be swapped. Give the left eye's image first.";
    warnings.push({ code: "views-swapped", message });
  }
  return warnings;
}

export interface DisparityPlan {
  range: DisparityRange;
  bands: Band[];
  warnings: Warning[];
}

/** Checks the images, settles the range, and divides the work. */
export function planDisparity(
  images: ImagePair,
  given: Partial<DisparityRange>,
  names: readonly [string, string],
): DisparityPlan {
  const pair = preparePair(images, names);
  const { width } = pair[0];
  for (const [index, { data }] of images.entries())
    if (data.every((level, at) => at % width === 0 || level === data[at - 1]))
      throw new InputError(`${names[index]} does not vary along its rows, so it has no horizontal disparity to find.`);
  const seen = survey(pair);
  const reach = Math.min(Math.ceil(width / 6), Math.floor(LONGEST_ROW / width / 2) - 1);
  const guess = seen ?? { minDisparity: -reach, maxDisparity: reach };
  const { minDisparity = given.maxDisparity === undefined ? Math.max(guess.minDisparity, 1 - width) : 0 } = given;
  const { maxDisparity = Math.min(Math.max(guess.maxDisparity, minDisparity + 1), width - 1) } = given;
  const range = { minDisparity, maxDisparity };
  checkRange(range, width);
  return { range, bands: splitIntoBands(pair, range), warnings: seen ? rangeWarnings(seen, range) : [] };
}

/**
 * The disparity of every pixel of the left image of a rectified pair. With no range, one is found; with only
 * `maxDisparity`, it starts at 0.
 */
export function estimateDisparity(
  left: GreyImage,
  right: GreyImage,
  given: Partial<DisparityRange> = {},
): DisparityMap & DisparityRange & { warnings: Warning[] } {
  const { range, bands, warnings } = planDisparity([left, right], given, ["The left image", "the right image"]);
  const map = joinBands(bands.map(matchBand));
  return { ...map, ...range, warnings: [...warnings, ...confidenceWarnings(map.confidence)] };
}
