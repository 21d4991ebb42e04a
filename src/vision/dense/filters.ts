import { clamp } from "../../numeric/elementary.ts";
import { createGreyImage, type GreyImage, shrinkImage } from "../image.ts";

/** The SD in grey levels that images are brought to, and in which the matcher's constants are stated. */
const STANDARD_CONTRAST = 50;

export function meanOf({ data }: GreyImage): number {
  let sum = 0;
  for (let at = 0; at < data.length; at++) sum += data[at];
  return sum / data.length;
}

/** Sets the mean to 0 and the SD to 50, so that neither exposure nor bit depth matters. */
export function standardise(image: GreyImage): GreyImage {
  const { width, height, data } = image;
  const mean = meanOf(image);
  const result = createGreyImage(width, height);
  let squares = 0;
  for (let pixel = 0; pixel < data.length; pixel++) squares += (data[pixel] - mean) ** 2;
  const gain = STANDARD_CONTRAST / Math.sqrt(squares / data.length);
  for (let pixel = 0; pixel < data.length; pixel++) result.data[pixel] = gain * (data[pixel] - mean);
  return result;
}

export type Taps = readonly [before: number, centre: number, after: number];
export const IDENTITY: Taps = [0, 1, 0];
export const BINOMIAL: Taps = [0.25, 0.5, 0.25];
export const LIGHT_BLUR: Taps = [0.15, 0.7, 0.15];
export const DERIVATIVE: Taps = [-0.5, 0, 0.5];

/** A separable 3 x 3 filter; edge pixels are repeated. */
export function filter({ width, height, data }: GreyImage, across: Taps, down: Taps): GreyImage {
  const result = createGreyImage(width, height);
  for (let y = 0; y < height; y++) filterRow(data, result.data, y, width, height, across, down);
  return result;
}

function filterRow(
  from: Float32Array,
  to: Float32Array,
  y: number,
  width: number,
  height: number,
  across: Taps,
  down: Taps,
): void {
  const [row, above, below] = [y * width, Math.max(y - 1, 0) * width, Math.min(y + 1, height - 1) * width];
  const [left, middle, right] = across;
  const [top, centre, bottom] = down;
  let here = top * from[above] + centre * from[row] + bottom * from[below];
  let previous = here;
  for (let x = 0; x < width; x++) {
    const ahead = Math.min(x + 1, width - 1);
    const next = top * from[above + ahead] + centre * from[row + ahead] + bottom * from[below + ahead];
    to[row + x] = left * previous + middle * here + right * next;
    previous = here;
    here = next;
  }
}

/** The mean over the square that reaches `reach` pixels each way, by running sums; edge pixels are repeated. */
export function boxMean({ width, height, data }: GreyImage, reach: number): Float32Array {
  const means = new Float32Array(data.length);
  const columns = new Float64Array(width);
  const share = 1 / (2 * reach + 1) ** 2;
  for (let y = -reach - 1; y < reach; y++)
    for (let x = 0, row = clamp(y, 0, height - 1) * width; x < width; x++) columns[x] += data[row + x];
  for (let y = 0; y < height; y++) {
    const entering = Math.min(y + reach, height - 1) * width;
    const leaving = Math.max(y - reach - 1, 0) * width;
    for (let x = 0; x < width; x++) columns[x] += data[entering + x] - data[leaving + x];
    let sum = 0;
    for (let x = -reach - 1; x < reach; x++) sum += columns[clamp(x, 0, width - 1)];
    for (let x = 0; x < width; x++) {
      sum += columns[Math.min(x + reach, width - 1)] - columns[Math.max(x - reach - 1, 0)];
      means[y * width + x] = share * sum;
    }
  }
  return means;
}

/** Half the size, after a blur that keeps fine texture from aliasing. */
export function halve(image: GreyImage): GreyImage {
  return shrinkImage(filter(image, BINOMIAL, BINOMIAL), 2);
}

/** Rows `first` up to `last`, copied. */
export function cropRows({ width, data }: GreyImage, first: number, last: number): GreyImage {
  return { width, height: last - first, data: data.slice(first * width, last * width) };
}

/** Bilinear interpolation; positions outside take the nearest edge. */
export function sample({ width, height, data }: GreyImage, x: number, y: number): number {
  const across = clamp(x, 0, width - 1);
  const down = clamp(y, 0, height - 1);
  const column = Math.min(across | 0, width - 2);
  const row = Math.min(down | 0, height - 2);
  const at = row * width + column;
  const upper = data[at] + (across - column) * (data[at + 1] - data[at]);
  const lower = data[at + width] + (across - column) * (data[at + width + 1] - data[at + width]);
  return upper + (down - row) * (lower - upper);
}
