import fc from "fast-check";
import { probabilityOf } from "../../src/model/prediction.ts";
import { causalObserver } from "../../src/observers/causal.ts";

export const INFERRING = ["averaging", "median", "selection", "matching", "fixed"];
export const OPTIONS = { buttons: [-12, -4, 0, 3, 15], lapseRange: [-50, 50] };
export const TYPICAL = {
  sigma1: 6,
  sigma2: 2.5,
  priorMean: 1,
  priorSd: 12,
  pCommon: 0.6,
  kappa: 9,
  lapse: 0.02,
  motorSd: 1,
};

export const predictionOf = (strategy, values, stimulus) => causalObserver(strategy, OPTIONS).predict(values)(stimulus);
export const chanceOf = (strategy, values, stimulus, response = 1) =>
  probabilityOf(predictionOf(strategy, values, stimulus), response);

const between = (from, to) => fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((n) => from + ((to - from) * n) / 1e6);
const logBetween = (from, to) => between(Math.log(from), Math.log(to)).map(Math.exp);

/** Parameters from the whole of their ranges, with cues that conflict by up to four SDs. */
export const anySetting = fc
  .record({
    sigma1: logBetween(0.1, 80),
    sigma2: logBetween(0.1, 80),
    priorMean: between(-20, 20),
    priorSd: logBetween(0.1, 180),
    pCommon: between(-7, 7).map((odds) => 1 / (1 + Math.exp(-odds))),
    kappa: logBetween(0.25, 180),
    motorSd: logBetween(0.05, 20),
    lapse: fc.constantFrom(0, 1e-3),
    place: between(-2, 2),
    conflict: between(-4, 4),
  })
  .map(({ place, conflict, ...values }) => {
    const s1 = place * values.sigma1;
    return { values, s1, s2: s1 + conflict * Math.hypot(values.sigma1, values.sigma2) };
  });

export const forAnySetting = (numRuns, check) =>
  fc.assert(
    fc.property(anySetting, (setting) => void check(setting)),
    { seed: 4, numRuns, endOnFailure: true },
  );
