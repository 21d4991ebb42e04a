import { formatNumber } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";
import { sortedCounts } from "./counts.ts";
import type { Problem } from "./maximum.ts";
import { searchCounts } from "./maximum.ts";
import { modelOf } from "./model.ts";
import type { GoodnessOfFit } from "./result.ts";

/** Strict, since one run may test hundreds of functions. */
const POOR_FIT = 0.001;
/** Another kind of curve is named as the cause when its log-likelihood is higher by this much. */
const TELLING_GAIN = 6;

const CAUSES = {
  choices:
    "The responses fall well below chance, so they look like choices between two options, such as left and right, " +
    "and not like correct and wrong answers. Use equal or free asymptotes.",
  errors: 'The responses lie below chance and rise to it, so "yes" seems to mark errors. Count the other response.',
  accuracy: "The responses level off at one half, like percent correct with two alternatives. Use 2afc asymptotes.",
  unequal: "The two asymptotes differ. Use free asymptotes, or those of a forced choice, such as 3afc.",
  folded:
    "The responses depend on the size of the level and not on its sign, like percent correct on signed levels. " +
    "Fit the choice itself, or use the absolute level with forced-choice asymptotes.",
  lapses: "There are more lapses than the fixed rate allows. Let it be fitted.",
};

/** The explanation whose curve fits best, if it is clearly better than the one that was asked for. */
function findCause({ data, peak: { counts, logLikelihood }, model }: Problem): string | undefined {
  const { sigmoid, asymptotes = "equal" } = model.options;
  const gainOf = (other: typeof asymptotes, on = counts, where = data): number =>
    searchCounts(on, where, modelOf({ sigmoid, asymptotes: other })).logLikelihood - logLikelihood;
  const gains: [cause: string, gain: number][] = [];
  if (model.options.lapse !== undefined && model.location === undefined && model.scale === undefined) {
    gains.push([CAUSES.lapses, gainOf(asymptotes)]);
  }
  if (model.chance !== undefined) {
    const flipped = { ...counts, yes: counts.yes.map((yes, i) => counts.total[i] - yes) };
    gains.push([CAUSES.errors, gainOf(asymptotes, flipped)], [CAUSES.choices, gainOf("equal")]);
  } else if (model.equal) gains.push([CAUSES.accuracy, gainOf("2afc")], [CAUSES.unequal, gainOf("free")]);
  const zero = -data.origin / data.unit;
  if (!model.logarithmic && zero > data.lowest && zero < data.highest) {
    const folded = sortedCounts(Array.from(counts.x, (x, i) => [Math.abs(x - zero), counts.yes[i], counts.total[i]]));
    gains.push([CAUSES.folded, gainOf("free", folded, { ...data, lowest: 0, highest: folded.x.at(-1) as number })]);
  }
  // The simpler explanations come first, and win unless a later one is clearly better.
  const [cause, gain] = gains.reduce((a, b) => (b[1] > a[1] + 3 ? b : a), ["", Number.NEGATIVE_INFINITY]);
  const hasFixedShape = model.location !== undefined || model.scale !== undefined;
  return gain > TELLING_GAIN && !hasFixedShape ? cause : undefined;
}

/** Says when the curve does not describe the data, and why if another kind of curve does. */
export function misfitWarnings(problem: Problem, goodness: GoodnessOfFit): Warning[] {
  const { peak, model } = problem;
  const { deviance, degreesOfFreedom, p } = goodness;
  const strained = model.gap === undefined && peak.curve.gap > 0.6 * model.highestRate;
  if (p !== null && p > 0.05 && !strained) return [];
  const cause = findCause(problem);
  if (!cause && !(p !== null && p < POOR_FIT)) return [];
  const usual = "Look at the plot for a wrong sigmoid, mixed conditions or drifting performance.";
  const message = `The curve fits poorly (deviance ${formatNumber(deviance)}, df ${degreesOfFreedom}). ${cause ?? usual}`;
  return [{ code: "poor-fit", message }];
}
