import { GUMBEL_RATE, ONE_SIGMA, weibullLogSigma } from "../../observers/sigmoids.ts";
import { formatNumber } from "../../support/format.ts";
import { type Estimate, estimateOf, type Warning } from "../../support/result.ts";
import { levelAt, type Observations } from "./counts.ts";
import { cellsOf, goodnessOfFit } from "./goodness.ts";
import { bootstrapEstimate, posteriorEstimate, weightedQuantiles } from "./intervals.ts";
import { withLimits } from "./limits.ts";
import { type Fitted, type Measure, measureDraws, pseMeasure, spreadMeasure } from "./measures.ts";
import { misfitWarnings } from "./misfit.ts";
import { type Curve, hasFreeFloor, type Model } from "./model.ts";
import type { PsychometricSummary } from "./result.ts";

/** An asymptote further than this from 0 or 1 is more than occasional inattention. */
const HIGH_GAP = 0.1;

const isFlat = ({ limits }: Fitted): boolean => limits.warnings.some(({ code }) => code === "not-identified");
const exactly = (value: number): Estimate => estimateOf(value, value, value);

function estimateMeasure(fitted: Fitted, measure: Measure): Estimate {
  const { weights } = fitted.draws;
  const values = measureDraws(fitted, measure);
  if (fitted.model.options.method !== "ml") return posteriorEstimate(values, weights);
  const atPeak = measure(fitted.peak.curve);
  if (fitted.resampled) return bootstrapEstimate(atPeak, values, weights);
  const [lower, upper] = weightedQuantiles(values, weights, [0.025, 0.975]);
  return estimateOf(atPeak, Math.min(lower, atPeak), Math.max(upper, atPeak));
}

function scaled({ estimate, lower, upper }: Estimate, factor: number): Estimate {
  const [centre, from, to] = [estimate, lower, upper].map((value) => (value ?? Number.NaN) * factor);
  return estimateOf(centre, from, to);
}

/** An estimate of a level on the curve, held to what the data say about where the curve lies. */
function placed({ data, model, limits }: Fitted, { estimate, lower, upper }: Estimate): Estimate {
  const steps = (limits.steps ?? []).map((x) => levelAt(data, model, x));
  const ends = {
    lower: lower === null ? null : Math.min(lower, ...steps),
    upper: upper === null ? null : Math.max(upper, ...steps),
  };
  return withLimits({ estimate, ...ends }, limits.location);
}

/** The level at which the probability of "yes" is `performance`. It is infinite for curves that never get there. */
export function thresholdOf(fitted: Fitted, performance: number): Estimate {
  const { data, model } = fitted;
  const threshold = estimateMeasure(fitted, ({ location, scale, floor, gap, falling }) => {
    const height = (performance - floor) / (1 - floor - gap);
    const share = falling ? 1 - height : height;
    if (!(share > 0 && share < 1)) return share > 0 ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
    return levelAt(data, model, location + scale * model.sigmoid.quantile(share));
  });
  return placed(fitted, threshold);
}

function spreads(fitted: Fitted): Pick<PsychometricSummary, "sigma" | "jnd" | "width" | "alpha" | "beta"> {
  const { data, model, limits } = fitted;
  const { sigma: givenSigma, beta: givenBeta } = model.options;
  const spreadAt = (height: number): Estimate =>
    withLimits(estimateMeasure(fitted, spreadMeasure(fitted, height)), limits.scale);
  const sigma = givenSigma === undefined ? spreadAt(ONE_SIGMA) : exactly(givenSigma);
  if (!model.logarithmic) {
    const span = (height: number): number => model.sigmoid.quantile(height) - model.sigmoid.quantile(1 - height);
    return { sigma, jnd: scaled(sigma, span(0.75) / 2), width: scaled(sigma, span(0.95)) };
  }
  const atAlpha = model.sigmoid.quantile(1 - 1 / Math.E);
  const alpha = estimateMeasure(fitted, ({ location, scale }) => levelAt(data, model, location + atAlpha * scale));
  const beta = estimateMeasure(fitted, ({ scale }) => GUMBEL_RATE / (scale * data.unit));
  const inverted = limits.scale.map((part) => (part === "lower" ? "upper" : part === "upper" ? "lower" : part));
  return {
    sigma,
    jnd: spreadAt(0.75),
    width: scaled(spreadAt(0.95), 2),
    alpha: placed(fitted, alpha),
    beta: givenBeta === undefined ? withLimits(beta, inverted) : exactly(givenBeta),
  };
}

