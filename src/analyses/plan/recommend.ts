import { greatest, groups, least, min } from "d3-array";
import { type DesignRates, type Recommendation, soughtOutcome } from "./result.ts";

/** Two subjects give a t test one degree of freedom, and one gives no view of the population. */
const LEAST_SUBJECTS = 3;

/** One design's power under all the rules. */
function candidateOf(rules: DesignRates[], target: number): Recommendation {
  const { subjects, trials, ratio, conflict, trialsPerSubject } = rules[0];
  const power = Object.fromEntries(rules.map(({ rule, rates }) => [rule, rates[soughtOutcome(rule)]]));
  return {
    ...{ subjects, trials, ratio, conflict, trialsPerSubject },
    totalTrials: subjects * trialsPerSubject,
    // The least of many noisy estimates to pass the target would fall short of it more often than not.
    reached: Object.values(power).every(({ lower }) => (lower ?? 0) >= target),
    power,
  };
}

export function recommend(designs: DesignRates[], target: number): Recommendation[] {
  const fewest = Math.min(LEAST_SUBJECTS, designs[designs.length - 1].subjects);
  const eligible = designs.filter(({ subjects }) => subjects >= fewest);
  return groups(eligible, ({ ratio, conflict }) => `${ratio} ${conflict}`).map(([, alike]) => {
    const candidates = groups(alike, ({ subjects, trials }) => `${subjects} ${trials}`).map(([, rules]) =>
      candidateOf(rules, target),
    );
    const weakest = ({ power }: Recommendation): number => min(Object.values(power), ({ estimate }) => estimate) ?? 0;
    const cheapest = least(
      candidates.filter(({ reached }) => reached),
      (a, b) => a.totalTrials - b.totalTrials || weakest(b) - weakest(a),
    );
    return (
      cheapest ??
      (greatest(candidates, (a, b) => weakest(a) - weakest(b) || a.totalTrials - b.totalTrials) as Recommendation)
    );
  });
}
