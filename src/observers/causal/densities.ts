/** Densities for observers whose estimate is either the fused or the separate one. */
import { logistic } from "../../numeric/elementary.ts";
import { fastNormalCdf, fastNormalPdf } from "../../numeric/fast-normal.ts";
import { normalCdf, normalPdf } from "../../numeric/normal.ts";
import { type Belief, criterionWeight, DECISIVE } from "./belief.ts";
import { PIECE_NODES, type Sampler } from "./blur.ts";
import { fastLogistic } from "./tables.ts";

export type Density = (position: number) => number;

/** The probability that `peak - curvature (z - centre)²` is positive, for a standard normal z. */
function positiveShare(peak: number, curvature: number, centre: number): number {
  if (peak <= 0) return 0;
  const half = Math.sqrt(peak / curvature);
  return fastNormalCdf(centre + half) - fastNormalCdf(centre - half);
}

const CRITERION_STEP = 1.25;
const CRITERIA = Array.from({ length: 25 }, (_, i) => (i - 12) * CRITERION_STEP);
const CRITERION_WEIGHTS = CRITERIA.map((shift) => criterionWeight(shift, CRITERION_STEP));

/** The mean of the logistic function of the same parabola, by the trapezoid rule in whichever variable is smoother. */
function logisticShare(peak: number, curvature: number, centre: number, reach: number): number {
  if (peak < -2 * DECISIVE) return 0;
  const slope = 2 * Math.sqrt(curvature * (Math.max(peak, 0) + 1.5));
  let total = 0;
  if (peak > DECISIVE + 4 && slope > 2) {
    for (let i = 0; i < CRITERIA.length; i++) {
      total += CRITERION_WEIGHTS[i] * positiveShare(peak + CRITERIA[i], curvature, centre);
    }
    return total;
  }
  const step = 1 / Math.sqrt(0.7 + 0.25 * slope * slope);
  const half = Math.sqrt((Math.max(peak, 0) + DECISIVE) / curvature);
  const last = Math.min(reach, centre + half);
  for (let z = step * Math.ceil(Math.max(-reach, centre - half) / step); z <= last; z += step) {
    total += fastNormalPdf(z) * fastLogistic(peak - curvature * (z - centre) * (z - centre));
  }
  return step * total;
}

/**
 * Adds the density of `f` or of `g`, times the chance that it is the one used. Given that estimate, the
 * measurements are normal along a line, on which the log odds are a parabola.
 */
function estimateSampler(belief: Belief, meanG: number, meanY: number, fused: boolean, reach: number): Sampler {
  const { A, B, c, gap, sdG, sdY } = belief;
  const mean = fused ? belief.fused(meanG, meanY) : meanG;
  const perSd = 1 / (fused ? belief.sdF : sdG);
  const shareG = fused ? belief.rest * sdG * perSd : 1;
  const shareY = fused ? belief.k * sdY * perSd : 0;
  const runG = -sdG * shareY;
  const runY = sdY * shareG;
  const curvature = ((runY * runY * gap) / B + runG * (runG - 2 * runY)) / (2 * A);
  const matching = belief.strategy === "matching";
  return (middle, half, values) => {
    const perA = 1 / A;
    const perB = 1 / B;
    const perCurvature = 1 / curvature;
    for (let i = 0; i < values.length; i++) {
      const z = (middle + half * PIECE_NODES[i] - mean) * perSd;
      if (Math.abs(z) > reach) continue;
      const y = meanY + sdY * shareY * z;
      const u = y - meanG - sdG * shareG * z;
      const slope = y * runY * perB - u * (runY - runG) * perA;
      const centre = 0.5 * slope * perCurvature;
      const peak = c + 0.5 * (y * y * perB - u * u * perA + slope * centre);
      const common = matching ? logisticShare(peak, curvature, centre, reach) : positiveShare(peak, curvature, centre);
      values[i] += fastNormalPdf(z) * perSd * (fused ? common : Math.max(1 - common, 0));
    }
  };
}

export function switchingSampler(belief: Belief, meanG: number, meanY: number, reach: number): Sampler {
  const separate = estimateSampler(belief, meanG, meanY, false, reach);
  const fused = estimateSampler(belief, meanG, meanY, true, reach);
  return (middle, half, values) => {
    for (let i = 0; i < values.length; i++) values[i] = 0;
    separate(middle, half, values);
    fused(middle, half, values);
  };
}

/** The fixed criterion has a closed form, since the measurements' difference is normal given the response. */
export function fixedResponse(belief: Belief, meanG: number, meanY: number, motorSd: number): Density {
  const { shrink, kappa, k, rest, sdG, sdY } = belief;
  const part = (onG: number, onY: number, inside: boolean): Density => {
    const variance = (onG * sdG) ** 2 + (onY * sdY) ** 2 + motorSd * motorSd;
    const sd = Math.sqrt(variance);
    const pull = ((onG * sdG * sdG) / shrink - onY * sdY * sdY) / sd;
    const unexplained = (sdG * sdY * (onG + onY / shrink)) ** 2 + motorSd ** 2 * ((sdG / shrink) ** 2 + sdY * sdY);
    const spread = Math.sqrt(unexplained / variance);
    return (response) => {
      const z = (response - onG * meanG - onY * meanY) / sd;
      const conflict = Math.abs(meanG / shrink - meanY + pull * z);
      const far = normalCdf((-kappa - conflict) / spread);
      const near = (kappa - conflict) / spread;
      return (normalPdf(z) / sd) * (inside ? normalCdf(near) - far : normalCdf(-near) + far);
    };
  };
  const [separate, common] = [part(1, 0, false), part(rest, k, true)];
  return (response) => separate(response) + common(response);
}

/**
 * For a response too far out to integrate: each estimate's normal density, times the posterior of its hypothesis at the
 * measurements most likely to give that response. This is exact when those measurements leave no doubt of the cause.
 */
export function remoteDensity(belief: Belief, meanG: number, meanY: number, motorSd: number, response: number): number {
  const { k, rest, sdG, sdY } = belief;
  const part = (onG: number, onY: number, side: number): number => {
    const sd = Math.sqrt((onG * sdG) ** 2 + (onY * sdY) ** 2 + motorSd * motorSd);
    const z = (response - onG * meanG - onY * meanY) / sd;
    const odds = belief.logOdds(meanG + (onG * sdG * sdG * z) / sd, meanY + (onY * sdY * sdY * z) / sd);
    return (normalPdf(z) / sd) * logistic(side * odds);
  };
  return part(1, 0, -1) + part(rest, k, 1);
}
