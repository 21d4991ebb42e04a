import { deviation, groups, mean } from "d3-array";
import { type Estimate, estimateOf } from "../../support/result.ts";
import type { GroupDifference, MeanDifference, SubjectMean } from "./result.ts";

/** With fewer, a t interval is often far narrower than the subjects' own, by luck. */
const FEWEST_SUBJECTS = 5;

/**
 * The 97.5% point of t, within 0.001 from 4 degrees of freedom up (the Cornish-Fisher series). The general quantile
 * would add a large module to the start of every small fit.
 */
export const criticalT = (freedom: number): number =>
  [1.58953, 2.55585, 2.822499, 2.372271, 1.959964].reduce((total, term) => total / freedom + term);

/** The mean, geometric if `log`, with a t interval. An estimate that the data do not bound is left out. */
function meanOver(estimates: readonly Estimate[], log: boolean): SubjectMean {
  const values = estimates.flatMap(({ estimate, lower, upper }) =>
    estimate === null || lower === null || upper === null ? [] : [log ? Math.log(estimate) : estimate],
  );
  const subjects = values.length;
  if (subjects < FEWEST_SUBJECTS) return { ...estimateOf(Number.NaN), subjects };
  const centre = mean(values) as number;
  const half = (criticalT(subjects - 1) * (deviation(values) as number)) / Math.sqrt(subjects);
  const [estimate, lower, upper] = [centre, centre - half, centre + half].map((end) => (log ? Math.exp(end) : end));
  return { ...estimateOf(estimate, lower, upper), subjects };
}

/** Each contrast's mean over the subjects, as a paired t test has it. */
export function meanDifferences(differences: readonly GroupDifference[], subject: string): MeanDifference[] {
  const within = differences
    .filter(({ column }) => column !== subject)
    .map(({ group: { [subject]: _, ...group }, ...rest }) => ({ ...rest, group }));
  return groups(within, ({ group, first, second }) => JSON.stringify([group, first, second]))
    .map(([, alike]) => ({
      ...alike[0],
      pseDifference: meanOver(
        alike.map(({ pseDifference }) => pseDifference),
        false,
      ),
      sigmaRatio: meanOver(
        alike.map(({ sigmaRatio }) => sigmaRatio),
        true,
      ),
    }))
    .filter(({ pseDifference, sigmaRatio }) => pseDifference.estimate !== null || sigmaRatio.estimate !== null);
}
