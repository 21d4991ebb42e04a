import { createRandom, type Random } from "../numeric/random.ts";
import { fillNormal } from "../numeric/ziggurat.ts";
import { InputError } from "../support/errors.ts";
import {
  type Component,
  drawDots,
  drawGratings,
  type Pattern,
  type PatternName,
  type PatternShape,
  patternComponents,
  resolvePattern,
  wrapsRound,
} from "./patterns.ts";
import { checkRange, checkRetinaSize, LIMITS } from "./settings.ts";
import {
  type ContrastImage,
  createSpectrum,
  fromSpectrum,
  type Spectrum,
  spectrumIndex,
  toSpectrum,
} from "./spectrum.ts";

/** The left and right eyes' images, or the first and second frames. */
export type ImagePair = readonly [first: ContrastImage, second: ContrastImage];
export type SpectrumPair = readonly [first: Spectrum, second: Spectrum];

/** How the second image differs from the first: I₂(x, y) = correlation · I₁(x - displacement, y - vertical). */
export interface Transformation {
  /** In pixels. Positive is rightward motion, or uncrossed (far) disparity. */
  displacement: number;
  /** In pixels, downward. */
  vertical?: number;
  /** 1, or -1 to invert the second image's contrast. */
  correlation: number;
}

/** Draws a fresh pattern and adds it, and its transformed copy, to two spectra. */
export type PatternSource = (spectra: SpectrumPair, transformation: Transformation, random: Random) => void;

export function createSpectrumPair(size: number): SpectrumPair {
  return [createSpectrum(size), createSpectrum(size)];
}

/** Adds a term at (kx, ky) and its conjugate at (-kx, -ky), which keeps the image real. */
function addConjugates(spectrum: Spectrum, size: number, kx: number, ky: number, re: number, im: number): void {
  const at = spectrumIndex(size, kx, ky);
  const opposite = spectrumIndex(size, -kx, -ky);
  spectrum[at] += re;
  spectrum[at + 1] += im;
  spectrum[opposite] += re;
  spectrum[opposite + 1] -= im;
}

/** exp(-2πi k shift / size) for each k from -size/2, as alternating cosines and sines. */
function shiftFactors(shift: number, size: number, gain = 1): Float64Array {
  const factors = new Float64Array(2 * size);
  for (let i = 0; i < size; i++) {
    const angle = (-2 * Math.PI * (i - size / 2) * shift) / size;
    factors[2 * i] = gain * Math.cos(angle);
    factors[2 * i + 1] = gain * Math.sin(angle);
  }
  return factors;
}

/** A function that adds one frequency's term to the first spectrum, and that term transformed to the second. */
function termAdder(
  [first, second]: SpectrumPair,
  size: number,
  { displacement, vertical = 0, correlation }: Transformation,
): (kx: number, ky: number, re: number, im: number) => void {
  const across = shiftFactors(displacement, size, correlation);
  const down = shiftFactors(vertical, size);
  return (kx, ky, re, im) => {
    const x = 2 * kx + size;
    const y = 2 * ky + size;
    const cosine = across[x] * down[y] - across[x + 1] * down[y + 1];
    const sine = across[x] * down[y + 1] + across[x + 1] * down[y];
    addConjugates(first, size, kx, ky, re, im);
    addConjugates(second, size, kx, ky, re * cosine - im * sine, re * sine + im * cosine);
  };
}

function periodicSource(components: readonly Component[], size: number): PatternSource {
  const draws = new Float64Array(2 * components.length);
  return (spectra, transformation, random) => {
    const add = termAdder(spectra, size, transformation);
    fillNormal(draws, random);
    for (let i = 0; i < components.length; i++) {
      const { kx, ky, amplitude } = components[i];
      // Two normal values point in a uniformly random direction, and cost less than a cosine and a sine.
      const re = draws[2 * i];
      const im = draws[2 * i + 1];
      const scale = (amplitude * size * size) / (2 * Math.sqrt(re * re + im * im));
      add(kx, ky, scale * re, scale * im);
    }
  };
}

