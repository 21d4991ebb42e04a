import { useMemo } from "preact/hooks";
import { describeOptions, type OptionInfo } from "../../analyses/options.ts";
import type { JobRequest } from "../jobs/run-job.ts";
import { useAnalysis } from "../jobs/use-job.ts";
import { type FormValues, optionsOf } from "./form-values.ts";

/** The seed is a setting of the run rather than an option of the analysis, but the form asks for both alike. */
const SEED: OptionInfo = {
  key: "seed",
  flag: "--seed",
  description: "of the random numbers",
  type: "number",
  list: false,
  required: false,
  default: 1,
};

/** An analysis's options, and the job that these values ask for. */
export function useOptions(
  name: string,
  values: FormValues,
  files: File[] = [],
): { infos: OptionInfo[]; request: JobRequest } {
  const analysis = useAnalysis(name);
  const infos = useMemo(() => (analysis ? [...describeOptions(analysis.options), SEED] : []), [analysis]);
  const { seed, ...options } = optionsOf(infos, values);
  return { infos, request: { analysis: name, options, files, seed: seed as number | undefined } };
}
