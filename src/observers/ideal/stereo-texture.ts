import { normal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";
import { disparityOf } from "./viewing.ts";

export type StereoTextureConstants = Record<"distance" | "interocular" | "disparitySd" | "textureSd", number>;

/** Depth at a known distance. Disparity shrinks with distance and its noise does not, so the weight shifts to texture. */
export function stereoTextureModel(
  range: Range,
  { distance, interocular, disparitySd, textureSd }: StereoTextureConstants,
): Model<{ depth: { range: Range } }, "disparity" | "texture"> {
  return defineModel({
    scene: { depth: { range } },
    cues: {
      disparity: ({ depth }) => normal(disparityOf(depth, distance, interocular), disparitySd),
      texture: ({ depth }) => normal(depth, textureSd),
    },
  });
}
