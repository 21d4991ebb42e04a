import { interpolateRdBu, interpolateViridis } from "d3-scale-chromatic";

export type Ramp = "sequential" | "diverging" | "grey";

export const RAMP_STEPS = 256;

function channelsOf(colour: string): number[] {
  if (colour.startsWith("#")) return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return Array.from(colour.matchAll(/\d+/g), Number);
}

const COLOUR_AT: Record<Ramp, (place: number) => number[]> = {
  sequential: (place) => channelsOf(interpolateViridis(place)),
  diverging: (place) => channelsOf(interpolateRdBu(1 - place)),
  grey: (place) => Array(3).fill(Math.round(255 * place)),
};

/** Red, green, blue and alpha bytes for each value, by its place in `domain`. What is not finite is transparent. */
export function rampBytes(
  values: ArrayLike<number>,
  [from, to]: readonly [number, number],
  ramp: Ramp = "sequential",
): Uint8Array {
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) => [...COLOUR_AT[ramp](step / (RAMP_STEPS - 1)), 255]);
  const colours = new Uint32Array(Uint8Array.from(steps.flat()).buffer);
  const pixels = new Uint32Array(values.length);
  const scale = (RAMP_STEPS - 1) / (to - from || 1);
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    pixels[i] = colours[Math.max(0, Math.min(RAMP_STEPS - 1, Math.round((values[i] - from) * scale)))];
  }
  return new Uint8Array(pixels.buffer);
}
