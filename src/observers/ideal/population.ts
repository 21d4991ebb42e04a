import { poissonPopulation } from "../../bayes/compound.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";
import { RADIANS } from "../../numeric/elementary.ts";

export type PopulationConstants = Record<"gain1" | "gain2" | "neurons" | "tuningWidth" | "baseline", number>;

/** In degrees, evenly spread round the circle. */
export function preferredDirections(neurons: number): number[] {
  return Array.from({ length: neurons }, (_, k) => -180 + (360 * (k + 0.5)) / neurons);
}

/** Each neuron's mean count: von Mises tuning on a baseline, all scaled by the gain. */
export function meanCounts(direction: number, gain: number, constants: PopulationConstants): number[] {
  const concentration = 1 / (constants.tuningWidth * RADIANS) ** 2;
  return preferredDirections(constants.neurons).map(
    (preferred) =>
      gain * (constants.baseline + Math.exp(concentration * (Math.cos((direction - preferred) * RADIANS) - 1))),
  );
}

/**
 * Two populations with the same tuning, and a third that adds their spikes. The sum carries the product of their
 * likelihoods, so gain stands for reliability (Ma, Beck, Latham & Pouget 2006).
 */
export function populationModel(
  constants: PopulationConstants,
): Model<{ direction: { range: Range; circular: true; nodes: number } }, "first" | "second" | "sum"> {
  const { gain1, gain2, tuningWidth } = constants;
  return defineModel({
    scene: { direction: { range: [-180, 180], circular: true, nodes: Math.ceil(720 / tuningWidth) } },
    cues: {
      first: ({ direction }) => poissonPopulation(meanCounts(direction, gain1, constants)),
      second: ({ direction }) => poissonPopulation(meanCounts(direction, gain2, constants)),
      sum: ({ direction }) => poissonPopulation(meanCounts(direction, gain1 + gain2, constants)),
    },
  });
}
