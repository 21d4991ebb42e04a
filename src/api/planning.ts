export { analysis as planAnalysis } from "../analyses/plan/analysis.ts";
export type { DesignRates, PlanResult, Recommendation } from "../analyses/plan/result.ts";
export { analysis as recoverAnalysis } from "../analyses/recover/analysis.ts";
export type { ParameterRecovery, RecoverResult } from "../analyses/recover/result.ts";
export { analysis as simulateAnalysis } from "../analyses/simulate/analysis.ts";
export type { SimulatedSubject, SimulateResult } from "../analyses/simulate/result.ts";
