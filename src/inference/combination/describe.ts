import { sum } from "d3-array";
import { Z_95 } from "../../numeric/normal.ts";
import type { Random } from "../../numeric/random.ts";
import { formatNumber } from "../../support/format.ts";
import { type Estimate, estimateOf, type Warning } from "../../support/result.ts";
import { measureWeightsBySize, sensorySigma } from "./compare.ts";
import type { ConflictShift } from "./conflicts.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import type { CombinedTrials, CueSettings, CueSubject, CurvePlot, Group, Precision } from "./experiment.ts";
import { derive, type Quantity, summarise, UNKNOWN } from "./quantity.ts";
import { type AssessedCondition, assessSubject, hasEstimate, type SubjectEvidence } from "./subject.ts";

export interface Pair {
  predicted: Estimate;
  observed: Estimate;
}

/** One subject in one condition. */
export interface ObserverResult {
  subject: string;
  group: Group;
  cues: string[];
  /** The SD of each cue's curve, or of its estimates about their regression line. */
  sigma: Record<string, Estimate>;
  /** The noise of one stimulus: sigma / √2 for two intervals; for estimates, without compression and motor noise. */
  noise: Record<string, Estimate>;
  /** Choices only. */
  pse?: Record<string, Estimate>;
  /** Estimates only: the slope of the response on each cue alone, and on all together, which is the weights' sum. */
  gain?: Record<string, Estimate>;
  weightSum?: Estimate;
  combinedSigma: Pair;
  combinedNoise: Estimate;
  weight: Record<string, Pair>;
  /** ln(best single sigma / combined sigma). */
  benefit: Pair;
  lapse?: Estimate;
  /** `conflict` holds each cue's value less the last cue's. For estimates `pse` is the level that is judged as zero. */
  pseByConflict: { conflict: number[]; pse: Estimate }[];
  weightByConflict: { size: number; weight: Record<string, Estimate> }[];
  curves: CurvePlot[];
  warnings: Warning[];
}

/** What the group summaries take from one subject in one condition. Sigmas are natural logs. */
export interface SummaryEvidence extends SubjectEvidence {
  logSigmas: (Evidence | undefined)[];
  logCombined: { predicted?: Evidence; observed?: Evidence };
  weights: { predicted?: Evidence; observed?: Evidence }[];
  sizes: { size: number; weights: (Evidence | undefined)[] }[];
  trend?: Evidence;
  weightSumLessOne?: Evidence;
}

export interface DescribedCondition {
  observer: ObserverResult;
  evidence: SummaryEvidence;
}

const isWeak = ({ beatsFlat, sigma, span }: Precision): boolean => !beatsFlat || sigma.value > span;

/** An end that the likelihood does not bound is `null`, wherever the prior would have put it. */
function describeSigma(
  precision: Precision | undefined,
  quantity: Quantity | undefined,
  settings: CueSettings,
): Estimate {
  if (!precision || !hasEstimate(precision, settings)) return UNKNOWN;
  const { estimate, lower, upper } = summarise(quantity);
  const priorDecides = settings.method === "bayes" && !precision.beatsFlat;
  return {
    estimate: priorDecides ? null : estimate,
    lower: precision.beatsStep ? lower : null,
    upper: precision.beatsFlat ? upper : null,
  };
}

function warningsAbout(name: string, precision: Precision | undefined, settings: CueSettings): Warning[] {
  if (!precision) {
    return [
      {
        code: "not-measured",
        message: `${name}: there are no trials, or too few levels apart from the conflict, so no sigma can be fitted.`,
      },
    ];
  }
  const faults: [boolean, string, string][] = [
    [
      !precision.beatsFlat,
      "not-identified",
      "the responses do not rise reliably with the level, so sigma has no upper limit.",
    ],
    [
      precision.beatsFlat && isWeak(precision),
      "weak-cue",
      `sigma (${formatNumber(precision.sigma.value)}) is wider than the range of levels (${formatNumber(precision.span)}), so it is known only roughly.`,
    ],
    [
      !precision.beatsStep,
      "step-like",
      "the responses cannot be told from a step, so sigma has no lower limit. Add trials near the PSE.",
    ],
    [
      precision.fitsPoorly,
      "poor-fit",
      settings.response === "choice"
        ? "a cumulative Gaussian fits poorly, so the intervals may be too narrow. Check for mixed reliability levels (--by), drift, or responses scored as correct and wrong."
        : "some estimates lie far from the rest and inflate sigma. Check them for slips or a code for missed trials.",
    ],
  ];
  return faults.filter(([holds]) => holds).map(([, code, message]) => ({ code, message: `${name}: ${message}` }));
}

