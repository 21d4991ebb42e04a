import * as z from "zod";
import { options as fitOptions } from "../fit/options.ts";
import { MODEL_NAMES, simulationOptions } from "../simulate/options.ts";

export const recoverOptions = z.strictObject({
  models: z.array(z.string().min(1)).min(1).max(30).optional().describe(`the models, each ${MODEL_NAMES}`),
  runs: z.int().min(1).max(100_000).default(50).describe("simulated data sets from each model"),
  subjects: z
    .int()
    .min(1)
    .max(1000)
    .default(1)
    .describe("subjects in a data set; their scores are summed to choose a model"),
  intervals: fitOptions.shape.intervals,
  starts: fitOptions.shape.starts,
  ...simulationOptions,
});

export type RecoverOptions = z.output<typeof recoverOptions>;
