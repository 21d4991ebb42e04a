import { groups, median } from "d3-array";
import type { Finding } from "../../figures/presentation.ts";
import { formatCount, formatEstimate, formatGroup, formatNumber } from "../../support/format.ts";
import type { Estimate } from "../../support/result.ts";
import { labelOf } from "./figures.ts";
import type { GroupDifference, GroupFit, MeanDifference, PsychometricResult } from "./result.ts";
import { percent } from "./tables.ts";

/** Up to this many functions are each described in words. */
const MOST_DESCRIBED = 3;
const MOST_CONTRASTS = 6;

function inWords(name: string, { estimate, lower, upper }: Estimate): string {
  const bound = lower !== null ? `above ${formatNumber(lower)}` : upper !== null ? `below ${formatNumber(upper)}` : "";
  if (estimate === null) return bound ? `${name} is ${bound}` : `${name} cannot be estimated`;
  if (lower === upper && lower !== null) return `${name} is ${formatNumber(estimate)}`;
  if (lower !== null && upper !== null) return `${name} is ${formatEstimate({ estimate, lower, upper })}`;
  return `${name} is about ${formatNumber(estimate)} (${bound ? `only known to be ${bound}` : "with no bounds"})`;
}

function describeFit(fit: GroupFit): Finding {
  const parts = [
    inWords("the PSE", fit.pse),
    inWords("sigma", fit.sigma),
    inWords("the JND", fit.jnd),
    ...fit.thresholds.map(({ performance, level }) => inWords(`the level at ${percent(performance)}`, level)),
    inWords("the lapse rate", fit.lapse),
  ];
  const poor = fit.warnings.some(({ code }) => code === "poor-fit");
  const caution = poor ? "The curve fits poorly, so read the warning before using these numbers. " : "";
  const text = `${caution}From ${formatCount(fit.trials, "trial")}, ${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}.`;
  return { heading: formatGroup(fit.group) || undefined, text };
}

function describeMany(fits: readonly GroupFit[]): Finding {
  const bounded = fits.filter(({ sigma }) => !Object.values(sigma).includes(null));
  const poor = fits.filter(({ warnings }) => warnings.some(({ code }) => code === "poor-fit")).length;
  const middle = (measure: "pse" | "sigma"): string =>
    formatNumber(median(bounded, (fit) => fit[measure].estimate) ?? null);
  const sentences = [
    `Fitted ${formatCount(fits.length, "function")}.`,
    bounded.length < fits.length && `The data do not bound sigma in ${fits.length - bounded.length}.`,
    bounded.length > 0 &&
      `${bounded.length < fits.length ? "In the rest, the" : "The"} median PSE is ${middle("pse")} and the median sigma ${middle("sigma")}.`,
    poor > 0 && `The curve fits poorly in ${poor}.`,
  ];
  return { text: sentences.filter(Boolean).join(" ") };
}

const sideOf = ({ lower, upper }: Estimate, same: number): number =>
  lower !== null && lower > same ? 1 : upper !== null && upper < same ? -1 : 0;

function describeDifference({ pseDifference, sigmaRatio }: GroupDifference): string {
  const verdict = (value: Estimate, same: number, [down, up]: string[]): string =>
    [down, "inconclusive", up][1 + sideOf(value, same)];
  return (
    `PSE ${verdict(pseDifference, 0, ["lower", "higher"])}: ${inWords("the difference", pseDifference)}. ` +
    `Sigma ${verdict(sigmaRatio, 1, ["smaller", "larger"])}: ${inWords("the ratio", sigmaRatio)}.`
  );
}

const headingOf = ({ column, first, second }: GroupDifference): string =>
  `${column} ${labelOf(second)} against ${labelOf(first)}`;

function describeMean(mean: MeanDifference): Finding {
  const [pses, sigmas] = [mean.pseDifference.subjects, mean.sigmaRatio.subjects];
  const size = `mean of ${formatCount(pses, "subject")}${sigmas === pses ? "" : ` (${sigmas} for sigma)`}`;
  const heading = [headingOf(mean), formatGroup(mean.group), size].filter(Boolean).join("; ");
  return { heading, text: describeDifference(mean) };
}

function describeContrast(alike: readonly GroupDifference[]): Finding {
  const heading = headingOf(alike[0]);
  if (alike.length === 1) return { heading, text: describeDifference(alike[0]) };
  const tally = (measure: "pseDifference" | "sigmaRatio", same: number, [down, up]: string[]): string => {
    const [below, unclear, above] = [-1, 0, 1].map(
      (side) => alike.filter((each) => sideOf(each[measure], same) === side).length,
    );
    return `${up} in ${above}, ${down} in ${below} and inconclusive in ${unclear}`;
  };
  const text = `Of ${alike.length} pairs, the PSE is ${tally("pseDifference", 0, ["lower", "higher"])}; sigma is ${tally("sigmaRatio", 1, ["smaller", "larger"])}.`;
  return { heading, text };
}

export function findingsOf({ fits, differences, meanDifferences }: PsychometricResult): Finding[] {
  const contrasts = groups(differences, ({ first, second }) => JSON.stringify([first, second]));
  const compared =
    meanDifferences.length > 0
      ? meanDifferences.map(describeMean)
      : contrasts.map(([, alike]) => describeContrast(alike));
  return [
    ...(fits.length <= MOST_DESCRIBED ? fits.map(describeFit) : [describeMany(fits)]),
    ...(compared.length <= MOST_CONTRASTS ? compared : []),
  ];
}
