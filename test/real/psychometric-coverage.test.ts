import { describe, expect, it } from "vitest";
import { fitPsychometric, fitPsychometrics } from "../../src/inference/psychometric/fit.ts";
import { codesOf, covers, simulate, staircase } from "../psychometric/simulate.ts";

// All data here are simulated. The tests sit with the real data because they are slow.
const RUNS = 800;

function rates(label, outcomesOf, runs = RUNS) {
  const outcomes = Array.from({ length: runs }, (_, seed) => outcomesOf(seed));
  const shares = Object.keys(outcomes[0]).map((key) => [key, outcomes.filter((each) => each[key]).length / runs]);
  console.log(label, JSON.stringify(Object.fromEntries(shares)));
  return Object.fromEntries(shares);
}

function expectNominal(shares, highest = 0.98) {
  for (const [name, share] of Object.entries(shares)) {
    expect(share, name).toBeGreaterThanOrEqual(0.92);
    expect(share, name).toBeLessThanOrEqual(highest);
  }
}

const coverage = (fit, sigma = 1) => ({ pse: covers(fit.pse, 0), sigma: covers(fit.sigma, sigma) });

describe("coverage of 95% intervals on simulated experiments with lapses", () => {
  it.each([
    ["the bootstrap", {}, { method: "ml" }],
    ["the bootstrap, with many lapses", { lapse: 0.06 }, { method: "ml" }],
    ["the bootstrap, with a steep curve", { sigma: 0.5 }, { method: "ml" }],
    ["the binomial posterior", {}, { overdispersion: 0 }],
    ["the posterior, with overdispersed responses", { overdispersion: 0.1 }, {}],
  ])("is nominal for %s", (label, truth, options) => {
    expectNominal(rates(label, (seed) => coverage(fitPsychometric(simulate(seed, truth), options), truth.sigma)));
  });

  it("errs on the safe side when the posterior allows for overdispersion that is not there", () => {
    expectNominal(
      rates("default", (seed) => coverage(fitPsychometric(simulate(seed)))),
      0.995,
    );
  });

  it("is nominal after a staircase", () => {
    expectNominal(rates("staircase", (seed) => coverage(fitPsychometric(staircase(seed, 200)))));
  });

  it.each([{ method: "ml" }, { overdispersion: 0 }])(
    "is nominal for differences with a shared lapse: %o",
    (options) => {
      const outcomesOf = (seed) => {
        const conditions = [simulate(2 * seed, { sigma: 0.7 }), simulate(2 * seed + 1, { pse: 0.3 })];
        const { pseDifference, sigmaRatio } = fitPsychometrics(conditions, { ...options, shareLapse: true }).difference(
          0,
          1,
        );
        return { difference: covers(pseDifference, 0.3), ratio: covers(sigmaRatio, 1 / 0.7) };
      };
      expectNominal(rates(JSON.stringify(options), outcomesOf, 500));
    },
  );

  it("rejects a true curve at the stated rate, and seldom warns about one", () => {
    const { rejected, warned } = rates("goodness of fit", (seed) => {
      const fit = fitPsychometric(simulate(seed, { trials: 14 }), { method: "ml", resamples: 200 });
      return { rejected: fit.goodnessOfFit.p < 0.05, warned: codesOf(fit).includes("poor-fit") };
    });
    expect(rejected).toBeGreaterThan(0.025);
    expect(rejected).toBeLessThan(0.075);
    expect(warned).toBeLessThan(0.01);
  });
});
