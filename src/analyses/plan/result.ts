import type { Cohort } from "../../inference/planning/cohort.ts";
import type { StudyOutcome } from "../../inference/planning/power.ts";
import type { CueRule } from "../../observers/cue-rules.ts";
import type { Estimate } from "../../support/result.ts";
import type { Result, ResultBody } from "../analysis.ts";
import type { PlanOptions } from "./options.ts";

/** One point of the sweep, apart from the number of subjects. */
export interface Scenario {
  rule: CueRule;
  /** For each psychometric function. */
  trials: number;
  /** The second cue's sigma over the first's. */
  ratio: number;
  /** In mean sigmas. */
  conflict: number;
  trialsPerSubject: number;
}

export interface PlannedDesign extends Scenario {
  subjects: number;
}

/** How often each finding came, over `runs` simulated studies of one design. */
export interface DesignRates extends PlannedDesign {
  runs: number;
  rates: Record<StudyOutcome, Estimate>;
}

/** The design with the fewest trials in all that reaches the target under every rule; without one, the best tried. */
export interface Recommendation extends Omit<PlannedDesign, "rule"> {
  reached: boolean;
  totalTrials: number;
  power: Partial<Record<CueRule, Estimate>>;
}

export type Population = Omit<Cohort, "rule"> & {
  /** What was read from `--pilot`. */
  pilot?: { cues: string[]; subjects: number };
};

export interface PlanBody extends ResultBody {
  /** Those of `design`. */
  rates: DesignRates["rates"];
  /** The first rule, ratio and conflict listed, with the most subjects and trials. */
  design: PlannedDesign;
  population: Population;
  /** One for each ratio and conflict. */
  recommendations: Recommendation[];
  designs: DesignRates[];
}

export type PlanResult = Result<PlanBody, PlanOptions>;

/** The finding that is right for a rule, and whose rate is therefore its power. */
export const soughtOutcome = (rule: CueRule): StudyOutcome => (rule === "optimal" ? "beatsBestCue" : "optimalRejected");

/** The finding that is wrong for a rule whatever the sigmas, if there is one. */
export const FALSE_OUTCOME: Partial<Record<CueRule, StudyOutcome>> = {
  optimal: "optimalRejected",
  "best-cue": "beatsBestCue",
  switching: "beatsBestCue",
};
