import { normal } from "../../bayes/distributions.ts";
import type { Marginal } from "../../bayes/marginal.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import { infer } from "../../bayes/posterior.ts";
import type { Range } from "../../model/parameter.ts";
import { disparityOf, velocityOf, vergenceOf } from "./viewing.ts";

export type DepthConstants = Record<
  | "interocular"
  | "rotation"
  | "disparitySd"
  | "velocitySd"
  | "vergenceSd"
  | "priorDistance"
  | "priorDistanceSd"
  | "distanceMin"
  | "distanceMax"
  | "depthMin"
  | "depthMax",
  number
>;

export type DepthScene = { depth: { range: Range }; distance: { range: Range } };

/** Disparity and motion each confound depth with distance, in different ways, so together they give both (Richards 1985). */
export function depthModel(constants: DepthConstants): Model<DepthScene, "disparity" | "velocity" | "vergence"> {
  const { interocular, rotation, disparitySd, velocitySd, vergenceSd } = constants;
  return defineModel({
    scene: {
      depth: { range: [constants.depthMin, constants.depthMax] },
      distance: { range: [constants.distanceMin, constants.distanceMax] },
    },
    priors: { distance: normal(constants.priorDistance, constants.priorDistanceSd) },
    cues: {
      disparity: ({ depth, distance }) => normal(disparityOf(depth, distance, interocular), disparitySd),
      velocity: ({ depth, distance }) => normal(velocityOf(depth, distance, rotation), velocitySd),
      vergence: ({ distance }) => normal(vergenceOf(distance, interocular), vergenceSd),
    },
  });
}

/** The mistake of integrating distance out of each cue first: as if each cue had been seen at a distance of its own. */
export function productOfMarginals(
  constants: DepthConstants,
  { disparity, velocity, vergence }: { disparity: number; velocity: number; vergence?: number },
): Marginal {
  const model = depthModel(constants);
  const [stereo, motion] = [{ disparity }, { velocity }].map((cue) =>
    infer(model, { ...cue, vergence }).logProfile("depth"),
  );
  const prior = { logDensity: (depth: number) => stereo(depth) + motion(depth) };
  return infer(defineModel({ scene: { depth: model.scene.depth }, priors: { depth: prior }, cues: {} })).marginal(
    "depth",
  );
}
