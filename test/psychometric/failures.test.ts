import { describe, expect, it } from "vitest";
import { fitPsychometric } from "../../src/inference/psychometric/fit.ts";
import { linspace } from "../../src/numeric/elementary.ts";
import { SIGMOIDS } from "../../src/observers/sigmoids.ts";
import { codesOf, covers, simulate, staircase } from "./simulate.ts";

const counts = (responses, trials = 20) => ({
  levels: responses.map((_, i) => i + 1),
  responses,
  totals: responses.map(() => trials),
});
const POSITIVE = { levels: linspace(0.2, 2.2, 9), pse: 1.1, sigma: 0.4 };
const messageOf = (fit, wanted) => fit.warnings.find(({ code }) => code === wanted)?.message;

describe.each(["bayes", "ml"])("inputs that mislead other tools, by %s", (method) => {
  const fit = (data, options = {}) => fitPsychometric(data, { method, ...options });

  it.each(SIGMOIDS)("gives the same %s sigma for responses coded the other way round", (sigmoid) => {
    const data = simulate(1, { ...POSITIVE, shape: { sigmoid } });
    const rising = fit(data, { sigmoid });
    const falling = fit({ ...data, responses: data.responses.map((yes) => 40 - yes) }, { sigmoid });
    expect([rising.direction, falling.direction]).toEqual(["rising", "falling"]);
    expect(codesOf(falling)).toEqual(["falling"]);
    expect(falling.sigma.estimate).toBeCloseTo(rising.sigma.estimate, 6);
    expect(falling.pse.estimate).toBeCloseTo(rising.pse.estimate, 6);
    expect(falling.predict(0.9)).toBeCloseTo(1 - rising.predict(0.9), 6);
  });

  it.each(["equal", "free", "2afc"])("never takes a subject at chance for a precise one: %s", (asymptotes) => {
    const fits = Array.from({ length: 20 }, (_, seed) => fit(simulate(seed, { sigma: 1e9 }), { asymptotes }));
    const flagged = fits.filter((each) => codesOf(each).includes("not-identified"));
    expect(flagged.length).toBeGreaterThanOrEqual(17);
    for (const { sigma, pse, jnd } of flagged) {
      expect([sigma.upper, jnd.upper, pse.lower, pse.upper]).toEqual([null, null, null, null]);
      expect(sigma.estimate ?? Infinity).toBeGreaterThan(2);
    }
  });

  it("bounds sigma from above only, and the PSE by the two levels, for separated responses", () => {
    const step = fit(counts([0, 0, 0, 500, 500, 500], 500));
    expect(codesOf(step)).toEqual(["step"]);
    expect(step.sigma.lower).toBeNull();
    // To the posterior, all-or-none blocks may also be overdispersion, so its limit is the wider.
    expect(step.sigma.upper).toBeLessThan(method === "ml" ? 0.5 : 1);
    expect(step.pse.lower).toBeCloseTo(3);
    expect(step.pse.upper).toBeCloseTo(4);
  });

  it("bounds sigma from below only for a flat line, and not at all when every answer is the same", () => {
    const flat = fit(counts([10, 10, 10, 10, 10, 10]));
    expect(flat.sigma).toMatchObject({ estimate: null, upper: null });
    expect(flat.sigma.lower).toBeGreaterThan(1.5);
    const same = fit(counts([20, 20, 20, 20]));
    expect(same.sigma).toEqual({ estimate: null, lower: null, upper: null });
    expect([codesOf(flat), codesOf(same)]).toEqual([["not-identified"], ["not-identified"]]);
  });

  it.each([
    ["broader", 6],
    ["steeper", 0.14],
  ])("follows firm data to a curve %s than the levels suggest", (_, sigma) => {
    const found = fit(simulate(3, { sigma, pse: 0.25, trials: 3000, lapse: 0 }), { lapse: 0 });
    expect(found.sigma.estimate / sigma).toBeCloseTo(1, 0.5);
    expect(covers(found.sigma, sigma)).toBe(true);
    expect(codesOf(found)).toEqual(method === "bayes" ? ["prior-edge"] : []);
  });

  it.each([
    ["choices fitted as percent correct", [0, 1, 4, 10, 16, 19, 20], "2afc", /left and right/],
    ["percent correct fitted as choices", [50, 48, 52, 50, 60, 92, 100, 99], "equal", /Use 2afc/],
    ["errors counted as correct", [11, 9, 8, 5, 1, 0, 0], "2afc", /mark errors/],
  ])("names the cause for %s", (_, responses, asymptotes, cause) => {
    const data = counts(responses, responses[0] === 50 ? 100 : 20);
    expect(messageOf(fit(data, { asymptotes }), "poor-fit")).toMatch(cause);
  });

  it("names the cause for percent correct on signed levels", () => {
    const data = { ...counts([40, 37, 28, 21, 27, 36, 40], 40), levels: [-3, -2, -1, 0, 1, 2, 3] };
    expect(messageOf(fit(data, { asymptotes: "2afc" }), "poor-fit")).toMatch(/not on its sign/);
  });

  it.each([1e-9, 1e12])("scales with levels of order %s", (unit) => {
    for (const sigmoid of ["normal", "weibull"]) {
      const data = simulate(2, POSITIVE);
      const [plain, scaled] = [data, { ...data, levels: data.levels.map((level) => level * unit) }].map((each) =>
        fit(each, { sigmoid }),
      );
      for (const part of ["estimate", "lower", "upper"]) {
        expect(scaled.sigma[part] / unit).toBeCloseTo(plain.sigma[part], 5);
        expect(scaled.pse[part] / unit).toBeCloseTo(plain.pse[part], 5);
      }
    }
  });

  it("leaves out and counts a missing response or level", () => {
    const { levels, responses } = staircase(1, 200);
    const holed = fit({ levels: [...levels, Number.NaN, 1, null], responses: [...responses, 1, undefined, 0] });
    expect(holed.sigma).toEqual(fit({ levels, responses }).sigma);
    expect(messageOf(holed, "missed-trials")).toMatch(/3 entries/);
  });

  it("works with any of the parameters fixed", () => {
    const truth = { pse: 0.2, sigma: 0.8, lapse: 0.03, guess: 0.1 };
    const data = simulate(4, { ...truth, trials: 5000, shape: { asymptotes: "free" } });
    for (let mask = 0; mask < 16; mask++) {
      const fixed = Object.fromEntries(Object.entries(truth).filter((_, i) => mask & (1 << i)));
      const found = fit(data, { asymptotes: "free", overdispersion: 0, resamples: 200, ...fixed });
      for (const [name, value] of Object.entries(truth)) {
        if (name in fixed) expect(found[name]).toEqual({ estimate: value, lower: value, upper: value });
        else expect(Math.abs(found[name].estimate - value)).toBeLessThan(found[name].upper - found[name].lower);
      }
    }
  });

  it("takes a threshold's interval from the joint uncertainty", () => {
    const found = fit(simulate(5, { trials: 100 }), { thresholds: [0.5, 0.84] });
    const [half, high] = found.thresholds.map(({ level }) => level);
    for (const part of ["estimate", "lower", "upper"]) expect(half[part]).toBeCloseTo(found.pse[part], 9);
    expect(high).toEqual(found.threshold(0.84));
    expect(covers(high, high.estimate)).toBe(true);
    expect(found.predict(high.estimate)).toBeCloseTo(0.84, 2);
    const fromExtremes = found.pse.upper + found.sigma.upper - (found.pse.lower + found.sigma.lower);
    expect(high.upper - high.lower).toBeLessThan(0.8 * fromExtremes);
  });

  it("gives no threshold beyond an asymptote", () => {
    const found = fit(simulate(5), { lapse: 0.1, thresholds: [0.97] });
    expect(found.thresholds[0].level).toEqual({ estimate: null, lower: null, upper: null });
    expect(codesOf(found)).toContain("threshold-unreachable");
  });

  it("fits a staircase as it is", () => {
    const data = staircase(6, 300);
    const found = fit(data);
    const byTrial = data.levels.map((level, i) => Math.log(Math.abs(found.predict(level) - 1 + data.responses[i])));
    expect(found.logLikelihood).toBeCloseTo(
      byTrial.reduce((a, b) => a + b),
      8,
    );
    expect([covers(found.pse, 0), covers(found.sigma, 1), found.overdispersion]).toEqual([true, true, null]);
  });

  it("estimates nothing from one level, unless sigma is known", () => {
    const data = { levels: [2], responses: [841], totals: [1000] };
    expect(fit(data)).toMatchObject({ sigma: { estimate: null }, warnings: [{ code: "too-few-levels" }] });
    expect(fit(data, { sigma: 0.5, lapse: 0, overdispersion: 0 }).pse.estimate).toBeCloseTo(1.5, 2);
  });
});
