import { sum } from "d3-array";
import { fastNormalCdf } from "../../numeric/fast-normal.ts";
import { chiSquareTail } from "../../numeric/incomplete-gamma.ts";
import type { Random } from "../../numeric/random.ts";
import type { Warning } from "../../support/result.ts";
import { type Cells, type Predictors, predictorsOf, rangeOf } from "./cells.ts";
import {
  type ConflictClass,
  type ConflictShift,
  conflictClasses,
  conflictLabel,
  weightFromExcess,
  weightsFromShifts,
} from "./conflicts.ts";
import { plotCurve } from "./curve-plot.ts";
import type {
  CombinedTrials,
  CueSettings,
  CueSubject,
  CurvePlot,
  MeasuredCondition,
  MeasuredSubject,
  Precision,
} from "./experiment.ts";
import {
  fillPredictor,
  fitProbits,
  judgeProbit,
  type ProbitFit,
  pseOf,
  pseVariance,
  sigmaOf,
  withLapse,
} from "./probit.ts";
import { sampleProbits } from "./probit-posterior.ts";
import { derive, normalQuantities, type Quantity } from "./quantity.ts";

interface Curve {
  predictors: Predictors;
  fit: ProbitFit;
}

interface ConflictCurve extends ConflictClass {
  curve?: Curve;
}

/** The curves of a condition with several cues. */
interface CombinedCurves {
  /** One sigma for all conflicts, and a PSE that is linear in them. */
  pooled?: Curve;
  conflicts: ConflictCurve[];
  /** The curve that gives the combined sigma. */
  forSigma?: Curve;
  /** Whether the weights come from a separate PSE at each conflict. */
  classical: boolean;
  warnings: Warning[];
}

/** A subject's lapse rate, and the uncertainty of any of their curves. */
interface Uncertainty {
  fittedLapse: number;
  lapse: Quantity;
  coefficients(curve: Curve): Quantity[];
}

/** Fewer trials than this cannot support a curve of their own. */
const LEAST_TRIALS = 20;

function fitConflict(conflict: ConflictClass, lapse: number): ConflictCurve {
  const predictors = sum(conflict.cells.total) >= LEAST_TRIALS ? predictorsOf(conflict.cells, false) : undefined;
  return { ...conflict, curve: predictors && { predictors, fit: fitProbits([predictors], lapse).fits[0] } };
}

/** Whether separate curves describe the conflicts decisively better than the pooled one. */
function conflictsDiffer(pooled: Curve, conflicts: ConflictCurve[]): boolean {
  const freedom = 2 * conflicts.length - pooled.fit.coefficients.length;
  const gain = sum(conflicts, ({ curve }) => curve?.fit.logLikelihood) - pooled.fit.logLikelihood;
  return freedom > 0 && chiSquareTail(2 * gain, freedom) < 0.005;
}

function arrangeCombined(
  cells: Cells,
  pooled: Curve | undefined,
  lapse: number,
  method: CueSettings["method"],
): CombinedCurves {
  const { classes, binned } = conflictClasses(cells);
  const conflicts = classes.map((conflict) => fitConflict(conflict, lapse));
  const separable = !binned && conflicts.every(({ curve }) => curve);
  const consistent = conflicts.find(({ size }) => size === 0)?.curve;
  const curves = { pooled, conflicts, forSigma: pooled, classical: method === "ml" && separable, warnings: [] };
  if (!pooled || !separable || conflicts.length === 1) return curves;
  if (method === "ml") return { ...curves, forSigma: consistent ?? pooled };
  if (!conflictsDiffer(pooled, conflicts)) return curves;
  const message = `One slope and one set of weights do not describe all the conflicts, so the combined sigma ${
    consistent ? "comes from the trials without conflict" : "may be too large; trials without conflict would settle it"
  }.`;
  return { ...curves, forSigma: consistent ?? pooled, warnings: [{ code: "conflicts-differ", message }] };
}

function precisionOf(curve: Curve, { coefficients, fittedLapse }: Uncertainty): Precision {
  const { predictors, fit } = curve;
  const [lowest, highest] = rangeOf(predictors.level);
  return {
    sigma: derive(coefficients(curve), (values) => sigmaOf(predictors, values)),
    pse: () => derive(coefficients(curve), (values) => pseOf(predictors, values)),
    span: (highest - lowest) * predictors.spread,
    ...judgeProbit(predictors, fit, fittedLapse),
  };
}

function shiftOf({ contrasts, size, curve }: ConflictCurve): ConflictShift[] {
  if (!curve || curve.fit.coefficients[0] <= 0) return [];
  const { predictors, fit } = curve;
  // Between two levels a step's position is about evenly uncertain, whatever the curvature says.
  const stepVariance = predictors.spread ** 2 / predictors.level.length ** 2;
  const variance = fit.covariance[0][0] > 1 && fit.coefficients[0] > 2 ? stepVariance : pseVariance(predictors, fit);
  return [{ contrasts, size, shift: -pseOf(predictors, fit.coefficients), variance }];
}

