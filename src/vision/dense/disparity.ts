import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import type { GreyImage } from "../image.ts";
import { confidenceWarnings } from "./confidence.ts";
import { type ImagePair, preparePair, pyramidOf } from "./pair.ts";
import { repetitionWarnings } from "./repetition.ts";
import { type Band, type DisparityMap, joinBands, matchBand, splitIntoBands } from "./stereo-bands.ts";
import { type DisparityRange, labelsOf } from "./stereo-candidates.ts";
import { type Survey, shareMissed, surveyOf, surveyQuantile } from "./survey.ts";

/** Width times disparities. */
const LONGEST_ROW = 4e6;
const MOST_LABELS = 4096;
const SURVEY_PIXELS = 16_000;

/** A quick look at a small copy, over a third of the width either way. */
function surveyPair(pair: ImagePair): Survey | undefined {
  const levels = pyramidOf(pair, ({ width, data }) => data.length <= SURVEY_PIXELS && width <= 256);
  const small = levels[levels.length - 1];
  const reach = Math.min(Math.ceil(small[0].width / 3), 128);
  const range = { minDisparity: -reach, maxDisparity: reach };
  const { disparity, confidence } = matchBand({ pair: small, range, first: 0, last: small[0].height });
  return surveyOf(disparity, confidence, 2 ** (levels.length - 1));
}

function guessRange(survey: Survey | undefined, width: number): [number, number] {
  const reach = Math.min(Math.ceil(width / 6), Math.floor(mostLabels(width) / 2) - 1);
  if (!survey) return [-reach, reach];
  const [low, high] = [0.001, 0.999].map((share) => surveyQuantile(survey, share));
  // Generous, as small near objects are lost in the small copy and a wide range costs little.
  const room = Math.min((high - low) / 2 + 3 * survey.factor, Math.max(0, (mostLabels(width) - (high - low)) / 2 - 2));
  return [Math.max(Math.floor(low - room), 1 - width), Math.min(Math.ceil(high + room), width - 1)];
}

function mostLabels(width: number): number {
  return Math.min(MOST_LABELS, Math.floor(LONGEST_ROW / width));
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
  const most = mostLabels(width);
  if (labelsOf(range) > most)
    throw new InputError(
      `${start} the limit at this width is ${most} disparities. Narrow the range with --min-disparity and --max-disparity, or scale the images down.`,
    );
}

function settleRange(given: Partial<DisparityRange>, survey: Survey | undefined, width: number): DisparityRange {
  const [low, high] = guessRange(survey, width);
  const { minDisparity = given.maxDisparity === undefined ? low : 0 } = given;
  const { maxDisparity = Math.max(high, minDisparity + 1) } = given;
  checkRange({ minDisparity, maxDisparity }, width);
  return { minDisparity, maxDisparity };
}

export interface DisparityPlan {
  range: DisparityRange;
  survey?: Survey;
  /** What the images alone give cause for. */
  warnings: Warning[];
}

/** Checks the images, settles the range, and divides the work. */
export function planDisparity(
  images: ImagePair,
  given: Partial<DisparityRange>,
  names: readonly [string, string],
): DisparityPlan & { bands: Band[] } {
  const pair = preparePair(images, names);
  const { width } = pair[0];
  for (const [index, { data }] of images.entries())
    if (data.every((level, at) => at % width === 0 || level === data[at - 1]))
      throw new InputError(`${names[index]} does not vary along its rows, so it has no horizontal disparity to find.`);
  const survey = surveyPair(pair);
  const range = settleRange(given, survey, width);
  const warnings = repetitionWarnings(pair[0], labelsOf(range), ["across"]);
  return { range, survey, warnings, bands: splitIntoBands(pair, range) };
}

export function disparityWarnings(
  { range, survey, warnings: early }: DisparityPlan,
  { disparity, confidence }: DisparityMap,
): Warning[] {
  const warnings = [...early, ...confidenceWarnings(confidence)];
  if (!survey) return warnings;
  const { minDisparity, maxDisparity } = range;
  const missed = shareMissed(survey, [minDisparity, maxDisparity], confidence, disparity);
  if (missed > 0) {
    const message = `About ${Math.round(100 * missed)}% of the scene seems to lie outside the disparities searched (${minDisparity} to ${maxDisparity}), and the map is wrong there. Widen the range, or leave out --min-disparity and --max-disparity to have it found.`;
    warnings.unshift({ code: "range-too-narrow", message });
  }
  if (surveyQuantile(survey, 0.9) < -survey.factor / 4) {
    const message =
      "Nearly all disparities are negative, so the views may be swapped. Give the left eye's image first.";
    warnings.unshift({ code: "views-swapped", message });
  }
  return warnings;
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
  const { bands, ...plan } = planDisparity([left, right], given, ["The left image", "The right image"]);
  const map = joinBands(bands.map(matchBand));
  return { ...map, ...plan.range, warnings: disparityWarnings(plan, map) };
}
