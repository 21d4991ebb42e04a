import type { ParameterValues } from "../model/observer.ts";
import { fromUnit, plausibleUnitRange, toUnit, typicalValue } from "../model/parameter.ts";
import { dot } from "../numeric/elementary.ts";
import type { Objective } from "../numeric/maximise.ts";
import type { Random } from "../numeric/random.ts";
import { type Likelihood, LOG_IMPOSSIBLE } from "./likelihood.ts";

/** Forward-difference step, as a share of each parameter's range. */
const STEP = 1e-7;
/** A rough observer's slopes, which only shape proposals and first guesses, must span its jumps. */
const ROUGH_STEP = 0.01;

export function valuesAt({ parameters }: Likelihood, point: ArrayLike<number>): number[] {
  return parameters.map((parameter, index) => fromUnit(parameter, point[index]));
}

export function heightAt(likelihood: Likelihood, point: ArrayLike<number>): number {
  return likelihood.logLikelihood(valuesAt(likelihood, point));
}

/** Where these values of the free parameters lie on the unit cube. */
export function pointOf({ parameters }: Likelihood, values: ArrayLike<number>): Float64Array {
  return Float64Array.from(parameters, (parameter, index) => toUnit(parameter, values[index]));
}

/** The point for values given by name; a parameter that is left out takes its typical value. */
export function namedPoint(likelihood: Likelihood, values: Partial<ParameterValues>): Float64Array {
  const { names, parameters } = likelihood;
  const given = (name: string): number | undefined => (Object.hasOwn(values, name) ? values[name] : undefined);
  return pointOf(
    likelihood,
    names.map((name, index) => given(name) ?? typicalValue(parameters[index])),
  );
}

export function plausiblePoint({ parameters }: Likelihood, random: Random): Float64Array {
  return Float64Array.from(parameters.map(plausibleUnitRange), ([from, to]) => from + (to - from) * random.uniform());
}

function sumOfProducts(counts: Float64Array, a: Float64Array, b: Float64Array, cells: Int32Array): number {
  let total = 0;
  for (let k = 0; k < cells.length; k++) total += counts[cells[k]] * a[cells[k]] * b[cells[k]];
  return total;
}

/**
 * The log-likelihood on the unit cube. Differencing cell by cell gives the gradient and, at no further cost, the
 * summed outer product of the trials' scores, which estimates the curvature (Berndt, Hall, Hall & Hausman 1974).
 */
export function likelihoodObjective(likelihood: Likelihood): Objective {
  const { counts, cellsOf, parameters } = likelihood;
  const cells = new Float64Array(counts.length);
  const scores = parameters.map(() => new Float64Array(counts.length));
  const fillScores = (values: number[], i: number, place: number): number => {
    const step = (place > 0.5 ? -1 : 1) * (likelihood.observer.rough ? ROUGH_STEP : STEP);
    const [score, changed] = [scores[i], cellsOf[i]];
    likelihood.fillCells(values.with(i, fromUnit(parameters[i], place + step)), score, i);
    let total = 0;
    for (let k = 0; k < changed.length; k++) {
      const cell = changed[k];
      // The edge of the impossible is a cliff, whose slope says nothing about where the peak is.
      const atCliff = score[cell] === LOG_IMPOSSIBLE || cells[cell] === LOG_IMPOSSIBLE;
      score[cell] = atCliff ? 0 : (score[cell] - cells[cell]) / step;
      total += counts[cell] * score[cell];
    }
    return total;
  };
  return {
    value(point) {
      likelihood.fillCells(valuesAt(likelihood, point), cells);
      return dot(counts, cells);
    },
    slope(point, held) {
      const values = valuesAt(likelihood, point);
      const gradient = new Float64Array(point.length);
      const curvature = parameters.map(() => parameters.map(() => 0));
      for (let i = 0; i < point.length; i++) {
        if (i === held) continue;
        gradient[i] = fillScores(values, i, point[i]);
        for (let j = 0; j <= i; j++) {
          if (j === held) continue;
          const shared = cellsOf[i].length < cellsOf[j].length ? cellsOf[i] : cellsOf[j];
          curvature[i][j] = sumOfProducts(counts, scores[i], scores[j], shared);
          curvature[j][i] = curvature[i][j];
        }
      }
      return { gradient, curvature };
    },
  };
}
