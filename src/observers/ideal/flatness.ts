import { normal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";

export type FlatnessConstants = Record<"stereoSd" | "textureSd" | "flatnessSd", number>;

/**
 * The experimenter draws two cues, but the observer has three: blur and the frame report the screen, which is flat.
 * The third takes weight of its own, so the two that were drawn have weights that sum to less than 1.
 */
export function flatnessModel(
  range: Range,
  { stereoSd, textureSd, flatnessSd }: FlatnessConstants,
): Model<{ depth: { range: Range } }, "stereo" | "texture" | "flatness"> {
  return defineModel({
    scene: { depth: { range } },
    cues: {
      stereo: ({ depth }) => normal(depth, stereoSd),
      texture: ({ depth }) => normal(depth, textureSd),
      flatness: ({ depth }) => normal(depth, flatnessSd),
    },
  });
}
