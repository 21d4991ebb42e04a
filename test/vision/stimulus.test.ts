import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dot } from "../../src/numeric/elementary.ts";
import { normalCdf } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { fillNormal } from "../../src/numeric/ziggurat.ts";
import { receptiveFields } from "../../src/vision/channels.ts";
import { channelCrossCorrelation, runCrossCorrelation } from "../../src/vision/cross-correlation.ts";
import { retinalPair, stimulusAnaglyph, stimulusFrames } from "../../src/vision/frames.ts";
import { createCorrespondenceModel } from "../../src/vision/model.ts";
import { PATTERN_NAMES, PATTERNS, patternComponents } from "../../src/vision/patterns.ts";
import { createResponses, respond } from "../../src/vision/simple-cells.ts";
import { createSpectrum } from "../../src/vision/spectrum.ts";
import { makeStimulusPair } from "../../src/vision/stimulus.ts";

const meanSquare = (values) => dot(values, values) / values.length;
const largestGap = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

describe("patterns", () => {
  test("each has an RMS of 1, and its second image is the first shifted and signed", () => {
    const shift = fc.integer({ min: -40, max: 40 });
    const options = fc.record({
      pattern: fc.constantFrom(...PATTERN_NAMES),
      displacement: shift,
      vertical: shift,
      correlation: fc.constantFrom(1, -1),
    });
    fc.assert(
      fc.property(options, ({ displacement, vertical, correlation, pattern }) => {
        const [{ data }, second] = makeStimulusPair({ pattern, displacement, vertical, correlation, size: 64 });
        expect(meanSquare(data)).toBeCloseTo(1, 10);
        const moved = data.map(
          (_, i) => correlation * data[((((i >> 6) - vertical) & 63) << 6) + ((i - displacement) & 63)],
        );
        expect(largestGap(second.data, moved)).toBeLessThan(1e-10);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test("the 1-D bands hold 4 to 7 and 1 to 30 cycles", () => {
    const cycles = (name) => patternComponents(PATTERNS[name], 128).map(({ kx }) => kx);
    expect(cycles("narrow-1d")).toEqual([4, 5, 6, 7]);
    expect(cycles("broad-1d")).toEqual(Array.from({ length: 30 }, (_, i) => i + 1));
  });

  test("2-D noise has equal power in each octave, and keeps to its orientation band", () => {
    const components = patternComponents({ ...PATTERNS["broad-2d"], orientation: 60, orientationBandwidth: 40 }, 1024);
    const power = (from) =>
      components.reduce(
        (sum, { kx, ky, amplitude }) =>
          sum + (Math.floor(Math.log2(Math.hypot(kx, ky) / from)) === 0 ? amplitude ** 2 / 2 : 0),
        0,
      );
    for (const from of [16, 32, 64]) expect(power(from)).toBeCloseTo(1 / 5, 2);
    for (const { kx, ky } of components.filter((_, i) => i % 20 === 0))
      expect(Math.abs((Math.atan2(ky, kx) * 180) / Math.PI - 60)).toBeLessThanOrEqual(20);
  });

  test.each([0, 25])("a fractional shift of a grating at %d degrees is exact", (orientation) => {
    const [first, second] = makeStimulusPair({ pattern: "grating", orientation, displacement: 2.3 });
    const step = (2 * Math.PI * Math.cos((orientation * Math.PI) / 180)) / 32;
    // A sinusoid anywhere follows from two of its samples.
    const at = (x) => (first.data[0] * Math.sin(step * (1 - x)) + first.data[1] * Math.sin(step * x)) / Math.sin(step);
    expect(
      largestGap(
        second.data.subarray(0, 128),
        Array.from({ length: 128 }, (_, x) => at(x - 2.3)),
      ),
    ).toBeLessThan(1e-10);
  });

  test("an empty band and a partial correlation are refused", () => {
    expect(() => makeStimulusPair({ pattern: "narrow-1d", octaves: 0.01 })).toThrow(/Widen the band/);
    expect(() => makeStimulusPair({ correlation: 0.5 })).toThrow(/Give 1, or -1/);
  });
});

describe("noise", () => {
  test("the ziggurat's values are normal, out into the tails", () => {
    const values = new Float64Array(1e6);
    fillNormal(values, createRandom(1));
    for (const z of [-4, -3.7, -2, -0.5, 0, 0.1, 1, 3, 3.7]) {
      const expected = normalCdf(z);
      const share = values.reduce((count, value) => count + (value < z), 0) / values.length;
      expect(Math.abs(share - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / values.length));
    }
  });

  test("it is white, has the stated SD, and differs between the images", () => {
    const [first, second] = makeStimulusPair({ pattern: "grating", displacement: 0, noise: 0.5 });
    const difference = first.data.map((value, i) => value - second.data[i]);
    expect(meanSquare(difference)).toBeCloseTo(2 * 0.25, 1.6);
    for (const lag of [1, 128]) expect(Math.abs(dot(difference.subarray(lag), difference)) / 16384).toBeLessThan(0.015);
  });

  test("drawn only where the channels look, it gives each field the noise's own variance", () => {
    const { simpleCells, fillWithNoise } = createCorrespondenceModel();
    const [spectrum, responses, random] = [createSpectrum(128), createResponses(simpleCells), createRandom(2)];
    const variances = [0, 0, 0, 0];
    for (let draw = 0; draw < 300; draw++) {
      fillWithNoise(spectrum, 1, random);
      respond(simpleCells, spectrum, responses);
      for (const period of variances.keys())
        variances[period] += meanSquare(responses.subarray(972 * period, 972 * (period + 1))) / 300;
    }
    for (const [period, tolerance] of [0.02, 0.05, 0.1, 0.15].entries())
      expect(Math.abs(variances[period] - 1)).toBeLessThan(tolerance);
  });
});

describe("frames", () => {
  test("an anaglyph has the left image in red and the right in green and blue", () => {
    const images = makeStimulusPair();
    const [left, right] = stimulusFrames(images);
    expect(stimulusAnaglyph(images).data.every((byte, i) => byte === (i % 4 === 0 ? left : right).data[i])).toBe(true);
    expect(left.data).not.toEqual(right.data);
  });

  test("a window ignores exposure, stays inside the picture, and must hold something", () => {
    const [{ data }] = makeStimulusPair({ size: 256 });
    const picture = (gain, level) => ({ width: 256, height: 256, data: data.map((value) => level + gain * value) });
    const [first, second] = retinalPair([picture(20, 100), picture(5, 30)], 64, [256, 0]);
    expect(largestGap(first.data, second.data)).toBeLessThan(1e-10);
    expect(meanSquare(first.data)).toBeCloseTo(1, 10);
    const rise = (values, from) => (values[from + 1] - values[from]) / (values[from + 2] - values[from]);
    expect(rise(first.data, 0)).toBeCloseTo(rise(data, 192), 8);
    expect(() => retinalPair([picture(1, 9), picture(0, 9)])).toThrow(/second image is blank/);
  });
});

describe("cross-correlation", () => {
  const model = createCorrespondenceModel();

  test.each([
    [0, -12],
    [60, -28],
  ])("an inverted grating at %d degrees, shifted by 4, peaks at %d", (orientation, peak) => {
    const images = makeStimulusPair({ pattern: "grating", orientation, displacement: 4, correlation: -1 });
    const { channels, summed } = runCrossCorrelation(images, model);
    expect([channels[6 + orientation / 30].estimate, summed]).toEqual([peak, peak]);
  });

  test("it equals the sum over pixels of the two images filtered by the even field", () => {
    const small = createCorrespondenceModel({ size: 32, sites: 5, periods: [10], orientations: 3 });
    const images = makeStimulusPair({ pattern: "dots", size: 32, displacement: 3, noise: 1 });
    const moved = (data, x, y) => data.map((_, i) => data[((((i >> 5) + y) & 31) << 5) + ((i + x) & 31)]);
    const { even } = receptiveFields(small.channels[1], 32);
    const [first, second] = images.map(({ data }) => data.map((_, i) => dot(even.data, moved(data, i & 31, i >> 5))));
    const direct = (x, y) => dot(first, moved(second, x, y)) / Math.sqrt(dot(first, first) * dot(second, second));
    const { data } = channelCrossCorrelation(images, small.channels[1]);
    for (const [x, y] of [
      [3, 0],
      [-5, 2],
      [0, -7],
    ])
      expect(data[(16 + y) * 32 + 16 + x]).toBeCloseTo(direct(x, y), 10);
    expect(runCrossCorrelation(images, small).channels[1].row[16 - 5]).toBeCloseTo(direct(-5, 0), 10);
  });

  test("inversion makes the true peak a trough, and the false peaks share a sign but not a place", () => {
    const images = makeStimulusPair({ displacement: 8, correlation: -1 });
    for (const channel of model.channels)
      expect(channelCrossCorrelation(images, channel).data[64 * 128 + 72]).toBeCloseTo(-1, 10);
    const [upright, tilted, steep] = runCrossCorrelation(images, model)
      .channels.slice(6)
      .map(({ estimate }) => estimate);
    expect(upright).toBeLessThan(0);
    expect(tilted).toBeLessThan(upright);
    expect(steep).toBeLessThan(tilted);
  });
});
