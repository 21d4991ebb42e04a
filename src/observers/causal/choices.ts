/** Probabilities of the discrete events that tasks ask about. */
import { clamp } from "../../numeric/elementary.ts";
import { normalCdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import { Boundary, type Integrand, type Mean } from "./boundary.ts";
import { Matching } from "./matching.ts";
import { belowRegion, commonRegion } from "./regions.ts";

/** An event's probability, given the means of `g` and `y`. */
export interface Event {
  mass(meanX: Mean, meanY: Mean): number;
}

/** Enough where lapses put a floor under every probability. */
export const ORDINARY: Integrand = { density: false, reach: 5.3, longest: 7.5, roughest: 2e-3, slip: 1e-5 };
/** For observers that all but never lapse, whose likelihood hangs on the smallest probabilities. */
export const FINE: Integrand = { density: false, reach: 8, longest: 5, roughest: 1e-4, slip: 1e-7 };
/** No smaller probability can be told from 0, so none is given. */
export const LEAST_PROBABILITY = 1e-10;
const MOST_REMEMBERED = 64;

/** Mirror-image stimuli ask for the same probability twice. */
class Remembered implements Event {
  private readonly known: number[][] = [];

  constructor(private readonly event: Event) {}

  mass(meanX: Mean, meanY: Mean): number {
    this.known[meanY.id] ??= [];
    const known = this.known[meanY.id];
    for (let i = 0; i < known.length; i += 2) if (known[i] === meanX.at) return known[i + 1];
    const mass = clamp(this.event.mass(meanX, meanY), LEAST_PROBABILITY, 1 - LEAST_PROBABILITY);
    if (known.length < MOST_REMEMBERED) known.push(meanX.at, mass);
    return mass;
  }
}

function withinCriterion({ shrink, kappa, sdG, sdY }: Belief): Event {
  const sd = Math.hypot(sdG / shrink, sdY);
  return {
    mass(meanX, meanY) {
      const conflict = Math.abs((meanX.at * sdG) / shrink - meanY.at * sdY);
      return normalCdf((kappa - conflict) / sd) - normalCdf((-kappa - conflict) / sd);
    },
  };
}

/** The observer says that the source is common. */
export function commonEvent(belief: Belief, integrand: Integrand): Event {
  const { strategy } = belief;
  if (strategy === "fusion" || strategy === "segregation") return { mass: () => belief.common(0, 0) };
  if (strategy === "fixed") return new Remembered(withinCriterion(belief));
  return new Remembered(
    strategy === "matching"
      ? new Matching(belief, Number.NaN, integrand)
      : new Boundary(commonRegion(belief), integrand),
  );
}

/** The estimate of an observer that infers the cause is below `level`. */
export function belowEvent(belief: Belief, level: number, integrand: Integrand): Event {
  return new Remembered(
    belief.strategy === "matching"
      ? new Matching(belief, level, integrand)
      : new Boundary(belowRegion(belief, level), integrand),
  );
}
