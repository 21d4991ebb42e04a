export { analysis as planAnalysis } from "../analyses/plan/analysis.ts";
export type { DesignRates, PlanResult, Recommendation } from "../analyses/plan/result.ts";
