import { expect, test, vi } from "vitest";
import { categories, choice, defineObserver, normalEstimate } from "../../src/index.ts";
import { coin, gaussian } from "../inference/observers.ts";
import { csvOf, fit } from "./support.ts";

const tosses = (...rows) => csvOf(rows, "subject,side,response,total");
const COUNTS = { subject: "subject", total: "total" };
const fair = defineObserver({ name: "fair", stimulus: {}, parameters: {}, predict: () => () => choice(0.5) });
const binomial = (p, yes, total) => yes * Math.log(p) + (total - yes) * Math.log(1 - p);

test("one free parameter and none give the closed forms", async () => {
  const { fits, comparisons } = await fit(tosses("A,x,30,100"), { ...COUNTS, mine: { coin, fair, other: 3 } });
  const best = binomial(0.3, 30, 100);
  expect(fits[0].logLikelihood).toBeCloseTo(best, 6);
  expect(fits[0].aic).toBeCloseTo(2 - 2 * best, 5);
  expect(fits[0].bic).toBeCloseTo(Math.log(100) - 2 * best, 5);
  const { lower, upper } = fits[0].parameters.p;
  for (const end of [lower, upper]) expect(best - binomial(end, 30, 100)).toBeCloseTo(1.92, 1);
  expect(fits[1].parameters).toEqual({});
  expect(fits[1].aic).toBeCloseTo(200 * Math.LN2, 9);
  expect(comparisons[0].models[1].difference).toBeCloseTo(-100 * Math.LN2 - best + 1, 5);
});

test("evidence, the posterior and cross-validation match the beta-binomial", async () => {
  const { fits } = await fit(tosses("A,x,3,10"), { ...COUNTS, mine: { coin, fair }, posterior: true, folds: 5 });
  expect(fits[0].logEvidence).toBeCloseTo(-Math.log(11 * 120), 1);
  expect(fits[0].posterior.p.estimate).toBeCloseTo(4 / 12, 1);
  expect(fits[0].posterior.p.rHat).toBeLessThan(1.01);
  expect(fits[0].crossValidated ?? -Infinity).toBeLessThan(fits[0].logLikelihood);
  expect(fits[1].crossValidated).toBeCloseTo(-10 * Math.LN2, 9);
  expect(fits[1].logEvidence).toBeCloseTo(-10 * Math.LN2, 9);
});

test("unequal counts, split by a column, with one level fixed", async () => {
  const options = { ...COUNTS, mine: { coin }, split: ["p=side"], fix: ["p[z]=0.5"] };
  const [{ parameters, trials }] = (await fit(tosses("A,x,1,4", "A,y,900,1000", "A,z,2,9"), options)).fits;
  expect(Object.keys(parameters)).toEqual(["p[x]", "p[y]"]);
  expect(parameters["p[x]"].estimate).toBeCloseTo(0.25, 3);
  expect(parameters["p[y]"].estimate).toBeCloseTo(0.9, 3);
  expect(trials).toBe(1013);
});

test("an estimate at its bound is flagged, and its interval still reaches inwards", async () => {
  const { fits, warnings } = await fit(tosses("A,x,0,20"), { ...COUNTS, mine: { coin } });
  expect(fits[0].atBound).toEqual(["p"]);
  expect(fits[0].parameters.p.upper).toBeCloseTo(1 - Math.exp(-1.9207 / 20), 2);
  expect(warnings.map(({ code }) => code)).toContain("at-bound");
});

test("parameters that trade off are flagged, and one with no effect is not counted", async () => {
  const range = [0.01, 1];
  const parameters = { a: { range }, b: { range }, idle: { range } };
  const product = {
    ...coin,
    parameters,
    predict:
      ({ a, b }) =>
      () =>
        choice(a * b),
  };
  const [found] = (await fit(tosses("A,x,30,100"), { ...COUNTS, mine: { product } })).fits;
  expect(found).toMatchObject({ notIdentified: ["a", "b"], dropped: ["idle"] });
  expect(found.aic).toBeCloseTo(4 - 2 * found.logLikelihood, 9);
});

test("a response of zero probability fails that subject alone", async () => {
  const die = {
    ...coin,
    predict:
      ({ p }) =>
      () =>
        categories([1, 2, 3], [p, (1 - p) / 2, (1 - p) / 2]),
  };
  const csv = csvOf(["A,1", "A,2", "B,1", "B,7"], "subject,response");
  const { fits, warnings } = await fit(csv, { subject: "subject", mine: { die } });
  expect(fits[0].parameters.p.estimate).toBeCloseTo(0.5, 3);
  expect(fits[1]).toMatchObject({ subject: "B", logLikelihood: null, aic: null });
  expect(warnings[0]).toMatchObject({ code: "impossible-response", message: expect.stringMatching(/^B .*response 7/) });
  await expect(fit(csv, { subject: "subject", mine: { die }, where: ["subject=B"] })).rejects.toThrow(
    /zero probability/,
  );
});

test("an observer that throws for one subject leaves the others, and the comparison, whole", async () => {
  const fussy = {
    ...{ name: "fussy", stimulus: { x: {} }, parameters: coin.parameters },
    predict:
      ({ p }) =>
      ({ x }) => {
        if (x > 5) throw new Error("too far");
        return choice(p);
      },
  };
  const csv = csvOf(["A,1,3,10", "B,9,4,10", "C,2,5,10"], "subject,x,response,total");
  const { fits, comparisons, warnings } = await fit(csv, { ...COUNTS, mine: { fussy, fair } });
  expect(fits.filter(({ logLikelihood }) => logLikelihood === null)).toMatchObject([{ subject: "B", model: "fussy" }]);
  expect(comparisons[0].subjects).toEqual(["A", "C"]);
  expect(warnings[0].message).toContain("too far");
});

test.for([
  [{ helper: () => 1 }, /exports no observer/],
  [{ coin, twin: { ...coin } }, /Two models are named "coin"/],
  [{ coin, gaussian }, /cannot be compared/],
  [{ odd: { ...coin, predict: () => () => 0.5 } }, /gave no prediction/],
  [{ odd: { ...coin, stimulus: { slant: {} } } }, /--stimulus slant=COLUMN/],
  [
    {
      odd: {
        ...coin,
        predict:
          ({ p }) =>
          () =>
            categories([0, 1], [1, p]),
      },
    },
    /add up to 2/,
  ],
  [{ odd: { ...gaussian, predict: () => () => normalEstimate(Number.NaN, 1) } }, /not a number/],
])("a faulty module is refused (%#)", async ([mine, message]) => {
  await expect(fit("response\n0\n1\n1", { mine })).rejects.toThrow(message);
});

test("a response that is all but impossible draws a warning", async () => {
  const warned = async (outlier) =>
    (await fit(`response\n0\n1\n${outlier}`, { mine: { gaussian }, fix: ["mean=0", "sd=1"] })).warnings;
  expect(await warned(3)).toEqual([]);
  expect(await warned(9)).toMatchObject([{ code: "improbable-response" }]);
});

test("a result's study names no module", async () => {
  expect((await fit("response\n0\n1", { mine: { coin } })).study).not.toHaveProperty("models");
});

test("a draft guides the search, and the exact predictions give the result", async () => {
  const draft = vi.fn(({ p }) => coin.predict({ p: 0.9 * p }));
  const [found] = (await fit(tosses("A,x,30,100"), { ...COUNTS, mine: { coin: { ...coin, draft } } })).fits;
  expect(draft).toHaveBeenCalled();
  expect(found.logLikelihood).toBeCloseTo(binomial(0.3, 30, 100), 6);
});
