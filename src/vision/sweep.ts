import { bisectLeft, bisectRight } from "d3-array";
import type { Random } from "../numeric/random.ts";
import { type CorrespondenceCondition, checkDisplacements, SAME_ESTIMATE } from "./experiment.ts";
import { priorOdds } from "./match.ts";
import { type CorrespondenceModel, createResponsePair, matchProfiles, respondToPair } from "./model.ts";
import { resolvePattern } from "./patterns.ts";
import { readOut } from "./readout.ts";
import type { MatchPrior } from "./settings.ts";
import { checkTransformation, createPatternSource, createSpectrumPair } from "./stimulus.ts";

/** Settings to try, in every combination. */
export interface Sweep {
  noises: readonly number[];
  priors: readonly MatchPrior[];
  /** The model's own by default. */
  floors?: readonly number[];
}

/**
 * The estimates for `samples` stimuli at +d, under each noise, within it each prior, and within that each floor.
 * Filtering is linear, so each pattern and its unit noise are filtered once and their responses mixed; all settings
 * thus see the same stimuli.
 */
export function sweepEstimates(
  model: CorrespondenceModel,
  { pattern, ...transformation }: CorrespondenceCondition,
  { noises, priors, floors = [model.settings.floor] }: Sweep,
  samples: number,
  random: Random,
): Float64Array[] {
  const { settings } = model;
  checkTransformation(transformation);
  checkDisplacements([transformation.displacement], settings);
  const addPattern = createPatternSource(resolvePattern(pattern), settings.size);
  const odds = priors.map((prior) => priorOdds(settings, prior));
  const readers = floors.map((floor) => ({ ...settings, floor }));
  const spectra = createSpectrumPair(settings.size);
  const [signal, unitNoise, mixed] = [0, 1, 2].map(() => createResponsePair(model));
  const estimates = Array.from(
    { length: noises.length * priors.length * floors.length },
    () => new Float64Array(samples),
  );
  for (let sample = 0; sample < samples; sample++) {
    for (const spectrum of spectra) model.fillWithNoise(spectrum, 1, random);
    respondToPair(model, spectra, unitNoise);
    for (const spectrum of spectra) spectrum.fill(0);
    addPattern(spectra, transformation, random);
    respondToPair(model, spectra, signal);
    let setting = 0;
    for (const noise of noises) {
      for (const [image, z] of mixed.entries())
        for (let i = 0; i < z.length; i++) z[i] = signal[image][i] + noise * unitNoise[image][i];
      for (const profiles of matchProfiles(model, mixed, noise, odds))
        for (const reader of readers) estimates[setting++][sample] = readOut(profiles, reader);
    }
  }
  return estimates;
}

/**
 * The proportion correct implied by estimates at +d alone. An estimate at -d is distributed as minus one at +d, so
 * this is the share of distinct pairs with a positive sum, counting a zero sum as half.
 */
export function mirroredProportionCorrect(estimates: ArrayLike<number>): number {
  const sorted = Float64Array.from(estimates).sort();
  const count = sorted.length;
  let wins = 0;
  for (const estimate of sorted) {
    const losses = (bisectLeft(sorted, -estimate - SAME_ESTIMATE) + bisectRight(sorted, -estimate + SAME_ESTIMATE)) / 2;
    const againstItself = Math.abs(2 * estimate) <= SAME_ESTIMATE ? 0.5 : Number(estimate > 0);
    wins += count - losses - againstItself;
  }
  return wins / (count * (count - 1));
}
