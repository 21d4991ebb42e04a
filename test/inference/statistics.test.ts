import fc from "fast-check";
import { expect, test } from "vitest";
import { selectRank } from "../../src/numeric/statistics.ts";
import { formatEstimate } from "../../src/support/format.ts";

test("selection agrees with sorting, with ties and infinities", () => {
  const value = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.double({ noNaN: true }), fc.constant(Infinity));
  const agrees = fc.property(fc.array(value, { minLength: 1, size: "medium" }), fc.nat(), (values, n) => {
    const rank = n % values.length;
    return selectRank(Float64Array.from(values), rank) === Float64Array.from(values).sort()[rank];
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test("an estimate is printed with enough digits to show its interval", () => {
  expect(formatEstimate({ estimate: 589.31, lower: 589.12, upper: 589.53 })).toBe("589.31 [589.12, 589.53]");
  expect(formatEstimate({ estimate: 0.17234, lower: 0.12012, upper: 0.23456 })).toBe("0.172 [0.12, 0.235]");
});
