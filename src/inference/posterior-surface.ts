import { fromUnit, type Parameter } from "../model/parameter.ts";
import { solveDamped } from "../numeric/cholesky.ts";
import { clamp, linspace, logSumExp } from "../numeric/elementary.ts";
import { maximise, type Objective } from "../numeric/maximise.ts";
import { componentAt, type Mixture, weighted } from "../numeric/mixture.ts";
import { logNormalPdf, normalCdf, normalPdf, normalQuantile } from "../numeric/normal.ts";
import type { Likelihood } from "./likelihood.ts";
import { likelihoodObjective, pointOf, valuesAt } from "./objective.ts";

/**
 * The posterior over probits: each parameter's place in its range, through the normal quantile function. There it has
 * no edges, and a prior that is flat on the parameter's scale is a standard normal.
 */
export interface PosteriorSurface {
  /** Likelihood times normalised prior, so its integral is the model evidence. */
  logDensity(probits: readonly number[]): number;
  /** A Laplace approximation at each peak, weighted by its mass. */
  approximation: Mixture;
}

/** Probits from -6 to 6 are searched as the unit cube. */
const SPAN = 12;

/** The log density of a parameter's prior on its probit. */
function logPriorOf(parameter: Parameter): (probit: number) => number {
  const { logPrior } = parameter;
  if (!logPrior) return (probit) => logNormalPdf(probit);
  const nodes = 4000;
  const heights = linspace(0.5 / nodes, 1 - 0.5 / nodes, nodes).map((place) => logPrior(fromUnit(parameter, place)));
  const logArea = logSumExp(heights) - Math.log(nodes);
  return (probit) => logNormalPdf(probit) + logPrior(fromUnit(parameter, normalCdf(probit))) - logArea;
}

function posteriorObjective(likelihood: Likelihood, logPriors: ((probit: number) => number)[]): Objective {
  const inner = likelihoodObjective(likelihood);
  const probitsAt = (point: Float64Array): Float64Array => point.map((x) => SPAN * (x - 0.5));
  return {
    value(point) {
      const probits = probitsAt(point);
      return probits.reduce((total, z, i) => total + logPriors[i](z), inner.value(probits.map(normalCdf)));
    },
    slope(point) {
      const probits = probitsAt(point);
      const { gradient, curvature } = inner.slope(probits.map(normalCdf));
      const stretch = probits.map((z) => SPAN * normalPdf(z));
      const priorSlope = (z: number, i: number): number => (logPriors[i](z + 1e-5) - logPriors[i](z - 1e-5)) / 2e-5;
      return {
        gradient: probits.map((z, i) => gradient[i] * stretch[i] + SPAN * priorSlope(z, i)),
        curvature: curvature.map((row, i) =>
          row.map((value, j) => value * stretch[i] * stretch[j] + (i === j ? SPAN * SPAN : 0)),
        ),
      };
    },
  };
}

/** `peaks` holds the free parameters' values at each peak of the likelihood that may matter. */
export function posteriorSurface(likelihood: Likelihood, peaks: readonly ArrayLike<number>[]): PosteriorSurface {
  const logPriors = likelihood.parameters.map(logPriorOf);
  const objective = posteriorObjective(likelihood, logPriors);
  const axes = [...likelihood.names.keys()];
  const modes = peaks.flatMap((values) => {
    const start = pointOf(likelihood, values).map((place) => clamp(normalQuantile(place), -3, 3) / SPAN + 0.5);
    const { point, value, curvature = [] } = maximise(objective, start, { tolerance: 0.01 });
    const unit = (axis: number): number[] => axes.map((i) => (i === axis ? SPAN * SPAN : 0));
    const covariance = axes.map((axis) => (curvature.length ? solveDamped(curvature, unit(axis), axes, 1) : unit(-1)));
    const centre = Array.from(point, (x) => SPAN * (x - 0.5));
    return componentAt(1, centre, covariance).map((component) => ({ component, mass: value - component.logHeight }));
  });
  const total = logSumExp(modes.map(({ mass }) => mass));
  return {
    logDensity: (probits) =>
      probits.reduce(
        (sum, z, i) => sum + logPriors[i](z),
        likelihood.logLikelihood(valuesAt(likelihood, probits.map(normalCdf))),
      ),
    // The floor keeps a peak within reach when the approximation underrates it.
    approximation: weighted(
      modes.map(({ component, mass }) => ({ ...component, weight: 0.05 + Math.exp(mass - total) })),
    ),
  };
}
