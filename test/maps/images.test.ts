import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeBitmap, decodeImage } from "../../src/data/images/decode.ts";
import { decodeFlo, encodeFlo } from "../../src/data/images/flo.ts";
import { decodePfm, encodePfm } from "../../src/data/images/netpbm.ts";
import { encodePng } from "../../src/data/images/png.ts";
import { decodeDisparityTruth, decodeFlowTruth } from "../../src/data/images/truth.ts";
import { InputError } from "../../src/support/errors.ts";
import { writePng } from "./png-writer.ts";

const FIXTURES = new URL("../fixtures/images/", import.meta.url);
const file = (...parts) => ({
  name: "picture",
  bytes: Buffer.concat(parts.map((part) => Buffer.from(part, "latin1"))),
});
const fixture = (name) => file(readFileSync(new URL(name, FIXTURES)));
const plane = (width, height, values) => ({ width, height, data: Float32Array.from(values) });
const grid = (width, height, at) =>
  Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));

describe("PNG", () => {
  const kinds = [
    [0, 1, [1, 2, 4, 8, 16]],
    [2, 3, [8, 16]],
    [4, 2, [8, 16]],
    [6, 4, [8, 16]],
  ];
  const cases = kinds.flatMap(([type, channels, depths]) => depths.map((depth) => ({ type, channels, depth })));

  test.each(cases)("reads colour type $type at $depth bits, plain and interlaced", ({ type, channels, depth }) => {
    const pixel = (x, y) =>
      Array.from({ length: channels }, (_, c) => (x * x * 7919 + y * 10_007 + x * y + c * 331) % 2 ** depth);
    for (const [width, height] of [
      [1, 1],
      [3, 2],
      [13, 11],
    ]) {
      for (const interlaced of [false, true]) {
        const bitmap = decodeBitmap(file(writePng({ width, height, type, depth, interlaced }, pixel)));
        expect(bitmap).toMatchObject({ width, height, channels, maximum: 2 ** depth - 1 });
        expect([...bitmap.data]).toEqual(grid(width, height, pixel).flat());
      }
    }
  });

  test.each([2, 4, 8])("looks up a %i-bit palette, with its transparency seen against black", (depth) => {
    const extra = { PLTE: [200, 200, 200, 100, 0, 0, 0, 100, 0, 0, 0, 100], tRNS: [51] };
    const { data } = decodeImage(file(writePng({ width: 4, height: 1, type: 3, depth, extra }, (x) => [x])));
    expect(data).toEqual(Float32Array.of(40, 29.9, 58.7, 11.4));
  });

  test("keeps the precision of 16 bits", () => {
    const { data } = decodeImage(
      file(writePng({ width: 3, height: 1, type: 0, depth: 16 }, (x) => [[1, 257, 65_535][x]])),
    );
    expect(data).toEqual(Float32Array.of(1 / 257, 1, 255));
  });

  test("reads back what it writes", () => {
    expect([...decodeImage(file(encodePng(plane(2, 2, [-5, 10.4, 200, 300])))).data]).toEqual([0, 10, 200, 255]);
  });

  test("refuses pixel data that unpack to more or less than the stated size", () => {
    const withBytes = (count) => file(writePng({ width: 4, height: 4, type: 0, depth: 8, raw: Buffer.alloc(count) }));
    expect(() => decodeImage(withBytes(5e6))).toThrow(/stated size/);
    expect(() => decodeImage(withBytes(19))).toThrow(/missing/);
  });
});

test.each(readdirSync(FIXTURES))("JPEG %s gives the upright picture", (name) => {
  const image = decodeImage(fixture(name));
  const luma = grid(24, 16, (x, y) => 0.299 * 10 * x + 0.587 * 15 * y + 0.114 * (200 - 4 * x - 5 * y));
  expect(image).toMatchObject({ width: 24, height: 16 });
  expect(Math.max(...luma.map((level, at) => Math.abs(level - image.data[at])))).toBeLessThan(4);
});

test.each([
  ["binary", "P5\n2 2\n255\n\x00\x33\x66\xff"],
  ["plain, with comments and CRLF", "P2\r\n# by GIMP\r\n2 2 # size\r\n5\r\n0 1\r\n2   5"],
  ["16-bit", "P5 2 2 65535\n\x00\x00\x33\x33\x66\x66\xff\xff"],
  ["binary, with CRLF", "P5\r\n2 2\r\n255\r\n\x00\x33\x66\xff"],
  ["colour", "P3 2 2 5 0 0 0 1 1 1 2 2 2 5 5 5\n"],
])("Netpbm, %s", (_, text) => {
  expect(decodeImage(file(text))).toEqual(plane(2, 2, [0, 51, 102, 255]));
});

