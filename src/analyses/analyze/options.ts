import * as z from "zod";
import { columnOption, columnsOption } from "../options.ts";
import { trialFileOptions } from "../trial-options.ts";

export const analyzeOptions = z.strictObject({
  ...trialFileOptions,
  subject: columnOption(
    "column that names the subject; by default subject or participant, or else each file is one",
  ).optional(),
  oneSubject: z.boolean().optional().describe("take all trials for one subject's, as when the files are sessions"),
  cues: columnsOption(
    "one column for each cue, with its value in the judged stimulus, empty where it is absent",
  ).optional(),
  standard: columnsOption(
    "the cues' values in the other interval of a two-interval task, or one column for all",
  ).optional(),
  response: columnOption("column that says whether the judged stimulus was greater, or holds a continuous estimate"),
  yes: z.string().optional().describe('the response that means "greater"; of two numeric codes, the larger by default'),
  total: columnOption("column of trial counts; the response column then holds counts too").optional(),
  by: columnsOption("factors such as reliability, as COLUMN, or COLUMN:CUE if it changes only that cue").default([]),
  condition: columnOption("instead of --cues: column whose labels name the cue shown").optional(),
  combined: z.string().optional().describe("with --condition: the label of trials that show all cues"),
  level: columnOption("with --condition: column of stimulus values").optional(),
  conflict: columnOption("with --condition: column of conflicts between two cues").optional(),
  conflictCue: z.string().optional().describe("the cue whose value is the greater when the conflict is positive"),
  conflictIn: z.enum(["judged", "standard"]).optional().describe("the stimulus that carries the conflict"),
  conflictShift: z
    .enum(["whole", "half"])
    .optional()
    .describe("whether that cue moves by the whole conflict, or both cues by half of it in opposite directions"),
  intervals: z
    .int()
    .min(1)
    .max(2)
    .optional()
    .describe("2 for a two-interval task whose levels are already differences"),
  estimates: z.boolean().default(false).describe("treat responses as continuous estimates, however few their values"),
  motorSd: z
    .number()
    .min(0)
    .optional()
    .describe("SD of motor noise in estimates; if unknown, a range of values is tried"),
  method: z.enum(["bayes", "ml"]).default("bayes").describe("the Bayesian posterior, or maximum likelihood"),
  lapse: z
    .number()
    .min(0)
    .max(0.5)
    .optional()
    .describe("fix the share of random answers, rather than fit it for each subject"),
  unit: z.string().max(40).optional().describe("the unit of the cues' values, for the figures' axes"),
  draws: z.int().min(200).max(200_000).default(4000).describe("draws that carry each subject's uncertainty"),
});

export type AnalyzeOptions = z.output<typeof analyzeOptions>;
