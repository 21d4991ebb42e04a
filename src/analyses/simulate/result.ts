import type { Variation } from "../../inference/planning/variation.ts";
import type { Result, ResultBody } from "../analysis.ts";
import type { SimulateOptions } from "./options.ts";
import type { Overview } from "./overview.ts";

export interface SimulatedSubject {
  subject: string;
  /** The real subject whose design was copied, or whose fitted parameters were used. */
  designOf?: string;
  parametersOf?: string;
  trials: number;
  /** The true values. */
  parameters: Record<string, number>;
}

export interface SimulateBody extends ResultBody {
  simulated: true;
  model: string;
  /** Cue rules only: the cues of `sigma1`, `sigma2`, …. */
  cues?: string[];
  table: { name: string; columns: string[]; rows: number };
  /** The command that analyses the table. */
  next: string;
  /** How each free parameter was drawn. One that was taken from `--fitted` has no median. */
  population: Record<string, Variation & { scale: string }>;
  fixed: Record<string, number>;
  subjects: SimulatedSubject[];
  overview: Overview;
}

export type SimulateResult = Result<SimulateBody, SimulateOptions>;