function rates(fitted: Fitted): Pick<PsychometricSummary, "lapse" | "guess" | "overdispersion"> {
  const { model, draws, sharedGap } = fitted;
  const overdispersed = model.overdispersion === undefined && draws.overdispersion[0] > 0;
  const rate = (measure: Measure): Estimate =>
    isFlat(fitted) ? estimateOf(Number.NaN) : estimateMeasure(fitted, measure);
  const gap = sharedGap ?? (model.gap === undefined ? rate((curve) => curve.gap) : exactly(model.gap));
  const floor = hasFreeFloor(model) ? rate((curve) => curve.floor) : exactly(model.floor ?? 0);
  const given = model.options.overdispersion === undefined ? null : exactly(model.options.overdispersion);
  return {
    lapse: scaled(gap, model.equal ? 2 : 1),
    guess: model.equal ? gap : floor,
    overdispersion: overdispersed ? posteriorEstimate(draws.overdispersion, draws.weights) : given,
  };
}

/** The curve that the estimates describe; where they are lacking, the likeliest one. */
function centralCurve(
  { data, model, peak }: Fitted,
  estimates: Pick<PsychometricSummary, "pse" | "sigma" | "lapse" | "guess">,
): Curve {
  const [pse, sigma] = [estimates.pse.estimate, estimates.sigma.estimate];
  if (model.options.method === "ml" || pse === null || sigma === null) return peak.curve;
  return {
    location: ((model.logarithmic ? Math.log(pse) : pse) - data.origin) / data.unit,
    scale: (model.logarithmic ? weibullLogSigma(sigma / pse) : sigma) / data.unit,
    floor: estimates.guess.estimate as number,
    gap: (estimates.lapse.estimate as number) / (model.equal ? 2 : 1),
    falling: peak.curve.falling,
  };
}

function curveWarnings(fitted: Fitted, curve: Curve, thresholds: PsychometricSummary["thresholds"]): Warning[] {
  if (isFlat(fitted)) return [];
  const { model, limits } = fitted;
  const warnings: Warning[] = [];
  if (curve.falling && !model.options.direction) {
    const message = 'The share of "yes" falls as the level rises, so a falling curve was fitted. Sigma is unaffected.';
    warnings.push({ code: "falling", message });
  }
  if (model.options.lapse === undefined && curve.gap > HIGH_GAP) {
    const message = `The curve levels off at ${formatNumber(1 - curve.gap, 2)}, which points to inattention, or to levels that never become easy. Sigma depends on that asymptote.`;
    warnings.push({ code: "high-lapse", message });
  }
  for (const { performance, level } of thresholds) {
    if (limits.warnings.length > 0 || !Object.values(level).includes(null)) continue;
    const message = `The curve may never reach ${performance}, which lies near or beyond an asymptote, so that threshold is not bounded.`;
    warnings.push({ code: "threshold-unreachable", message });
  }
  return warnings;
}

/** The probabilities at which thresholds are reported. */
const performancesOf = ({ options, chance }: Model): readonly number[] =>
  options.thresholds ?? (chance === undefined ? [] : [0.75]);

/** The estimates, the test of fit and the warnings, with the curve that they describe. */
export function summarise(fitted: Fitted): { summary: PsychometricSummary; curve: Curve } {
  const { data, model, peak, limits } = fitted;
  const given = model.options.pse;
  const pse = given === undefined ? estimateMeasure(fitted, pseMeasure(fitted)) : exactly(given);
  const estimates = { pse: placed(fitted, pse), ...spreads(fitted), ...rates(fitted) };
  const curve = centralCurve(fitted, estimates);
  const cells = cellsOf(data.pooled, model, peak.curve);
  const goodness = goodnessOfFit(cells, model, peak.curve);
  const thresholds = performancesOf(model).map((performance) => ({
    performance,
    level: thresholdOf(fitted, performance),
  }));
  const summary: PsychometricSummary = {
    ...estimates,
    thresholds,
    direction: curve.falling ? "falling" : "rising",
    trials: data.trials,
    logLikelihood: (curve === peak.curve ? cells : cellsOf(data.pooled, model, curve)).logLikelihood,
    goodnessOfFit: goodness,
    warnings: [...misfitWarnings(fitted, goodness), ...limits.warnings, ...curveWarnings(fitted, curve, thresholds)],
  };
  return { summary, curve };
}

/** For data that cannot be fitted at all. */
export function emptySummary({ trials }: Observations, model: Model): PsychometricSummary {
  const none = estimateOf(Number.NaN);
  const message =
    trials === 0
      ? "No trial has both a level and a response, so there is nothing to fit."
      : "All trials share one level, and a curve needs at least two. Check the levels and the grouping.";
  return {
    ...{ pse: none, sigma: none, jnd: none, width: none, lapse: none, guess: none, overdispersion: null },
    ...(model.logarithmic && { alpha: none, beta: none }),
    thresholds: performancesOf(model).map((performance) => ({ performance, level: none })),
    direction: null,
    trials,
    logLikelihood: null,
    goodnessOfFit: null,
    warnings: [{ code: "too-few-levels", message }],
  };
}
