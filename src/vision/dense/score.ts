import { InputError } from "../../support/errors.ts";
import { checkSameSize, createGreyImage, type GreyImage } from "../image.ts";

/** Confidences closer than 1 part in this count as tied. */
const CONFIDENCE_BINS = 2 ** 16;
/** The curve of errors against confidence has a point at every 5% of the pixels. */
const CURVE_POINTS = 20;
const CONFIDENT_POINT = 15;

/** A map against its ground truth. Errors are in pixels; for flow they are endpoint errors. */
export interface MapScore {
  /** How many pixels were scored. */
  pixels: number;
  meanError: number;
  /** Percent of the pixels that are wrong by over 0.5, 1 and 2 px. */
  badHalf: number;
  bad1: number;
  bad2: number;
  /** `bad1` as the confidences predict it. */
  bad1Expected: number;
  /** `bad1` among the most confident 80% of the pixels. */
  bad1Confident: number;
  /** `bad1` among the most confident 5%, 10%, ... 100% of the pixels. */
  bad1ByConfidence: number[];
}

/**
 * Each pixel's distance from the truth, over one plane (disparity) or two (flow). It is NaN where the truth is not
 * finite or the mask is not at its brightest.
 */
export function mapErrors(planes: readonly GreyImage[], truth: readonly GreyImage[], mask?: GreyImage): GreyImage {
  if (planes.length !== truth.length)
    throw new InputError(
      `The map has ${planes.length} planes but the truth has ${truth.length}. Give as many of each.`,
    );
  for (const plane of truth) checkSameSize("The truth", plane, "the map", planes[0]);
  if (mask) checkSameSize("The mask", mask, "the map", planes[0]);
  const errors = createGreyImage(planes[0].width, planes[0].height);
  const white = mask?.data.reduce((most, level) => Math.max(most, level), Number.MIN_VALUE);
  for (let at = 0; at < errors.data.length; at++) {
    let squares = 0;
    for (let axis = 0; axis < planes.length; axis++) squares += (planes[axis].data[at] - truth[axis].data[at]) ** 2;
    errors.data[at] = Number.isFinite(squares) && mask?.data[at] === white ? Math.sqrt(squares) : Number.NaN;
  }
  return errors;
}

/** Tied pixels share their errors evenly. */
function curveOf(counts: Uint32Array, wrong: Uint32Array, pixels: number): number[] {
  let [bin, above, wrongAbove] = [counts.length - 1, 0, 0];
  return Array.from({ length: CURVE_POINTS }, (_, point) => {
    const kept = (pixels * (point + 1)) / CURVE_POINTS;
    for (; above + counts[bin] < kept; bin--) {
      above += counts[bin];
      wrongAbove += wrong[bin];
    }
    return (100 * (wrongAbove + (wrong[bin] * (kept - above)) / counts[bin])) / kept;
  });
}

/** Summarises the errors that `mapErrors` gives, and how well the confidence foretold them. */
export function scoreMap(errors: GreyImage, confidence: GreyImage): MapScore {
  const [counts, wrong] = [new Uint32Array(CONFIDENCE_BINS + 1), new Uint32Array(CONFIDENCE_BINS + 1)];
  let [pixels, sum, overHalf, overOne, overTwo, doubt] = [0, 0, 0, 0, 0, 0];
  for (let at = 0; at < errors.data.length; at++) {
    const error = errors.data[at];
    if (Number.isNaN(error)) continue;
    const bin = Math.floor(CONFIDENCE_BINS * confidence.data[at]);
    counts[bin]++;
    wrong[bin] += +(error > 1);
    pixels++;
    sum += error;
    overHalf += +(error > 0.5);
    overOne += +(error > 1);
    overTwo += +(error > 2);
    doubt += 1 - confidence.data[at];
  }
  if (pixels === 0) throw new InputError("No pixel can be scored: none has both a known truth and a white mask.");
  const [badHalf, bad1, bad2, bad1Expected] = [overHalf, overOne, overTwo, doubt].map((n) => (100 * n) / pixels);
  const bad1ByConfidence = curveOf(counts, wrong, pixels);
  const bad1Confident = bad1ByConfidence[CONFIDENT_POINT];
  return { pixels, meanError: sum / pixels, badHalf, bad1, bad2, bad1Expected, bad1Confident, bad1ByConfidence };
}
