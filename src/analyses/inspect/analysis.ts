import * as z from "zod";
import { defineAnalysis } from "../analysis.ts";
import { loadTable, trialFileOptions } from "../trial-options.ts";
import { type Inspection, inspectTable } from "./describe.ts";
import { presentInspection } from "./present.ts";

/** Shows what trial files hold, and suggests the command to run on them. */
export const analysis = defineAnalysis({
  name: "inspect",
  options: z.strictObject(trialFileOptions),
  positionals: ["files"],
  examples: ["cuekit inspect trials.csv", "cuekit inspect data/*.mat --variable results"],
  async prepare(options, host) {
    return { tasks: [], shared: inspectTable(await loadTable(options, host), options), light: true };
  },
  runTask: () => undefined,
  combine: (_: unknown[], inspection: Inspection) => inspection,
  present: presentInspection,
});
