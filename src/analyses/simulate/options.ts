import * as z from "zod";
import { CUE_RULES } from "../../observers/cue-rules.ts";
import { SIGMOIDS } from "../../observers/sigmoids.ts";
import { analyzeOptions } from "../analyze/options.ts";
import { studyOptions } from "../fit/options.ts";
import { assignmentsOption, columnOption, columnsOption, fileOption, outputOption } from "../options.ts";
import { sigmasOption, spreadOption } from "../plan/options.ts";
import { trialFileOptions } from "../trial-options.ts";

export const MODEL_NAMES =
  "a cue rule (optimal, best-cue, switching, equal, free, correlated), psychometric, a causal-inference model as in cuekit fit, or a module such as ./mine.ts";

const { models, ...studyFlags } = studyOptions;
const { files, ...readingOptions } = trialFileOptions;
const { standard, condition, combined, conflictCue, conflictIn, conflictShift } = analyzeOptions.shape;

/** The flags of `analyze` that say where a trial file keeps its cues. */
export const cueLayoutOptions = { standard, condition, combined, conflictCue, conflictIn, conflictShift };

/** Who the simulated subjects are, and what they are shown. */
export const simulationOptions = {
  files: z
    .array(z.string().min(1))
    .default([])
    .meta({ role: "file", description: "trial files whose design is copied; without any, the flags give the design" }),
  set: assignmentsOption("PARAMETER=VALUE gives the median subject's value"),
  sigmas: sigmasOption.optional().describe("short for --set sigma1=… --set sigma2=…"),
  lapse: z.number().min(0).max(1).optional().describe("short for --set lapse=…"),
  spread: spreadOption
    .optional()
    .describe("the SD between subjects of the log of each noise parameter; 0.2 by default, or 0 with --fitted"),
  vary: assignmentsOption("PARAMETER=SD gives one parameter's spread between subjects, on its own scale"),
  fitted: fileOption("the results.json of cuekit fit, whose subjects' parameters are used").optional(),
  trials: z.int().min(1).max(1_000_000).optional().describe("trials for each psychometric function; 180 by default"),
  levels: z.int().min(2).max(1000).optional().describe("levels in each psychometric function; 9 by default"),
  reach: z.number().min(0.01).max(100).optional().describe("the levels span this many sigmas each way; 2 by default"),
  conflict: z
    .string()
    .min(1)
    .optional()
    .describe("for cue rules: the conflict in mean sigmas, 1 by default; with a trial file, its column as in analyze"),
  grid: assignmentsOption(
    "COLUMN=A,B,C or COLUMN=FIRST:LAST:COUNT; all combinations are shown, and none is an absent cue",
  ),
  repeats: z.int().min(1).max(1_000_000).optional().describe("trials for each combination of --grid; 20 by default"),
  ...studyFlags,
  cues: columnsOption("the cues' columns, empty where a cue is absent").min(2).max(8).optional(),
  level: columnOption("the stimulus column, for psychometric or with --condition").optional(),
  ...cueLayoutOptions,
  estimates: z.boolean().default(false).describe("for cue rules: continuous estimates in place of choices"),
  sigmoid: z.enum(SIGMOIDS).optional().describe("for psychometric: the curve's shape; normal by default"),
  asymptotes: z
    .string()
    .min(1)
    .optional()
    .describe("for psychometric: equal (the default), free, 2afc, 3afc and so on"),
  ...readingOptions,
};

export type SimulationOptions = z.output<z.ZodObject<typeof simulationOptions>>;

export const simulateOptions = z.strictObject({
  model: z.string().min(1).optional().describe(`the observer: ${MODEL_NAMES}`),
  rule: z.enum(CUE_RULES).optional().describe("a cue rule, as in cuekit plan; the same as --model"),
  subjects: z.int().min(1).max(100_000).optional().describe("12 by default, or as many as the trial files have"),
  table: outputOption("where to write the simulated trials, as CSV").optional(),
  ...simulationOptions,
});

export type SimulateOptions = z.output<typeof simulateOptions>;
