// Fractions of a pixel. Each pixel gives a Gaussian measurement of its disparity, and along a surface the disparity is
// taken to drift at random. A Kalman smoother along rows, then columns, so pools widely only where texture is weak.
import { clamp } from "../../numeric/elementary.ts";
import { createGreyImage, type GreyImage } from "../image.ts";
import { BINOMIAL, DERIVATIVE, filter } from "./filters.ts";
import type { ImagePair } from "./pair.ts";
import type { DisparityRange } from "./stereo-candidates.ts";
import { LEAST_PROBABILITY } from "./stereo-finish.ts";

/** The squared slope that noise alone gives. A measurement's precision tends to 1 as its slope outgrows this. */
const SLOPE_NOISE = 2;
/** The precision of the whole-pixel match itself. */
const WHOLE_PRECISION = 0.1;
/** The variance of the drift from one pixel to the next; floors make it larger downward. */
const DRIFT_ACROSS = 0.1;
const DRIFT_DOWN = 0.3;
/** The drift's variance doubles at this difference in standardised grey levels. */
const DRIFT_EDGE = 15;

/** For each pixel, a Gaussian as its precision and its precision times its mean. */
interface Evidence {
  precision: Float32Array;
  weighted: Float32Array;
}

/** One Gauss-Newton step on the images' gradients, which exposure does not shift. */
function measure(pair: ImagePair, whole: Int16Array, probability: Float32Array): Evidence {
  const { width } = pair[0];
  const [own, other] = pair.map((image) => filter(image, DERIVATIVE, BINOMIAL).data);
  const [precision, weighted] = [new Float32Array(whole.length), new Float32Array(whole.length)];
  for (let row = 0; row < whole.length; row += width) {
    for (let at = row, last = row + width - 1; at <= last; at++) {
      const partner = at - whole[at];
      let weight = WHOLE_PRECISION;
      let pull = 0;
      if (at > row && at < last && partner > row && partner < last && probability[at] >= LEAST_PROBABILITY) {
        const slope = (own[at + 1] - own[at - 1] + other[partner + 1] - other[partner - 1]) / 4;
        const gain = slope / (SLOPE_NOISE + slope * slope);
        weight += gain * slope;
        pull = clamp(gain * (other[partner] - own[at]), -weight, weight);
      }
      precision[at] = weight;
      weighted[at] = weight * whole[at] + pull;
    }
  }
  return { precision, weighted };
}

interface Smoother {
  own: Evidence;
  pooled: Evidence;
  whole: Int16Array;
  guide: Float32Array;
}

/** Adds to each of `count` pixels, `step` apart from `start`, what those before it on the same surface say of it. */
function sweep(
  { own, pooled, whole, guide }: Smoother,
  drift: number,
  start: number,
  step: number,
  count: number,
): void {
  let precision = own.precision[start];
  let weighted = own.weighted[start];
  for (let at = start + step, left = count - 1; left > 0; at += step, left--) {
    const edge = (guide[at] - guide[at - step]) * (1 / DRIFT_EDGE);
    const kept = Math.abs(whole[at] - whole[at - step]) > 1 ? 0 : 1 / (1 + drift * (1 + edge * edge) * precision);
    pooled.precision[at] += kept * precision;
    pooled.weighted[at] += kept * weighted;
    precision = kept * precision + own.precision[at];
    weighted = kept * weighted + own.weighted[at];
  }
}

function smooth(
  own: Evidence,
  whole: Int16Array,
  { width, height, data: guide }: GreyImage,
  along: "rows" | "columns",
): Evidence {
  const pooled = { precision: own.precision.slice(), weighted: own.weighted.slice() };
  const smoother = { own, pooled, whole, guide };
  const [lines, spacing, count, step, drift] =
    along === "rows" ? [height, width, width, 1, DRIFT_ACROSS] : [width, 1, height, width, DRIFT_DOWN];
  for (let line = 0; line < lines; line++) {
    sweep(smoother, drift, line * spacing, step, count);
    sweep(smoother, drift, line * spacing + (count - 1) * step, -step, count);
  }
  return pooled;
}

export function refineDisparity(
  pair: ImagePair,
  whole: Int16Array,
  probability: Float32Array,
  { minDisparity, maxDisparity }: DisparityRange,
): GreyImage {
  const alongRows = smooth(measure(pair, whole, probability), whole, pair[0], "rows");
  const { precision, weighted } = smooth(alongRows, whole, pair[0], "columns");
  const disparity = createGreyImage(pair[0].width, pair[0].height);
  for (let at = 0; at < whole.length; at++)
    disparity.data[at] = clamp(weighted[at] / precision[at], minDisparity, maxDisparity);
  return disparity;
}
