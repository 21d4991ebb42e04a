import { logistic } from "../../numeric/elementary.ts";
import type { Warning } from "../../support/result.ts";
import { createGreyImage, type GreyImage } from "../image.ts";
import { boxMean, meanOf } from "./filters.ts";

/** Half-widths in pixels of the squares over which the signs of trouble are averaged. */
const NEAR = 2;
const WIDE = 6;
/** Keeps the logarithm of the doubt finite. */
const LEAST_DOUBT = 0.005;
/** Any change between neighbours above this many pixels is simply an edge. */
const ROUGHEST = 2;
/** A logistic regression on the signs of trouble, fitted to photographs with ground truth. */
const LOG_ODDS = { intercept: 3.02, logDoubt: -0.5, cost: -0.74, rootRoughness: -2.23, unseen: -0.88 };
/** A blank area matches perfectly at any displacement. Photographs have too few to show the regression that. */
const BLANK_DOUBT = 0.6;

/** For each pixel, what bears on whether its displacement is right. */
export interface Signs {
  /** The posterior probability of some other displacement. */
  doubt: Float32Array;
  /** Minus the log likelihood of the match. */
  cost: Float32Array;
  /** 1 if the partner lies outside the other image. */
  unseen: Uint8Array;
  /** The first image's census, which is 0 where it is blank. */
  census: Int32Array;
}

function blankPixels(census: Int32Array): Float32Array {
  const blank = new Float32Array(census.length);
  for (let at = 0; at < blank.length; at++) blank[at] = +(census[at] === 0);
  return blank;
}

function roughnessOf(planes: readonly GreyImage[]): Float32Array {
  const { width, height } = planes[0];
  const roughness = new Float32Array(width * height);
  for (const { data } of planes) {
    for (let y = 0, at = 0; y < height; y++) {
      const down = y < height - 1 ? width : 0;
      for (let x = 0; x < width; x++, at++) {
        const change = Math.abs(data[x < width - 1 ? at + 1 : at] - data[at]) + Math.abs(data[at + down] - data[at]);
        roughness[at] = Math.min(roughness[at] + change, ROUGHEST);
      }
    }
  }
  return roughness;
}

/**
 * The probability that an estimate is within a pixel of the truth. The posterior alone overstates it, because
 * neighbouring likelihoods share pixels and because it only compares matches with each other: the best of a bad lot
 * still gets a probability near 1. So it is recalibrated, together with how well the matches fit and the map's edges.
 */
export function confidenceOf(planes: readonly GreyImage[], signs: Signs): GreyImage {
  const { width, height } = planes[0];
  const doubt = boxMean({ width, height, data: signs.doubt }, WIDE);
  const cost = boxMean({ width, height, data: signs.cost }, NEAR);
  const roughness = boxMean({ width, height, data: roughnessOf(planes) }, NEAR);
  const blank = boxMean({ width, height, data: blankPixels(signs.census) }, WIDE);
  const confidence = createGreyImage(width, height);
  for (let at = 0; at < doubt.length; at++) {
    const logOdds =
      LOG_ODDS.intercept +
      LOG_ODDS.logDoubt * Math.log(doubt[at] + LEAST_DOUBT) +
      LOG_ODDS.cost * cost[at] +
      LOG_ODDS.rootRoughness * Math.sqrt(Math.abs(roughness[at])) +
      LOG_ODDS.unseen * signs.unseen[at];
    confidence.data[at] = logistic(logOdds) * (1 - BLANK_DOUBT * blank[at] * blank[at] * blank[at]);
  }
  return confidence;
}

export function confidenceWarnings(confidence: GreyImage): Warning[] {
  const mean = meanOf(confidence);
  if (mean >= 0.7) return [];
  const message = `The mean confidence is only ${mean.toFixed(2)}, so much of the map is a guess. Check that the images show the same scene with enough texture, that the search range covers it, and that a stereo pair is rectified.`;
  return [{ code: "low-confidence", message }];
}
