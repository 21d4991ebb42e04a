import { mixture, pointMass } from "../../bayes/compound.ts";
import { normal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";

export type TwoSourceConstants = Record<"sigma1" | "sigma2" | "pCommon" | "priorMean" | "priorSd", number>;

/** Causal inference as a mixture prior: a ridge where the two sources are one, and a broad part (Körding et al. 2007). */
export function twoSourceModel(
  range: Range,
  { sigma1, sigma2, pCommon, priorMean, priorSd }: TwoSourceConstants,
): Model<{ source1: { range: Range }; source2: { range: Range } }, "cue1" | "cue2"> {
  const anywhere = normal(priorMean, priorSd);
  return defineModel({
    scene: { source1: { range }, source2: { range } },
    priors: {
      source1: anywhere,
      source2: ({ source1 }) => mixture({ common: [pCommon, pointMass(source1)], separate: [1 - pCommon, anywhere] }),
    },
    cues: {
      cue1: ({ source1 }) => normal(source1, sigma1),
      cue2: ({ source2 }) => normal(source2, sigma2),
    },
  });
}
