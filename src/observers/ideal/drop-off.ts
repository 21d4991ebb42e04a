import { pointMass } from "../../bayes/compound.ts";
import { type Decision, decide } from "../../bayes/decision.ts";
import { type Distribution, normal } from "../../bayes/distributions.ts";
import { defineModel } from "../../bayes/model.ts";
import { infer } from "../../bayes/posterior.ts";
import { rangeAround } from "./linear.ts";

export type DropOffConstants = Record<"beliefMean" | "beliefSd" | "motorSdFraction" | "fallGain", number>;

function plan(
  constants: DropOffConstants,
  gain: (outcome: number, edge: number) => number,
  noise: (aim: number) => number,
): Decision<number> {
  const { beliefMean, beliefSd } = constants;
  const range = rangeAround([beliefMean], [beliefSd]);
  const belief = infer(
    defineModel({ scene: { edge: { range } }, priors: { edge: normal(beliefMean, beliefSd) }, cues: {} }),
  );
  const motor = (aim: number): Distribution => (noise(aim) > 0 ? normal(aim, noise(aim)) : pointMass(aim));
  return decide(belief, {
    range: [0, range[1]],
    gain: (outcome, { edge }) => gain(outcome, edge),
    motor: constants.motorSdFraction > 0 ? motor : undefined,
  });
}

/** How far to walk towards an edge: each metre gains 1, and a fall gains `fallGain`. Motor noise grows with distance. */
export function planWalk(constants: DropOffConstants): Decision<number> {
  const { fallGain, motorSdFraction } = constants;
  return plan(
    constants,
    (stop, edge) => (stop < edge ? stop : fallGain),
    (aim) => motorSdFraction * aim,
  );
}

/** Where to throw a ball at the edge, losing the squared miss. Its motor noise is the same for every aim. */
export function planThrow(constants: DropOffConstants): Decision<number> {
  const { beliefMean, motorSdFraction } = constants;
  return plan(
    constants,
    (landing, edge) => -((landing - edge) ** 2),
    () => motorSdFraction * beliefMean,
  );
}