function conditionWarnings(
  cues: string[],
  { measured, evidence }: AssessedCondition,
  settings: CueSettings,
): Warning[] {
  const warnings = [
    ...measured.singles.flatMap((single, cue) => warningsAbout(`${cues[cue]} alone`, single, settings)),
    ...warningsAbout("cues together", measured.combined, settings),
    ...measured.warnings,
  ];
  if (!evidence.tests[0].benefit)
    warnings.push({ code: "left-out-of-group", message: "Left out of the group's tests, for lack of a usable sigma." });
  return warnings;
}

function pseOfShift({ contrasts, shift, variance }: ConflictShift): ObserverResult["pseByConflict"][number] {
  const half = Z_95 * Math.sqrt(variance);
  return { conflict: contrasts, pse: estimateOf(-shift, -shift - half, -shift + half) };
}

function describeCondition(
  subject: CueSubject,
  { group, cues }: CombinedTrials,
  assessed: AssessedCondition,
  settings: CueSettings,
  random: Random,
): DescribedCondition {
  const { measured, comparison } = assessed;
  const { singles, combined } = measured;
  const weights = combined?.beatsFlat ? measured.weights : undefined;
  const { sizes, trend } = measureWeightsBySize(weights ? measured.shifts : [], settings.draws, random);
  const byCue = <Value>(f: (cue: number) => Value): Record<string, Value> =>
    Object.fromEntries(cues.map((name, cue) => [name, f(cue)]));
  const noiseOf = (precision?: Precision): Estimate => {
    const sensory = precision && sensorySigma(precision, settings.motorSd ?? 0);
    return describeSigma(
      precision,
      sensory && derive([sensory], ([sigma]) => sigma / Math.sqrt(settings.intervals)),
      settings,
    );
  };
  const observer: ObserverResult = {
    subject: subject.subject,
    group,
    cues,
    sigma: byCue((cue) => describeSigma(singles[cue], singles[cue]?.sigma, settings)),
    noise: byCue((cue) => noiseOf(singles[cue])),
    ...(settings.response === "choice"
      ? { pse: byCue((cue) => (singles[cue]?.beatsFlat ? summarise(singles[cue].pse?.()) : UNKNOWN)) }
      : { gain: byCue((cue) => summarise(singles[cue]?.gain)), weightSum: summarise(combined?.gain) }),
    combinedSigma: {
      predicted: summarise(comparison?.predictedSigma),
      observed: describeSigma(combined, combined?.sigma, settings),
    },
    combinedNoise: noiseOf(combined),
    weight: byCue((cue) => ({
      predicted: summarise(comparison?.predictedWeights[cue]),
      observed: summarise(weights?.[cue]),
    })),
    benefit: { predicted: summarise(comparison?.predictedBenefit), observed: summarise(comparison?.benefit) },
    pseByConflict: weights ? measured.shifts.map(pseOfShift) : [],
    weightByConflict: sizes.map((at) => ({ size: at.size, weight: byCue((cue) => summarise(at.weights[cue])) })),
    curves: measured.plots(),
    warnings: conditionWarnings(cues, assessed, settings),
  };

  // Predicted and observed means cover the same subjects: those in the tests.
  const tested = (quantity?: Quantity, debias = false): Evidence | undefined =>
    quantity && comparison?.benefit && evidenceOf(quantity, debias);
  const log = (quantity?: Quantity): Quantity | undefined =>
    quantity && derive([quantity], ([value]) => Math.log(value));
  const evidence: SummaryEvidence = {
    ...assessed.evidence,
    logSigmas: singles.map((single) => (single && !isWeak(single) ? tested(log(single.sigma)) : undefined)),
    logCombined: {
      predicted: tested(log(comparison?.predictedSigma), true),
      observed: tested(log(combined?.sigma), true),
    },
    weights: cues.map((_, cue) => ({
      predicted: tested(comparison?.predictedWeights[cue], true),
      observed: tested(weights?.[cue], true),
    })),
    sizes: sizes.map((at) => ({ size: at.size, weights: at.weights.map((weight) => evidenceOf(weight)) })),
    trend: trend && evidenceOf(trend),
    weightSumLessOne: combined?.gain && evidenceOf(derive([combined.gain], (gains) => sum(gains) - 1)),
  };
  return { observer, evidence };
}

/** One subject's results, a condition at a time. */
export function describeSubject(subject: CueSubject, settings: CueSettings, random: Random): DescribedCondition[] {
  const { conditions, lapse } = assessSubject(subject, settings, random);
  return conditions.map((assessed, i) => {
    const { observer, evidence } = describeCondition(subject, subject.conditions[i], assessed, settings, random);
    return { observer: { ...observer, ...(lapse && { lapse: summarise(lapse) }) }, evidence };
  });
}
