import type { Warning } from "../../support/result.ts";
import { createGreyImage, type GreyImage } from "../image.ts";
import { filter, type Taps } from "./filters.ts";

const BOX: Taps = [1 / 3, 1 / 3, 1 / 3];
/** Keeps the odds of agreement finite. */
const DOUBT = 0.02;

/** Coefficients of a logistic regression, fitted to pairs with ground truth. */
export interface Calibration {
  intercept: number;
  /** On the log odds of agreement. */
  agreement: number;
  /** On the mean cost of nearby matches, in nats. */
  cost: number;
}

/**
 * The probability that an estimate is within a pixel of the truth. The posterior alone overstates it, because
 * neighbouring likelihoods share pixels and because it only compares matches with each other: the best of a bad lot
 * still gets a probability near 1. So it is recalibrated, together with how well the matches fit.
 */
export function confidenceOf(agreement: GreyImage, cost: GreyImage, calibration: Calibration): GreyImage {
  const nearby = filter(filter(cost, BOX, BOX), BOX, BOX).data;
  const byAgreement = Float64Array.from({ length: 257 }, (_, step) => {
    const odds = (step / 256 + DOUBT) / (1 - step / 256 + DOUBT);
    return calibration.intercept + calibration.agreement * Math.log(odds);
  });
  const confidence = createGreyImage(cost.width, cost.height);
  for (let at = 0; at < nearby.length; at++) {
    const logOdds = byAgreement[(256 * agreement.data[at] + 0.5) | 0] + calibration.cost * nearby[at];
    confidence.data[at] = 1 / (1 + Math.exp(-logOdds));
  }
  return confidence;
}

/** The values of the pixels whose confidence is over `least`, in ascending order. */
export function confidentValues(map: GreyImage, confidence: GreyImage, least = 0.9): Float32Array {
  return map.data.filter((_, at) => confidence.data[at] > least).sort();
}

export function meanOf({ data }: GreyImage): number {
  let sum = 0;
  for (let at = 0; at < data.length; at++) sum += data[at];
  return sum / data.length;
}

export function confidenceWarnings(confidence: GreyImage): Warning[] {
  const mean = meanOf(confidence);
  if (mean >= 0.6) return [];
  const message = `The mean confidence is only ${mean.toFixed(2)}, so much of the map is a guess. Check that the images show the same scene with enough texture, that the search range covers it, and that a stereo pair is rectified.`;
  return [{ code: "low-confidence", message }];
}