describe("maps", () => {
  const [ONE, TWO] = ["\x00\x00\x80\x3f", "\x00\x00\x00\x40"];

  test("PFM has its bottom row first, in the byte order of its scale's sign", () => {
    expect(Buffer.from(encodePfm(plane(1, 2, [1, 2])))).toEqual(file("Pf\n1 2\n-1.0\n", TWO, ONE).bytes);
    expect(decodePfm(file("Pf\n1 2\n1.0\n\x40\x00\x00\x00\x3f\x80\x00\x00"))).toEqual([plane(1, 2, [1, 2])]);
  });

  test(".flo interleaves u and v, and marks unknown flow with huge values", () => {
    expect(Buffer.from(encodeFlo(plane(1, 1, [1]), plane(1, 1, [2])))).toEqual(
      file("PIEH\x01\0\0\0\x01\0\0\0", ONE, TWO).bytes,
    );
    expect(decodeFlo(file(encodeFlo(plane(1, 1, [1.7e9]), plane(1, 1, [2]))))[0].data[0]).toBe(Infinity);
  });

  test("both survive a round trip", () => {
    const values = fc.array(fc.float({ min: -1e6, max: 1e6, noNaN: true }), { minLength: 6, maxLength: 6 });
    const property = fc.property(values, values, (first, second) => {
      const [u, v] = [plane(3, 2, first), plane(3, 2, second)];
      expect(decodePfm(file(encodePfm(u)))).toEqual([u]);
      expect(decodeFlo(file(encodeFlo(u, v)))).toEqual([u, v]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("whole-number truth needs its scale, and 0 is unknown", () => {
    const png = file(writePng({ width: 2, height: 1, type: 0, depth: 16 }, (x) => [640 * x]));
    expect([...decodeDisparityTruth(png, 256).data]).toEqual([Infinity, 2.5]);
    expect(() => decodeDisparityTruth(png)).toThrow(/--truth-scale/);
    expect(() => decodeDisparityTruth(fixture("simulated-baseline.jpg"), 1)).toThrow(/in colour/);
  });

  test("flow truth comes from KITTI's PNG or from two planes, but not one", () => {
    const png = file(writePng({ width: 2, height: 1, type: 2, depth: 16 }, (x) => [32_768 + 96, 32_768 - 64, x]));
    expect(decodeFlowTruth([png])).toEqual([plane(2, 1, [Infinity, 1.5]), plane(2, 1, [Infinity, -1])]);
    const [u, v] = [plane(1, 1, [1]), plane(1, 1, [2])];
    expect(decodeFlowTruth([u, v].map((map) => file(encodePfm(map))))).toEqual([u, v]);
    expect(() => decodeFlowTruth([file(encodePfm(u))])).toThrow(/two components/);
  });
});

describe("bad files", () => {
  const hugeJpeg = "\xff\xd8\xff\xc0\x00\x0b\x08\xff\xff\xff\xff\x01\x01\x11\x00";

  test.each([
    ["PNG", decodeImage, writePng({ width: 9000, height: 9000, type: 6, depth: 16, raw: Buffer.alloc(1) })],
    ["JPEG", decodeImage, hugeJpeg],
    ["PGM", decodeImage, "P5 9000 9000 255\n"],
    ["PFM", decodePfm, "Pf 1e9 1 -1\n"],
    [".flo", decodeFlo, "PIEH\xff\xff\xff\x7f\xff\xff\xff\x7f"],
  ])("an oversized %s is refused from its header", (_, decode, bytes) => {
    expect(() => decode(file(bytes))).toThrow(/over the limit of 25 megapixels/);
  });

  test.each(["baseline", "progressive"])("a %s JPEG that is cut short is refused", (kind) => {
    const { bytes } = fixture(`simulated-${kind}.jpg`);
    for (let length = 2; length < bytes.length - 2; length += 7)
      expect(() => decodeImage(file(bytes.subarray(0, length))), `${length} bytes`).toThrow(/damaged or incomplete/);
  });

  test("empty files and other formats are named as such", () => {
    expect(() => decodeImage(file(""))).toThrow("picture is empty");
    expect(() => decodeImage(file("GIF89a"))).toThrow(/not a PNG, JPEG, PGM or PPM/);
  });

  const ramp = plane(3, 2, [1, 2, 3, 4, 5, 6]);
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("0199-.e# \n")));
  const edit = fc.record({ at: fc.nat(), removed: fc.nat(4), added: fc.array(byte, { maxLength: 5 }) });

  test.each([
    ["PFM", decodePfm, encodePfm(ramp)],
    [".flo", decodeFlo, encodeFlo(ramp, ramp)],
    ["binary PGM", decodeImage, "P5\n3 2\n255\nabcdef"],
    ["plain PGM", decodeImage, "P2\n# note\n3 2\n999\n1 20 300 4 50 600\n"],
    ["PNG", decodeImage, encodePng(ramp)],
  ])("a damaged %s gives an InputError or an image no larger than its bytes allow", (_, decode, sound) => {
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const bytes = [...file(sound).bytes];
      for (const { at, removed, added } of edits) bytes.splice(at % (bytes.length + 1), removed, ...added);
      try {
        const images = [decode(file(bytes))].flat();
        return images.every(({ width, height, data }) => data.length === width * height && data.length <= bytes.length);
      } catch (error) {
        return error instanceof InputError && error.message.startsWith("picture ");
      }
    });
    expect(fc.check(property, { seed: 1, numRuns: 2000 }).counterexample).toBeNull();
  });
});
