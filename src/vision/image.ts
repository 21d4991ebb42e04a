/** Images as flat arrays: row by row from the top, each row from the left. */
import { InputError } from "../support/errors.ts";

/** The largest image that is read or matched. */
export const MOST_MEGAPIXELS = 25;

export interface Size {
  width: number;
  height: number;
}

/** One number a pixel. Grey levels read from a file run from 0 (black) to 255 (white), and may be fractional. */
export interface GreyImage extends Size {
  data: Float32Array;
}

/** Red, green, blue and alpha bytes for each pixel. */
export interface RgbaImage extends Size {
  data: Uint8Array;
}

/** Samples as a file holds them: grey (1 channel), grey and alpha (2), RGB (3) or RGBA (4), from 0 to `maximum`. */
export interface Bitmap extends Size {
  channels: number;
  maximum: number;
  data: Uint8Array | Uint16Array;
}

export function createGreyImage(width: number, height: number): GreyImage {
  return { width, height, data: new Float32Array(width * height) };
}

/** As in `450 x 375`. */
export function formatSize({ width, height }: Size): string {
  return `${width} x ${height}`;
}

export function checkSameSize(firstName: string, first: Size, secondName: string, second: Size): void {
  if (first.width === second.width && first.height === second.height) return;
  throw new InputError(
    `${firstName} is ${formatSize(first)} pixels but ${secondName} is ${formatSize(second)}. They must be the same size: crop or scale one of them.`,
  );
}

/** Luma by ITU-R BT.601, from 0 to 255. What is transparent is seen against black. */
export function toGrey({ width, height, channels, maximum, data }: Bitmap): GreyImage {
  const grey = createGreyImage(width, height);
  for (let pixel = 0, at = 0; pixel < grey.data.length; pixel++, at += channels) {
    const luma = channels < 3 ? data[at] : (299 * data[at] + 587 * data[at + 1] + 114 * data[at + 2]) / 1000;
    const opacity = channels % 2 === 0 ? data[at + channels - 1] / maximum : 1;
    grey.data[pixel] = (luma * opacity * 255) / maximum;
  }
  return grey;
}

/** A grey image for display; values outside `black` to `white` are clipped. */
export function greyToRgba({ width, height, data }: GreyImage, black = 0, white = 255): RgbaImage {
  const bytes = new Uint8ClampedArray(4 * data.length).fill(255);
  for (let pixel = 0; pixel < data.length; pixel++) {
    const level = (255 * (data[pixel] - black)) / (white - black);
    bytes[4 * pixel] = bytes[4 * pixel + 1] = bytes[4 * pixel + 2] = level;
  }
  return { width, height, data: new Uint8Array(bytes.buffer) };
}

/** The mean of each `factor` x `factor` block; blocks at the right and bottom edges may be smaller. */
export function shrinkImage({ width, height, data }: GreyImage, factor: number): GreyImage {
  const small = createGreyImage(Math.ceil(width / factor), Math.ceil(height / factor));
  for (let top = 0, block = 0; top < height; top += factor) {
    const bottom = Math.min(top + factor, height);
    for (let left = 0; left < width; left += factor) {
      const right = Math.min(left + factor, width);
      let sum = 0;
      for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) sum += data[y * width + x];
      small.data[block++] = sum / ((bottom - top) * (right - left));
    }
  }
  return small;
}
