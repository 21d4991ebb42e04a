import { decode } from "jpeg-js";
import { InputError } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";
import { type Bitmap, MOST_MEGAPIXELS } from "../../vision/image.ts";
import { checkSize, damaged, textAt, viewOf } from "./checks.ts";

const START_OF_SCAN = 0xda;
const LAST_READABLE_FRAME = 0xc2;
const ORIENTATION_TAG = 0x0112;

/** The segments that come before the pixels. */
function* segmentsOf(bytes: Uint8Array): Generator<[marker: number, content: Uint8Array]> {
  for (let at = 2; at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== START_OF_SCAN; ) {
    const padding = bytes[at + 1] === 0xff;
    const end = padding ? at + 1 : at + 2 + ((bytes[at + 2] << 8) | bytes[at + 3]);
    if (!padding) yield [bytes[at + 1], bytes.subarray(at + 4, end)];
    at = end;
  }
}

/** From the first directory of Exif's TIFF structure; 1 means upright. */
function orientationOf(tiff: Uint8Array): number {
  const view = viewOf(tiff);
  const little = textAt(tiff, 0, 2) === "II";
  const directory = tiff.length < 8 ? tiff.length : view.getUint32(4, little);
  if (directory + 2 > tiff.length) return 1;
  const end = Math.min(tiff.length, directory + 2 + 12 * view.getUint16(directory, little));
  for (let entry = directory + 2; entry + 12 <= end; entry += 12)
    if (view.getUint16(entry, little) === ORIENTATION_TAG) return view.getUint16(entry + 8, little);
  return 1;
}

function turnUpright(stored: Bitmap, orientation: number): Bitmap {
  if (orientation < 2 || orientation > 8) return stored;
  const transposed = orientation >= 5;
  const [fromRight, fromBottom] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const [width, height] = transposed ? [stored.height, stored.width] : [stored.width, stored.height];
  const data = new Uint8Array(stored.data.length);
  for (let row = 0, from = 0; row < stored.height; row++) {
    const y = fromBottom ? stored.height - 1 - row : row;
    for (let column = 0; column < stored.width; column++) {
      const x = fromRight ? stored.width - 1 - column : column;
      const to = 3 * (transposed ? x * width + y : y * width + x);
      for (let channel = 0; channel < 3; channel++) data[to + channel] = stored.data[from++];
    }
  }
  return { ...stored, width, height, data };
}

function checkFrame(name: string, marker: number, content: Uint8Array): void {
  checkSize(name, { width: (content[3] << 8) | content[4], height: (content[1] << 8) | content[2] });
  if (marker > LAST_READABLE_FRAME || content[0] !== 8)
    throw new InputError(`${name} is a lossless, 12-bit or arithmetic-coded JPEG. Save it as PNG.`);
}

export function decodeJpeg({ name, bytes }: InputFile): Bitmap {
  let orientation = 1;
  let colorTransform: boolean | undefined;
  for (const [marker, content] of segmentsOf(bytes)) {
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) checkFrame(name, marker, content);
    if (marker === 0xe1 && textAt(content, 0, 5) === "Exif\0") orientation = orientationOf(content.subarray(6));
    // Adobe's segment can say that the samples are RGB already, which jpeg-js overlooks.
    if (marker === 0xee && textAt(content, 0, 5) === "Adobe") colorTransform = content[11] !== 0;
  }
  try {
    const { width, height, data } = decode(bytes, {
      useTArray: true,
      formatAsRGBA: false,
      tolerantDecoding: false,
      colorTransform,
      maxResolutionInMP: MOST_MEGAPIXELS,
      maxMemoryUsageInMB: 25 * MOST_MEGAPIXELS,
    });
    return turnUpright({ width, height, channels: 3, maximum: 255, data }, orientation);
  } catch (error) {
    throw damaged(name, `its JPEG data cannot be decoded (${(error as Error).message})`);
  }
}
