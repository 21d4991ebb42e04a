import * as z from "zod";
import { assignmentsOption, columnOption, columnsOption, fileOption } from "../options.ts";
import { trialFileOptions } from "../trial-options.ts";
import { TASK_KINDS } from "./study.ts";

/** The options that say what a table's columns mean and which models apply, for any analysis built on a study. */
export const studyOptions = {
  study: fileOption(
    "a study file, or one of acerbi2018, liu, bci-toolbox-counts, bci-toolbox-positions; simple designs need none",
  ).optional(),
  models: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("averaging, median, selection, matching, fixed, fusion, segregation, or a module such as ./mine.ts"),
  subject: columnOption(
    "the column that names the subject; by default subject or participant, or else each file is one",
  ).optional(),
  cues: columnsOption("the two cues' columns, empty where a cue is absent").length(2).optional(),
  task: z.enum(TASK_KINDS).optional().describe("what the subject reports"),
  response: columnsOption("the response column, or two when both cues are reported").min(1).max(2).optional(),
  report: columnOption("which of the cues is reported when both are present").optional(),
  yes: z.string().min(1).optional().describe('the response that means "right" or "same"'),
  total: columnOption('the number of trials, when the response column holds counts of "yes"').optional(),
  buttons: z.array(z.number()).min(2).optional().describe("the buttons' values; by default, the responses given"),
  lapseRange: z
    .array(z.number())
    .length(2)
    .optional()
    .describe("the range of continuous lapses; by default, of the responses"),
  absent: z.number().optional().describe("the stimulus value that means an absent cue, such as 0 flashes"),
  stimulus: assignmentsOption("FIELD=COLUMN for your own observer; by default the column has the field's name"),
  fix: assignmentsOption("PARAMETER=VALUE fixes a parameter"),
  free: z.array(z.string().min(1)).default([]).describe("parameters to fit that are otherwise fixed, such as gain2"),
  range: assignmentsOption("PARAMETER=LOWEST:HIGHEST bounds a parameter"),
  split: assignmentsOption("PARAMETER=COLUMN fits one value for each level of a column"),
  tie: assignmentsOption("PARAMETER=OTHER makes two parameters one"),
};

export type StudyOptions = z.output<z.ZodObject<typeof studyOptions>>;

const { files, ...readingOptions } = trialFileOptions;

export const options = z.strictObject({
  files,
  ...studyOptions,
  starts: z
    .int()
    .min(0)
    .max(10_000)
    .optional()
    .describe("starts spread over the ranges; by default, as many as it takes"),
  intervals: z.enum(["profile", "none"]).default("profile").describe("how 95% intervals are found; none is quicker"),
  posterior: z.boolean().default(false).describe("also sample the posterior, which gives the model evidence"),
  folds: z.int().min(2).max(1000).optional().describe("also cross-validate, with this many folds"),
  ...readingOptions,
});

export type Options = z.output<typeof options>;