/** Gratings that do not join up at the edges are drawn in each image separately, so that neither has a seam inside. */
function openSource(components: readonly Component[], size: number): PatternSource {
  return (spectra, { displacement, vertical = 0, correlation }, random) => {
    const phases = components.map(() => 2 * Math.PI * random.uniform());
    const shifted = components.map(
      ({ kx, ky }, i) => phases[i] - (2 * Math.PI * (kx * displacement + ky * vertical)) / size,
    );
    for (const [index, spectrum] of spectra.entries()) {
      const drawn = toSpectrum(drawGratings(components, index === 0 ? phases : shifted, size));
      for (let i = 0; i < drawn.length; i++) spectrum[i] += index === 0 ? drawn[i] : correlation * drawn[i];
    }
  };
}

export function createPatternSource(pattern: Pattern, size: number): PatternSource {
  if (pattern.kind !== "dots")
    return (wrapsRound(pattern, size) ? periodicSource : openSource)(patternComponents(pattern, size), size);
  return (spectra, transformation, random) => {
    const dots = toSpectrum(drawDots(pattern, size, random));
    const add = termAdder(spectra, size, transformation);
    // Each frequency is added twice, once as its opposite's conjugate; hence the halves.
    for (let ky = -size / 2; ky < size / 2; ky++) {
      for (let kx = -size / 2; kx < size / 2; kx++) {
        const at = spectrumIndex(size, kx, ky);
        add(kx, ky, dots[at] / 2, dots[at + 1] / 2);
      }
    }
  };
}

/** Fills a spectrum with that of white noise of SD `noise` at each pixel. */
export type NoiseSource = (spectrum: Spectrum, noise: number, random: Random) => void;

/**
 * Draws only the frequencies up to `reach` cycles per image, and sets the rest to 0. Within that reach, it is the same
 * in distribution as drawing pixels and transforming them.
 */
export function createNoiseSource(size: number, reach: number): NoiseSource {
  const half = size / 2;
  const list: number[] = [];
  for (let ky = 0; ky <= Math.min(reach, half); ky++) {
    const last = Math.min(half, Math.floor(Math.sqrt(reach * reach - ky * ky)));
    for (let kx = ky === 0 || ky === half ? 0 : Math.max(-last, 1 - half); kx <= last; kx++)
      list.push(spectrumIndex(size, kx, ky), spectrumIndex(size, -kx, -ky));
  }
  const places = new Int32Array(list);
  const draws = new Float64Array(places.length);
  return (spectrum, noise, random) => {
    const sd = noise * size * Math.SQRT1_2;
    spectrum.fill(0);
    fillNormal(draws, random);
    for (let i = 0; i < places.length; i += 2) {
      const at = places[i];
      const opposite = places[i + 1];
      const re = sd * draws[i];
      const im = sd * draws[i + 1];
      // Four frequencies are their own opposites, so they are real and have all their variance in that part.
      if (at === opposite) spectrum[at] = Math.SQRT2 * re;
      else {
        spectrum[at] = spectrum[opposite] = re;
        spectrum[at + 1] = im;
        spectrum[opposite + 1] = -im;
      }
    }
  };
}

export function checkTransformation({ displacement, vertical = 0, correlation }: Transformation): void {
  for (const shift of [displacement, vertical]) checkRange("displacement", shift, [-LIMITS.size[1], LIMITS.size[1]]);
  if (Math.abs(correlation) !== 1)
    throw new InputError(`The correlation cannot be ${correlation}. Give 1, or -1 for inverted contrast.`);
}

export interface StimulusOptions extends Partial<Transformation>, PatternShape {
  /** `broad-2d` by default. */
  pattern?: PatternName | Pattern;
  /** The SD of the retinal noise added to each pixel; none by default. */
  noise?: number;
  /** Side of the images, a power of two; 128 by default. */
  size?: number;
}

/** Two images of one random pattern with an RMS of 1, the second displaced (8 px by default) and perhaps inverted. */
export function makeStimulusPair(options: StimulusOptions = {}, random: Random = createRandom(1)): ImagePair {
  const { pattern = "broad-2d", displacement = 8, vertical = 0, correlation = 1, noise = 0, size = 128 } = options;
  checkRetinaSize(size);
  checkRange("noise", noise, [0, LIMITS.noise[1]]);
  checkTransformation({ displacement, vertical, correlation });
  const spectra = createSpectrumPair(size);
  const fillWithNoise = createNoiseSource(size, size);
  for (const spectrum of spectra) fillWithNoise(spectrum, noise, random);
  createPatternSource(resolvePattern(pattern, options), size)(spectra, { displacement, vertical, correlation }, random);
  return [fromSpectrum(spectra[0]), fromSpectrum(spectra[1])];
}
