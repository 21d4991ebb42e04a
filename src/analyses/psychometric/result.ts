import type { CurveSketch, PsychometricDifference, PsychometricSummary } from "../../inference/psychometric/result.ts";
import type { Estimate } from "../../support/result.ts";
import type { Result, ResultBody } from "../analysis.ts";
import type { PsychometricCommandOptions } from "./options.ts";

export type Group = Record<string, string>;

export interface GroupFit extends PsychometricSummary {
  group: Group;
  plot: CurveSketch | null;
}

/** Two functions that differ in one column: `second` against `first`. `group` holds the other columns. */
export interface GroupDifference extends PsychometricDifference {
  group: Group;
  column: string;
  first: string;
  second: string;
}

export interface SubjectMean extends Estimate {
  subjects: number;
}

/** A difference averaged over subjects. `group` holds the columns besides the subject's and the compared one. */
export interface MeanDifference extends GroupDifference {
  pseDifference: SubjectMean;
  sigmaRatio: SubjectMean;
}

export interface PsychometricBody extends ResultBody {
  /** The columns that set the functions apart, and the response that counts as "yes" (null for counts). */
  design: { by: string[]; yes: string | null };
  fits: GroupFit[];
  differences: GroupDifference[];
  meanDifferences: MeanDifference[];
}

export type PsychometricResult = Result<PsychometricBody, PsychometricCommandOptions>;