function measureWeights(
  curves: CombinedCurves,
  shifts: ConflictShift[],
  cues: number,
  known: Uncertainty,
  random: Random,
): Quantity[] | undefined {
  const { pooled, classical, conflicts } = curves;
  if (pooled?.predictors.contrasts.length !== cues - 1) return undefined;
  const linear = classical && shifts.length === conflicts.length ? weightsFromShifts(shifts) : undefined;
  const excess = linear
    ? normalQuantities(
        linear.weights.slice(0, -1).map((weight) => weight - 1 / cues),
        linear.covariance,
        known.lapse.draws.length,
        random,
      )
    : pooled.predictors.contrasts.map((_, j) =>
        derive(known.coefficients(pooled), (values) => values[2 + j] / Math.tanh(values[0])),
      );
  return Array.from({ length: cues }, (_, cue) => derive(excess, (values) => weightFromExcess(values, cue)));
}

function plotProbit(
  title: Pick<CurvePlot, "label" | "cue">,
  cells: Cells,
  curve: Curve,
  known: Uncertainty,
  contrasts: number[] = [],
): CurvePlot {
  const { centre, spread } = curve.predictors;
  const z = new Float64Array(1);
  const at = {
    ...curve.predictors,
    level: z.slice(),
    contrasts: curve.predictors.contrasts.map((_, j) => Float64Array.of(contrasts[j] / spread)),
  };
  return plotCurve(title, cells, [...known.coefficients(curve), known.lapse], (level, values) => {
    at.level[0] = (level - centre) / spread;
    return withLapse(fastNormalCdf(fillPredictor(at, values, z)[0]), values[values.length - 1]);
  });
}

function plotConflicts({ conflicts, pooled, forSigma, classical }: CombinedCurves, known: Uncertainty): CurvePlot[] {
  return conflicts.flatMap((conflict) => {
    const poolingHolds =
      !classical && forSigma === pooled && pooled?.predictors.contrasts.length === conflict.contrasts.length;
    const curve = poolingHolds || conflicts.length === 1 ? pooled : conflict.curve;
    return curve
      ? [plotProbit({ label: conflictLabel(conflict), cue: null }, conflict.cells, curve, known, conflict.contrasts)]
      : [];
  });
}

/** Posterior draws for the `sampled` curves, and the normal approximation at the maximum for any other. */
function uncertaintyOf(
  sampled: Curve[],
  informing: number,
  maximum: ReturnType<typeof fitProbits>,
  settings: CueSettings,
  random: Random,
): Uncertainty {
  const drawn = new Map<Curve, Quantity[]>();
  const [normalLapse] = normalQuantities([maximum.lapse], [[maximum.lapseVariance]], settings.draws, random);
  let lapse = derive([normalLapse], ([value]) => Math.max(0, value));
  if (settings.method === "bayes") {
    const posterior = sampleProbits(
      sampled,
      informing,
      { value: maximum.lapse, fixed: settings.lapse !== undefined },
      settings.draws,
      random,
    );
    for (const [c, curve] of sampled.entries()) drawn.set(curve, posterior.coefficients[c]);
    lapse = posterior.lapse;
  }
  return {
    fittedLapse: maximum.lapse,
    lapse,
    coefficients(curve) {
      if (!drawn.has(curve))
        drawn.set(curve, normalQuantities(curve.fit.coefficients, curve.fit.covariance, settings.draws, random));
      return drawn.get(curve) as Quantity[];
    },
  };
}

/** Fits all of one subject's psychometric curves, with one lapse rate. */
export function measureChoices(
  { singles, conditions }: CueSubject,
  settings: CueSettings,
  random: Random,
): MeasuredSubject {
  const all = [...singles, ...conditions].map(({ cells }) => predictorsOf(cells));
  const usable = all.filter((predictors) => predictors !== undefined);
  const maximum = fitProbits(usable, usable.length ? settings.lapse : 0);
  const curves = all.map((predictors) => predictors && { predictors, fit: maximum.fits[usable.indexOf(predictors)] });
  const combined = conditions.map(({ cells }, i) =>
    arrangeCombined(cells, curves[singles.length + i], maximum.lapse, settings.method),
  );
  const sampled = new Set(
    [...curves, ...combined.map(({ forSigma }) => forSigma)].filter((curve) => curve !== undefined),
  );
  const known = uncertaintyOf([...sampled], usable.length, maximum, settings, random);
  const alone = curves.slice(0, singles.length).map((curve) => curve && precisionOf(curve, known));

  const measure = (condition: CombinedTrials, own: CombinedCurves): MeasuredCondition => {
    const shifts = own.conflicts.flatMap(shiftOf);
    const plotSingle = (single: number, cue: number): CurvePlot[] => {
      const curve = single < 0 ? undefined : curves[single];
      return curve ? [plotProbit({ label: condition.cues[cue], cue }, singles[single].cells, curve, known)] : [];
    };
    return {
      singles: condition.singles.map((single) => alone[single]),
      combined: own.forSigma && precisionOf(own.forSigma, known),
      weights: measureWeights(own, shifts, condition.cues.length, known, random),
      shifts,
      warnings: own.warnings,
      plots: () => [...condition.singles.flatMap(plotSingle), ...plotConflicts(own, known)],
    };
  };
  return { conditions: conditions.map((condition, i) => measure(condition, combined[i])), lapse: known.lapse };
}
