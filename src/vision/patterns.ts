import { RADIANS } from "../numeric/elementary.ts";
import type { Random } from "../numeric/random.ts";
import { InputError, unknownName } from "../support/errors.ts";
import { checkRange } from "./settings.ts";
import type { ContrastImage } from "./spectrum.ts";

/** Lengths are in pixels and angles in degrees. Orientation 0 is vertical stripes, and it turns from +x to +y. */
export type Pattern = NoisePattern | GratingPattern | DotPattern;

/** Random phases, with equal power in each octave of the band. */
export interface NoisePattern {
  kind: "noise";
  /** At the centre of the band. */
  period: number;
  /** Full width of the band. */
  octaves: number;
  orientation: number;
  /** Full width: 0 gives one-dimensional noise, and 180 has every orientation. */
  orientationBandwidth: number;
}

export interface GratingPattern {
  kind: "grating";
  period: number;
  orientation: number;
}

/** Black and white squares on grey, at random places. */
export interface DotPattern {
  kind: "dots";
  dotSize: number;
  /** The share of the image that the dots would cover if none overlapped. */
  density: number;
}

export const PATTERNS = {
  "narrow-1d": { kind: "noise", period: 24, octaves: 1, orientation: 0, orientationBandwidth: 0 },
  "broad-1d": { kind: "noise", period: 24, octaves: 5, orientation: 0, orientationBandwidth: 0 },
  "broad-2d": { kind: "noise", period: 24, octaves: 5, orientation: 0, orientationBandwidth: 180 },
  "narrow-2d": { kind: "noise", period: 24, octaves: 1, orientation: 0, orientationBandwidth: 180 },
  grating: { kind: "grating", period: 32, orientation: 0 },
  dots: { kind: "dots", dotSize: 2, density: 0.25 },
} as const satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;
export const PATTERN_NAMES = Object.keys(PATTERNS) as PatternName[];

export const PATTERN_LIMITS = {
  period: [2.5, 2048],
  octaves: [0, 20],
  orientation: [-360, 360],
  orientationBandwidth: [0, 180],
  dotSize: [1, 32],
  density: [0.001, 4],
} as const;

export type PatternShape = Partial<Record<keyof typeof PATTERN_LIMITS, number>>;

/** A named pattern or your own, checked, with whichever `changes` apply to its kind. */
export function resolvePattern(given: PatternName | Pattern, changes: PatternShape = {}): Pattern {
  if (typeof given === "string" && !Object.hasOwn(PATTERNS, given)) throw unknownName("pattern", given, PATTERN_NAMES);
  const pattern: Pattern & PatternShape = { ...(typeof given === "string" ? PATTERNS[given] : given) };
  const model = Object.values(PATTERNS).find(({ kind }) => kind === pattern.kind);
  if (!model) throw unknownName("kind of pattern", String(pattern.kind), ["noise", "grating", "dots"]);
  for (const name of Object.keys(PATTERN_LIMITS) as (keyof PatternShape)[]) {
    if (!(name in model)) continue;
    const value = (changes[name] ?? pattern[name]) as number;
    checkRange(name, value, PATTERN_LIMITS[name]);
    pattern[name] = value;
  }
  return pattern;
}

/** The grating `amplitude` · cos(2π (kx x + ky y) / size + phase). */
export interface Component {
  kx: number;
  ky: number;
  amplitude: number;
}

const ROUNDING = 1e-9;

function along(orientation: number, cycles: number, amplitude: number): Component {
  const tidy = (k: number): number => (Math.abs(k - Math.round(k)) < ROUNDING ? Math.round(k) : k);
  const angle = orientation * RADIANS;
  return { kx: tidy(cycles * Math.cos(angle)), ky: tidy(cycles * Math.sin(angle)), amplitude };
}

