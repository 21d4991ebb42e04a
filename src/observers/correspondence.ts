import { type DefinedObserver, defineObserver } from "../model/observer.ts";
import { fromUnit, type Parameter, toUnit } from "../model/parameter.ts";
import { choice } from "../model/prediction.ts";
import { clamp, linspace } from "../numeric/elementary.ts";
import { createRandom } from "../numeric/random.ts";
import { createCorrespondenceModel } from "../vision/model.ts";
import { PATTERN_NAMES, type PatternName, type PatternShape, resolvePattern } from "../vision/patterns.ts";
import {
  type CorrespondenceOptions,
  checkRange,
  correspondenceSettings,
  SYSTEMS,
  type VisualSystem,
} from "../vision/settings.ts";
import { mirroredProportionCorrect, sweepEstimates } from "../vision/sweep.ts";

export type CorrespondenceStimulus = {
  system: VisualSystem;
  pattern: PatternName;
  correlation: number;
  displacement: number;
};

export interface CorrespondenceObserverOptions {
  /** Each system's other settings. Its noise and prior width are the centres of the ranges that can be fitted. */
  stereo?: CorrespondenceOptions;
  motion?: CorrespondenceOptions;
  shape?: PatternShape;
  /** Simulated stimuli behind each prediction; 300 by default. */
  samples?: number;
  seed?: number;
}

/** Proportion correct for one stimulus at each noise of a lattice and, within that, each prior width. */
export type ScoreSurface = readonly number[];

export const DEFAULT_SAMPLES = 300;
const NOISE_NODES = 7;
const WIDTH_NODES = 9;

const FIELDS = {
  system: { levels: SYSTEMS },
  pattern: { levels: PATTERN_NAMES },
  correlation: { description: "1, or -1 for inverted contrast" },
  displacement: { unit: "px" },
} as const;

export function stimulusKey({ system, pattern, correlation, displacement }: CorrespondenceStimulus): string {
  return [system, pattern, correlation, displacement].join(" ");
}

function around(typical: number, factor: number, description: string, unit?: string): Parameter {
  return { range: [typical / factor, typical * factor], scale: "log", typical, description, unit };
}

/** The two parameters that a system's scores depend on. */
function fittedRanges(
  options: CorrespondenceObserverOptions,
  system: VisualSystem,
): Record<"noise" | "priorWidth", Parameter> {
  const { noise, priorWidth } = correspondenceSettings({ ...options[system], system });
  return {
    noise: around(noise, 10, `SD of retinal noise in ${system}, relative to the pattern's RMS`),
    priorWidth: around(priorWidth, 3, `width of the small-displacement prior in ${system}`, "px"),
  };
}

/** Simulates one stimulus over the whole lattice, with the same random patterns and noise at every node. */
export function simulateSurface(
  stimulus: CorrespondenceStimulus,
  options: CorrespondenceObserverOptions,
): ScoreSurface {
  const { samples = DEFAULT_SAMPLES, seed = 1, shape } = options;
  const { system, pattern, correlation, displacement } = stimulus;
  const model = createCorrespondenceModel({ ...options[system], system });
  const ranges = fittedRanges(options, system);
  const nodes = (parameter: Parameter, count: number): number[] =>
    linspace(0, 1, count).map((at) => fromUnit(parameter, at));
  const { priorHeight } = model.settings;
  const priors = nodes(ranges.priorWidth, WIDTH_NODES).map((priorWidth) => ({ priorWidth, priorHeight }));
  const condition = { pattern: resolvePattern(pattern, shape), correlation, displacement };
  const random = createRandom(seed, "surface", stimulusKey(stimulus));
  const estimates = sweepEstimates(
    model,
    condition,
    { noises: nodes(ranges.noise, NOISE_NODES), priors },
    samples,
    random,
  );
  return estimates.map(mirroredProportionCorrect);
}

/** The Catmull-Rom curve through `count` values evenly spaced over 0..1, continued straight at both ends. */
function interpolate(valueAt: (node: number) => number, count: number, place: number): number {
  const node = Math.min(Math.floor(place * (count - 1)), count - 2);
  const t = place * (count - 1) - node;
  const [from, to] = [valueAt(node), valueAt(node + 1)];
  const rise = to - from;
  const leaving = node === 0 ? rise : (to - valueAt(node - 1)) / 2;
  const arriving = node === count - 2 ? rise : (valueAt(node + 2) - from) / 2;
  return from + t * (leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise)));
}

function placeIn(parameter: Parameter, name: string, value: number): number {
  const [lowest, highest] = parameter.range;
  if (!(value >= lowest * (1 - 1e-9) && value <= highest * (1 + 1e-9))) checkRange(name, value, parameter.range);
  return toUnit(parameter, value);
}

type ParameterName = `${VisualSystem}${"Noise" | "PriorWidth"}` | "lapse";

/**
 * The correspondence model as an observer of the two-interval task, where a response of 1 is correct. Each stimulus is
 * simulated once, when first met, unless `surfaces` already holds it under its `stimulusKey`.
 */
export function correspondenceObserver(
  options: CorrespondenceObserverOptions = {},
  surfaces: Map<string, ScoreSurface> = new Map(),
): DefinedObserver<ParameterName, typeof FIELDS> {
  const ranges = { stereo: fittedRanges(options, "stereo"), motion: fittedRanges(options, "motion") };
  const { samples = DEFAULT_SAMPLES } = options;
  checkRange("number of samples", samples, [10, 100_000]);
  // A simulation that never erred shows only that errors are rarer than about this.
  const floor = 0.5 / samples;
  return defineObserver({
    name: "correspondence",
    description: "stereo and motion correspondence, after Read (2002)",
    rough: true,
    stimulus: FIELDS,
    parameters: {
      stereoNoise: ranges.stereo.noise,
      motionNoise: ranges.motion.noise,
      stereoPriorWidth: ranges.stereo.priorWidth,
      motionPriorWidth: ranges.motion.priorWidth,
      lapse: { range: [0, 0.3], plausible: [0, 0.1], typical: 0.02 },
    },
    predict: (values) => (stimulus) => {
      const { system } = stimulus;
      const key = stimulusKey(stimulus);
      const surface = surfaces.get(key) ?? simulateSurface(stimulus, options);
      surfaces.set(key, surface);
      const noise = placeIn(ranges[system].noise, `${system} noise`, values[`${system}Noise`]);
      const width = placeIn(ranges[system].priorWidth, `${system} prior width`, values[`${system}PriorWidth`]);
      const atNoise = (row: number): number =>
        interpolate((column) => surface[row * WIDTH_NODES + column], WIDTH_NODES, width);
      return choice(clamp(interpolate(atNoise, NOISE_NODES, noise), floor, 1 - floor), { lapse: values.lapse });
    },
  });
}
