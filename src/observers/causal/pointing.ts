import { clamp } from "../../numeric/elementary.ts";
import { normalPdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import { type Blurring, type Bump, blurred, PIECE_NODES, type Sampler } from "./blur.ts";
import { Boundary, type Integrand, type Mean } from "./boundary.ts";
import { type Density, fixedResponse, remoteDensity, switchingSampler } from "./densities.ts";
import { belowRegion } from "./regions.ts";
import { MOST_NODES, scatterCost, scattered, scatterSteps } from "./scatter.ts";

/** Tails are followed until they are this small a share of the lapses' density. */
const NEGLIGIBLE = 5e-4;
/** The least density that is integrated, as a share of the highest. It matters only without lapses. */
const RESOLUTION = 1e-11;

/** The most nodes worth summing for one stimulus, given what the other method costs. */
function budgetFor(belief: Belief, blurring: Blurring): number {
  if (belief.strategy !== "averaging") return belief.strategy === "matching" ? 1500 : 0;
  // Level curves pay off only if most stimuli share them, so a typical stimulus decides for all but the cheapest.
  const typical = scatterCost(belief, scatterSteps(belief, belief.usualSteepness(), blurring.motorSd), 0, blurring);
  return typical < 3000 ? MOST_NODES : 1000;
}

/** The densities of pointing responses under one belief, each by the cheapest method that suits it. */
export class Pointing {
  /** The level curves at a piece's nodes, by its middle. */
  private readonly pieces = new Map<number, Boundary[]>();
  private readonly integrand: Integrand;
  private readonly blurring: Blurring;
  private readonly budget: number;
  private readonly least: number;

  constructor(
    private readonly belief: Belief,
    motorSd: number,
    lapseDensity: number,
  ) {
    const peak = normalPdf(0) / Math.sqrt(Math.min(belief.sdG, belief.sdF) ** 2 + motorSd ** 2);
    const reach = clamp(Math.sqrt(2 * Math.log1p(peak / (NEGLIGIBLE * lapseDensity))), 4.8, 8.4);
    // Selection's density has kinks, at which polynomials converge slowly and their error is harder to judge.
    const tolerance = belief.strategy === "selection" ? 3e-4 : 2e-3;
    this.least = NEGLIGIBLE * lapseDensity > RESOLUTION * peak ? 0 : RESOLUTION * peak;
    this.blurring = { motorSd, tolerance, floor: Math.max(lapseDensity, this.least), reach };
    // A steep curve's nodes slide far when a parameter changes, so their error would ripple in a fitter's differences.
    const steep = belief.k * belief.sdY > 20 * belief.rest * belief.sdG;
    this.integrand = { density: true, reach, longest: steep ? 6 : 9, roughest: steep ? 1e-3 : 2e-2, slip: 3e-4 };
    this.budget = budgetFor(belief, this.blurring);
  }

  density(meanX: Mean, meanY: Mean): Density {
    const { belief, least } = this;
    const { motorSd } = this.blurring;
    const g = meanX.at * belief.sdG;
    const y = meanY.at * belief.sdY;
    if (belief.strategy === "fixed") return fixedResponse(belief, g, y, motorSd);
    const integrated = this.integrated(meanX, meanY, g, y);
    if (least === 0) return integrated;
    return (response) => {
      const density = integrated(response);
      return density < least ? Math.min(remoteDensity(belief, g, y, motorSd, response), least) : density;
    };
  }

  private integrated(meanX: Mean, meanY: Mean, g: number, y: number): Density {
    const { belief, blurring } = this;
    const { motorSd, reach } = blurring;
    const { sdG, sdY, sdF } = belief;
    const bumps: Bump[] = [
      { centre: g, sd: sdG },
      { centre: belief.fused(g, y), sd: sdF },
    ];
    const certain = belief.certainty(g, y, reach);
    if (certain !== undefined) {
      const sd = Math.sqrt(bumps[certain].sd ** 2 + motorSd ** 2);
      return (response) => normalPdf((response - bumps[certain].centre) / sd) / sd;
    }
    const steps = scatterSteps(belief, belief.steepness(g, y), motorSd);
    if (scatterCost(belief, steps, y - g, blurring) < this.budget) return scattered(belief, g, y, steps, blurring);
    if (!belief.blends) return blurred(switchingSampler(belief, g, y, reach), bumps, blurring);
    const centre = belief.blend(g, y);
    const sd = Math.sqrt((belief.blend(g + sdG, y) - centre) ** 2 + (belief.blend(g, y + sdY) - centre) ** 2);
    bumps.push({ centre, sd: 2 * Math.max(sd, Math.min(sdG, sdF)) });
    const sampler: Sampler = (middle, half, values) => {
      const levels = this.levels(middle, half);
      for (let i = 0; i < values.length; i++) values[i] = levels[i].mass(meanX, meanY);
    };
    return blurred(sampler, bumps, blurring);
  }

  private levels(middle: number, half: number): Boundary[] {
    let levels = this.pieces.get(middle);
    if (!levels) {
      levels = [];
      for (const node of PIECE_NODES)
        levels.push(new Boundary(belowRegion(this.belief, middle + half * node), this.integrand));
      this.pieces.set(middle, levels);
    }
    return levels;
  }
}
