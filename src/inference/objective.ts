import { fromUnit } from "../model/parameter.ts";
import { dot } from "../numeric/elementary.ts";
import type { Objective } from "../numeric/maximise.ts";
import type { Likelihood } from "./likelihood.ts";

/** Forward-difference step, as a share of each parameter's range. */
const STEP = 1e-7;

export function valuesAt({ parameters }: Likelihood, point: ArrayLike<number>): number[] {
  return parameters.map((parameter, index) => fromUnit(parameter, point[index]));
}

/**
 * The log-likelihood on the unit cube. Differencing cell by cell gives the gradient and, at no further cost, the
 * summed outer product of the trials' scores, which estimates the curvature (Berndt, Hall, Hall & Hausman 1974).
 */
export function likelihoodObjective(likelihood: Likelihood): Objective {
  const { counts, cellsOf, parameters } = likelihood;
  const cells = new Float64Array(counts.length);
  const scores = parameters.map(() => new Float64Array(counts.length));
  return {
    value(point) {
      likelihood.fillCells(valuesAt(likelihood, point), cells);
      return dot(counts, cells);
    },
    slope(point) {
      const values = valuesAt(likelihood, point);
      const gradient = new Float64Array(point.length);
      const curvature = parameters.map(() => new Array<number>(point.length).fill(0));
      for (const [i, score] of scores.entries()) {
        const step = point[i] > 0.5 ? -STEP : STEP;
        likelihood.fillCells(values.with(i, fromUnit(parameters[i], point[i] + step)), score, i);
        for (const cell of cellsOf[i]) {
          score[cell] = (score[cell] - cells[cell]) / step;
          gradient[i] += counts[cell] * score[cell];
        }
        for (let j = 0; j <= i; j++) {
          const other = scores[j];
          const shared = cellsOf[i].length < cellsOf[j].length ? cellsOf[i] : cellsOf[j];
          let total = 0;
          for (let k = 0; k < shared.length; k++) total += counts[shared[k]] * score[shared[k]] * other[shared[k]];
          curvature[i][j] = total;
          curvature[j][i] = total;
        }
      }
      return { gradient, curvature };
    },
  };
}
