export { analysis as cueCombinationAnalysis } from "../analyses/analyze/analysis.ts";
export type { AnalyzeResult } from "../analyses/analyze/result.ts";
export type { ObserverResult } from "../inference/combination/describe.ts";
export type { GroupResult } from "../inference/combination/group-summary.ts";
export type { Findings } from "../inference/combination/verdict.ts";
export { CUE_RULES, type CueRule, type CueRuleOptions, cueRuleObserver } from "../observers/cue-rules.ts";
export { combinedSigma, optimalWeights } from "../observers/cue-weights.ts";
