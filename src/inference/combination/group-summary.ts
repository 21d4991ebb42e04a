import { group as groupBy } from "d3-array";
import { clamp } from "../../numeric/elementary.ts";
import type { Estimate, Warning } from "../../support/result.ts";
import { MOTOR_SHARES } from "./compare.ts";
import type { DescribedCondition, Pair } from "./describe.ts";
import { type Evidence, type GroupMean, groupMean } from "./evidence.ts";
import type { Group } from "./experiment.ts";
import { type Findings, type GroupTests, judgeGroup } from "./verdict.ts";

/** All subjects in one condition. Sigmas are geometric means, and the rest arithmetic means. */
export interface GroupResult {
  group: Group;
  cues: string[];
  findings: Findings;
  subjects: number;
  sigma: Record<string, Estimate>;
  combinedSigma: Pair;
  weight: Record<string, Pair>;
  weightSum?: Estimate;
  weightByConflict: { size: number; weight: Record<string, Estimate> }[];
  /** The slope of the first cue's weight on the size of the conflict. */
  weightTrend: GroupMean;
  tests: GroupTests;
  /** Estimates only: the share of variance that motor noise must make up for the optimal rule to stand. */
  motorShareNeeded?: number;
  warnings: Warning[];
}

function mapEstimate({ estimate, lower, upper }: Estimate, f: (value: number) => number): Estimate {
  const apply = (value: number | null): number | null => (value === null ? null : f(value));
  return { estimate: apply(estimate), lower: apply(lower), upper: apply(upper) };
}

const plainMean = (evidence: (Evidence | undefined)[]): Estimate => mapEstimate(groupMean(evidence), (value) => value);
/** A t interval may overshoot the range of a share. */
const meanShare = (evidence: (Evidence | undefined)[]): Estimate =>
  mapEstimate(groupMean(evidence), (value) => clamp(value, 0, 1));
const geometricMean = (logs: (Evidence | undefined)[]): Estimate => mapEstimate(groupMean(logs), Math.exp);

export function summariseGroup(members: readonly DescribedCondition[]): GroupResult {
  const { group, cues } = members[0].observer;
  const evidence = members.map((member) => member.evidence);
  const { findings, tests, tooCoarse, motorShareNeeded } = judgeGroup(evidence);
  const byCue = <Value>(f: (cue: number) => Value): Record<string, Value> =>
    Object.fromEntries(cues.map((name, cue) => [name, f(cue)]));
  const sizes = [
    ...groupBy(
      evidence.flatMap((item) => item.sizes),
      ({ size }) => size,
    ),
  ].sort(([a], [b]) => a - b);
  const weightTrend = groupMean(evidence.map(({ trend }) => trend));
  const excess = groupMean(evidence.map(({ weightSumLessOne }) => weightSumLessOne));
  const faults: [boolean, string, string][] = [
    [
      tooCoarse,
      "levels-too-coarse",
      "Most subjects have a curve that cannot be told from a step, so sigmas cannot be compared. Use finer levels or more trials.",
    ],
    [
      (weightTrend.p ?? 1) < 0.05,
      "weight-depends-on-conflict",
      `The weight of ${cues[0]} ${(weightTrend.estimate ?? 0) < 0 ? "falls" : "rises"} as the conflict grows, which points to robust combination or causal inference. The linear rule holds at small conflicts at best.`,
    ],
    [
      (excess.upper ?? 0) < 0 && tests.weightErrors.length > 0,
      "weights-sum-below-one",
      "The weights sum to less than 1: responses are compressed, as by a prior or an unmodelled cue. The predictions allow for it.",
    ],
    [
      tests.weightErrors.length === 0 && tests.benefit.subjects > 0,
      "no-conflicts",
      "The conflicts do not vary, so observed weights cannot be measured and only sigma is tested.",
    ],
  ];
  return {
    group,
    cues,
    findings,
    subjects: members.length,
    sigma: byCue((cue) => geometricMean(evidence.map(({ logSigmas }) => logSigmas[cue]))),
    combinedSigma: {
      predicted: geometricMean(evidence.map(({ logCombined }) => logCombined.predicted)),
      observed: geometricMean(evidence.map(({ logCombined }) => logCombined.observed)),
    },
    weight: byCue((cue) => ({
      predicted: meanShare(evidence.map(({ weights }) => weights[cue].predicted)),
      observed: plainMean(evidence.map(({ weights }) => weights[cue].observed)),
    })),
    ...(excess.subjects > 0 && { weightSum: mapEstimate(excess, (value) => value + 1) }),
    weightByConflict: sizes.map(([size, at]) => ({
      size,
      weight: byCue((cue) => plainMean(at.map(({ weights }) => weights[cue]))),
    })),
    weightTrend,
    tests,
    ...(motorShareNeeded ? { motorShareNeeded: MOTOR_SHARES[motorShareNeeded] } : {}),
    warnings: faults.filter(([holds]) => holds).map(([, code, message]) => ({ code, message })),
  };
}
