import { expect, test } from "vitest";
import { normalPdf } from "../../src/numeric/normal.ts";
import { blurred, PIECE_NODES } from "../../src/observers/causal/blur.ts";

const BUMP = { centre: 0, sd: 1 };

function blur(density, motorSd) {
  const calls = { count: 0 };
  const sampler = (middle, half, values) => {
    calls.count++;
    for (const [i, node] of PIECE_NODES.entries()) values[i] = density(middle + half * node);
  };
  return { calls, at: blurred(sampler, [BUMP, BUMP], { motorSd, tolerance: 3e-4, floor: 1e-9, reach: 8 }) };
}

test.each([0, 0.01, 0.7, 30])("motor noise of %d widens a normal density as it should", (motorSd) => {
  const sd = Math.hypot(1, motorSd);
  const { at } = blur(normalPdf, motorSd);
  for (const z of [-3, 0, 0.4, 2]) expect((at(z * sd) * sd) / normalPdf(z)).toBeCloseTo(1, 4);
});

test("a density that rounds to just below 0 is not refined without end", () => {
  const { at, calls } = blur(() => -1e-7, 5);
  expect(at(0)).toBe(0);
  expect(calls.count).toBeLessThan(20);
});
