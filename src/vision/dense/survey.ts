// What a wide search of a small copy says about the range of displacements in a scene.
import type { GreyImage } from "../image.ts";

const CONFIDENT = 0.85;
/** With a smaller share of confident pixels, a survey says nothing. */
const LEAST_CONFIDENT_SHARE = 0.1;
/** A smaller share of the scene out of range is not reported. */
const LEAST_MISSED_SHARE = 0.005;

export interface Survey {
  /** Displacements in pixels of the full image; NaN where they are not confident. */
  map: GreyImage;
  /** The confident ones in ascending order. */
  found: Float32Array;
  /** How many times smaller the copy is. */
  factor: number;
}

export function surveyOf(small: GreyImage, confidence: GreyImage, factor: number): Survey | undefined {
  const data = small.data.map((value, at) => (confidence.data[at] > CONFIDENT ? factor * value : Number.NaN));
  const found = data.filter(Number.isFinite).sort();
  return found.length < LEAST_CONFIDENT_SHARE * data.length ? undefined : { map: { ...small, data }, found, factor };
}

export function surveyQuantile({ found }: Survey, share: number): number {
  return found[Math.floor(share * found.length)];
}

/**
 * The share of the scene that lies outside the range searched, or 0 if it is slight. Repeated texture misleads a small
 * copy, so a place counts only if the full-size search doubts it, or put its `estimate` at an end of the range.
 */
export function shareMissed(
  { map, found, factor }: Survey,
  [low, high]: readonly [number, number],
  confidence: GreyImage,
  estimate?: GreyImage,
): number {
  let missed = 0;
  for (let at = 0; at < map.data.length; at++) {
    if (!(map.data[at] < low - factor / 2 || map.data[at] > high + factor / 2)) continue;
    const x = Math.min(factor * (at % map.width) + (factor >> 1), confidence.width - 1);
    const y = Math.min(factor * Math.floor(at / map.width) + (factor >> 1), confidence.height - 1);
    const pixel = y * confidence.width + x;
    const pinned = estimate !== undefined && Math.min(estimate.data[pixel] - low, high - estimate.data[pixel]) < 1;
    missed += +(pinned || confidence.data[pixel] < CONFIDENT);
  }
  return missed < LEAST_MISSED_SHARE * found.length ? 0 : missed / found.length;
}
