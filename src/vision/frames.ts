import { InputError } from "../support/errors.ts";
import { formatSize, greyToRgba, type RgbaImage } from "./image.ts";
import type { ContrastImage } from "./spectrum.ts";
import type { ImagePair } from "./stimulus.ts";

export function peakMagnitude(values: ArrayLike<number>): number {
  let peak = 0;
  for (let i = 0; i < values.length; i++) peak = Math.max(peak, Math.abs(values[i]));
  return peak;
}

/** Both images for display, on one linear scale about mid-grey that clips nothing. */
export function stimulusFrames(pair: ImagePair): [first: RgbaImage, second: RgbaImage] {
  const peak = Math.max(...pair.map(({ data }) => peakMagnitude(data))) || 1;
  const [first, second] = pair.map((image) =>
    greyToRgba({ ...image, data: Float32Array.from(image.data) }, -peak, peak),
  );
  return [first, second];
}

/** A red-cyan anaglyph, for glasses with red over the left eye. */
export function stimulusAnaglyph(pair: ImagePair): RgbaImage {
  const [left, right] = stimulusFrames(pair);
  for (let at = 0; at < left.data.length; at += 4) right.data[at] = left.data[at];
  return right;
}

/** Where a retina of side `size` starts along an image's side, so as to be centred on `centre` yet stay inside. */
export function windowStart(length: number, size: number, centre = length / 2): number {
  if (length <= size) return Math.floor((length - size) / 2);
  return Math.max(0, Math.min(length - size, Math.round(centre - size / 2)));
}

/** A square window with its mean removed. What lies outside the image is mid-grey. */
function cutWindow({ width, height, data }: ContrastImage, size: number, centre?: readonly number[]): Float64Array {
  const left = windowStart(width, size, centre?.[0]);
  const top = windowStart(height, size, centre?.[1]);
  const visit = (action: (inWindow: number, level: number) => void): void => {
    for (let y = Math.max(0, top); y < Math.min(height, top + size); y++)
      for (let x = Math.max(0, left); x < Math.min(width, left + size); x++)
        action((y - top) * size + x - left, data[y * width + x]);
  };
  let sum = 0;
  visit((_, level) => {
    sum += level;
  });
  const mean = sum / (Math.min(width, size) * Math.min(height, size));
  const window = new Float64Array(size * size);
  visit((at, level) => {
    window[at] = level - mean;
  });
  return window;
}

/**
 * The same square window of two pictures, as the model takes it: each with a mean of 0 and an RMS of 1, so that a
 * difference in exposure does not matter. The window is central unless `centre` gives its x and y.
 */
export function retinalPair(pictures: ImagePair, size = 128, centre?: readonly number[]): ImagePair {
  const [one, other] = pictures.map(formatSize);
  if (one !== other) throw new InputError(`The images are ${one} and ${other} pixels. Give two of the same size.`);
  const { width, height } = pictures[0];
  if (centre && !(centre[0] >= 0 && centre[0] <= width && centre[1] >= 0 && centre[1] <= height))
    throw new InputError(`The centre ${centre.join(", ")} is not in the ${one} images. Give an x and a y inside them.`);
  const [first, second] = pictures.map((picture, index) => {
    const window = cutWindow(picture, size, centre);
    const power = window.reduce((sum, value) => sum + value * value, 0);
    const rms = Math.sqrt(power / (Math.min(width, size) * Math.min(height, size)));
    if (!(rms > 1e-9)) {
      throw new InputError(
        `The ${index === 0 ? "first" : "second"} image is blank in the ${size} px window that the model sees. ` +
          "Centre the window on some texture.",
      );
    }
    return { width: size, height: size, data: window.map((value) => value / rms) };
  });
  return [first, second];
}
