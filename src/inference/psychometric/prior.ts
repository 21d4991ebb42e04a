import { BLANK_LEVEL, type Observations } from "./counts.ts";
import type { Curve, Model } from "./model.ts";

/** The default priors of Schütt et al. (2016), on the standard axis. A width runs from 5% to 95% of the curve. */
export interface Prior {
  lowest: number;
  highest: number;
  /** The scales whose widths are the smallest gap between levels, and the range of the levels. */
  finest: number;
  broadest: number;
  /** Floor and gap lie below this. */
  highestRate: number;
  widened?: "broader" | "steeper";
}

export const HIGHEST_PRIOR_RATE = 0.5;

export function priorOf({ pooled, origin, unit, ...shown }: Observations, model: Model): Prior {
  const widthPerScale = model.sigmoid.quantile(0.95) - model.sigmoid.quantile(0.05);
  const given = model.options.range?.map((level) => ((model.logarithmic ? Math.log(level) : level) - origin) / unit);
  // With one level, which a fixed parameter allows, the unit of the axis stands in for the range.
  const single = shown.lowest === shown.highest;
  const [lowest, highest] = given ?? (single ? [shown.lowest - 3, shown.highest + 3] : [shown.lowest, shown.highest]);
  let finest = highest - lowest;
  if (given || single) finest /= 100;
  else {
    for (let i = pooled.x[0] === BLANK_LEVEL ? 2 : 1; i < pooled.x.length; i++) {
      finest = Math.min(finest, pooled.x[i] - pooled.x[i - 1]);
    }
  }
  const broadest = (highest - lowest) / widthPerScale;
  return { lowest, highest, finest: finest / widthPerScale, broadest, highestRate: HIGHEST_PRIOR_RATE };
}

/** The prior, widened if the likelihood peaks where it has little or no mass and so would mislead. */
export function priorReaching(prior: Prior, { location, scale }: Curve): Prior {
  if (scale < 1.25 * prior.finest) return { ...prior, finest: scale / 4, widened: "steeper" };
  if (scale <= 2 * prior.broadest) return prior;
  const [lowest, highest] = [Math.min(prior.lowest, location - scale), Math.max(prior.highest, location + scale)];
  return { ...prior, lowest, highest, broadest: 2 * scale, widened: "broader" };
}

/** Flat over the levels, and falling to 0 at half their range outside them. Densities are up to a constant. */
export function locationDensity({ lowest, highest }: Prior, location: number): number {
  const outside = Math.max(lowest - location, location - highest) / (highest - lowest);
  return outside <= 0 ? 1 : outside < 0.5 ? Math.cos(Math.PI * outside) ** 2 : 0;
}

/** Rising from the finest scale to twice that, and falling from the broadest to three times that. */
export function scaleDensity({ finest, broadest }: Prior, scale: number): number {
  if (!(scale > finest && scale < 3 * broadest)) return 0;
  const rise = scale < 2 * finest ? Math.sin((Math.PI / 2) * (scale / finest - 1)) : 1;
  const fall = scale > broadest ? Math.cos((Math.PI / 4) * (scale / broadest - 1)) : 1;
  return rise * rise * fall * fall;
}

/** Beta(1, 10), for the floor, the gap and the overdispersion. */
export function rateDensity(rate: number): number {
  const cube = (1 - rate) * (1 - rate) * (1 - rate);
  return cube * cube * cube;
}
