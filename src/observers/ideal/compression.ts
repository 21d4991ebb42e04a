import { categorical, mixture } from "../../bayes/compound.ts";
import { normal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";
import { RADIANS } from "../../numeric/elementary.ts";

export interface CompressionConstants extends Record<"aspectSd" | "disparitySd" | "priorCircle" | "ellipseSd", number> {
  /** The share of disparity measurements that are mismatches, and their SD: a heavy tail on that cue. */
  mismatchRate?: number;
  mismatchSd?: number;
  slantMin?: number;
  slantMax?: number;
}

export type CompressionScene = {
  slant: { range: Range; bounded: true };
  shape: { levels: readonly ["circle", "ellipse"] };
};

/**
 * Most ellipses in an image are slanted circles, but some are ellipses. That gives the compression cue heavy tails, so
 * a large conflict vetoes it (Knill 2003, 2007). Disparity may have heavy tails too (Girshick & Banks 2009).
 */
export function compressionModel(constants: CompressionConstants): Model<CompressionScene, "aspect" | "disparity"> {
  const { aspectSd, disparitySd, priorCircle, ellipseSd, mismatchRate = 0, mismatchSd = 30 } = constants;
  const { slantMin = 0, slantMax = 90 } = constants;
  return defineModel({
    scene: { slant: { range: [slantMin, slantMax], bounded: true }, shape: { levels: ["circle", "ellipse"] } },
    priors: { shape: categorical({ circle: priorCircle, ellipse: 1 - priorCircle }) },
    cues: {
      aspect({ slant, shape }) {
        // An ellipse's own aspect ratio is normal about 1, so integrating it out only widens the noise.
        const cosine = Math.cos(slant * RADIANS);
        return normal(cosine, shape === "circle" ? aspectSd : Math.sqrt(aspectSd ** 2 + (ellipseSd * cosine) ** 2));
      },
      disparity({ slant }) {
        const match = normal(slant, disparitySd);
        if (mismatchRate === 0) return match;
        return mixture({ match: [1 - mismatchRate, match], mismatch: [mismatchRate, normal(slant, mismatchSd)] });
      },
    },
  });
}
