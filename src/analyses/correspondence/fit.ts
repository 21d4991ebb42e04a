import { sum } from "d3-array";
import { type Fit, maximiseLikelihood } from "../../inference/fit.ts";
import { createLikelihood, type Likelihood } from "../../inference/likelihood.ts";
import { type ParameterProfile, profileIntervals } from "../../inference/profile.ts";
import type { Design, Term } from "../../model/design.ts";
import type { Observer } from "../../model/observer.ts";
import { typicalValue } from "../../model/parameter.ts";
import { probabilityOf } from "../../model/prediction.ts";
import type { Trials } from "../../model/trials.ts";
import { scoreCount } from "../../numeric/binomial.ts";
import { chiSquareTail } from "../../numeric/incomplete-gamma.ts";
import { createRandom } from "../../numeric/random.ts";
import {
  type CorrespondenceObserverOptions,
  type CorrespondenceStimulus,
  correspondenceObserver,
  DEFAULT_SAMPLES,
  type ScoreSurface,
  stimulusKey,
} from "../../observers/correspondence.ts";
import { InputError } from "../../support/errors.ts";
import { formatGroup, formatNumber } from "../../support/format.ts";
import { type Estimate, estimateOf, type Warning } from "../../support/result.ts";
import { checkDisplacements } from "../../vision/experiment.ts";
import { type CorrespondenceSettings, SYSTEMS } from "../../vision/settings.ts";
import type { Host, Task } from "../analysis.ts";
import { loadTable } from "../trial-options.ts";
import { percentEstimate, type ScoredCondition } from "./experiment.ts";
import { type Options, settingsFor, shapeFor } from "./options.ts";
import { readScores, type Score, type ScoreGroup } from "./score-table.ts";

export interface SurfaceTask {
  mode: "fit";
  stimulus: CorrespondenceStimulus;
  observer: CorrespondenceObserverOptions;
}

export interface FitData {
  groups: ScoreGroup[];
  observer: CorrespondenceObserverOptions;
  warnings: Warning[];
}

export interface CorrespondenceFit {
  group: Record<string, string>;
  parameters: Record<string, Estimate>;
  /** Summed over trials, with no binomial coefficients. */
  logLikelihood: number;
  /** Against a perfect fit, allowing for the simulation's own sampling error. */
  deviance: number;
  degreesOfFreedom: number;
  conditions: (ScoredCondition & { predicted: number })[];
  warnings: Warning[];
}

export interface FitBody {
  mode: "fit";
  /** The settings that were not fitted, with the centres of the ranges of those that were. */
  settings: CorrespondenceSettings[];
  samples: number;
  fits: CorrespondenceFit[];
  warnings: Warning[];
}

function stimuliOf(groups: readonly ScoreGroup[]): Map<string, CorrespondenceStimulus> {
  const scores = groups.flatMap((group) => group.scores);
  return new Map(scores.map(({ correct, trials, ...stimulus }) => [stimulusKey(stimulus), stimulus]));
}

export async function prepareFit(
  options: Options,
  host: Host,
  seed: number,
): Promise<{ tasks: Task<SurfaceTask>[]; data: FitData }> {
  const { groups, warnings } = readScores(await loadTable({ ...options, files: options.fit ?? [] }, host), options);
  const stimuli = [...stimuliOf(groups).values()];
  const [stereo, motion] = SYSTEMS.map((system) => settingsFor(options, system));
  checkDisplacements(
    stimuli.map(({ displacement }) => displacement),
    stereo,
  );
  if (
    !options.separatePriors &&
    stereo.priorWidth !== motion.priorWidth &&
    new Set(stimuli.map(({ system }) => system)).size > 1
  )
    throw new InputError(
      "The two systems start from different prior widths. Add --separate-priors, or give one --prior-width.",
    );
  const shape = shapeFor(options, [...new Set(stimuli.map(({ pattern }) => pattern))]);
  const observer = { stereo, motion, shape, samples: options.samples ?? DEFAULT_SAMPLES, seed };
  const tasks = stimuli.map((stimulus) => ({
    key: stimulusKey(stimulus),
    input: { mode: "fit" as const, stimulus, observer },
  }));
  return { tasks, data: { groups, observer, warnings } };
}

/** Ties the prior widths unless asked not to, and fixes what the scores say nothing about. */
function designFor(observer: Observer, scores: readonly Score[], { separatePriors, lapse }: Options): Design {
  const terms: Record<string, Term> = lapse === undefined ? {} : { lapse };
  for (const system of SYSTEMS) {
    const [noise, width] = [`${system}Noise`, `${system}PriorWidth`];
    if (!separatePriors) terms[width] = "priorWidth";
    if (scores.some((score) => score.system === system)) continue;
    for (const name of [noise, width]) terms[name] = typicalValue(observer.parameters[name]);
  }
  return { terms };
}

/** Near chance, a proportion from mirrored pairs of n samples has variance 1 / 3n, as from 0.75 n trials. */
const TRIALS_PER_SAMPLE = 0.75;

