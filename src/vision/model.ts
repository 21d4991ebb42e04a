import { InputError } from "../support/errors.ts";
import { type Channel, createChannels, noiseReach } from "./channels.ts";
import { formatSize } from "./image.ts";
import { addProfile, type Candidates, createCandidates, findCandidates, priorOdds } from "./match.ts";
import { gridDisplacements, meanProfile, type OrientationVote, orientationVote, readOut } from "./readout.ts";
import { type CorrespondenceOptions, type CorrespondenceSettings, correspondenceSettings } from "./settings.ts";
import { createResponses, createSimpleCells, type Responses, respond, type SimpleCells } from "./simple-cells.ts";
import { toSpectrum } from "./spectrum.ts";
import { createNoiseSource, type ImagePair, type NoiseSource, type SpectrumPair } from "./stimulus.ts";

/** The tables and working space for one setting. Make it once, and run any number of image pairs through it. */
export interface CorrespondenceModel {
  settings: CorrespondenceSettings;
  channels: readonly Channel[];
  /** Draws retinal noise at the frequencies that the channels see. */
  fillWithNoise: NoiseSource;
  simpleCells: SimpleCells;
  candidates: Candidates;
  odds: Float64Array;
  sums: Float64Array;
}

/** The Bayesian correspondence model, after Read (2002). By default, the stereo system at the standard setting. */
export function createCorrespondenceModel(options: CorrespondenceOptions = {}): CorrespondenceModel {
  const settings = correspondenceSettings(options);
  const channels = createChannels(settings);
  const odds = priorOdds(settings, settings);
  return {
    settings,
    channels,
    fillWithNoise: createNoiseSource(settings.size, noiseReach(channels)),
    simpleCells: createSimpleCells(channels, settings),
    candidates: createCandidates(settings),
    odds,
    sums: new Float64Array(odds.length),
  };
}

export type ResponsePair = readonly [first: Responses, second: Responses];

export function createResponsePair({ simpleCells }: CorrespondenceModel): ResponsePair {
  return [createResponses(simpleCells), createResponses(simpleCells)];
}

export function respondToPair(
  model: CorrespondenceModel,
  spectra: SpectrumPair,
  into = createResponsePair(model),
): ResponsePair {
  respond(model.simpleCells, spectra[0], into[0]);
  respond(model.simpleCells, spectra[1], into[1]);
  return into;
}

/** Each channel's mean match probability at each Δx, for each prior. The likelihoods are computed once for all. */
export function matchProfiles(
  { settings, channels, candidates, sums, odds }: CorrespondenceModel,
  [first, second]: ResponsePair,
  noise = settings.noise,
  priors: readonly Float64Array[] = [odds],
): Float64Array[] {
  const width = 2 * settings.sites - 1;
  const profiles = priors.map(() => new Float64Array(channels.length * width));
  for (let channel = 0; channel < channels.length; channel++) {
    findCandidates(candidates, first, second, channel, noise);
    for (let k = 0; k < priors.length; k++) addProfile(candidates, priors[k], sums, profiles[k], channel * width);
  }
  return profiles;
}

/** One image pair at every stage of the model. Profiles run over `displacements`. */
export interface CorrespondenceStages {
  settings: CorrespondenceSettings;
  channels: readonly Channel[];
  images: ImagePair;
  /** Linear responses to each image. `simpleCellRates` and `complexCells` unpack one channel of them. */
  responses: ResponsePair;
  /** Δx, in pixels. */
  displacements: number[];
  /** Each channel's mean match probability. */
  channelProfiles: number[][];
  /** Averaged over periods, with the vote that each orientation has in the motion read-out. */
  orientations: (OrientationVote & { orientation: number; profile: number[] })[];
  /** Averaged over all channels. The stereo read-out is its peak. */
  profile: number[];
  /** The perceived horizontal displacement, in pixels. */
  estimate: number;
}

export function spectraOf(images: ImagePair, size: number): SpectrumPair {
  for (const image of images) {
    if (image.width !== size || image.height !== size || image.data.length !== size * size)
      throw new InputError(
        `The retina is ${size} px square but an image is ${formatSize(image)}. Cut both with retinalPair.`,
      );
    if (!image.data.every(Number.isFinite)) throw new InputError("An image holds a value that is not a finite number.");
  }
  return [toSpectrum(images[0]), toSpectrum(images[1])];
}

/** Runs two contrast images through every stage. It adds no noise: the images are what the retina delivers. */
export function runCorrespondence(images: ImagePair, model = createCorrespondenceModel()): CorrespondenceStages {
  const { settings, channels } = model;
  const responses = respondToPair(model, spectraOf(images, settings.size));
  const [profiles] = matchProfiles(model, responses);
  const displacements = gridDisplacements(settings);
  const width = displacements.length;
  return {
    settings,
    channels,
    images,
    responses,
    displacements,
    channelProfiles: channels.map((_, index) => meanProfile(profiles, width, index, channels.length)),
    orientations: channels.slice(0, settings.orientations).map(({ orientation }, index) => {
      const profile = meanProfile(profiles, width, index, settings.orientations);
      return { orientation, profile, ...orientationVote(profile, settings) };
    }),
    profile: meanProfile(profiles, width, 0, 1),
    estimate: readOut(profiles, settings),
  };
}
