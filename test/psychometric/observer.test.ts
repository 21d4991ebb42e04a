import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { probabilityOf } from "../../src/model/prediction.ts";
import { findRoot } from "../../src/numeric/search.ts";
import { psychometricCurve, psychometricObserver } from "../../src/observers/psychometric.ts";
import { ONE_SIGMA, SIGMOIDS } from "../../src/observers/sigmoids.ts";

describe("psychometric curves", () => {
  it.each(SIGMOIDS)("%s passes one half at the PSE and spans two sigmas from 15.87% to 84.13%", (sigmoid) => {
    const positive = fc.double({ min: 0.05, max: 20, noNaN: true });
    const property = fc.property(positive, positive, (pse, sigma) => {
      const curve = psychometricCurve({ pse, sigma }, { sigmoid });
      const levelAt = (height) => findRoot((level) => curve(level) - height, pse - 3 * sigma, pse + 3 * sigma, 1e-13);
      expect(curve(pse)).toBeCloseTo(0.5, 12);
      expect((levelAt(ONE_SIGMA) - levelAt(1 - ONE_SIGMA)) / 2 / sigma).toBeCloseTo(1, 7);
    });
    fc.assert(property, { seed: 1 });
  });

  it.each([
    ["equal", 0.02, 0.98],
    ["free", 0.1, 0.96],
    ["4afc", 0.25, 0.96],
  ])("has %s asymptotes at %f and %f", (asymptotes, floor, ceiling) => {
    const parameters = { pse: 0, sigma: 1, lapse: 0.04, guess: 0.1 };
    const rising = psychometricObserver({ asymptotes }).predict(parameters);
    const falling = psychometricObserver({ asymptotes, direction: "falling" }).predict(parameters);
    expect(probabilityOf(rising({ level: -40 }))).toBeCloseTo(floor, 12);
    expect(probabilityOf(rising({ level: 40 }))).toBeCloseTo(ceiling, 12);
    expect(probabilityOf(falling({ level: 40 }))).toBeCloseTo(floor, 12);
  });

  it("names a wrong sigmoid or asymptote", () => {
    expect(() => psychometricObserver({ sigmoid: "logit" })).toThrow(/Did you mean "logistic"/);
    expect(() => psychometricObserver({ asymptotes: "1afc" })).toThrow(/2afc/);
  });
});
