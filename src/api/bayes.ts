export { analysis as idealAnalysis } from "../analyses/ideal/analysis.ts";
export { IDEAL_DEMOS, idealDemo } from "../analyses/ideal/catalogue.ts";
export type { IdealDemo } from "../analyses/ideal/demo.ts";
export { type IdealObserverDefinition, idealObserver } from "../bayes/behaviour.ts";
export { categorical, mixture, multivariateNormal, pointMass, poissonPopulation } from "../bayes/compound.ts";
export { type Decision, decide } from "../bayes/decision.ts";
export {
  custom,
  type Distribution,
  logNormal,
  normal,
  studentT,
  uniform,
  vonMises,
  wrappedNormal,
} from "../bayes/distributions.ts";
export type { Marginal } from "../bayes/marginal.ts";
export { defineModel, type Model, type Scene } from "../bayes/model.ts";
export type { Precision } from "../bayes/nest.ts";
export { infer, type Posterior as ScenePosterior } from "../bayes/posterior.ts";
export { circleOrEllipseObserver } from "../observers/ideal/circle-or-ellipse.ts";
