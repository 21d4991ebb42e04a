import * as z from "zod";
import { CUE_RULES } from "../../observers/cue-rules.ts";
import { assignmentsOption, fileOption } from "../options.ts";

/** What holds unless a flag or a pilot says otherwise. */
export const USUAL = { sigmas: [1, 1.5], spread: 0.2, sharedSpread: 0, lapse: 0.02, levels: 9, reach: 2, conflict: 1 };

const MOST_SWEPT = 50;
const sweep = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).min(1).max(MOST_SWEPT);

export const sigmasOption = z.array(z.number().min(1e-9).max(1e9)).min(2, "Give one for each cue, as in 1,1.5").max(8);
export const spreadOption = z.number().min(0).max(1.5, "It is a share: 0.2 means 20%");

export const planOptions = z.strictObject({
  rule: sweep(z.enum(CUE_RULES))
    .default(["optimal", "best-cue"])
    .describe("how the simulated subjects use the cues; each rule listed is tried"),
  sigmas: sigmasOption.optional().describe("the SD of each cue's psychometric curve; 1,1.5 by default"),
  subjects: sweep(z.int().min(1).max(1000))
    .default([20])
    .describe("subjects in a study; every smaller study is tried too, at no cost"),
  trials: sweep(z.int().min(5).max(100_000))
    .default([90, 180, 360])
    .describe("trials for each psychometric function; a list is swept"),
  ratio: sweep(z.number().min(0.01).max(100))
    .optional()
    .describe("sweep the second cue's sigma over these multiples of the first's"),
  conflict: sweep(z.number().min(0).max(20))
    .default([USUAL.conflict])
    .describe("the size of the conflict, in mean sigmas; a list is swept"),
  runs: z.int().min(1).max(1_000_000).default(200).describe("simulated studies for each design"),
  power: z.number().min(0.05).max(0.999).default(0.8).describe("the power that the recommended design must reach"),
  pilot: fileOption(
    "the results.json of cuekit analyze, which supplies sigmas, their spread and the lapse rate",
  ).optional(),
  pilotGroup: assignmentsOption("COLUMN=VALUE picks the pilot's condition, if it has several"),
  levels: z.int().min(3).max(200).default(USUAL.levels).describe("stimulus levels in each psychometric function"),
  reach: z.number().min(0.01).max(100).default(USUAL.reach).describe("the levels span this many mean sigmas each way"),
  lapse: z.number().min(0).max(0.5).optional().describe("the subjects' share of random answers; 0.02 by default"),
  spread: spreadOption.optional().describe("the SD of each ln sigma between subjects; 0.2 by default"),
  sharedSpread: spreadOption.optional().describe("further spread that scales all of a subject's sigmas alike"),
  weights: z
    .array(z.number().min(-1).max(2))
    .optional()
    .describe("for the rule free: the weights of all cues but the last; 1 uses the first cue alone"),
  correlation: z.number().min(-0.9).max(0.99).optional().describe("for the rule correlated: of the cues' noises"),
  estimates: z.boolean().default(false).describe("subjects give continuous estimates in place of choices"),
  motorSd: z.number().min(0).optional().describe("with --estimates: the SD of motor noise, known to the analysis"),
  method: z.enum(["bayes", "ml"]).default("bayes").describe("the method of the analysis, as in cuekit analyze"),
  assumeLapse: z
    .number()
    .min(0)
    .max(0.5)
    .optional()
    .describe("fix the lapse rate in the analysis, as analyze --lapse does"),
  draws: z.int().min(200).max(200_000).default(600).describe("draws that carry each subject's uncertainty"),
});

export type PlanOptions = z.output<typeof planOptions>;
