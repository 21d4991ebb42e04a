export { analysis as correspondenceAnalysis } from "../analyses/correspondence/analysis.ts";
export { crossCorrelationFigures } from "../analyses/correspondence/correlation-figures.ts";
export {
  complexCellFigure,
  correspondenceStageFigures,
  readOutFigure,
  simpleCellFigure,
  stimulusFigure,
} from "../analyses/correspondence/stage-figures.ts";
export { type CorrespondenceObserverOptions, correspondenceObserver } from "../observers/correspondence.ts";
export { type ComplexCell, complexCells, type SimpleCellRates, simpleCellRates } from "../vision/cells.ts";
export { type Channel as GaborChannel, receptiveFields } from "../vision/channels.ts";
export {
  type CrossCorrelationReading,
  channelCrossCorrelation,
  runCrossCorrelation,
} from "../vision/cross-correlation.ts";
export {
  type CorrespondenceCondition,
  type CorrespondenceTrials,
  runCorrespondenceTrials,
} from "../vision/experiment.ts";
export { retinalPair, stimulusAnaglyph, stimulusFrames } from "../vision/frames.ts";
export { type MatchEvidence, matchLogLikelihoodRatio, matchPrior, matchProbability } from "../vision/match.ts";
export {
  type CorrespondenceModel,
  type CorrespondenceStages,
  createCorrespondenceModel,
  runCorrespondence,
} from "../vision/model.ts";
export { PATTERNS as STIMULUS_PATTERNS, type Pattern as StimulusPattern } from "../vision/patterns.ts";
export { type CorrespondenceOptions, type CorrespondenceSettings, correspondenceSettings } from "../vision/settings.ts";
export type { ContrastImage } from "../vision/spectrum.ts";
export { type ImagePair, makeStimulusPair, type StimulusOptions } from "../vision/stimulus.ts";
export { mirroredProportionCorrect, sweepEstimates } from "../vision/sweep.ts";
