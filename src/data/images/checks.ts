import { InputError } from "../../support/errors.ts";
import { formatSize, MOST_MEGAPIXELS, type Size } from "../../vision/image.ts";

const LONGEST_SIDE = 65_535;

export function damaged(name: string, fault: string): InputError {
  return new InputError(`${name} is damaged or incomplete: ${fault}. Copy or export it again.`);
}

/** Every reader calls this on the size in the header, before it allocates anything. */
export function checkSize(name: string, size: Size): void {
  const { width, height } = size;
  if (!(width >= 1 && height >= 1)) throw damaged(name, `its size is given as ${formatSize(size)}`);
  if (width * height > MOST_MEGAPIXELS * 1e6 || Math.max(width, height) > LONGEST_SIDE) {
    throw new InputError(
      `${name} is ${formatSize(size)} pixels, over the limit of ${MOST_MEGAPIXELS} megapixels and ${LONGEST_SIDE} a side. Scale it down or crop it.`,
    );
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** One character for each byte, so that positions in the text are positions in the file. */
export function textAt(bytes: Uint8Array, start: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(start, start + length));
}
