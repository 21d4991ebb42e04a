import type { OptimalityTests } from "./compare.ts";
import { type GroupMean, groupMean } from "./evidence.ts";
import type { SubjectEvidence } from "./subject.ts";

export interface Findings {
  beatsBestCue: "yes" | "no" | "inconclusive";
  optimal: "consistent" | "rejected" | "inconclusive";
}

export interface GroupTests {
  benefit: GroupMean;
  predictedBenefit: GroupMean;
  logSigmaRatio: GroupMean;
  weightErrors: GroupMean[];
  /** Which of the optimal rule's predictions fail, at 5% over all of them. */
  sigmaDiffers: boolean;
  weightsDiffer: boolean;
}

export interface Verdict {
  findings: Findings;
  tests: GroupTests;
  /** Too many curves are steps for sigmas to be compared. */
  tooCoarse: boolean;
  /** Where in `MOTOR_SHARES` the optimal rule is first not rejected; 0 if it needs no motor noise. */
  motorShareNeeded: number | null;
}

const ALPHA = 0.05;
/** When more subjects than this have a step for a curve, the prior would decide the findings. */
const MOST_UNRESOLVED = 2 / 3;

function testGroup(subjects: OptimalityTests[]): GroupTests {
  const logSigmaRatio = groupMean(subjects.map((tests) => tests.logSigmaRatio));
  const count = subjects.reduce((most, tests) => Math.max(most, tests.weightErrors.length), 0);
  const weightErrors = Array.from({ length: count }, (_, cue) =>
    groupMean(subjects.map((tests) => tests.weightErrors[cue])),
  );
  // Bonferroni: half of the error rate goes to sigma, and the weights share the rest.
  const level = count === 0 ? ALPHA : ALPHA / 2;
  return {
    benefit: groupMean(subjects.map((tests) => tests.benefit)),
    predictedBenefit: groupMean(subjects.map((tests) => tests.predictedBenefit)),
    logSigmaRatio,
    weightErrors,
    sigmaDiffers: (logSigmaRatio.p ?? 1) < level,
    weightsDiffer: weightErrors.some(({ p }) => (p ?? 1) < level / count),
  };
}

function lacksBenefit({ benefit, predictedBenefit }: GroupTests): boolean {
  return benefit.upper !== null && predictedBenefit.estimate !== null && benefit.upper < predictedBenefit.estimate / 2;
}

/** The findings for one condition. A negative finding must hold at every value of motor noise that was tried. */
export function judgeGroup(subjects: readonly SubjectEvidence[]): Verdict {
  const byMotorNoise = subjects[0].tests.map((_, i) => testGroup(subjects.map(({ tests }) => tests[i])));
  const [tests] = byMotorNoise;
  const tooCoarse = subjects.filter(({ resolved }) => !resolved).length > MOST_UNRESOLVED * subjects.length;
  const firstAccepted = byMotorNoise.findIndex(({ sigmaDiffers, weightsDiffer }) => !sigmaDiffers && !weightsDiffer);
  const beats = (tests.benefit.lower ?? 0) > 0;
  const findings: Findings = {
    beatsBestCue: beats ? "yes" : byMotorNoise.every(lacksBenefit) ? "no" : "inconclusive",
    optimal: firstAccepted < 0 ? "rejected" : beats ? "consistent" : "inconclusive",
  };
  return {
    findings: tooCoarse ? { beatsBestCue: "inconclusive", optimal: "inconclusive" } : findings,
    tests,
    tooCoarse,
    motorShareNeeded: firstAccepted < 0 ? null : firstAccepted,
  };
}
