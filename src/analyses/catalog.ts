/// <reference types="vite/client" />
import { unknownName } from "../support/errors.ts";
import type { Analysis } from "./analysis.ts";

const modules = import.meta.glob<{ analysis: Analysis }>("./*/analysis.ts");

/** Every analysis, with its line of help. Each is loaded only when it is used. */
export const SUMMARIES: Readonly<Record<string, string>> = {
  inspect: "show what a trial file holds, and suggest the command to run",
  psychometric: "fit psychometric functions",
  analyze: "test whether cues are combined optimally",
  ideal: "run an ideal observer, or list them",
  fit: "fit and compare causal-inference observers, or your own",
  correspondence: "run the stereo and motion correspondence model",
  disparity: "compute a dense disparity map from a stereo pair",
  flow: "compute dense optical flow between two frames",
  simulate: "simulate trials from an observer",
  plan: "estimate the power of a cue-combination study",
  recover: "check that parameters and models can be recovered from a design",
};

export async function loadAnalysis(name: string): Promise<Analysis> {
  const load = modules[`./${name}/analysis.ts`];
  if (!load) throw unknownName("analysis", name, Object.keys(SUMMARIES));
  return (await load()).analysis;
}
