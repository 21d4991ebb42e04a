/** The discrete responses of probability matching: picks the cheapest exact way to integrate each stimulus. */
import { fastNormalCdf } from "../../numeric/fast-normal.ts";
import { type Belief, criterionWeight, DECISIVE, type Steepness } from "./belief.ts";
import { Boundary, type Integrand, type Mean } from "./boundary.ts";
import { Lattice } from "./lattice.ts";
import { belowRegion, commonRegion } from "./regions.ts";

/** A lattice's widest step in SDs and in log odds, times the reach. A half plane needs finer steps than the whole. */
const STEPS = { common: { span: 6, odds: 8.5 }, below: { span: 3.35, odds: 6.3 } };
/** Stimuli that need a finer lattice than the usual one get steps that shrink by this factor at a time. */
const REFINEMENT = 1.5;
/** With more nodes than this to a square SD, the posterior is nearly a step. */
const DENSEST = 1500;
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
    this.usual = this.steps(belief.usualSteepness());
  }

  mass(meanX: Mean, meanY: Mean): number {
    const { belief, level, usual } = this;
    const g = meanX.at * belief.sdG;
    const y = meanY.at * belief.sdY;
    const certain = belief.certainty(g, y, this.integrand.reach);
    if (certain !== undefined) {
      if (Number.isNaN(level)) return certain;
      return fastNormalCdf(certain ? (level - belief.fused(g, y)) / belief.sdF : (level - g) / belief.sdG);
    }
    const needed = this.steps(belief.steepness(g, y));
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

  private steps(slope: Steepness): { x: number; y: number } {
    const { span, odds } = Number.isNaN(this.level) ? STEPS.common : STEPS.below;
    // The error falls as a normal tail does when the step shrinks, so both are cut at the same size.
    const least = (this.integrand.reach / span) ** 2;
    const perOdds = this.integrand.reach / odds;
    return { x: 1 / Math.sqrt(least + (slope.x * perOdds) ** 2), y: 1 / Math.sqrt(least + (slope.y * perOdds) ** 2) };
  }

  /** Matching is selection with logistic noise on the criterion, the cheaper view when the posterior is nearly a step. */
  private overCriteria(meanX: Mean, meanY: Mean): number {
    const { belief, level, integrand } = this;
    this.criteria ??= Array.from({ length: (2 * DECISIVE) / CRITERION_STEP + 1 }, (_, i) => {
      const shift = i * CRITERION_STEP - DECISIVE;
      const c = belief.c + shift;
      const arcs = Number.isNaN(level) ? commonRegion(belief, c) : belowRegion(belief, level, c);
      return { weight: criterionWeight(shift, CRITERION_STEP), boundary: new Boundary(arcs, integrand) };
    });
    return this.criteria.reduce((sum, { weight, boundary }) => sum + weight * boundary.mass(meanX, meanY), 0);
  }
}
