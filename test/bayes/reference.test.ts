import { describe, expect, test } from "vitest";
import { idealDemo } from "../../src/analyses/ideal/catalogue.ts";
import reference from "../fixtures/ideal-observers.json";

const CASES = [
  ["correlated", [reference.correlated], ["covariance", "measurements"]],
  ["drop-off", reference.dropOff, ["beliefSd", "motorSdFraction"]],
  ["compression", reference.compression, ["compressionSlant", "disparitySlant"]],
  ["disambiguation", reference.disambiguation, ["trueDepth", "trueDistance", "vergenceSd"]],
  ["disambiguation", reference.disambiguation, ["disparity", "velocity", "vergence", "vergenceSd"]],
  ["skew", reference.skew, ["spin", "stereoSlant"]],
  ["skew", reference.skew, ["axis1", "axis2", "stereoSlant"]],
];

describe("the reference values", () => {
  test.each(CASES.map(([name, rows, inputs]) => ({ name, rows, inputs })))(
    "$name from $inputs",
    ({ name, rows, inputs }) => {
      for (const row of rows) {
        const { values, warnings } = idealDemo(name).solve(Object.fromEntries(inputs.map((key) => [key, row[key]])));
        expect(warnings).toEqual([]);
        for (const [key, wanted] of Object.entries(row)) {
          if ([...inputs, "spin", "trueDepth", "trueDistance"].includes(key)) continue;
          if (wanted === null) expect(values[key]).toBeNull();
          for (const [i, number] of [wanted ?? []].flat().entries()) {
            // Five times closer than the contract asks, and relative even for tiny probabilities.
            const allowed = name === "skew" ? 0.01 : 2e-4 * Math.abs(number);
            expect(Math.abs([values[key]].flat()[i] - number), key).toBeLessThan(allowed);
          }
        }
      }
    },
  );
});
