// PGM and PPM, binary and plain, and their floating-point relative PFM.
import type { InputFile } from "../../support/result.ts";
import { type Bitmap, createGreyImage, type GreyImage, type Size } from "../../vision/image.ts";
import { checkSize, damaged, textAt, viewOf } from "./checks.ts";

const LONGEST_NUMBER = 40;
const [LINE_FEED, CARRIAGE_RETURN, SPACE, HASH] = [10, 13, 32, 35];

interface Cursor extends InputFile {
  at: number;
}

/** The next number, past white space and comments. */
function nextNumber(cursor: Cursor): number {
  const { name, bytes } = cursor;
  let start = cursor.at;
  for (let comment = false; start < bytes.length; start++) {
    comment = bytes[start] === HASH || (comment && bytes[start] !== LINE_FEED && bytes[start] !== CARRIAGE_RETURN);
    if (!comment && bytes[start] > SPACE) break;
  }
  let end = start;
  while (end - start < LONGEST_NUMBER && bytes[end] > SPACE && bytes[end] !== HASH) end++;
  if (end === start) throw damaged(name, "it ends early");
  const text = textAt(bytes, start, end - start);
  if (!Number.isFinite(Number(text))) throw damaged(name, `${JSON.stringify(text)} stands where a number should`);
  cursor.at = end;
  return Number(text);
}

function readHeader(file: InputFile): Size & { range: number; cursor: Cursor } {
  const cursor = { ...file, at: 2 };
  const [width, height, range] = [nextNumber(cursor), nextNumber(cursor), nextNumber(cursor)];
  if (!Number.isInteger(width) || !Number.isInteger(height)) throw damaged(file.name, "its size is not a whole number");
  checkSize(file.name, { width, height });
  return { width, height, range, cursor };
}

function binaryBody({ name, bytes, at }: Cursor, length: number): DataView {
  // One byte of white space ends the header; programs on Windows write two, which the length reveals.
  const windows = textAt(bytes, at, 2) === "\r\n" && bytes.length >= at + 2 + length;
  const start = at + (windows ? 2 : 1);
  if (start + length > bytes.length) throw damaged(name, "some of its pixels are missing");
  return viewOf(bytes.subarray(start));
}

export function decodeNetpbm(file: InputFile): Bitmap {
  const kind = textAt(file.bytes, 0, 2);
  const { width, height, range: maximum, cursor } = readHeader(file);
  if (!Number.isInteger(maximum) || maximum < 1 || maximum > 65_535)
    throw damaged(file.name, `its white level is ${maximum}, outside 1 to 65535`);
  const channels = kind === "P3" || kind === "P6" ? 3 : 1;
  const [plain, wide, count] = [kind === "P2" || kind === "P3", maximum > 255, width * height * channels];
  const body = binaryBody(cursor, wide && !plain ? 2 * count : count);
  const data = new (wide ? Uint16Array : Uint8Array)(count);
  for (let index = 0; index < count; index++) {
    const sample = plain ? nextNumber(cursor) : wide ? body.getUint16(2 * index) : body.getUint8(index);
    data[index] = sample;
    if (data[index] !== sample || sample > maximum)
      throw damaged(file.name, `sample ${index + 1} is ${sample}, not a whole number from 0 to ${maximum}`);
  }
  return { width, height, channels, maximum, data };
}

/** The one or three planes of a PFM file, of either byte order. Only the sign of its scale is used. */
export function decodePfm(file: InputFile): GreyImage[] {
  const kind = textAt(file.bytes, 0, 2);
  if (kind !== "Pf" && kind !== "PF") throw damaged(file.name, 'it does not start with "Pf", as a PFM file does');
  const { width, height, range, cursor } = readHeader(file);
  if (range === 0) throw damaged(file.name, "its scale is 0, which leaves the byte order unknown");
  const channels = kind === "PF" ? 3 : 1;
  const body = binaryBody(cursor, 4 * width * height * channels);
  return Array.from({ length: channels }, (_, channel) => {
    const plane = createGreyImage(width, height);
    for (let y = height - 1, at = 4 * channel; y >= 0; y--)
      for (let x = 0; x < width; x++, at += 4 * channels) plane.data[y * width + x] = body.getFloat32(at, range < 0);
    return plane;
  });
}

/** A one-plane PFM file: little-endian, bottom row first. */
export function encodePfm({ width, height, data }: GreyImage): Uint8Array {
  const header = new TextEncoder().encode(`Pf\n${width} ${height}\n-1.0\n`);
  const bytes = new Uint8Array(header.length + 4 * data.length);
  bytes.set(header);
  const view = viewOf(bytes);
  for (let y = height - 1, at = header.length; y >= 0; y--)
    for (let x = 0; x < width; x++, at += 4) view.setFloat32(at, data[y * width + x], true);
  return bytes;
}
