import { createRandom } from "../../numeric/random.ts";
import { cueRuleObserver } from "../../observers/cue-rules.ts";
import type { CueSettings } from "../combination/experiment.ts";
import { orientSubject } from "../combination/orient.ts";
import { type ConflictDesign, simulateCueSubject } from "../combination/rehearse.ts";
import { assessSubject, type SubjectEvidence } from "../combination/subject.ts";
import { type Findings, judgeGroup } from "../combination/verdict.ts";
import { type Cohort, drawSubject } from "./cohort.ts";

/** A study to rehearse, and how it is analysed. */
export interface Rehearsal {
  cohort: Cohort;
  design: ConflictDesign;
  settings: CueSettings;
  /** The numbers of subjects at which the study is judged, rising. */
  sizes: number[];
}

/**
 * The findings of one simulated study at each size. Subjects are independent, so a smaller study is the start of a
 * larger one. A subject's random stream depends only on the run and their place in it, so neighbouring designs see the
 * same people and no design's result depends on which others were tried.
 */
function rehearseStudy({ cohort, design, settings, sizes }: Rehearsal, seed: number, run: number): Findings[] {
  const observer = cueRuleObserver(cohort.rule, { cues: cohort.sigmas.length, response: cohort.response });
  const evidence: SubjectEvidence[] = [];
  let recruited = 0;
  return sizes.map((size) => {
    for (; recruited < size; recruited++) {
      const random = createRandom(seed, "plan", run, recruited);
      const simulated = simulateCueSubject("", observer, drawSubject(cohort, random), design, random);
      const { subject, contrary } = orientSubject(simulated, settings.response);
      if (contrary.length === 0) evidence.push(assessSubject(subject, settings, random).conditions[0].evidence);
    }
    return evidence.length > 0
      ? judgeGroup(evidence).findings
      : { beatsBestCue: "inconclusive", optimal: "inconclusive" };
  });
}

/** The outcomes whose rates are reported. */
const OUTCOMES = {
  beatsBestCue: ({ beatsBestCue }: Findings) => beatsBestCue === "yes",
  optimalRejected: ({ optimal }: Findings) => optimal === "rejected",
  optimalConsistent: ({ optimal }: Findings) => optimal === "consistent",
  noBenefit: ({ beatsBestCue }: Findings) => beatsBestCue === "no",
  inconclusive: ({ optimal }: Findings) => optimal === "inconclusive",
};

export type StudyOutcome = keyof typeof OUTCOMES;

export function byOutcome<Value>(f: (outcome: StudyOutcome) => Value): Record<StudyOutcome, Value> {
  const entries = (Object.keys(OUTCOMES) as StudyOutcome[]).map((outcome) => [outcome, f(outcome)]);
  return Object.fromEntries(entries);
}

/** For each outcome, how many of `runs` studies had it at each size. */
export interface Tally {
  runs: number;
  counts: Record<StudyOutcome, number[]>;
}

export function tallyStudies(rehearsal: Rehearsal, seed: number, firstRun: number, runs: number): Tally {
  const studies = Array.from({ length: runs }, (_, k) => rehearseStudy(rehearsal, seed, firstRun + k));
  const count = (outcome: StudyOutcome): number[] =>
    rehearsal.sizes.map((_, size) => studies.filter((findings) => OUTCOMES[outcome](findings[size])).length);
  return { runs, counts: byOutcome(count) };
}
