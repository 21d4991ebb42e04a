// PNG by the W3C specification. fast-png only writes here: its reader inflates without limit, and misreads
// interlaced files of under 8 bits.
import { encode } from "fast-png";
import { Unzlib } from "fflate";
import type { InputFile } from "../../support/result.ts";
import type { Bitmap, GreyImage, RgbaImage, Size } from "../../vision/image.ts";
import { checkSize, damaged, textAt, viewOf } from "./checks.ts";

const PALETTE = 3;
const COLOUR_TYPES: Readonly<Record<number, { channels: number; depths: number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
/** First column, first row, column step and row step of each interlacing pass. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
/** Deflate expands at most 1,032-fold, so one slice cannot take more than about 34 MB. */
const SLICE_BYTES = 2 ** 15;

interface Header extends Size {
  depth: number;
  channels: number;
  indexed: boolean;
  passes: { left: number; top: number; across: number; down: number; rows: number; rowBytes: number }[];
}

/** The content of each chunk up to IEND, with its CRC checked. */
function* chunksOf({ name, bytes }: InputFile): Generator<[type: string, content: Uint8Array]> {
  const view = viewOf(bytes);
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
    return byte;
  });
  for (let start = 8; ; ) {
    const end = start + 12 > bytes.length ? bytes.length : start + 8 + view.getUint32(start);
    if (end + 4 > bytes.length) throw damaged(name, "it ends early");
    const type = textAt(bytes, start + 4, 4);
    if (type === "IEND") return;
    if (["IHDR", "PLTE", "tRNS", "IDAT"].includes(type)) {
      if (crc32(bytes.subarray(start + 4, end), table) !== view.getInt32(end))
        throw damaged(name, `the checksum of its ${type} chunk is wrong`);
      yield [type, bytes.subarray(start + 8, end)];
    }
    start = end + 4;
  }
}

function crc32(bytes: Uint8Array, table: Int32Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc;
}

function readHeader(name: string, content: Uint8Array | undefined): Header {
  if (content?.length !== 13) throw damaged(name, "it has no PNG header");
  const [width, height] = [viewOf(content).getUint32(0), viewOf(content).getUint32(4)];
  checkSize(name, { width, height });
  const [depth, colourType, compression, filtering, interlacing] = content.subarray(8);
  if (!COLOUR_TYPES[colourType]?.depths.includes(depth) || compression || filtering || interlacing > 1)
    throw damaged(name, `its header names no kind of PNG (colour type ${colourType}, ${depth} bits)`);
  const { channels } = COLOUR_TYPES[colourType];
  const passes = (interlacing ? ADAM7 : [[0, 0, 1, 1]])
    .filter(([left, top]) => left < width && top < height)
    .map(([left, top, across, down]) => {
      const rowBytes = Math.ceil((Math.ceil((width - left) / across) * channels * depth) / 8);
      return { left, top, across, down, rows: Math.ceil((height - top) / down), rowBytes };
    });
  return { width, height, depth, channels, indexed: colourType === PALETTE, passes };
}

/** Inflates the pixel data, and keeps the other chunks by type. */
function unpack(file: InputFile): { header: Header; rows: Uint8Array; others: Map<string, Uint8Array> } {
  const chunks = chunksOf(file);
  const header = readHeader(file.name, chunks.next().value?.[1]);
  const rows = new Uint8Array(header.passes.reduce((sum, pass) => sum + pass.rows * (pass.rowBytes + 1), 0));
  const others = new Map<string, Uint8Array>();
  let filled = 0;
  const inflater = new Unzlib((part) => {
    rows.set(part, filled);
    filled += part.length;
  });
  const inflate = (slice: Uint8Array, last = false): void => {
    try {
      inflater.push(slice, last);
    } catch {
      throw damaged(file.name, "its compressed pixels do not unpack to the stated size");
    }
  };
  for (const [type, content] of chunks) {
    if (type !== "IDAT") others.set(type, content);
    else for (let at = 0; at < content.length; at += SLICE_BYTES) inflate(content.subarray(at, at + SLICE_BYTES));
  }
  inflate(new Uint8Array(0), true);
  if (filled < rows.length) throw damaged(file.name, "some of its pixels are missing");
  return { header, rows, others };
}

function paeth(left: number, above: number, corner: number): number {
  const fromLeft = Math.abs(above - corner);
  const fromAbove = Math.abs(left - corner);
  const fromCorner = Math.abs(left + above - 2 * corner);
  if (fromLeft <= fromAbove && fromLeft <= fromCorner) return left;
  return fromAbove <= fromCorner ? above : corner;
}

function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  for (let at = 0; filter > 0 && at < row.length; at++) {
    const left = at < step ? 0 : row[at - step];
    if (filter === 4) row[at] += paeth(left, above[at], at < step ? 0 : above[at - step]);
    else row[at] += filter === 1 ? left : filter === 2 ? above[at] : (left + above[at]) >> 1;
  }
}

function sampleAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 16) return (row[2 * index] << 8) | row[2 * index + 1];
  const bit = index * depth;
  return (row[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

function readSamples(name: string, { width, height, depth, channels, passes }: Header, rows: Uint8Array): Bitmap {
  const data = new (depth === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  let start = 0;
  for (const { left, top, across, down, rowBytes } of passes) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = top; y < height; y += down, start += rowBytes + 1) {
      if (rows[start] > 4) throw damaged(name, `row ${y + 1} has the unknown filter ${rows[start]}`);
      const row = rows.subarray(start + 1, start + 1 + rowBytes);
      unfilter(rows[start], row, above, Math.ceil((channels * depth) / 8));
      above = row;
      if (depth === 8 && across === 1) data.set(row, y * width * channels);
      else
        for (let x = left, index = 0; x < width; x += across)
          for (let channel = 0; channel < channels; channel++)
            data[(y * width + x) * channels + channel] = sampleAt(row, index++, depth);
    }
  }
  return { width, height, channels, maximum: 2 ** depth - 1, data };
}

export function decodePng(file: InputFile): Bitmap {
  const { header, rows, others } = unpack(file);
  const samples = readSamples(file.name, header, rows);
  if (!header.indexed) return samples;
  const [palette = [], alpha = []] = [others.get("PLTE"), others.get("tRNS")];
  const data = new Uint8Array(4 * samples.data.length);
  for (let pixel = 0; pixel < samples.data.length; pixel++) {
    const index = samples.data[pixel];
    if (3 * index + 3 > palette.length) throw damaged(file.name, `its palette has no colour ${index}`);
    for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = palette[3 * index + channel];
    data[4 * pixel + 3] = index < alpha.length ? alpha[index] : 255;
  }
  return { ...samples, channels: 4, maximum: 255, data };
}

/** An 8-bit PNG file. Grey levels are rounded, and clipped to 0-255. */
export function encodePng(image: RgbaImage | GreyImage): Uint8Array {
  const { width, height, data } = image;
  if (data instanceof Uint8Array) return encode({ width, height, data, channels: 4 });
  return encode({ width, height, data: new Uint8ClampedArray(data), channels: 1 });
}
