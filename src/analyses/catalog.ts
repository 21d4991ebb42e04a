import { unknownName } from "../support/errors.ts";
import type { Analysis } from "./analysis.ts";

/** Every analysis, with its line of help. Each is loaded only when it is used. */
export const CATALOG: Readonly<Record<string, { summary: string; load(): Promise<{ analysis: unknown }> }>> = {
  inspect: {
    summary: "show what a trial file holds, and suggest the command to run",
    load: () => import("./inspect/analysis.ts"),
  },
  psychometric: { summary: "fit psychometric functions", load: () => import("./psychometric/analysis.ts") },
  analyze: { summary: "test whether cues are combined optimally", load: () => import("./analyze/analysis.ts") },
  ideal: { summary: "run an ideal observer, or list them", load: () => import("./ideal/analysis.ts") },
  fit: { summary: "fit and compare causal-inference observers, or your own", load: () => import("./fit/analysis.ts") },
  correspondence: {
    summary: "run the stereo and motion correspondence model",
    load: () => import("./correspondence/analysis.ts"),
  },
  disparity: {
    summary: "compute a dense disparity map from a stereo pair",
    load: () => import("./disparity/analysis.ts"),
  },
  flow: { summary: "compute dense optical flow between two frames", load: () => import("./flow/analysis.ts") },
  simulate: { summary: "simulate trials from an observer", load: () => import("./simulate/analysis.ts") },
  plan: { summary: "estimate the power of a cue-combination study", load: () => import("./plan/analysis.ts") },
  recover: {
    summary: "check that parameters and models can be recovered from a design",
    load: () => import("./recover/analysis.ts"),
  },
};

export async function loadAnalysis(name: string): Promise<Analysis> {
  if (!Object.hasOwn(CATALOG, name)) throw unknownName("analysis", name, Object.keys(CATALOG));
  return (await CATALOG[name].load()).analysis as Analysis;
}
