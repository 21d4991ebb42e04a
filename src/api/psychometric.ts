export { analysis as psychometricAnalysis } from "../analyses/psychometric/analysis.ts";
export type { PsychometricResult } from "../analyses/psychometric/result.ts";
export type { PsychometricData } from "../inference/psychometric/counts.ts";
export {
  fitPsychometric,
  fitPsychometrics,
  type PsychometricFit,
  type PsychometricFitOptions,
  type PsychometricFits,
} from "../inference/psychometric/fit.ts";
export type { PsychometricDifference, PsychometricSummary } from "../inference/psychometric/result.ts";
export {
  type Asymptotes,
  type CurveParameters,
  type CurveShape,
  type PsychometricObserverOptions,
  psychometricCurve,
  psychometricObserver,
} from "../observers/psychometric.ts";
export type { SigmoidName } from "../observers/sigmoids.ts";
