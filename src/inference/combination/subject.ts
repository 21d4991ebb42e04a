import { sum } from "d3-array";
import type { Random } from "../../numeric/random.ts";
import { type Cells, poolChoices } from "./cells.ts";
import { type Comparison, compareWithIdeal, motorSdsFor, type OptimalityTests, testsOf } from "./compare.ts";
import type { CueSettings, CueSubject, MeasuredCondition, Precision } from "./experiment.ts";
import { measureChoices } from "./measure-choices.ts";
import { measureEstimates } from "./measure-estimates.ts";
import type { Quantity } from "./quantity.ts";

/** All that the findings need from one subject in one condition. */
export interface SubjectEvidence {
  /** One for each value of motor noise tried. */
  tests: OptimalityTests[];
  /** False when a curve cannot be told from a step, so that a sigma is bounded from above only. */
  resolved: boolean;
}

export interface AssessedCondition {
  measured: MeasuredCondition;
  comparison?: Comparison;
  evidence: SubjectEvidence;
}

/**
 * Pools choices into counts. Where nearly every level is distinct, neighbouring levels are pooled too, finely enough
 * that sigma moves by a small part of its standard error; `fineness` multiplies the number of cells kept.
 */
export function poolSubject(subject: CueSubject, fineness = 1): CueSubject {
  const pool = <Set extends { cells: Cells }>(set: Set): Set => ({
    ...set,
    cells: poolChoices(set.cells, fineness * Math.max(150, 3 * Math.sqrt(sum(set.cells.total)))),
  });
  return { ...subject, singles: subject.singles.map(pool), conditions: subject.conditions.map(pool) };
}

/** A maximum-likelihood sigma that is infinite or zero is no estimate, whereas a posterior always has one. */
export function hasEstimate(precision: Precision, { method, response }: CueSettings): boolean {
  if (response === "estimate") return precision.beatsStep;
  return method === "bayes" || (Number.isFinite(precision.sigma.value) && precision.sigma.value > precision.span / 200);
}

/** Measures one subject's conditions and compares each with the ideal observer. */
export function assessSubject(
  subject: CueSubject,
  settings: CueSettings,
  random: Random,
): { conditions: AssessedCondition[]; lapse?: Quantity } {
  const { conditions, lapse } =
    settings.response === "estimate"
      ? measureEstimates(subject, settings, random)
      : measureChoices(poolSubject(subject, settings.method === "ml" ? 40 : 1), settings, random);
  const assess = (measured: MeasuredCondition): AssessedCondition => {
    const usable = (precision?: Precision): Precision | undefined =>
      precision && hasEstimate(precision, settings) ? precision : undefined;
    const estimated = { ...measured, singles: measured.singles.map(usable), combined: usable(measured.combined) };
    const comparisons = motorSdsFor(measured, settings).map((motorSd) => compareWithIdeal(estimated, motorSd));
    const resolved = [...measured.singles, measured.combined].every((precision) => precision?.beatsStep !== false);
    return { measured, comparison: comparisons[0], evidence: { tests: comparisons.map(testsOf), resolved } };
  };
  return { conditions: conditions.map(assess), lapse };
}
