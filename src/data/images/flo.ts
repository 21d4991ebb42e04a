// Middlebury's flow format: "PIEH", width, height, then u and v for each pixel from the top, all little-endian.
import type { InputFile } from "../../support/result.ts";
import { createGreyImage, type GreyImage } from "../../vision/image.ts";
import { checkSize, damaged, textAt, viewOf } from "./checks.ts";

export const FLO_TAG = "PIEH";
const HEADER_BYTES = 12;
/** The format marks unknown flow with anything larger. */
const LARGEST_KNOWN = 1e9;

export function knownOrInfinite(value: number): number {
  return Math.abs(value) <= LARGEST_KNOWN ? value : Number.POSITIVE_INFINITY;
}

/** Rightward and downward flow in pixels; what is unknown becomes infinite. */
export function decodeFlo({ name, bytes }: InputFile): [u: GreyImage, v: GreyImage] {
  if (bytes.length < HEADER_BYTES || textAt(bytes, 0, 4) !== FLO_TAG) throw damaged(name, "it has no .flo header");
  const view = viewOf(bytes);
  const [width, height] = [view.getInt32(4, true), view.getInt32(8, true)];
  checkSize(name, { width, height });
  if (bytes.length !== HEADER_BYTES + 8 * width * height) throw damaged(name, "its length does not fit its size");
  const plane = (offset: number): GreyImage => {
    const image = createGreyImage(width, height);
    for (let pixel = 0; pixel < image.data.length; pixel++)
      image.data[pixel] = knownOrInfinite(view.getFloat32(offset + 8 * pixel, true));
    return image;
  };
  return [plane(HEADER_BYTES), plane(HEADER_BYTES + 4)];
}

/** A .flo file from rightward and downward flow in pixels. */
export function encodeFlo(u: GreyImage, v: GreyImage): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES + 8 * u.data.length);
  bytes.set(new TextEncoder().encode(FLO_TAG));
  const view = viewOf(bytes);
  view.setInt32(4, u.width, true);
  view.setInt32(8, u.height, true);
  for (let pixel = 0; pixel < u.data.length; pixel++) {
    view.setFloat32(HEADER_BYTES + 8 * pixel, u.data[pixel], true);
    view.setFloat32(HEADER_BYTES + 8 * pixel + 4, v.data[pixel], true);
  }
  return bytes;
}
