import type { Warning } from "../../support/result.ts";
import type { Cells } from "./cells.ts";
import type { ConflictShift } from "./conflicts.ts";
import type { Quantity } from "./quantity.ts";

export type Group = Record<string, string>;

/** One cue alone, at one reliability level. It may serve several conditions. */
export interface SingleCueTrials {
  cue: string;
  cells: Cells;
}

/** Several cues together, at one reliability level. */
export interface CombinedTrials {
  group: Group;
  cues: string[];
  /** For each cue, its place in the subject's `singles`; -1 if it was never shown alone. */
  singles: number[];
  cells: Cells;
}

export interface CueSubject {
  subject: string;
  singles: SingleCueTrials[];
  conditions: CombinedTrials[];
}

export interface CueSettings {
  method: "bayes" | "ml";
  response: "choice" | "estimate";
  /** Fixes the share of random answers; otherwise one rate is fitted for each subject. */
  lapse?: number;
  /** The SD of motor noise in estimates, if known. */
  motorSd?: number;
  /** With two, both are noisy, and a cue's noise is its curve's sigma over √2. */
  intervals: 1 | 2;
  /** Draws of each subject's uncertainty. */
  draws: number;
}

/** The mean response against level, with its data and 95% band. */
export interface CurvePlot {
  label: string;
  /** The cue's place in its condition; `null` for cues together. */
  cue: number | null;
  points: { level: number[]; mean: number[]; trials: number[] };
  range: [number, number];
  /** At evenly spaced levels over `range`. */
  fitted: number[];
  lower: number[];
  upper: number[];
}

/** What one set of trials says about precision. */
export interface Precision {
  /** The SD of the psychometric curve, or of the estimates about their regression line. */
  sigma: Quantity;
  /** Choices only. The findings do not need it, so it is worked out on demand. */
  pse?(): Quantity;
  /** Estimates only: the slope of the response on the stimulus. */
  gain?: Quantity;
  /** The responses rise with the level, so sigma has an upper limit. */
  beatsFlat: boolean;
  /** The responses are more graded than a step, so sigma has a lower limit. */
  beatsStep: boolean;
  /** The width of the range of levels. */
  span: number;
  fitsPoorly: boolean;
}

/** A condition as measured, before any comparison with the ideal observer. */
export interface MeasuredCondition {
  singles: (Precision | undefined)[];
  combined?: Precision;
  /** Absent without conflicts. */
  weights?: Quantity[];
  shifts: ConflictShift[];
  warnings: Warning[];
  plots(): CurvePlot[];
}

export interface MeasuredSubject {
  conditions: MeasuredCondition[];
  lapse?: Quantity;
}
