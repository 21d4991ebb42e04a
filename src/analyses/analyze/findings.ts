import type { Finding } from "../../figures/presentation.ts";
import type { GroupResult } from "../../inference/combination/group-summary.ts";
import { formatCount, formatEstimate, formatGroup, formatNumber } from "../../support/format.ts";
import type { AnalyzeResult } from "./result.ts";

/** A benefit, ln(best / combined), as the combined sigma's size beside the best cue's. */
const ratioOf = (benefit: number | null): string => (benefit === null ? "–" : Math.exp(-benefit).toFixed(2));

function benefitSentence({ findings, tests: { benefit, predictedBenefit } }: GroupResult): string {
  const verdict = {
    yes: "The cues together beat the best single cue.",
    no: "The cues together do not beat the best single cue.",
    inconclusive: "Whether the cues together beat the best single cue is inconclusive.",
  }[findings.beatsBestCue];
  const interval = `95% interval ${ratioOf(benefit.upper)} to ${ratioOf(benefit.lower)}`;
  return `${verdict} The combined sigma is ${ratioOf(benefit.estimate)} times that of the subject's own best cue (${interval}); an ideal observer's would be ${ratioOf(predictedBenefit.estimate)} times.`;
}

function optimalitySentence({ findings, tests, combinedSigma, weight, cues, motorShareNeeded }: GroupResult): string {
  const failed = [tests.sigmaDiffers && "the combined sigma", tests.weightsDiffer && "the weights"]
    .filter(Boolean)
    .join(" and ");
  const verdict = {
    consistent: "The data are consistent with optimal combination.",
    rejected: `Optimal combination is rejected, by ${failed}.`,
    inconclusive: "Optimality is inconclusive: it is not rejected, but neither is using the best cue alone.",
  }[findings.optimal];
  const sigma = `The combined sigma is ${formatNumber(combinedSigma.observed.estimate)} against ${formatNumber(combinedSigma.predicted.estimate)} predicted`;
  const { observed, predicted } = weight[cues[0]];
  const weights =
    observed.estimate === null
      ? ""
      : `; the weight of ${cues[0]} is ${formatEstimate(observed, 2)} against ${formatEstimate(predicted, 2)}`;
  const motor = motorShareNeeded
    ? ` Optimality stands only if motor noise makes up about ${Math.round(100 * motorShareNeeded)}% or more of the variance of the most precise condition; give --motor-sd to settle it.`
    : "";
  return `${verdict} ${sigma}${weights}.${motor}`;
}

/** A two-sided 5% test has 80% power when the effect is this many standard errors. */
const DECISIVE_ERRORS = 2.8;
/** Below this predicted benefit, the cues are too unequal for a study of usual size. */
const SMALL_BENEFIT = 0.12;

function designSentence({ findings, tests: { benefit, predictedBenefit } }: GroupResult): string {
  if (findings.beatsBestCue !== "inconclusive" || !benefit.sd || !predictedBenefit.estimate) return "";
  // Two more subjects allow for the t distribution's wider tails.
  const needed = Math.ceil(((DECISIVE_ERRORS * benefit.sd) / predictedBenefit.estimate) ** 2) + 2;
  const size =
    needed > 1.25 * benefit.subjects
      ? `Detecting the ideal benefit would take about ${needed} subjects like these, or more trials from each`
      : "Any benefit lies between none and the ideal one, and more subjects or trials would narrow it";
  const match = predictedBenefit.estimate < SMALL_BENEFIT ? "; matching the cues' reliabilities would help most" : "";
  return `${size}${match}. See cuekit plan.`;
}

function groupFinding(result: GroupResult): Finding {
  const tested = result.tests.benefit.subjects;
  const size = tested === result.subjects ? formatCount(tested, "subject") : `${tested} of ${result.subjects} subjects`;
  const heading = [formatGroup(result.group), size].filter(Boolean).join("; ");
  if (tested === 0)
    return {
      heading,
      text: "Inconclusive: no subject has a usable sigma for each cue alone and for the cues together. See the warnings.",
    };
  const coarse = result.warnings.find(({ code }) => code === "levels-too-coarse");
  if (coarse) return { heading, text: `Inconclusive. ${coarse.message}` };
  return {
    heading,
    text: [benefitSentence(result), optimalitySentence(result), designSentence(result)].join(" ").trim(),
  };
}

/** A gap in AIC that one subject's data can be said to show. */
const CLEAR_AIC = 4;

function ruleFinding({ rules: { ranking } }: AnalyzeResult): Finding[] {
  const [best, ...rest] = ranking;
  if (!best) return [];
  const close = rest.filter(({ aicBehind: { estimate, lower } }) =>
    lower === null ? (estimate ?? 0) < CLEAR_AIC : lower <= 0,
  );
  const rivals = close.length
    ? `It is not clearly ahead of ${close.map(({ rule }) => `"${rule}"`).join(", ")}, so the choice among these is inconclusive.`
    : `It is clearly ahead of the next, "${rest[0].rule}".`;
  const byBic = ranking.reduce((a, b) => (b.bic < a.bic ? b : a));
  const bic = byBic === best ? "It is first by BIC too." : `BIC prefers "${byBic.rule}".`;
  return [
    { heading: "Rules fitted to all trials", text: `The rule "${best.rule}" fits best by AIC. ${rivals} ${bic}` },
  ];
}

export function findingsOf(result: AnalyzeResult): Finding[] {
  return [...result.groups.map(groupFinding), ...ruleFinding(result)];
}
