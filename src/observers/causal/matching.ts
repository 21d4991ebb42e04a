/** The discrete responses of probability matching: picks the cheapest exact way to integrate each stimulus. */
import { fastNormalCdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import { Boundary, type Integrand, type Mean } from "./boundary.ts";
import { Lattice } from "./lattice.ts";
import { belowRegion, commonRegion } from "./regions.ts";

/** Beyond these log odds the posterior is 0 or 1, to 1e-7. */
export const DECISIVE = 16;

/** A lattice's widest step in SDs, and in log odds. A half plane needs finer steps than the whole. */
const STEPS = { common: { widest: 1.15, odds: 1.8 }, below: { widest: 0.64, odds: 1.3 } };
/** Stimuli that need a finer lattice than the usual one get steps that shrink by this factor at a time. */
const REFINEMENT = 1.5;
/** With more nodes than this to a square SD, the posterior is nearly a step. */
const DENSEST = 500;
const CRITERION_STEP = 0.5;

export class Matching {
  private readonly lattices: Lattice[] = [];
  private readonly usual: { x: number; y: number };
  private criteria: { weight: number; boundary: Boundary }[] | undefined;

  /** Gives the probability of an estimate below `level`, or if that is NaN, of saying "common". */
  constructor(
    private readonly belief: Belief,
    private readonly level: number,
    private readonly integrand: Integrand,
  ) {
    this.usual = this.steps(-2 * Math.sqrt(belief.gap), 2 * Math.sqrt(belief.B));
  }

  mass(meanX: Mean, meanY: Mean): number {
    const { belief, level, usual } = this;
    const g = meanX.at * belief.sdG;
    const y = meanY.at * belief.sdY;
    if (this.oddsBound(g, y, 1) < -DECISIVE) return Number.isNaN(level) ? 0 : fastNormalCdf((level - g) / belief.sdG);
    if (this.oddsBound(g, y, -1) > DECISIVE) {
      return Number.isNaN(level) ? 1 : fastNormalCdf((level - belief.fused(g, y)) / belief.sdF);
    }
    const needed = this.steps(g, y);
    if (!(needed.x * needed.y * DENSEST > 1)) return this.overCriteria(meanX, meanY);
    let alongX = 0;
    let alongY = 0;
    for (let step = usual.x; step > 1.1 * needed.x; step /= REFINEMENT) alongX++;
    for (let step = usual.y; step > 1.1 * needed.y; step /= REFINEMENT) alongY++;
    const key = ((alongX + alongY) * (alongX + alongY + 1)) / 2 + alongX;
    this.lattices[key] ??= new Lattice(
      belief,
      level,
      usual.x / REFINEMENT ** alongX,
      usual.y / REFINEMENT ** alongY,
      this.integrand.reach,
    );
    return this.lattices[key].mass(meanX, meanY);
  }

  /** Steps that resolve the log odds where they pass through 0 near these mean measurements. */
  private steps(g: number, y: number): { x: number; y: number } {
    const { A, B, c, sdG, sdY, gap } = this.belief;
    const { widest, odds } = Number.isNaN(this.level) ? STEPS.common : STEPS.below;
    const farY = Math.abs(y) + 2 * sdY;
    // The logistic function has poles at ±iπ, so even a posterior that never reaches 1/2 has a scale.
    const critical = Math.sqrt(A * (Math.max(2 * c + (farY * farY) / B, 0) + 2));
    const conflict = Math.min(critical, Math.abs(y - g) + 3 * Math.sqrt(sdG * sdG + sdY * sdY));
    const slopeX = (conflict * sdG) / (A * odds);
    const slopeY = (Math.min(conflict / A + farY / B, (Math.abs(g) + 2 * sdG + (farY * gap) / B) / A) * sdY) / odds;
    const least = 1 / (widest * widest);
    return { x: 1 / Math.sqrt(least + slopeX * slopeX), y: 1 / Math.sqrt(least + slopeY * slopeY) };
  }

  /** An upper (`side` 1) or lower (-1) bound on the log odds over all likely measurements. */
  private oddsBound(g: number, y: number, side: number): number {
    const { A, B, c, sdG, sdY } = this.belief;
    const reach = side * this.integrand.reach;
    const far = Math.max(Math.abs(y) + reach * sdY, 0);
    const conflict = Math.max(Math.abs(y - g) - reach * Math.sqrt(sdG * sdG + sdY * sdY), 0);
    return c + (far * far) / (2 * B) - (conflict * conflict) / (2 * A);
  }

  /** Matching is selection with logistic noise on the criterion, the cheaper view when the posterior is nearly a step. */
  private overCriteria(meanX: Mean, meanY: Mean): number {
    const { belief, level, integrand } = this;
    this.criteria ??= Array.from({ length: (2 * DECISIVE) / CRITERION_STEP + 1 }, (_, i) => {
      const shift = i * CRITERION_STEP - DECISIVE;
      const c = belief.c + shift;
      const arcs = Number.isNaN(level) ? commonRegion(belief, c) : belowRegion(belief, level, c);
      return { weight: CRITERION_STEP / (2 + 2 * Math.cosh(shift)), boundary: new Boundary(arcs, integrand) };
    });
    return this.criteria.reduce((sum, { weight, boundary }) => sum + weight * boundary.mass(meanX, meanY), 0);
  }
}
