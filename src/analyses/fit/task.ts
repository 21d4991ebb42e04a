import { crossValidate } from "../../inference/cross-validation.ts";
import type { Likelihood } from "../../inference/likelihood.ts";
import { pointOf } from "../../inference/objective.ts";
import { type PosteriorSummary, samplePosterior } from "../../inference/posterior.ts";
import { isAtBound, type ParameterProfile, profileIntervals } from "../../inference/profile.ts";
import { includePeak, type Search } from "../../inference/search.ts";
import { countTrials } from "../../model/trials.ts";
import { createRandom, type Random } from "../../numeric/random.ts";
import { formatGroup, formatNumber } from "../../support/format.ts";
import { type Estimate, estimateOf, type Warning } from "../../support/result.ts";
import type { TaskContext } from "../analysis.ts";
import { type Curves, curvesOf, expectedTrials } from "./curves.ts";
import { readingOrder } from "./design.ts";
import { FitError, fitModel } from "./fit-model.ts";
import { loadObserver, type Model } from "./models.ts";
import type { Options } from "./options.ts";
import type { Subject } from "./subjects.ts";
import type { View } from "./views.ts";

export interface FitTask extends Subject, Pick<Options, "starts" | "intervals" | "posterior" | "folds"> {
  model: Model;
  views: View[];
}

/** One model fitted to one subject. A fit that failed has `null` scores and a warning. */
export interface ModelFit {
  subject: string;
  model: string;
  logLikelihood: number | null;
  parameters: Record<string, Estimate>;
  aic: number | null;
  bic: number | null;
  trials: number;
  starts: number;
  startsAgreeing: number;
  atBound: string[];
  notIdentified: string[];
  /** Parameters with no effect on these trials. They are not counted. */
  dropped: string[];
  crossValidated?: number | null;
  logEvidence?: number | null;
  logEvidenceError?: number | null;
  posterior?: Record<string, PosteriorSummary>;
  /** The model's predictions in the result's `views`. */
  curves: Curves;
  warnings: Warning[];
}

export interface FitOutput {
  fit: ModelFit;
  /** How each free parameter is declared, for axes and the methods. */
  declared: Record<string, { range: readonly [number, number]; scale: string; unit?: string }>;
  /** Thinned posterior draws, by chain, draw and parameter. */
  draws?: number[][][];
}

/** Peaks further than this below the best hold no posterior mass, and no fold of the data will prefer them. */
const RELEVANT_FALL = 12;
const MOST_PEAKS = 4;
const KEPT_DRAWS = 250;
/** A log probability of about 2 in a billion. */
const ALL_BUT_IMPOSSIBLE = -20;

function nearPeaks({ peaks }: Search): number[][] {
  const near = peaks.filter(({ logLikelihood }) => logLikelihood > peaks[0].logLikelihood - RELEVANT_FALL);
  return near.slice(0, MOST_PEAKS).map(({ values }) => values);
}

/** Profiles the best peak, and moves to a higher one whenever a profile leads there. */
function profiled(likelihood: Likelihood, first: Search): { search: Search; profiles: ParameterProfile[] } {
  for (let search = first, moves = 0; ; moves++) {
    const [best, ...others] = nearPeaks(search);
    const { profiles, higher } = profileIntervals(likelihood, best, others);
    if (!higher || moves === 8) return { search, profiles };
    search = includePeak(likelihood, search, higher);
  }
}

function unprofiled(likelihood: Likelihood, search: Search): ReturnType<typeof profiled> {
  const { values } = search.fit;
  const profiles = Array.from(pointOf(likelihood, values), (place, i) => ({
    estimate: estimateOf(values[i]),
    atBound: isAtBound(place),
    identified: true,
  }));
  return { search, profiles };
}

function searchWarnings(likelihood: Likelihood, { fit }: Search, profiles: ParameterProfile[]): Warning[] {
  const { names } = likelihood;
  const warnings = profiles.flatMap(({ atBound, identified, estimate }, i): Warning[] => {
    if (!identified) {
      const message = `${names[i]} is not identified: values far from the estimate fit as well. Do not interpret it; fix it or tie it`;
      return [{ code: "not-identified", message }];
    }
    const message = `${names[i]} is at its bound of ${formatNumber(estimate.estimate)}, so the best value may lie beyond it`;
    return atBound ? [{ code: "at-bound", message }] : [];
  });
  if (!fit.converged) {
    const message =
      "The last climb stalled, perhaps short of the peak. Check with another --seed; if your own observer's predictions have jumps, declare it rough";
    warnings.push({ code: "not-converged", message });
  }
  if (fit.startsAgreeing < 2 && names.length > 0) {
    const message = "Only one start reached the best peak, so a higher one may exist. Check with --starts 200";
    warnings.push({ code: "few-starts-agree", message });
  }
  const undefinedAt = likelihood.undefinedAt();
  if (undefinedAt) {
    const values = formatGroup(Object.fromEntries(names.map((name, i) => [name, formatNumber(undefinedAt[i])])));
    const message = `Predictions are not numbers at ${values}. The search avoided such values; mend the observer or narrow its ranges`;
    warnings.push({ code: "undefined-prediction", message });
  }
  return warnings;
}

