import { createRandom, type Random } from "../../numeric/random.ts";
import type { CorrespondenceStimulus } from "../../observers/correspondence.ts";
import type { CorrespondenceModel } from "../../vision/model.ts";
import type { PatternName } from "../../vision/patterns.ts";
import { type ImagePair, makeStimulusPair } from "../../vision/stimulus.ts";

/** A generated stimulus, and the system that looks at it. */
export interface Scene extends CorrespondenceStimulus {
  seed: number;
}

export const FIRST_SCENE: Scene = { system: "stereo", pattern: "broad-2d", correlation: 1, displacement: 8, seed: 1 };

export const PATTERN_WORDS: Record<PatternName, string> = {
  "narrow-1d": "Narrow-band 1-D noise",
  "broad-1d": "Broad-band 1-D noise",
  "narrow-2d": "Narrow-band 2-D noise",
  "broad-2d": "Broad-band 2-D noise",
  grating: "Grating",
  dots: "Random dots",
};

export function sceneImages(
  scene: Scene,
  model: CorrespondenceModel,
  random: Random = createRandom(scene.seed),
): ImagePair {
  const { pattern, correlation, displacement } = scene;
  return makeStimulusPair({ pattern, correlation, displacement, noise: model.settings.noise }, random);
}
