import type { Warning } from "../../support/result.ts";
import { meanOf } from "../../vision/dense/filters.ts";
import { type MapScore, mapErrors, scoreMap } from "../../vision/dense/score.ts";
import type { GreyImage, Size } from "../../vision/image.ts";
import type { Truth } from "./inputs.ts";
import { type Preview, packPreview } from "./preview.ts";

/** Errors are drawn up to this many pixels. */
const LARGEST_ERROR_SHOWN = 3;

/** What disparity and flow results have in common. */
export interface MapSummary extends Size {
  meanConfidence: number;
  /** `null` without ground truth. */
  score: MapScore | null;
  /** For drawing only: reduced in size and to 8 bits. `map` holds the disparity, or the flow's two components. */
  previews: { image: Preview; map: Preview[]; confidence: Preview; error?: Preview };
}

/** What `combine` needs besides the map. */
export interface MapContext {
  image: Preview;
  truth?: Truth;
}

export function imagePreview(image: GreyImage): Preview {
  let [darkest, lightest] = [image.data[0], image.data[0]];
  for (let at = 0; at < image.data.length; at++) {
    darkest = Math.min(darkest, image.data[at]);
    lightest = Math.max(lightest, image.data[at]);
  }
  return packPreview(image, [darkest, lightest]);
}

function truthWarnings({ bad1, bad1Expected }: MapScore): Warning[] {
  if (bad1 < 50 || bad1Expected > 25) return [];
  const message = `${bad1.toFixed(0)}% of pixels differ from the truth by over 1 px, although the images matched well. Check the truth's scale and sign, and that it belongs to the first image.`;
  return [{ code: "truth-mismatch", message }];
}

export function summariseMap(
  planes: GreyImage[],
  domain: Preview["domain"],
  confidence: GreyImage,
  { image, truth }: MapContext,
): MapSummary & { warnings: Warning[] } {
  const errors = truth && mapErrors(planes, truth.planes, truth.mask);
  const score = errors ? scoreMap(errors, confidence) : null;
  return {
    width: confidence.width,
    height: confidence.height,
    meanConfidence: meanOf(confidence),
    score,
    warnings: score ? truthWarnings(score) : [],
    previews: {
      image,
      map: planes.map((plane) => packPreview(plane, domain)),
      confidence: packPreview(confidence, [0, 1]),
      error: errors && packPreview(errors, [0, LARGEST_ERROR_SHOWN]),
    },
  };
}