/**
 * A score and its simulated prediction both have sampling error. Scaling each condition's counts down to the number of
 * trials with the same total variance makes the intervals and the deviance allow for both.
 */
function weightedTrials(scores: readonly Score[], samples: number): Trials {
  return scores.map(({ correct, trials, ...stimulus }) => {
    const weight = 1 / (1 + trials / (TRIALS_PER_SAMPLE * samples));
    return { stimulus, factors: {}, responses: [0, 1], counts: [weight * (trials - correct), weight * correct] };
  });
}

const MOST_REFITS = 3;

function fitAndProfile(likelihood: Likelihood, seed: number): { fit: Fit; profiles: ParameterProfile[] } {
  let fit = maximiseLikelihood(likelihood, { randomStarts: 12, random: createRandom(seed, "starts") });
  for (let refits = 0; ; refits++) {
    const { profiles, higher } = profileIntervals(likelihood, fit.values);
    if (!higher || refits === MOST_REFITS) return { fit, profiles };
    fit = maximiseLikelihood(likelihood, {
      starts: [Object.fromEntries(likelihood.names.map((name, i) => [name, higher[i]]))],
    });
  }
}

function parameterWarnings({ names, parameters }: Likelihood, profiles: ParameterProfile[]): Warning[] {
  return profiles.flatMap(({ estimate, identified }, i): Warning[] => {
    const [lowest, highest] = parameters[i].range;
    const range = `${formatNumber(lowest)} to ${formatNumber(highest)}`;
    if (!identified) {
      const message = `The scores do not determine ${names[i]} within ${range}. ${names[i] === "lapse" ? "Correlated" : "Anti-correlated"} conditions say most about it.`;
      return [{ code: "not-identified", message }];
    }
    if (names[i] === "lapse") return [];
    if ((estimate.lower ?? 0) > lowest * 1.001 && (estimate.upper ?? highest) < highest / 1.001) return [];
    const flag = names[i].endsWith("Noise") ? "--noise" : "--prior-width";
    const message = `The interval for ${names[i]} is cut off by the range searched, ${range}. Move that range's centre with ${flag}.`;
    return [{ code: "at-bound", message }];
  });
}

function fitGroup(
  observer: Observer,
  { group, scores }: ScoreGroup,
  data: FitData,
  options: Options,
): CorrespondenceFit {
  const { samples = DEFAULT_SAMPLES, seed = 1 } = data.observer;
  const trials = weightedTrials(scores, samples);
  const likelihood = createLikelihood(observer, trials, designFor(observer, scores, options));
  const { fit, profiles } = fitAndProfile(likelihood, seed);
  const predicted = likelihood.predictions(fit.values).map((prediction) => probabilityOf(prediction));
  const perfect = sum(trials, ({ counts: [no, yes] }) => scoreCount(yes, no + yes, yes / (no + yes)));
  const deviance = 2 * (perfect - fit.logLikelihood);
  const degreesOfFreedom = scores.length - likelihood.names.length;
  const warnings = parameterWarnings(likelihood, profiles);
  if (degreesOfFreedom > 0 && chiSquareTail(deviance, degreesOfFreedom) < 0.01) {
    const message = `The model does not describe these scores (deviance ${formatNumber(deviance)} on ${degreesOfFreedom} degrees of freedom), so its intervals are too narrow. See where the curves miss, and try another --preset or --noise.`;
    warnings.push({ code: "poor-fit", message });
  }
  return {
    group,
    parameters: Object.fromEntries(
      likelihood.names.map((name, i) => [name, profiles[i].identified ? profiles[i].estimate : estimateOf(Number.NaN)]),
    ),
    logLikelihood: sum(scores, (score, i) => scoreCount(score.correct, score.trials, predicted[i])),
    deviance,
    degreesOfFreedom,
    conditions: scores.map((score, i) => ({
      ...score,
      percentCorrect: percentEstimate(score.correct, score.trials),
      predicted: 100 * predicted[i],
    })),
    warnings,
  };
}

export function combineFit(surfaces: ScoreSurface[], data: FitData, options: Options): FitBody {
  const stimuli = stimuliOf(data.groups);
  const observer = correspondenceObserver(
    data.observer,
    new Map([...stimuli.keys()].map((key, i) => [key, surfaces[i]])),
  );
  const fits = data.groups.map((group) => fitGroup(observer, group, data, options));
  const named = fits.flatMap(({ group, warnings }) =>
    warnings.map(({ code, message }) => ({ code, message: [formatGroup(group), message].filter(Boolean).join(": ") })),
  );
  const systems = new Set([...stimuli.values()].map(({ system }) => system));
  return {
    mode: "fit",
    settings: [...systems].map((system) => settingsFor(options, system)),
    samples: data.observer.samples ?? DEFAULT_SAMPLES,
    fits,
    warnings: [...data.warnings, ...named],
  };
}
