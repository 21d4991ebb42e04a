import { formatCount } from "../../support/format.ts";
import type { AnalyzeResult } from "./result.ts";

function choiceMethods({ options: { method, lapse, draws } }: AnalyzeResult): string {
  const lapses = lapse === undefined ? "one lapse rate fitted for each subject" : `the lapse rate fixed at ${lapse}`;
  const start = `Choices were described by cumulative Gaussian functions with equal asymptotes and ${lapses}.`;
  if (method === "ml") {
    return `${start} Functions were fitted by maximum likelihood, with intervals from the normal approximation at the maximum. Where each conflict had enough trials for a function of its own, the combined sigma was that of the trials without conflict, and weights were the least-squares slope of the PSE on the conflict; otherwise both came from one probit regression on the cues.`;
  }
  return `${start} Trials with several cues were fitted by a probit regression on the cues' values, which gives the weights and one combined sigma; where separate functions for each conflict fitted decisively better (p < 0.005), that sigma came from the trials without conflict. We report posterior medians and central 95% intervals from ${formatCount(draws, "Markov chain draw")} for each subject, under a half-Cauchy prior on 1/sigma scaled to the SD of the levels.`;
}

function estimateMethods({ options: { motorSd } }: AnalyzeResult): string {
  const motor =
    motorSd === undefined
      ? "Motor noise was not known, so negative findings were required to hold for motor noise of up to 75% of the variance of each subject's most precise condition."
      : `Motor noise with an SD of ${motorSd} was subtracted.`;
  return `Estimates were regressed on the cues' values. Sigma is the residual SD, and the weights are the slopes, with their sum left free. Each sigma was divided by its condition's slope before comparison, to allow for compression. ${motor}`;
}

export function methodsOf(result: AnalyzeResult): string {
  const { design, observers, cuekit } = result;
  const subjects = new Set(observers.map(({ subject }) => subject)).size;
  return [
    `We analysed ${formatCount(design.trials, "trial")} from ${formatCount(subjects, "subject")} with cuekit ${cuekit}.`,
    design.response === "choice" ? choiceMethods(result) : estimateMethods(result),
    design.intervals === 2
      ? "Sigma is the SD of the function; with two intervals, a cue's noise is sigma divided by √2."
      : "",
    "The single-cue sigmas predicted the weights and the combined sigma of an ideal observer (Ernst & Banks, 2002), with their uncertainty carried through. The benefit of combining was the log ratio of each subject's own best single-cue sigma to the combined sigma.",
    subjects > 1
      ? "Group means have t intervals, with the variance between subjects held at or above the measurement variance."
      : "Findings rest on the subject's own intervals.",
    "Optimality was tested on the combined sigma and, where conflicts varied, the weights, at 5% over both (Bonferroni), in each condition separately.",
    "Rival rules (Scarfe, 2022) were fitted jointly to all of each subject's trials by maximum likelihood and ranked by AIC.",
  ]
    .filter(Boolean)
    .join(" ");
}
