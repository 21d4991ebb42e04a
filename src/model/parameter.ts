import { clamp, logistic, logit } from "../numeric/elementary.ts";

export type Range = readonly [lowest: number, highest: number];

/** One declaration drives bounds, starting points, grids and sliders. */
export interface Parameter {
  range: Range;
  /** The scale on which the range is searched and gridded. Linear by default. */
  scale?: "linear" | "log" | "logit";
  /** Where values usually lie; searches start here. The whole range by default. */
  plausible?: Range;
  /** A typical value, for simulations and sliders. The middle of `plausible` by default. */
  typical?: number;
  unit?: string;
  description?: string;
  /** Log density on the parameter's scale, up to a constant. Flat by default. */
  logPrior?: (value: number) => number;
}

const same = (x: number): number => x;
const SCALES = { linear: [same, same], log: [Math.log, Math.exp], logit: [logit, logistic] } as const;

/** A value on its parameter's scale: itself, its natural log, or its log odds. */
export function onScale({ scale = "linear" }: Pick<Parameter, "scale">, value: number): number {
  return SCALES[scale][0](value);
}

/** A value's place in its range, from 0 to 1 on the parameter's scale. */
export function toUnit({ range, scale = "linear" }: Parameter, value: number): number {
  const forward = SCALES[scale][0];
  return (forward(clamp(value, range[0], range[1])) - forward(range[0])) / (forward(range[1]) - forward(range[0]));
}

export function fromUnit({ range, scale = "linear" }: Parameter, place: number): number {
  if (place <= 0) return range[0];
  if (place >= 1) return range[1];
  const [forward, back] = SCALES[scale];
  return back(forward(range[0]) + place * (forward(range[1]) - forward(range[0])));
}

/** The part of 0..1 that the plausible values take up. */
export function plausibleUnitRange(parameter: Parameter): Range {
  const [from, to] = (parameter.plausible ?? parameter.range).map((value) => toUnit(parameter, value));
  return from < to ? [from, to] : [0, 1];
}

export function typicalValue(parameter: Parameter): number {
  const [from, to] = plausibleUnitRange(parameter);
  return clamp(parameter.typical ?? fromUnit(parameter, (from + to) / 2), ...parameter.range);
}

/** What is wrong with a declaration, if anything. */
export function parameterFault({ range, scale = "linear" }: Parameter): string | undefined {
  const [from, to] = (range ?? []).map((value) => SCALES[scale]?.[0](value));
  if (Number.isFinite(from) && Number.isFinite(to) && from < to) return undefined;
  return `its range ${JSON.stringify(range)} must be two rising, finite numbers on the ${scale} scale (log: above 0; logit: between 0 and 1)`;
}
