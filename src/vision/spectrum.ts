import FFT from "fft.js";
import type { Size } from "./image.ts";

/** Contrast about mid-grey, row by row. x is the column and y the row. */
export interface ContrastImage extends Size {
  data: Float32Array | Float64Array;
}

/**
 * The Fourier transform of a square image, F(f) = Σ I(x) exp(-2πi f·x), in the order an FFT gives it, with real and
 * imaginary parts alternating.
 */
export type Spectrum = Float64Array;

export function createSpectrum(size: number): Spectrum {
  return new Float64Array(2 * size * size);
}

/** Where the real part of a frequency lies; `kx` and `ky` are in cycles per image, of either sign. */
export function spectrumIndex(size: number, kx: number, ky: number): number {
  return 2 * ((ky & (size - 1)) * size + (kx & (size - 1)));
}

/** Transforms every row and transposes, twice. */
function transformBothWays(values: Float64Array, size: number, direction: "transform" | "inverseTransform"): void {
  const fft = new FFT(size);
  const line = new Float64Array(2 * size);
  const between = createSpectrum(size);
  for (const [from, to] of [
    [values, between],
    [between, values],
  ]) {
    for (let row = 0; row < size; row++) {
      fft[direction](line, from.subarray(2 * row * size, 2 * (row + 1) * size));
      for (let k = 0; k < size; k++) {
        to[2 * (k * size + row)] = line[2 * k];
        to[2 * (k * size + row) + 1] = line[2 * k + 1];
      }
    }
  }
}

export function toSpectrum({ width, data }: ContrastImage): Spectrum {
  const spectrum = createSpectrum(width);
  for (let pixel = 0; pixel < data.length; pixel++) spectrum[2 * pixel] = data[pixel];
  transformBothWays(spectrum, width, "transform");
  return spectrum;
}

/** The real part of the inverse transform. */
export function fromSpectrum(spectrum: Spectrum): ContrastImage {
  const size = Math.sqrt(spectrum.length / 2);
  const values = spectrum.slice();
  transformBothWays(values, size, "inverseTransform");
  const data = new Float64Array(size * size);
  for (let pixel = 0; pixel < data.length; pixel++) data[pixel] = values[2 * pixel];
  return { width: size, height: size, data };
}
