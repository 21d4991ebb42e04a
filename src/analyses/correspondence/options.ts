import * as z from "zod";
import { InputError } from "../../support/errors.ts";
import { DECISION_RULES } from "../../vision/experiment.ts";
import { PATTERN_LIMITS, PATTERN_NAMES, PATTERNS, type PatternShape } from "../../vision/patterns.ts";
import {
  type CorrespondencePreset,
  type CorrespondenceSettings,
  correspondenceSettings,
  LIMITS,
  MOST_PERIODS,
  PERIOD_LIMITS,
  PRESETS,
  SYSTEMS,
  type VisualSystem,
} from "../../vision/settings.ts";
import { assignmentsOption, columnsOption, flagOf, outputOption } from "../options.ts";
import { trialFileOptions } from "../trial-options.ts";

const within = ([lowest, highest]: readonly [number, number]): z.ZodNumber => z.number().min(lowest).max(highest);

const optionalNumber = (range: readonly [number, number], description: string): z.ZodOptional<z.ZodNumber> =>
  within(range).optional().describe(description);

const perSystem = (range: readonly [number, number], description: string): z.ZodOptional<z.ZodArray<z.ZodNumber>> =>
  z.array(within(range)).min(1).max(2).optional().describe(`${description}; two values are for stereo, then motion`);

const { files, ...tableOptions } = trialFileOptions;

export const correspondenceOptions = z.strictObject({
  images: z.array(z.string().min(1)).default([]).meta({
    role: "file",
    description: "your own left and right images, or first and second frames: PNG, JPEG or PGM",
  }),
  system: z.array(z.enum(SYSTEMS)).min(1).optional().describe("both by default, or stereo for your own images"),
  pattern: z.array(z.enum(PATTERN_NAMES)).min(1).optional().describe("by default narrow-1d, broad-1d and broad-2d"),
  correlation: z
    .array(z.number().refine((value) => Math.abs(value) === 1, "Give 1, or -1 for inverted contrast"))
    .min(1)
    .optional()
    .describe("1, or -1 for inverted contrast; both by default"),
  displacements: z
    .array(within([-LIMITS.size[1], LIMITS.size[1]]))
    .min(1)
    .max(200)
    .optional()
    .describe("in pixels, on the grid of sites; by default 4 to 24 in steps of 4"),
  trials: z
    .int()
    .min(0)
    .max(100_000)
    .optional()
    .describe("for each condition, 200 by default; 0 makes just one stimulus"),
  observer: z.enum(DECISION_RULES).default("bayesian").describe("the model, or its cross-correlation rival"),
  preset: z
    .enum(Object.keys(PRESETS) as CorrespondencePreset[])
    .optional()
    .describe("a named setting; standard by default, or pictures for your own images"),
  noise: perSystem(LIMITS.noise, "SD of retinal noise, relative to the pattern's RMS"),
  priorWidth: perSystem(LIMITS.priorWidth, "width of the small-displacement prior, in pixels"),
  priorHeight: perSystem(LIMITS.priorHeight, "prior probability of a match at no displacement"),
  floor: perSystem(LIMITS.floor, "summed match probability below which the read-out abstains"),
  size: optionalNumber(LIMITS.size, "side of the retina in pixels, a power of two"),
  sites: optionalNumber(LIMITS.sites, "sites along each side of the array, an odd number"),
  spacing: optionalNumber(LIMITS.spacing, "pixels between sites"),
  periods: z
    .array(within(PERIOD_LIMITS))
    .min(1)
    .max(MOST_PERIODS)
    .optional()
    .describe("the channels' periods in pixels"),
  orientations: optionalNumber(LIMITS.orientations, "the number of channel orientations"),
  channelOctaves: optionalNumber(LIMITS.channelOctaves, "each channel's frequency bandwidth"),
  channelDegrees: optionalNumber(LIMITS.channelDegrees, "each channel's orientation bandwidth"),
  period: optionalNumber(PATTERN_LIMITS.period, "pixels in a grating's period, or at the centre of a noise band"),
  octaves: optionalNumber(PATTERN_LIMITS.octaves, "frequency bandwidth of a noise pattern"),
  orientation: optionalNumber(PATTERN_LIMITS.orientation, "of a grating or noise pattern, in degrees from vertical"),
  orientationBandwidth: optionalNumber(
    PATTERN_LIMITS.orientationBandwidth,
    "of a noise pattern: 0 is 1-D and 180 is isotropic",
  ),
  dotSize: optionalNumber(PATTERN_LIMITS.dotSize, "side of each random dot in pixels"),
  density: optionalNumber(PATTERN_LIMITS.density, "share of the image that the dots would cover without overlap"),
  centre: z.array(z.number()).length(2).optional().describe("x,y in your own images to centre the retina on"),
  trialTable: outputOption("write every trial to this CSV file").optional(),
  left: outputOption("write the example's left image or first frame to this PNG file").optional(),
  right: outputOption("write its right image or second frame to this PNG file").optional(),
  anaglyph: outputOption("write its red-cyan anaglyph to this PNG file").optional(),
  fit: files
    .optional()
    .meta({ role: "file", description: "fit noise and prior width to this table of percent correct" }),
  columns: assignmentsOption("ROLE=COLUMN, where the table to fit has other column names"),
  by: columnsOption("fit each value of these columns separately, such as the subject").default([]),
  separatePriors: z.boolean().default(false).describe("fit a prior width for each system"),
  lapse: optionalNumber([0, 0.5], "fix the lapse rate of the fit"),
  samples: z
    .int()
    .min(10)
    .max(100_000)
    .optional()
    .describe("simulated stimuli for each condition of the fit, 300 by default"),
  ...tableOptions,
});

