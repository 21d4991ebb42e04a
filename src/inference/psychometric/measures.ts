import { ONE_SIGMA } from "../../observers/sigmoids.ts";
import type { Estimate } from "../../support/result.ts";
import { levelAt } from "./counts.ts";
import type { Limits } from "./limits.ts";
import type { Problem } from "./maximum.ts";
import type { Curve, Draws } from "./model.ts";

/** All that is known about one function once it is fitted. */
export interface Fitted extends Problem {
  draws: Draws;
  resampled: boolean;
  /** The estimate of a shared gap. */
  sharedGap?: Estimate;
  limits: Limits;
}

/** A number that describes a curve. */
export type Measure = (curve: Curve) => number;

export const pseMeasure =
  ({ data, model }: Pick<Fitted, "data" | "model">): Measure =>
  ({ location }) =>
    levelAt(data, model, location);

/** Half the distance between the levels at `height` and 1 - `height` of the way between the asymptotes. */
export function spreadMeasure({ data, model }: Pick<Fitted, "data" | "model">, height = ONE_SIGMA): Measure {
  const [below, above] = [1 - height, height].map(model.sigmoid.quantile);
  if (!model.logarithmic) return ({ scale }) => scale * data.unit * ((above - below) / 2);
  return ({ location, scale }) =>
    (levelAt(data, model, location + above * scale) - levelAt(data, model, location + below * scale)) / 2;
}

export function measureDraws({ draws, peak }: Pick<Fitted, "draws" | "peak">, measure: Measure): Float64Array {
  const curve = { ...peak.curve };
  const values = new Float64Array(draws.weights.length);
  for (let i = 0; i < values.length; i++) {
    curve.location = draws.location[i];
    curve.scale = draws.scale[i];
    curve.floor = draws.floor[i];
    curve.gap = draws.gap[i];
    values[i] = measure(curve);
  }
  return values;
}
