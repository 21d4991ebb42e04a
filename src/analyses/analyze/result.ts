import type { ObserverResult } from "../../inference/combination/describe.ts";
import type { CueSettings } from "../../inference/combination/experiment.ts";
import type { GroupResult } from "../../inference/combination/group-summary.ts";
import type { RuleRanking, SubjectRules } from "../../inference/combination/rule-ranking.ts";
import type { Result, ResultBody } from "../analysis.ts";
import type { AnalyzeOptions } from "./options.ts";

/** The experiment as it was read. */
export interface CueDesign extends Pick<CueSettings, "response" | "intervals"> {
  cues: string[];
  trials: number;
  /** The response counted as "greater"; choices only. */
  yes?: string;
}

export interface AnalyzeBody extends ResultBody {
  design: CueDesign;
  observers: ObserverResult[];
  groups: GroupResult[];
  rules: { ranking: RuleRanking[]; subjects: SubjectRules[] };
}

export type AnalyzeResult = Result<AnalyzeBody, AnalyzeOptions>;
