import { mean } from "d3-array";
import { randomGamma } from "d3-random";
import { dot } from "../../numeric/elementary.ts";
import type { Random } from "../../numeric/random.ts";
import { regress } from "../../numeric/regression.ts";
import { studentQuantile } from "../../numeric/student.ts";
import { type Cells, levelsOf, type Predictors, predictorsOf, rangeOf } from "./cells.ts";
import { type ConflictClass, type ConflictShift, conflictClasses, conflictLabel } from "./conflicts.ts";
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
import { derive, normalQuantities, type Quantity } from "./quantity.ts";

/** The regression of estimates on the stimulus. */
interface Line extends Precision {
  gain: Quantity;
  predictors: Predictors;
  /** The intercept, then the slopes on the level and on each contrast, in the predictors' units. */
  coefficients: Quantity[];
}

const LEAST_FREEDOM = 3;
/** A residual this many SDs out is a slip of the hand rather than sensory noise. */
const OUTLIER_SDS = 5.5;

/** Under flat priors the posterior intervals equal the classical t and chi-square ones, so both methods use these. */
function fitLine(cells: Cells, draws: number, random: Random): Line | undefined {
  const predictors = predictorsOf(cells);
  if (!predictors) return undefined;
  const { level, contrasts, spread, response } = predictors;
  const freedom = level.length - 2 - contrasts.length;
  if (freedom < LEAST_FREEDOM) return undefined;
  const { coefficients, covariance, residuals } = regress([level.map(() => 1), level, ...contrasts], response);
  const sd = Math.sqrt(dot(residuals, residuals) / freedom);
  const gamma = randomGamma.source(random.uniform)(freedom / 2, 2 / freedom);
  const sigma = { value: sd, draws: Float64Array.from({ length: draws }, () => sd / Math.sqrt(gamma())) };
  const drawn = normalQuantities(coefficients, covariance, draws, random, sigma.draws);
  const [lowest, highest] = rangeOf(level);
  return {
    predictors,
    coefficients: drawn,
    sigma,
    gain: derive([drawn[1]], ([slope]) => slope / spread),
    beatsFlat: coefficients[1] > studentQuantile(0.975, freedom) * sd * Math.sqrt(covariance[1][1]),
    beatsStep: sd > 1e-9 * Math.abs(coefficients[1]),
    span: (highest - lowest) * Math.abs(coefficients[1]),
    fitsPoorly: residuals.some((residual) => Math.abs(residual) > OUTLIER_SDS * sd),
  };
}

/** The slope of the estimate on each cue's own value. Their sum is the gain. */
function slopesOf({ coefficients, predictors }: Line, cues: number): Quantity[] | undefined {
  if (predictors.contrasts.length !== cues - 1) return undefined;
  return Array.from({ length: cues }, (_, cue) =>
    derive(coefficients, ([, level, ...contrasts]) => {
      const excess = contrasts[cue] ?? -contrasts.reduce((a, b) => a + b);
      return (level / cues + excess) / predictors.spread;
    }),
  );
}

function shiftOf({ contrasts, size, cells }: ConflictClass, { gain, sigma }: Line): ConflictShift {
  const levels = levelsOf(cells);
  const shift = mean(cells.response, (response, i) => response / gain.value - levels[i]) as number;
  return { contrasts, size, shift, variance: (sigma.value / gain.value) ** 2 / levels.length };
}

function plotLine(
  title: Pick<CurvePlot, "label" | "cue">,
  cells: Cells,
  line: Line,
  contrasts: number[] = [],
): CurvePlot {
  const { centre, spread } = line.predictors;
  return plotCurve(
    title,
    cells,
    line.coefficients,
    (level, [intercept, ...slopes]) => intercept + dot(slopes, [level - centre, ...contrasts]) / spread,
  );
}

/** Regresses one subject's continuous estimates on the cues. */
export function measureEstimates(
  { singles, conditions }: CueSubject,
  { draws }: CueSettings,
  random: Random,
): MeasuredSubject {
  const alone = singles.map(({ cells }) => fitLine(cells, draws, random));
  const measure = (condition: CombinedTrials): MeasuredCondition => {
    const line = fitLine(condition.cells, draws, random);
    const { classes } = conflictClasses(condition.cells);
    const plotSingle = (single: number, cue: number): CurvePlot[] =>
      alone[single] ? [plotLine({ label: condition.cues[cue], cue }, singles[single].cells, alone[single])] : [];
    const plotConflict = (conflict: ConflictClass): CurvePlot[] =>
      line ? [plotLine({ label: conflictLabel(conflict), cue: null }, conflict.cells, line, conflict.contrasts)] : [];
    return {
      singles: condition.singles.map((single) => alone[single]),
      combined: line,
      weights: line && slopesOf(line, condition.cues.length),
      shifts: line?.beatsFlat ? classes.map((conflict) => shiftOf(conflict, line)) : [],
      warnings: [],
      plots: () => [...condition.singles.flatMap(plotSingle), ...classes.flatMap(plotConflict)],
    };
  };
  return { conditions: conditions.map(measure) };
}
