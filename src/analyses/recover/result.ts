import type { Confusion, RecoveryScores } from "../../inference/planning/recovery.ts";
import type { Estimate } from "../../support/result.ts";
import type { Result, ResultBody } from "../analysis.ts";
import type { RecoverOptions } from "./options.ts";

export const CRITERIA = ["aic", "bic"] as const;
export type Criterion = (typeof CRITERIA)[number];

/** One simulated subject, fitted by every model. */
export interface SubjectRecovery {
  /** The model that made the data. */
  model: string;
  /** Both count from 1. */
  run: number;
  subject: number;
  trials: number;
  /** Of that model: the true values and their estimates. Parameters with no effect on the design are left out. */
  parameters: Record<string, { truth: number; fitted: Estimate }>;
  /** In the order of `models`; null for a fit that failed. */
  aic: (number | null)[];
  bic: (number | null)[];
}

export interface ParameterRecovery extends RecoveryScores {
  model: string;
  parameter: string;
  scale: "linear" | "log" | "logit";
  fits: number;
  /** The share of estimates on a bound. */
  atBound: number;
  /** The parameter whose errors go most closely with this one's. */
  tradesWith?: { parameter: string; correlation: Estimate };
}

export interface RecoverBody extends ResultBody {
  simulated: true;
  models: string[];
  /** Null for a single model. */
  confusion: Record<Criterion, Confusion> | null;
  parameters: ParameterRecovery[];
  fits: SubjectRecovery[];
}

export type RecoverResult = Result<RecoverBody, RecoverOptions>;
