/**
 * What the observer infers from two measurements (Körding et al. 2007). Positions are counted from the prior's mean.
 * Throughout, `g` is the estimate of the reported cue's source if the sources are separate, `y` is the other cue's
 * measurement, `u = y - g` is the conflict, and `f = g + k u` is the estimate if the source is common.
 */
import { logistic, logit } from "../../numeric/elementary.ts";
import { fastNormalCdf } from "../../numeric/fast-normal.ts";
import type { Random } from "../../numeric/random.ts";
import { findRoot } from "../../numeric/search.ts";

export const CAUSAL_STRATEGIES = [
  "averaging",
  "median",
  "selection",
  "matching",
  "fixed",
  "fusion",
  "segregation",
] as const;
export type CausalStrategy = (typeof CAUSAL_STRATEGIES)[number];

/** The noise that the observer assumes in a cue, and the SD that its measurements really have. */
export interface Noise {
  assumed: number;
  actual: number;
}

export interface Expectations {
  priorSd: number;
  pCommon: number;
  kappa: number;
}

/** Where the log odds pass through 0 near some measurements: the conflict, and their change per SD of `g` and `y`. */
export interface Steepness {
  conflict: number;
  x: number;
  y: number;
}

/** Beyond these log odds the posterior is 0 or 1, to 1e-7. */
export const DECISIVE = 16;

/** The probability that matching's logistic noise on the criterion falls within one `step` around `shift`. */
export function criterionWeight(shift: number, step: number): number {
  return step / (2 + 2 * Math.cosh(shift));
}

export class Belief {
  declare readonly strategy: CausalStrategy;
  declare readonly kappa: number;
  /** `g` over the reported cue's measurement. */
  declare readonly shrink: number;
  /** Posterior variance of a separate source. */
  declare readonly v: number;
  /** Variance of `u` if the source is common. */
  declare readonly A: number;
  /** Variance of `y` if the sources are separate. */
  declare readonly B: number;
  /** `B - A`, without cancellation. */
  declare readonly gap: number;
  declare readonly k: number;
  /** `1 - k`, without cancellation. */
  declare readonly rest: number;
  /** Log odds of a common source when both measurements fall on the prior's mean. */
  declare readonly c: number;
  /** Actual SDs of `g`, `y` and `f` over trials. */
  declare readonly sdG: number;
  declare readonly sdY: number;
  declare readonly sdF: number;

  constructor(strategy: CausalStrategy, own: Noise, other: Noise, { priorSd, pCommon, kappa }: Expectations) {
    const prior = priorSd * priorSd;
    const certain = strategy !== "fixed" && (pCommon === 0 || pCommon === 1);
    this.strategy = certain ? (pCommon === 1 ? "fusion" : "segregation") : strategy;
    this.kappa = kappa;
    this.shrink = prior / (prior + own.assumed * own.assumed);
    this.v = this.shrink * own.assumed * own.assumed;
    this.A = other.assumed * other.assumed + this.v;
    this.B = other.assumed * other.assumed + prior;
    this.gap = this.shrink * prior;
    this.k = this.v / this.A;
    this.rest = (other.assumed * other.assumed) / this.A;
    this.c = logit(pCommon) + 0.5 * Math.log1p(this.gap / this.A);
    this.sdG = this.shrink * own.actual;
    this.sdY = other.actual;
    this.sdF = Math.sqrt((this.rest * this.sdG) ** 2 + (this.k * this.sdY) ** 2);
  }

  /** Posterior log odds of a common source. */
  logOdds(g: number, y: number): number {
    return this.c + 0.5 * ((y * y) / this.B - ((y - g) * (y - g)) / this.A);
  }

  fused(g: number, y: number): number {
    return g + this.k * (y - g);
  }

  /** 1 or 0 if all measurements within `reach` SDs of these make a common source certain or impossible. */
  certainty(g: number, y: number, reach: number): number | undefined {
    const { A, B, c, sdG, sdY } = this;
    const far = Math.abs(y);
    const conflict = Math.abs(y - g);
    const spread = reach * Math.sqrt(sdG * sdG + sdY * sdY);
    const decisive = (reach * reach) / 2 + 2;
    if (c + (far + reach * sdY) ** 2 / (2 * B) - Math.max(conflict - spread, 0) ** 2 / (2 * A) < -decisive) return 0;
    if (c + Math.max(far - reach * sdY, 0) ** 2 / (2 * B) - (conflict + spread) ** 2 / (2 * A) > decisive) return 1;
    return undefined;
  }

  /** For a stimulus far out in the range that the observer expects. */
  usualSteepness(): Steepness {
    return this.steepness(-2 * Math.sqrt(this.gap), 2 * Math.sqrt(this.B));
  }

  steepness(g: number, y: number): Steepness {
    const { A, B, c, sdG, sdY, gap } = this;
    const far = Math.abs(y) + 2 * sdY;
    // The logistic function has poles at ±iπ, so even a posterior that never reaches 1/2 has a scale.
    const critical = Math.sqrt(A * (Math.max(2 * c + (far * far) / B, 0) + 2));
    const conflict = Math.min(critical, Math.abs(y - g) + 3 * Math.sqrt(sdG * sdG + sdY * sdY));
    const alongY = Math.min(conflict / A + far / B, (Math.abs(g) + 2 * sdG + (far * gap) / B) / A);
    return { conflict, x: (conflict * sdG) / A, y: alongY * sdY };
  }

  /** The probability of judging the source common: 0 or 1, except in probability matching. */
  common(g: number, y: number): number {
    switch (this.strategy) {
      case "fusion":
        return 1;
      case "segregation":
        return 0;
      case "fixed":
        return Math.abs(g / this.shrink - y) < this.kappa ? 1 : 0;
      case "matching":
        return logistic(this.logOdds(g, y));
      default:
        return this.logOdds(g, y) > 0 ? 1 : 0;
    }
  }

  /** Whether the estimate lies between `g` and `f`, and is not simply one of them. */
  get blends(): boolean {
    return this.strategy === "averaging" || this.strategy === "median";
  }

  /** The posterior's mean or median, as the strategy has it. */
  blend(g: number, y: number): number {
    const w = logistic(this.logOdds(g, y));
    const f = this.fused(g, y);
    if (this.strategy === "averaging" || f === g) return g + w * (f - g);
    const [separateSd, commonSd] = [Math.sqrt(this.v), Math.sqrt(this.v * this.rest)];
    const excess = (t: number): number =>
      w * (fastNormalCdf((t - f) / commonSd) - 0.5) + (1 - w) * (fastNormalCdf((t - g) / separateSd) - 0.5);
    return findRoot(excess, g, f);
  }

  /** The estimate on one trial, given the means of `g` and `y`. */
  drawEstimate(meanG: number, meanY: number, random: Random): number {
    const g = meanG + this.sdG * random.normal();
    const y = meanY + this.sdY * random.normal();
    if (this.blends) return this.blend(g, y);
    return random.uniform() < this.common(g, y) ? this.fused(g, y) : g;
  }
}
