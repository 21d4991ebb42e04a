import { linspace } from "../../numeric/elementary.ts";
import { fastNormalCdf } from "../../numeric/fast-normal.ts";
import { type Axes, alongAxis, priorWeights, reweigh } from "./grid.ts";

/** The first cue is at `level + conflict / 2` and the second at `level - conflict / 2`. */
export interface Placement {
  level: number;
  conflict: number;
}

/** Posterior moments, in the units of the levels. The PSE at a conflict is `pse - excess * conflict`. */
export interface CurveBelief {
  /** The geometric mean. */
  sigma: number;
  pse: number;
  /** The first cue's weight, less a half. */
  excess: number;
  pseVariance: number;
  excessVariance: number;
  covariance: number;
}

/** The running posterior of one condition's psychometric curve. It only steers; the analysis fits afresh. */
export interface CueCurve {
  record(placement: Placement, response: number): void;
  belief(): CurveBelief;
}

/** Generous, so that one slip on an easy trial does not throw the placement off. */
export const LAPSE = 0.04;

/** In units of half the span of the levels, measured from their middle. */
const PSES = linspace(-0.8, 0.8, 33);
const PSE_PRIOR_SD = 0.25;
const LOG_SIGMAS = linspace(Math.log(0.04), Math.log(2), 17);
const LOG_SIGMA_PRIOR = { mean: Math.log(0.3), sd: 0.8 };
const EXCESSES = linspace(-0.75, 0.75, 13);

const bell = (values: number[], mean: number, sd: number): number[] =>
  values.map((value) => Math.exp(-0.5 * ((value - mean) / sd) ** 2));

/** An even spread over one step of the grid, which keeps a variance from collapsing when one node holds the mass. */
const stepVariance = ([first, second]: number[]): number => (second - first) ** 2 / 12;

export function createCueCurve(levels: readonly number[], cues: 1 | 2): CueCurve {
  const [lowest, highest] = [Math.min(...levels), Math.max(...levels)];
  const [middle, reach] = [(lowest + highest) / 2, (highest - lowest) / 2];
  const axes: Axes = { excess: cues === 2 ? EXCESSES : [0], logSigma: LOG_SIGMAS, pse: PSES };
  const [excess, logSigma, pse] = Object.keys(axes).map((name) => alongAxis(axes, name));
  const slope = logSigma.map((value) => Math.exp(-value));
  const posterior = priorWeights(axes, {
    pse: bell(PSES, 0, PSE_PRIOR_SD),
    logSigma: bell(LOG_SIGMAS, LOG_SIGMA_PRIOR.mean, LOG_SIGMA_PRIOR.sd),
  });
  const likelihood = new Float64Array(posterior.length);
  const moments = (): CurveBelief => {
    let [s, p, e, pp, ee, pe] = [0, 0, 0, 0, 0, 0];
    for (let node = 0; node < posterior.length; node++) {
      const weight = posterior[node];
      s += weight * logSigma[node];
      p += weight * pse[node];
      e += weight * excess[node];
      pp += weight * pse[node] * pse[node];
      ee += weight * excess[node] * excess[node];
      pe += weight * pse[node] * excess[node];
    }
    return {
      sigma: reach * Math.exp(s),
      pse: middle + reach * p,
      excess: e,
      pseVariance: reach ** 2 * (pp - p * p + stepVariance(PSES)),
      excessVariance: ee - e * e + stepVariance(EXCESSES),
      covariance: reach * (pe - p * e),
    };
  };
  let belief: CurveBelief | undefined;
  return {
    record({ level, conflict }, response) {
      const [offset, gap] = [(level - middle) / reach, conflict / reach];
      const span = response ? 1 - LAPSE : LAPSE - 1;
      for (let node = 0; node < likelihood.length; node++) {
        likelihood[node] = 0.5 + span * (fastNormalCdf((offset + excess[node] * gap - pse[node]) * slope[node]) - 0.5);
      }
      reweigh(posterior, likelihood);
      belief = undefined;
    },
    belief() {
      belief ??= moments();
      return belief;
    },
  };
}
