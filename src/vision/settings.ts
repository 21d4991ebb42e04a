import { InputError, unknownName } from "../support/errors.ts";

export const SYSTEMS = ["stereo", "motion"] as const;
export type VisualSystem = (typeof SYSTEMS)[number];

/** The retina, the channels and the array of sites. Lengths are in pixels. */
export interface CorrespondenceGeometry {
  /** Side of the square retina, which wraps round at its edges. A power of two. */
  size: number;
  /** The channels' preferred periods. */
  periods: readonly number[];
  /** How many orientations, evenly spaced from vertical stripes. */
  orientations: number;
  /** Frequency tuning, in octaves: full width at half amplitude. */
  channelOctaves: number;
  /** Orientation tuning, in degrees: full width at half amplitude. */
  channelDegrees: number;
  /** Sites along each side of the array, which is centred on the retina. Odd. */
  sites: number;
  /** Between neighbouring sites. */
  spacing: number;
}

export interface MatchPrior {
  /** D, in pixels. */
  priorWidth: number;
  /** p₀: the prior probability of a match at no displacement. */
  priorHeight: number;
}

export interface CorrespondenceSettings extends CorrespondenceGeometry, MatchPrior {
  system: VisualSystem;
  /** σ: the SD of retinal noise at each pixel, where the pattern has an RMS of 1. */
  noise: number;
  /** ε: a profile that sums to less than this has no credible match, and abstains. */
  floor: number;
}

const GEOMETRY: CorrespondenceGeometry = {
  size: 128,
  periods: [-1.5, 0, 1.5, 3].map((octave) => 24 * 2 ** octave),
  orientations: 6,
  channelOctaves: 1.5,
  channelDegrees: 30,
  sites: 9,
  spacing: 4,
};

const STANDARD = { ...GEOMETRY, priorWidth: 7, priorHeight: 0.3, floor: 1e-9 };
const NOISE = { stereo: 0.0015, motion: 0.015 };

/** A site at every pixel, since a picture's displacement can be anything; finer fields, as scenes vary in depth. */
const PICTURES = { periods: [4, 8, 16, 32], sites: 33, spacing: 1, priorWidth: 50, priorHeight: 0.1 };

/** How each preset differs from the standard setting. */
export const PRESETS = {
  standard: { stereo: {}, motion: {} },
  // Tuned to the reported pattern of human scores. Unlike Read's, its two systems do not share a prior.
  "human-pattern": {
    stereo: { noise: 0.0006, priorWidth: 5, priorHeight: 0.1, floor: 0.02 },
    motion: { noise: 0.006, priorWidth: 2, priorHeight: 0.9, floor: 1e-15 },
  },
  pictures: { stereo: { ...PICTURES, noise: 0.1 }, motion: { ...PICTURES, noise: 0.03 } },
} as const satisfies Record<string, Record<VisualSystem, Partial<CorrespondenceSettings>>>;

export type CorrespondencePreset = keyof typeof PRESETS;
export type CorrespondenceOptions = Partial<CorrespondenceSettings> & { preset?: CorrespondencePreset };

/** The lowest and highest value of each setting. */
export const LIMITS = {
  size: [32, 1024],
  orientations: [1, 24],
  channelOctaves: [0.25, 4],
  channelDegrees: [5, 120],
  sites: [3, 41],
  spacing: [0.25, 128],
  noise: [1e-6, 100],
  priorWidth: [0.1, 1000],
  priorHeight: [1e-6, 0.99],
  floor: [1e-20, 1],
} as const;

export const MOST_PERIODS = 12;
export const PERIOD_LIMITS = [3, 2048] as const;

export function checkRange(name: string, value: number, [lowest, highest]: readonly [number, number]): void {
  if (!(value >= lowest && value <= highest))
    throw new InputError(`The ${name} cannot be ${value}. Give a number from ${lowest} to ${highest}.`);
}

export function checkRetinaSize(size: number): void {
  checkRange("size", size, LIMITS.size);
  if (!Number.isInteger(Math.log2(size)))
    throw new InputError(`The size cannot be ${size}. Give a power of two, such as 128 or 256.`);
}

/** The largest displacement that any pair of sites stands for. */
export function gridReach({ sites, spacing }: Pick<CorrespondenceGeometry, "sites" | "spacing">): number {
  return (sites - 1) * spacing;
}

function checkSettings(settings: CorrespondenceSettings): void {
  const { size, sites, spacing, periods, orientations } = settings;
  for (const [name, range] of Object.entries(LIMITS)) checkRange(name, settings[name as keyof typeof LIMITS], range);
  checkRetinaSize(size);
  checkRange("number of periods", periods.length, [1, MOST_PERIODS]);
  for (const period of periods) checkRange("channel period", period, PERIOD_LIMITS);
  if (!Number.isInteger(orientations))
    throw new InputError(`Give a whole number of orientations, not ${orientations}.`);
  if (sites % 2 !== 1) throw new InputError(`Give an odd number of sites, not ${sites}, so that one is at the centre.`);
  if (gridReach(settings) > size / 2) {
    throw new InputError(
      `${sites} sites ${spacing} px apart span more than half of the ${size} px retina, which wraps round, so ` +
        "leftward and rightward matches would be confused. Use fewer sites, a closer spacing or a larger size.",
    );
  }
}

/** A preset (the standard one by default) for one system (stereo by default), with any changes, checked. */
export function correspondenceSettings(options: CorrespondenceOptions = {}): CorrespondenceSettings {
  const { preset = "standard", system = "stereo" } = options;
  if (!Object.hasOwn(PRESETS, preset)) throw unknownName("preset", preset, Object.keys(PRESETS));
  if (!SYSTEMS.includes(system)) throw unknownName("system", system, SYSTEMS);
  const defaults = { system, ...STANDARD, noise: NOISE[system], ...PRESETS[preset][system] };
  const settings = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, options[name as keyof typeof defaults] ?? value]),
  ) as unknown as CorrespondenceSettings;
  checkSettings(settings);
  return settings;
}
