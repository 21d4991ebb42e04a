import { deviation, groups, mean } from "d3-array";
import { studentQuantile } from "../../numeric/student.ts";
import { type Estimate, estimateOf } from "../../support/result.ts";
import type { GroupDifference, MeanDifference, SubjectMean } from "./result.ts";

/** The mean, geometric if `log`, with a t interval. An estimate that the data do not bound is left out. */
function meanOver(estimates: readonly Estimate[], log: boolean): SubjectMean {
  const values = estimates.flatMap(({ estimate, lower, upper }) =>
    estimate === null || lower === null || upper === null ? [] : [log ? Math.log(estimate) : estimate],
  );
  const subjects = values.length;
  if (subjects < 2) return { ...estimateOf(Number.NaN), subjects };
  const centre = mean(values) as number;
  const half = (studentQuantile(0.975, subjects - 1) * (deviation(values) as number)) / Math.sqrt(subjects);
  const [estimate, lower, upper] = [centre, centre - half, centre + half].map((end) => (log ? Math.exp(end) : end));
  return { ...estimateOf(estimate, lower, upper), subjects };
}

/** Each contrast's mean over the subjects, as a paired t test has it. */
export function meanDifferences(differences: readonly GroupDifference[], subject: string): MeanDifference[] {
  const within = differences
    .filter(({ column }) => column !== subject)
    .map(({ group: { [subject]: _, ...group }, ...rest }) => ({ ...rest, group }));
  return groups(within, ({ group, first, second }) => JSON.stringify([group, first, second]))
    .filter(([, alike]) => alike.length > 1)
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
    }));
}
