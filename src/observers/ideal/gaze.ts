import { normal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";

export type GazeConstants = Record<"retinalSd" | "gazeSd" | "heardSd", number>;

/**
 * The eye reports position on the retina and the ears position about the head, so gaze links them. The ideal observer
 * integrates over gaze. Promotion takes the eye-position signal as exact: `posterior.given({ gaze: signal })`.
 */
export function gazeModel(
  range: Range,
  { retinalSd, gazeSd, heardSd }: GazeConstants,
): Model<{ position: { range: Range }; gaze: { range: Range } }, "retinal" | "eyeSignal" | "heard"> {
  return defineModel({
    scene: { position: { range }, gaze: { range } },
    cues: {
      retinal: ({ position, gaze }) => normal(position - gaze, retinalSd),
      eyeSignal: ({ gaze }) => normal(gaze, gazeSd),
      heard: ({ position }) => normal(position, heardSd),
    },
  });
}
