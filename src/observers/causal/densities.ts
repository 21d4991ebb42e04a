/** The density of the estimate, and of a pointing response, for observers that infer the cause. */
import { fastNormalCdf, fastNormalPdf, normalCdf, normalPdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import { type Bump, blurred } from "./blur.ts";
import { Boundary, type Mean } from "./boundary.ts";
import { DECISIVE } from "./matching.ts";
import { belowRegion } from "./regions.ts";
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
const CRITERION_WEIGHTS = CRITERIA.map((shift) => CRITERION_STEP / (2 + 2 * Math.cosh(shift)));

/** The mean of the logistic function of the same parabola, by the trapezoid rule in whichever variable is smoother. */
function logisticShare(peak: number, curvature: number, centre: number, reach: number): number {
  if (peak < -DECISIVE) return 0;
  const slope = 2 * Math.sqrt(curvature * (Math.max(peak, 0) + 1.5));
  let total = 0;
  if (peak > DECISIVE + 4 && slope > 2) {
    for (let i = 0; i < CRITERIA.length; i++) {
      total += CRITERION_WEIGHTS[i] * positiveShare(peak + CRITERIA[i], curvature, centre);
    }
    return total;
  }
  const step = 1 / Math.sqrt(0.7 + 0.25 * slope * slope);
  const half = Math.sqrt((peak + DECISIVE) / curvature);
  const last = Math.min(reach, centre + half);
  for (let z = step * Math.ceil(Math.max(-reach, centre - half) / step); z <= last; z += step) {
    total += fastNormalPdf(z) * fastLogistic(peak - curvature * (z - centre) * (z - centre));
  }
  return step * total;
}

/** The chance of judging the source common when (g, y) is normal along a line, one SD being (runG, runY). */
function commonAlong(belief: Belief, g: number, y: number, runG: number, runY: number, reach: number): number {
  const { A, B, gap } = belief;
  const curvature = ((runY * runY * gap) / B + runG * (runG - 2 * runY)) / (2 * A);
  const slope = (y * runY) / B - ((y - g) * (runY - runG)) / A;
  const centre = slope / (2 * curvature);
  const peak = belief.logOdds(g, y) + (slope * centre) / 2;
  return belief.strategy === "matching"
    ? logisticShare(peak, curvature, centre, reach)
    : positiveShare(peak, curvature, centre);
}

/** Selection and matching: each estimate's own density, times the chance that it is the one used. */
function switchingDensity(belief: Belief, meanG: number, meanY: number, reach: number): Density {
  const { k, rest, sdG, sdY, sdF } = belief;
  const meanF = belief.fused(meanG, meanY);
  const [shareG, shareY] = [(rest * sdG) / sdF, (k * sdY) / sdF];
  return (t) => {
    const zG = (t - meanG) / sdG;
    const zF = (t - meanF) / sdF;
    let density = 0;
    if (Math.abs(zG) < reach) density += (fastNormalPdf(zG) / sdG) * (1 - commonAlong(belief, t, meanY, 0, sdY, reach));
    if (Math.abs(zF) < reach) {
      const g = meanG + sdG * shareG * zF;
      const y = meanY + sdY * shareY * zF;
      density += (fastNormalPdf(zF) / sdF) * commonAlong(belief, g, y, -sdG * shareY, sdY * shareG, reach);
    }
    return density;
  };
}

/** The fixed criterion has a closed form, since the measurements' difference is normal given the response. */
function fixedResponse(belief: Belief, meanG: number, meanY: number, motorSd: number): Density {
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

/** The densities of pointing responses under one belief. */
export class Pointing {
  private readonly levels = new Map<number, Boundary>();

  /** Densities are refined in relative terms down to `floor`. */
  constructor(
    private readonly belief: Belief,
    private readonly motorSd: number,
    private readonly floor: number,
    private readonly reach: number,
  ) {}

  density(meanX: Mean, meanY: Mean): Density {
    const { belief, motorSd, floor, reach } = this;
    const { sdG, sdY, sdF } = belief;
    const [g, y] = [meanX.at * sdG, meanY.at * sdY];
    if (belief.strategy === "fixed") return fixedResponse(belief, g, y, motorSd);
    const bumps: Bump[] = [
      { centre: g, sd: sdG },
      { centre: belief.fused(g, y), sd: sdF },
    ];
    if (!belief.blends) return blurred(switchingDensity(belief, g, y, reach), bumps, motorSd, floor, reach);
    const centre = belief.blend(g, y);
    const sd = Math.hypot(belief.blend(g + sdG, y) - centre, belief.blend(g, y + sdY) - centre);
    bumps.push({ centre, sd: 2 * Math.max(sd, Math.min(sdG, sdF)) });
    return blurred((t) => this.level(t).mass(meanX, meanY), bumps, motorSd, floor, reach);
  }

  private level(t: number): Boundary {
    let boundary = this.levels.get(t);
    if (!boundary) {
      boundary = new Boundary(belowRegion(this.belief, t), {
        density: true,
        reach: this.reach,
        longest: 10,
        roughest: 2e-2,
        slip: 3e-4,
      });
      this.levels.set(t, boundary);
    }
    return boundary;
  }
}
