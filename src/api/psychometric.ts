export {
  type Asymptotes,
  type CurveParameters,
  type CurveShape,
  type PsychometricObserverOptions,
  psychometricCurve,
  psychometricObserver,
} from "../observers/psychometric.ts";
export type { SigmoidName } from "../observers/sigmoids.ts";
