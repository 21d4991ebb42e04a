import { fromUnit, onScale, type Parameter, plausibleUnitRange, toUnit } from "../../model/parameter.ts";
import { normalCdf, normalQuantile } from "../../numeric/normal.ts";
import type { Random } from "../../numeric/random.ts";

/** How a free parameter differs between subjects. */
export interface Variation {
  /** Without one, values are spread evenly over the parameter's plausible range. */
  median?: number;
  /** Of a normal distribution on the parameter's scale, which is cut off at its range. */
  sd: number;
}

/** Uses one uniform number whatever the variation, so that changing one parameter leaves the others' draws alone. */
export function drawValue(parameter: Parameter, { median, sd }: Variation, random: Random): number {
  const share = random.uniform();
  if (median === undefined) {
    const [from, to] = plausibleUnitRange(parameter);
    return fromUnit(parameter, from + (to - from) * share);
  }
  const centre = toUnit(parameter, median);
  const step = sd / (onScale(parameter, parameter.range[1]) - onScale(parameter, parameter.range[0]));
  if (step === 0) return median;
  const [below, within] = [normalCdf(-centre / step), normalCdf((1 - centre) / step)];
  return fromUnit(parameter, centre + step * normalQuantile(below + (within - below) * share));
}
