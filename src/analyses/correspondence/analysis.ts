import { type ScoreSurface, simulateSurface } from "../../observers/correspondence.ts";
import type { CorrespondenceTrials } from "../../vision/experiment.ts";
import { defineAnalysis, type Job } from "../analysis.ts";
import { combineExperiment, type ExperimentBody, prepareExperiment, runBlock, type TrialBlock } from "./experiment.ts";
import { combineFit, type FitBody, type FitData, prepareFit, type SurfaceTask } from "./fit.ts";
import { combineImages, type ImagesBody, type Retina, readRetina } from "./images.ts";
import { correspondenceOptions, modeOf } from "./options.ts";
import { presentExperiment, presentFit, presentImages } from "./present.ts";

type Shared =
  { mode: "experiment"; seed: number } | { mode: "images"; retina: Retina } | { mode: "fit"; data: FitData };

/** Runs the correspondence model: the two-interval experiment, a user's own image pair, or a fit to a table of scores. */
export const analysis = defineAnalysis({
  name: "correspondence",
  options: correspondenceOptions,
  positionals: ["images"],
  long: true,
  examples: [
    "cuekit correspondence --out results",
    "cuekit correspondence --system motion --pattern broad-2d --correlation -1 --displacements 4,8 --trials 100",
    "cuekit correspondence --pattern dots --correlation 1 --displacements 6 --trials 0 --anaglyph dots.png",
    "cuekit correspondence left.png right.png --out stages",
    "cuekit correspondence --fit scores.csv",
  ],
  async prepare(options, host, seed): Promise<Job<TrialBlock | SurfaceTask, Shared>> {
    const mode = modeOf(options);
    if (mode === "images") return { tasks: [], shared: { mode, retina: await readRetina(options, host) }, light: true };
    if (mode === "fit") {
      const { tasks, data } = await prepareFit(options, host, seed);
      return { tasks, shared: { mode, data } };
    }
    const tasks = prepareExperiment(options);
    return { tasks, shared: { mode, seed }, light: tasks.length <= 1 };
  },
  runTask: (input, { random }): CorrespondenceTrials | ScoreSurface =>
    input.mode === "fit" ? simulateSurface(input.stimulus, input.observer) : runBlock(input, random),
  combine(outputs, shared, options): ExperimentBody | ImagesBody | FitBody {
    if (shared.mode === "images") return combineImages(shared.retina, options);
    if (shared.mode === "fit") return combineFit(outputs as ScoreSurface[], shared.data, options);
    return combineExperiment(outputs as CorrespondenceTrials[], options, shared.seed);
  },
  present(result) {
    const body = result as unknown as ExperimentBody | ImagesBody | FitBody;
    if (body.mode === "images") return presentImages(body);
    return body.mode === "fit" ? presentFit(body) : presentExperiment(body, result.options, result.seed);
  },
});
