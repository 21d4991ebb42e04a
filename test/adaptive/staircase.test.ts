import { mean } from "d3-array";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createStaircase, resumeStaircase } from "../../src/inference/adaptive/staircase.ts";
import { normalCdf, normalQuantile } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";

function follow(settings, responses) {
  const staircase = createStaircase(settings);
  for (const response of responses) staircase.record(Number(response));
  return { staircase, levels: [...staircase.toJSON().trials.map(({ level }) => level), staircase.next()] };
}

test("two-down one-up, with a step that shrinks at the first reversal", () => {
  const { staircase, levels } = follow({ start: 10, step: [4, 1], reversals: 5 }, "11110101111011");
  expect(levels).toEqual([10, 10, 6, 6, 2, 3, 3, 4, 4, 3, 3, 2, 3, 3, 2]);
  expect(staircase.result()).toMatchObject({ reversals: [2, 4, 2, 3], threshold: 2.5, warnings: [] });
  expect(staircase.finished).toBe(false);
  staircase.record(false);
  expect(staircase.finished).toBe(true);
});

test("log steps multiply, and give a geometric mean", () => {
  const { staircase, levels } = follow({ start: 1, step: 1, down: 1, scale: "log" }, "11010");
  expect(levels).toEqual([1, 0.1, 0.01, 0.1, 0.01, 0.1]);
  expect(staircase.result().threshold).toBeCloseTo(10 ** -1.5, 14);
});

test("levels gather no rounding error", () => {
  expect(follow({ start: 0.3, step: 0.1, down: 1 }, "1111").levels).toEqual([0.3, 0.2, 0.1, 0, -0.1]);
});

test.each([
  [{ down: 1 }, 0.5],
  [{ down: 2 }, Math.SQRT1_2],
  [{ down: 3 }, 0.5 ** (1 / 3)],
  [{ down: 1, up: 2 }, 1 - Math.SQRT1_2],
  [{ down: 1, upRatio: 3 }, 0.75],
  [{ down: 2, up: 2 }, 0.5],
  [{ down: 3, up: 2 }, undefined],
])("%o settles at its target", (rule, closedForm) => {
  const staircase = createStaircase({ start: 0, step: 0.02, reversals: 1e6, trials: 60_000, ...rule });
  const random = createRandom(1);
  while (!staircase.finished) staircase.record(random.uniform() < normalCdf(staircase.next()));
  const { target, threshold, reversals } = staircase.result();
  if (closedForm) expect(target).toBeCloseTo(closedForm, 12);
  expect(Math.abs(threshold - normalQuantile(target))).toBeLessThan(0.03);
  expect(threshold).toBeCloseTo(mean(reversals), 2);
});

test("a run that stays at the end of its range stops, with no threshold", () => {
  const { staircase, levels } = follow({ start: 1, step: 1, range: [0, 2], trials: 4 }, "0000");
  expect([levels, staircase.finished]).toEqual([[1, 2, 2, 2, 2], true]);
  expect(staircase.result()).toMatchObject({ threshold: null, warnings: [{ code: "too-few-reversals" }] });
});

test("reversals against the end of the range bring a warning", () => {
  const { staircase } = follow({ start: 1, step: 1, down: 1, range: [0, 2] }, "0010010010");
  expect(staircase.result().warnings).toMatchObject([{ code: "range-reached" }]);
});

test("a reload at any trial changes nothing", () => {
  const settings = { start: 0.5, step: [0.3, 0.1], down: 3, up: 2, scale: "log", range: [0.1, 1] };
  const property = fc.property(fc.array(fc.boolean(), { maxLength: 60, size: "max" }), (responses) => {
    let reloaded = createStaircase(settings);
    for (const response of responses) {
      reloaded = resumeStaircase(JSON.stringify(reloaded));
      reloaded.record(response);
    }
    const { staircase } = follow(settings, responses);
    expect([reloaded.toJSON(), reloaded.result()]).toEqual([staircase.toJSON(), staircase.result()]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  [{ step: 0 }, /step/],
  [{ step: [] }, /step/],
  [{ start: Number.NaN }, /start/],
  [{ down: 1.5 }, /down.*1\.5/],
  [{ range: [2, 3] }, /hold the start/],
  [{ scale: "log", start: 0 }, /above 0/],
  [{ step: [4, 2, 1], reversals: 4 }, /Use 5 or more/],
  [{ reversal: 8 }, /reversal/],
])("%o is refused", (change, message) => {
  expect(() => createStaircase({ start: 1, step: 1, ...change })).toThrow(message);
});

test.each([null, "f", 2])("the response %s is not taken for a wrong answer", (response) => {
  expect(() => createStaircase({ start: 1, step: 1 }).record(response)).toThrow("true, false, 1 or 0");
});