/** Such responses decide the fit, and their probabilities lie beyond the accuracy of numerical integration. */
function outlierWarnings({ counts, fillCells }: Likelihood, values: number[]): Warning[] {
  const cells = new Float64Array(counts.length);
  fillCells(values, cells);
  const message =
    "Some responses are all but impossible under this fit, so they dominate it and its likelihood may be inexact. Allow a lapse rate above 0";
  return cells.some((score) => score < ALL_BUT_IMPOSSIBLE) ? [{ code: "improbable-response", message }] : [];
}

function addCrossValidation({ fit }: FitOutput, score: number): void {
  fit.crossValidated = Number.isFinite(score) ? score : null;
  const message =
    "A held-out response had zero probability, so there is no cross-validated score. Allow a lapse rate above 0";
  if (fit.crossValidated === null) fit.warnings.push({ code: "impossible-response", message });
}

function addPosterior(output: FitOutput, likelihood: Likelihood, search: Search, random: Random): void {
  const { parameters, draws, converged, logEvidence, logEvidenceError } = samplePosterior(
    likelihood,
    nearPeaks(search),
    random,
  );
  Object.assign(output.fit, {
    posterior: parameters,
    logEvidence: estimateOf(logEvidence).estimate,
    logEvidenceError: estimateOf(logEvidenceError).estimate,
  });
  const columns = Object.keys(output.fit.parameters).map((name) => likelihood.names.indexOf(name));
  output.draws = draws.map((chain) =>
    chain.filter((_, k) => k % (chain.length / KEPT_DRAWS) === 0).map((values) => columns.map((i) => values[i])),
  );
  const message =
    "The posterior chains did not converge (an R-hat above 1.01 or an effective sample size below 400), so the posterior and evidence are unreliable. Fix or bound the parameters concerned";
  if (!converged) output.fit.warnings.push({ code: "posterior-not-converged", message });
}

function failed({ subject, model, trials }: FitTask, code: string, reason: string): FitOutput {
  const fit: ModelFit = {
    ...{ subject, model: model.name, logLikelihood: null, parameters: {}, aic: null, bic: null },
    ...{ trials: countTrials(trials), starts: 0, startsAgreeing: 0, atBound: [], notIdentified: [], dropped: [] },
    curves: [],
    warnings: [{ code, message: `The model could not be fitted: ${reason.replace(/\.$/, "")}` }],
  };
  return { fit, declared: {} };
}

async function fitOrThrow(task: FitTask, { random, seed, importModule }: TaskContext): Promise<FitOutput> {
  const { subject, model, trials, views } = task;
  const observer = await loadObserver(model, importModule);
  const { likelihood, dropped, search: found } = fitModel(model, observer, trials, { random, starts: task.starts });
  const { search, profiles } = (task.intervals === "profile" ? profiled : unprofiled)(likelihood, found);
  const { names, parameters } = likelihood;
  const { logLikelihood, aic, bic, starts, startsAgreeing, values } = search.fit;
  const order = readingOrder(names, model.design);
  const fit: ModelFit = {
    ...{ subject, model: model.name, logLikelihood },
    parameters: Object.fromEntries(order.map((i) => [names[i], profiles[i].estimate])),
    ...{ aic, bic, trials: countTrials(trials), starts, startsAgreeing },
    atBound: names.filter((_, i) => profiles[i].atBound),
    notIdentified: names.filter((_, i) => !profiles[i].identified),
    dropped,
    curves: views.length > 0 ? curvesOf(views, expectedTrials(trials, likelihood.predictions(values), random)) : [],
    warnings: [...outlierWarnings(likelihood, values), ...searchWarnings(likelihood, search, profiles)],
  };
  const declared = order.map((i) => {
    const { range, scale = "linear", unit } = parameters[i];
    return [names[i], { range, scale, unit }];
  });
  const output: FitOutput = { fit, declared: Object.fromEntries(declared) };
  if (task.folds) {
    const folds = createRandom(seed, "folds", subject);
    addCrossValidation(output, crossValidate(likelihood, nearPeaks(search), task.folds, folds));
  }
  if (task.posterior) addPosterior(output, likelihood, search, random);
  return output;
}

/** Fits one model to one subject. Whatever goes wrong becomes that fit's warning, so that the other fits go on. */
export async function fitSubject(task: FitTask, context: TaskContext): Promise<FitOutput> {
  try {
    return await fitOrThrow(task, context);
  } catch (error) {
    return failed(
      task,
      error instanceof FitError ? error.code : "fit-failed",
      error instanceof Error ? error.message : String(error),
    );
  }
}
