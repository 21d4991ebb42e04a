// Writes every kind of PNG that the specification allows, independently of the reader.
import { crc32, deflateSync } from "node:zlib";

const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const PASS_OF_PIXEL = ["16462646", "77777777", "56565656", "77777777", "36463646", "77777777", "56565656", "77777777"];

function chunk(type, content) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(content)]);
  const [length, check] = [Buffer.alloc(4), Buffer.alloc(4)];
  length.writeUInt32BE(content.length);
  check.writeUInt32BE(crc32(body));
  return Buffer.concat([length, body, check]);
}

function pack(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, "0")).join("");
  return bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2));
}

function filtered(row, above, step, kind) {
  return row.map((byte, at) => {
    const [a, b, c] = [row[at - step] ?? 0, above[at] ?? 0, above[at - step] ?? 0];
    const nearest = [a, b, c].sort((p, q) => Math.abs(a + b - c - p) - Math.abs(a + b - c - q))[0];
    return (byte - [0, a, b, Math.floor((a + b) / 2), nearest][kind]) & 255;
  });
}

/** `pixel(x, y)` gives the samples of one pixel. Rows use the five filters in turn. */
export function writePng({ width, height, type, depth, interlaced = false, extra = {}, raw }, pixel) {
  const range = (count) => Array.from({ length: count }, (_, index) => index);
  const data = [];
  for (const pass of raw ? [] : interlaced ? "1234567" : "*") {
    let above = [];
    for (const y of range(height)) {
      const columns = range(width).filter((x) => pass === "*" || PASS_OF_PIXEL[y % 8][x % 8] === pass);
      if (columns.length === 0) continue;
      const row = pack(
        columns.flatMap((x) => pixel(x, y)),
        depth,
      );
      data.push(y % 5, ...filtered(row, above, Math.ceil((CHANNELS[type] * depth) / 8), y % 5));
      above = row;
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, type, 0, 0, +interlaced]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const packed = deflateSync(raw ?? Buffer.from(data));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    ...Object.entries(extra).map(([name, content]) => chunk(name, content)),
    chunk("IDAT", packed.subarray(0, 5)),
    chunk("IDAT", packed.subarray(5)),
    chunk("IEND", []),
  ]);
}