export type Options = z.output<typeof correspondenceOptions>;
export type Mode = "experiment" | "images" | "fit";

const SHAPE_OPTIONS = Object.keys(PATTERN_LIMITS) as (keyof PatternShape)[];

/** The options that only some of the command's three jobs can use. */
const SPECIAL: readonly [keys: readonly string[], modes: readonly Mode[]][] = [
  [
    ["pattern", "correlation", "trials", ...SHAPE_OPTIONS],
    ["experiment", "fit"],
  ],
  [["displacements", "trialTable"], ["experiment"]],
  [
    ["left", "right", "anaglyph"],
    ["experiment", "images"],
  ],
  [["images", "centre"], ["images"]],
  [["columns", "by", "separatePriors", "lapse", "samples", ...Object.keys(tableOptions)], ["fit"]],
];

const MODE_PHRASES = { experiment: "in the simulated experiment", images: "with your own images", fit: "with --fit" };

/** Which job the options ask for. An option that the job would ignore is refused. */
export function modeOf(options: Options): Mode {
  const mode = options.fit ? "fit" : options.images.length > 0 ? "images" : "experiment";
  const isGiven = (key: string): boolean => {
    const value = options[key as keyof Options];
    return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  };
  for (const [keys, modes] of SPECIAL) {
    const stray = modes.includes(mode) ? undefined : keys.find(isGiven);
    if (stray === "images")
      throw new InputError("Give either two images or --fit. Repeat --fit for each further table.");
    if (stray)
      throw new InputError(`${flagOf(stray)} has no use ${MODE_PHRASES[mode]}. It applies ${MODE_PHRASES[modes[0]]}.`);
  }
  if (mode !== "experiment" && options.observer !== "bayesian")
    throw new InputError(`--observer has no use ${MODE_PHRASES[mode]}. It applies ${MODE_PHRASES.experiment}.`);
  return mode;
}

export function settingsFor(options: Options, system: VisualSystem): CorrespondenceSettings {
  const own = (values?: number[]): number | undefined => values?.at(system === "stereo" ? 0 : -1);
  return correspondenceSettings({
    ...options,
    preset: options.preset ?? (options.images.length > 0 ? "pictures" : "standard"),
    system,
    noise: own(options.noise),
    priorWidth: own(options.priorWidth),
    priorHeight: own(options.priorHeight),
    floor: own(options.floor),
  });
}

/** The changes to make to the named patterns. One that fits none of them is refused. */
export function shapeFor(options: Options, patterns: readonly (keyof typeof PATTERNS)[]): PatternShape {
  const given = SHAPE_OPTIONS.filter((key) => options[key] !== undefined);
  for (const key of given) {
    if (patterns.some((pattern) => key in PATTERNS[pattern])) continue;
    const fitting = PATTERN_NAMES.filter((pattern) => key in PATTERNS[pattern]);
    throw new InputError(
      `${flagOf(key)} does not apply to ${patterns.join(" or ")}. Use --pattern ${fitting.join(" or ")}.`,
    );
  }
  return Object.fromEntries(given.map((key) => [key, options[key]]));
}
