import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../src/numeric/random.ts";
import { estimateDisparity } from "../../src/vision/dense/disparity.ts";
import { boxMean, meanOf } from "../../src/vision/dense/filters.ts";
import { estimateFlow } from "../../src/vision/dense/flow.ts";
import { mapErrors, scoreMap } from "../../src/vision/dense/score.ts";
import { box, disc, motionScene, render, stereoScene, texture } from "../support/scene.ts";

const image = (width, height, at) => ({
  width,
  height,
  data: Float32Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width))),
});
const mapped = (source, change) => ({ ...source, data: source.data.map(change) });
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const stereoScore = (map, { disparity, visible }) =>
  scoreMap(mapErrors([map.disparity], [disparity], visible), map.confidence);
const flowScore = (map, { u, v, visible }) => scoreMap(mapErrors([map.u, map.v], [u, v], visible), map.confidence);

describe("disparity", () => {
  const scene = stereoScene(240, 180, { seed: 2 });

  test("recovers a simulated scene, finds its range, and knows where it errs", () => {
    const map = estimateDisparity(scene.first, scene.second);
    const score = stereoScore(map, scene);
    expect(score.bad1).toBeLessThan(2);
    expect(score.bad1Confident).toBeLessThan(score.bad1 / 2);
    expect(map.maxDisparity).toBeGreaterThanOrEqual(0.11 * 240);
    expect(map.warnings).toEqual([]);
    const hidden = map.confidence.data.filter((_, at) => scene.visible.data[at] === 0);
    expect(meanOf({ data: hidden })).toBeLessThan(0.6);
  });

  test("measures any uniform shift, of either sign, to a tenth of a pixel", () => {
    const property = fc.property(fc.integer({ min: -90, max: 90 }), fc.nat(1000), (tenths, seed) => {
      const plane = render(96, 48, [{ paint: texture(seed), u: [-tenths / 10] }]);
      const map = estimateDisparity(plane.first, plane.second, { minDisparity: -30, maxDisparity: 30 });
      expect(stereoScore(map, plane).meanError).toBeLessThan(0.1);
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test("ignores a difference in exposure", () => {
    const maps = [scene.second, mapped(scene.second, (level) => level / 4 + 16)].map((right) =>
      estimateDisparity(scene.first, right, { maxDisparity: 31 }),
    );
    expect(scoreMap(mapErrors([maps[0].disparity], [maps[1].disparity]), maps[0].confidence).meanError).toBeLessThan(
      0.01,
    );
  });

  test("solves a random-dot stereogram, and doubts an anti-correlated one", () => {
    const dots = (seed) => {
      const random = createRandom(seed);
      const levels = Array.from({ length: 200 * 120 }, () => (random.normal() > 0 ? 255 : 0));
      return (x, y) => levels[y * 200 + x];
    };
    const stereogram = render(120, 120, [
      { paint: dots(1), u: [-2] },
      { paint: dots(2), covers: box(40, 30, 90, 90), u: [-8] },
    ]);
    expect(stereoScore(estimateDisparity(stereogram.first, stereogram.second), stereogram).bad1).toBeLessThan(1);
    const inverted = mapped(stereogram.second, (level) => 255 - level);
    expect(codes(estimateDisparity(stereogram.first, inverted))).toContain("low-confidence");
  });

  test("warns of a narrow range and of swapped views", () => {
    expect(codes(estimateDisparity(scene.first, scene.second, { maxDisparity: 12 }))).toContain("range-too-narrow");
    expect(codes(estimateDisparity(scene.second, scene.first))).toEqual(["views-swapped"]);
  });

  test.each([
    [{ maxDisparity: 240 }, /240 pixels wide/],
    [{ maxDisparity: 0 }, /must be above/],
    [{ minDisparity: 9, maxDisparity: 3 }, /must be above/],
    [{ maxDisparity: 7.5 }, /whole numbers/],
  ])("refuses the range %o", (range, message) => {
    expect(() => estimateDisparity(scene.first, scene.second, range)).toThrow(message);
  });

  test("refuses horizontal stripes", () => {
    const stripes = image(32, 32, (_, y) => y % 5);
    expect(() => estimateDisparity(stripes, stripes)).toThrow(/does not vary along its rows/);
  });
});

describe("flow", () => {
  const scene = motionScene(200, 150, { seed: 2 });

  test("recovers expansion, translation and rotation", () => {
    const map = estimateFlow(scene.first, scene.second);
    const score = flowScore(map, scene);
    expect(score.meanError).toBeLessThan(0.2);
    expect(score.bad1Confident).toBeLessThan(score.bad1 / 2);
    expect(map.warnings).toEqual([]);
  });

  test("measures any uniform shift to a tenth of a pixel", () => {
    const tenths = fc.integer({ min: -120, max: 120 });
    const property = fc.property(tenths, tenths, (across, down) => {
      const plane = render(96, 80, [{ paint: texture(3), u: [across / 10], v: [down / 10] }]);
      expect(flowScore(estimateFlow(plane.first, plane.second), plane).meanError).toBeLessThan(0.1);
    });
    fc.assert(property, { seed: 1, numRuns: 6 });
  });

  test("refuses a strip whose search would take gigabytes", () => {
    const strip = image(60_000, 16, (x, y) => (x * x + y) % 251);
    expect(() => estimateFlow(strip, strip)).toThrow(/too long and low/);
  });

  test("warns of a narrow range, and refuses an impossible one", () => {
    const { first, second } = render(96, 80, [{ paint: texture(3), u: [15] }]);
    expect(codes(estimateFlow(first, second, { maxDisplacement: 3 }))).toContain("range-too-narrow");
    for (const maxDisplacement of [0, 96, 1.5])
      expect(() => estimateFlow(first, second, { maxDisplacement })).toThrow(/from 1 to 95/);
  });
});

describe.each([
  ["disparity", estimateDisparity],
  ["flow", estimateFlow],
])("%s of awkward images", (_, estimate) => {
  const textured = image(64, 48, texture(1));

  test("a blank background has low confidence, and the object on it high", () => {
    const layers = [
      { paint: () => 128, u: [0] },
      { paint: texture(1), covers: disc(50, 50, 25), u: [-4] },
    ];
    const { first, second } = render(100, 100, layers, { noise: 0 });
    const { data } = estimate(first, second).confidence;
    expect(data[50 * 100 + 50]).toBeGreaterThan(0.9);
    expect(data[8 * 100 + 50]).toBeLessThan(0.5);
  });

  test("a grating comes with a warning that names its period", () => {
    const [first, second] = [0, 2].map((shift) => image(96, 64, (x) => Math.sin((2 * Math.PI * (x + shift)) / 12)));
    const { warnings } = estimate(first, second, { maxDisparity: 20, maxDisplacement: 10 });
    expect(warnings.find(({ code }) => code === "repeating-pattern").message).toContain("every 12 px");
  });

  test("unrelated images have low confidence", () => {
    expect(codes(estimate(textured, image(64, 48, texture(2))))).toContain("low-confidence");
  });

  test("every size gives finite values and probabilities", () => {
    const side = fc.integer({ min: 16, max: 70 });
    const property = fc.property(side, side, fc.boolean(), (width, height, related) => {
      const map = estimate(image(width, height, texture(1)), image(width, height, texture(related ? 1 : 2)));
      const planes = map.disparity ? [map.disparity] : [map.u, map.v];
      expect(planes.every(({ data }) => data.length === width * height && data.every(Number.isFinite))).toBe(true);
      expect(map.confidence.data.every((value) => value >= 0 && value <= 1)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });

  test.each([
    ["unequal sizes", image(60, 48, texture(1)), /64 x 48 pixels but .* is 60 x 48/],
    ["a blank image", image(64, 48, () => 7), /is blank/],
    ["a missing value", mapped(textured, (level, at) => (at === 9 ? Number.NaN : level)), /must be finite/],
  ])("refuses %s", (_, other, message) => {
    expect(() => estimate(textured, other)).toThrow(message);
  });

  test("refuses images that are too small or too large", () => {
    const tiny = image(15, 40, texture(1));
    expect(() => estimate(tiny, tiny)).toThrow(/16 or more a side/);
    const huge = { width: 6000, height: 5000, data: new Float32Array(0) };
    expect(() => estimate(huge, huge)).toThrow(/megapixels/);
  });
});

describe("scores", () => {
  const row = (...values) => image(values.length, 1, (x) => values[x]);

  test("endpoint errors leave out unknown and masked pixels", () => {
    const errors = mapErrors([row(3, 0, 0), row(4, 0, 0)], [row(0, Infinity, 0), row(0, 0, 0)], row(255, 255, 128));
    expect([...errors.data]).toEqual([5, Number.NaN, Number.NaN]);
  });

  test("match a count by hand, with tied confidences sharing their errors", () => {
    const score = scoreMap(row(0, 0.75, 1, 1.5, 3, Number.NaN), row(1, 0.75, 0.75, 0.5, 0, 1));
    expect(score).toMatchObject({
      pixels: 5,
      meanError: 1.25,
      badHalf: 80,
      bad1: 40,
      bad2: 20,
      bad1Expected: 40,
      bad1Confident: 25,
    });
    for (const share of scoreMap(row(0, 0, 0, 9), row(0.5, 0.5, 0.5, 0.5)).bad1ByConfidence)
      expect(share).toBeCloseTo(25, 9);
  });
});

test("box means by running sums equal direct sums", () => {
  const source = image(7, 5, (x, y) => (x * 31 + y * 17) % 11);
  const at = (x, y) => source.data[Math.min(Math.max(y, 0), 4) * 7 + Math.min(Math.max(x, 0), 6)];
  const direct = image(7, 5, (x, y) => meanOf(image(5, 5, (across, down) => at(x + across - 2, y + down - 2))));
  expect([...boxMean(source, 2)]).toEqual([...direct.data].map((value) => expect.closeTo(value, 5)));
});