function noiseComponents(
  { period, octaves, orientation, orientationBandwidth }: NoisePattern,
  size: number,
): Component[] {
  const inBand = (cycles: number): boolean => Math.abs(Math.log2((cycles * period) / size)) <= octaves / 2 + ROUNDING;
  const highest = Math.min(size / 2 - 1, Math.ceil((size / period) * 2 ** (octaves / 2)));
  const components: Component[] = [];
  if (orientationBandwidth === 0) {
    for (let k = 1; k <= highest; k++) if (inBand(k)) components.push(along(orientation, k, k ** -0.5));
    return components;
  }
  const leastCosine = Math.cos((orientationBandwidth / 2) * RADIANS) - ROUNDING;
  const [x, y] = [Math.cos(orientation * RADIANS), Math.sin(orientation * RADIANS)];
  for (let ky = 0; ky <= highest; ky++) {
    for (let kx = ky === 0 ? 1 : -highest; kx <= highest; kx++) {
      const cycles = Math.sqrt(kx * kx + ky * ky);
      if (inBand(cycles) && Math.abs(kx * x + ky * y) >= cycles * leastCosine)
        components.push({ kx, ky, amplitude: 1 / cycles });
    }
  }
  return components;
}

/** The gratings that make up a pattern, scaled to an RMS of 1. */
export function patternComponents(pattern: NoisePattern | GratingPattern, size: number): Component[] {
  const components =
    pattern.kind === "grating"
      ? [along(pattern.orientation, size / pattern.period, 1)]
      : noiseComponents(pattern, size);
  if (components.length === 0) {
    throw new InputError(
      `No frequency that fits a ${size} px image lies in the band around a period of ${pattern.period} px. ` +
        "Widen the band, or use a larger size.",
    );
  }
  const rms = Math.sqrt(components.reduce((sum, { amplitude }) => sum + amplitude ** 2 / 2, 0));
  return components.map(({ kx, ky, amplitude }) => ({ kx, ky, amplitude: amplitude / rms }));
}

/** Whether a pattern joins up at the image's edges, as it does when each grating has whole cycles both ways. */
export function wrapsRound(pattern: Pattern, size: number): boolean {
  if (pattern.kind === "dots") return true;
  return patternComponents(pattern, size).every(({ kx, ky }) => Number.isInteger(kx) && Number.isInteger(ky));
}

/** Sums gratings pixel by pixel. */
export function drawGratings(components: readonly Component[], phases: readonly number[], size: number): ContrastImage {
  const data = new Float64Array(size * size);
  const step = (2 * Math.PI) / size;
  const [cosines, sines] = [new Float64Array(size), new Float64Array(size)];
  for (const [index, { kx, ky, amplitude }] of components.entries()) {
    for (let x = 0; x < size; x++) {
      cosines[x] = amplitude * Math.cos(step * kx * x + phases[index]);
      sines[x] = amplitude * Math.sin(step * kx * x + phases[index]);
    }
    for (let y = 0; y < size; y++) {
      const [cosine, sine] = [Math.cos(step * ky * y), Math.sin(step * ky * y)];
      for (let x = 0; x < size; x++) data[y * size + x] += cosine * cosines[x] - sine * sines[x];
    }
  }
  return { width: size, height: size, data };
}

/** Dots with a mean of 0 and an RMS of 1. Later dots cover earlier ones. */
export function drawDots({ dotSize, density }: DotPattern, size: number, random: Random): ContrastImage {
  if (!Number.isInteger(dotSize) || dotSize > size / 4)
    throw new InputError(`The dot size cannot be ${dotSize}. Give a whole number of pixels, up to ${size / 4}.`);
  const data = new Float64Array(size * size);
  const count = Math.max(2, Math.round((density * data.length) / dotSize ** 2));
  for (let dot = 0; dot < count; dot++) {
    const left = Math.floor(random.uniform() * size);
    const top = Math.floor(random.uniform() * size);
    for (let y = top; y < top + dotSize; y++)
      for (let x = left; x < left + dotSize; x++) data[(y % size) * size + (x % size)] = dot % 2 === 0 ? 1 : -1;
  }
  const mean = data.reduce((sum, value) => sum + value, 0) / data.length;
  const rms = Math.sqrt(data.reduce((sum, value) => sum + (value - mean) ** 2, 0) / data.length);
  return { width: size, height: size, data: data.map((value) => (value - mean) / rms) };
}
