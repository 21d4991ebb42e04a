/** Probabilities of the discrete events that tasks ask about. */
import { clamp } from "../../numeric/elementary.ts";
import { fastNormalCdf, normalCdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import { Boundary, type Mean } from "./boundary.ts";
import { DECISIVE, Lattice, sharpness } from "./matching.ts";
import { belowRegion, commonRegion } from "./regions.ts";

/** An event's probability, given the means of `g` and `y`. */
export interface Event {
  mass(meanX: Mean, meanY: Mean): number;
}

/** The lattice's step, in SDs, is `widest / (1 + sharpness / bend)`. A half plane needs a finer one than the whole. */
const STEPS = { common: { widest: 1.1, product: 1.3 }, below: { widest: 0.62, product: 0.9 } };
/** Steps shrink by this factor at a time, so that stimuli can share lattices. */
const REFINEMENT = 1.3;
const MOST_REFINEMENTS = 22;
const CRITERION_STEP = 0.5;

class Matching implements Event {
  private readonly lattices = new Map<number, Lattice>();
  private criteria: { weight: number; event: Event }[] | undefined;

  constructor(
    private readonly belief: Belief,
    private readonly level: number,
    private readonly reach: number,
  ) {}

  mass(meanX: Mean, meanY: Mean): number {
    const { belief, level, reach } = this;
    const settled = this.settled(meanX.at, meanY.at);
    if (!Number.isNaN(settled)) return settled;
    const { widest, product } = Number.isNaN(level) ? STEPS.common : STEPS.below;
    const [alongX, alongY] = sharpness(belief, meanX.at, meanY.at).map((slope) =>
      Math.ceil((0.5 * Math.log(0.8 + ((slope * widest) / product) ** 2)) / Math.log(REFINEMENT)),
    );
    if (!(alongX + alongY <= MOST_REFINEMENTS)) return this.overCriteria(meanX, meanY);
    const key = alongX * 32 + alongY;
    let lattice = this.lattices.get(key);
    if (!lattice) {
      lattice = new Lattice(belief, level, widest / REFINEMENT ** alongX, widest / REFINEMENT ** alongY, reach);
      this.lattices.set(key, lattice);
    }
    return lattice.mass(meanX, meanY);
  }

  /** The probability if every likely pair of measurements leads to the same judgement; otherwise NaN. */
  private settled(meanX: number, meanY: number): number {
    const { belief, level, reach } = this;
    const { A, B, c, sdG, sdY, sdF } = belief;
    const [g, y] = [meanX * sdG, meanY * sdY];
    const spread = reach * Math.sqrt(sdG * sdG + sdY * sdY);
    const odds = (side: number): number =>
      c +
      Math.max(Math.abs(y) + side * reach * sdY, 0) ** 2 / (2 * B) -
      Math.max(Math.abs(y - g) - side * spread, 0) ** 2 / (2 * A);
    if (odds(1) < -DECISIVE) return Number.isNaN(level) ? 0 : fastNormalCdf((level - g) / sdG);
    if (odds(-1) > DECISIVE) return Number.isNaN(level) ? 1 : fastNormalCdf((level - belief.fused(g, y)) / sdF);
    return Number.NaN;
  }

  /** Matching is selection with logistic noise on the criterion, which is the cheaper view when the posterior is a step. */
  private overCriteria(meanX: Mean, meanY: Mean): number {
    const { belief, level, reach } = this;
    this.criteria ??= Array.from({ length: (2 * DECISIVE) / CRITERION_STEP + 1 }, (_, i) => {
      const shift = i * CRITERION_STEP - DECISIVE;
      const c = belief.c + shift;
      const arcs = Number.isNaN(level) ? commonRegion(belief, c) : belowRegion(belief, level, c);
      return { weight: CRITERION_STEP / (2 + 2 * Math.cosh(shift)), event: new Boundary(arcs, reach) };
    });
    return this.criteria.reduce((sum, { weight, event }) => sum + weight * event.mass(meanX, meanY), 0);
  }
}

/** The observer says that the source is common. */
export function commonEvent(belief: Belief, reach: number): Event {
  const { strategy, shrink, kappa, sdG, sdY } = belief;
  if (strategy === "fusion" || strategy === "segregation") return { mass: () => belief.common(0, 0) };
  if (strategy === "matching") return new Matching(belief, Number.NaN, reach);
  if (strategy !== "fixed") return new Boundary(commonRegion(belief), reach);
  const sd = Math.hypot(sdG / shrink, sdY);
  return {
    mass(meanX, meanY) {
      const conflict = Math.abs((meanX.at * sdG) / shrink - meanY.at * sdY);
      return clamp(normalCdf((kappa - conflict) / sd) - normalCdf((-kappa - conflict) / sd), 0, 1);
    },
  };
}

/** The estimate of an observer that infers the cause is below `level`. */
export function belowEvent(belief: Belief, level: number, reach: number): Event {
  return belief.strategy === "matching"
    ? new Matching(belief, level, reach)
    : new Boundary(belowRegion(belief, level), reach);
}
