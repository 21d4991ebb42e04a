import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { combinedSigma, cueCombinationAnalysis, linspace, normalCdf, optimalWeights } from "../../src/index.ts";
import { cuekitJson, scratchFolder } from "../support/cli.ts";
import { analyze, simulateRows } from "./experiment.ts";

const NONE = Number.NaN;
const WEIGHT = 1.5 ** 2 / (1 + 1.5 ** 2);
const SIGMA = 1.5 / Math.hypot(1, 1.5);
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const rows = simulateRows();

function expectNear({ estimate, lower, upper }, truth, widest) {
  expect(upper - lower).toBeLessThan(widest);
  // About 3.5 standard errors.
  expect(Math.abs(estimate - truth)).toBeLessThan(0.9 * (upper - lower));
}

test("optimal weights give less variance than any others", () => {
  const number = (min, max) => fc.double({ min, max, noNaN: true });
  const property = fc.property(
    number(0.1, 10),
    number(0.1, 10),
    number(-0.9, 0.9),
    number(-1, 2),
    (a, b, rho, other) => {
      const weights = optimalWeights([a, b], rho);
      expect(weights[0]).toBeCloseTo((b * b - rho * a * b) / (a * a + b * b - 2 * rho * a * b), 9);
      expect(combinedSigma(weights, [a, b], rho)).toBeLessThanOrEqual(
        combinedSigma([other, 1 - other], [a, b], rho) + 1e-12,
      );
    },
  );
  fc.assert(property, { seed: 1 });
});

describe("choices", () => {
  test.each(["bayes", "ml"])("%s recovers an optimal observer", async (method) => {
    const { observers, groups, rules } = await analyze(simulateRows({ repeats: 400 }), { method });
    expectNear(observers[0].sigma.a, 1, 0.2);
    expectNear(observers[0].sigma.b, 1.5, 0.3);
    expectNear(observers[0].combinedSigma.observed, SIGMA, 0.2);
    expectNear(observers[0].combinedSigma.predicted, SIGMA, 0.2);
    expectNear(observers[0].weight.a.observed, WEIGHT, 0.12);
    expectNear(observers[0].weight.b.predicted, 1 - WEIGHT, 0.12);
    expect(groups[0].findings).toEqual({ beatsBestCue: "yes", optimal: "consistent" });
    expect(rules.ranking).toHaveLength(8);
  });

  test.each([
    ["optimal", {}],
    ["switching", {}],
    ["equal", {}],
    ["free", { weight1: 0.2 }],
    ["correlated", { correlation: 0.7, sigma2: 1.1 }],
  ])("the %s rule is recovered by BIC", async (rule, parameters) => {
    const { rules } = await analyze(simulateRows({ rule, parameters, repeats: 500 }));
    expect(rules.ranking.toSorted((a, b) => a.bic - b.bic)[0].rule).toBe(rule);
  });

  test("best-cue observers do not beat their best cue, and nested rules never fit better than free weights", async () => {
    const { groups, rules } = await analyze(simulateRows({ rule: "best-cue", subjects: 8, repeats: 100 }));
    expect(groups[0].findings).toEqual({ beatsBestCue: "no", optimal: "rejected" });
    for (const { fits } of rules.subjects) {
      const score = Object.fromEntries(fits.map(({ rule, logLikelihood }) => [rule, logLikelihood]));
      expect(score["best-cue"]).toBeCloseTo(score["only a"], 1);
      for (const rule of ["optimal", "equal", "best-cue", "only b"])
        expect(score.free).toBeGreaterThan(score[rule] - 0.01);
    }
  });

  test("too little data is inconclusive, and says what would settle it", async () => {
    const result = await analyze(simulateRows({ subjects: 3, repeats: 12, parameters: { sigma2: 2.5 } }));
    expect(result.groups[0].findings).toEqual({ beatsBestCue: "inconclusive", optimal: "inconclusive" });
    expect(cueCombinationAnalysis.present(result).findings[0].text).toMatch(/inconclusive.*about \d+ subjects/);
  });

  test("three cues each get their weight", async () => {
    const offsets = [
      [0, NONE, NONE],
      [NONE, 0, NONE],
      [NONE, NONE, 0],
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
      [0, 0, NONE],
    ];
    for (const method of ["bayes", "ml"]) {
      const { observers } = await analyze(simulateRows({ offsets, repeats: 400 }), { cues: ["a", "b", "c"], method });
      const [pair, all] = observers;
      expect(pair.group).toEqual({ cues: "a + b" });
      expectNear(pair.combinedSigma.observed, SIGMA, 0.2);
      for (const [cue, sigma] of [
        ["a", 1],
        ["b", 1.5],
        ["c", 2],
      ])
        expectNear(all.weight[cue].observed, sigma ** -2 / (1 + 1 / 2.25 + 1 / 4), 0.2);
    }
  });

  test("a weight that falls with conflict size is found, and does not inflate the combined sigma", async () => {
    const offsets = [[0, NONE], [NONE, 0], ...[-2, -0.5, 0, 0.5, 2].map((half) => [half, -half])];
    const respond = ([a, b], random) => {
      if (Number.isNaN(a + b) || Math.abs(a - b) < 2) return undefined;
      return Number(random.uniform() < normalCdf(b / 1.5));
    };
    const result = await analyze(simulateRows({ offsets, respond, repeats: 300 }));
    const [small, large] = result.groups[0].weightByConflict;
    expectNear(small.weight.a, WEIGHT, 0.2);
    expectNear(large.weight.a, 0, 0.1);
    expectNear(result.observers[0].combinedSigma.observed, SIGMA, 0.2);
    expect(codes(result)).toContain("weight-depends-on-conflict");
  });

  test("continuous levels and conflicts are analysed as they are", async () => {
    const offsets = [
      ...Array(40).fill([0, NONE]),
      ...Array(40).fill([NONE, 0]),
      ...linspace(-1, 1, 80).map((half) => [half, -half]),
    ];
    const jittered = offsets.map((offset, i) => offset.map((distance) => distance + i * 1e-4));
    const continuous = simulateRows({ offsets: jittered, levels: linspace(-2.5, 2.5, 100), repeats: 1 });
    for (const method of ["bayes", "ml"]) {
      const [observer] = (await analyze(continuous, { method })).observers;
      expectNear(observer.sigma.a, 1, 0.2);
      expectNear(observer.weight.a.observed, WEIGHT, 0.12);
    }
  });

  test("a cue at chance is flagged and takes no weight", async () => {
    const result = await analyze(simulateRows({ parameters: { sigma2: 1000 } }));
    const [observer] = result.observers;
    expect(observer.sigma.b).toMatchObject({ estimate: null, upper: null });
    expect(observer.weight.b.predicted.estimate).toBeLessThan(0.02);
    expect(codes(observer)).toContain("not-identified");
  });

  test.each(["bayes", "ml"])("with %s, steps and guesses give no verdict", async (method) => {
    for (const sigma of [0.01, 1000]) {
      const result = await analyze(simulateRows({ subjects: 3, parameters: { sigma1: sigma, sigma2: sigma } }), {
        method,
      });
      expect(result.groups[0].findings).toEqual({ beatsBestCue: "inconclusive", optimal: "inconclusive" });
      expect(result.observers[0].sigma.a[sigma < 1 ? "lower" : "upper"]).toBeNull();
      expect(cueCombinationAnalysis.present(result).findings[0].text).toMatch(/^Inconclusive/);
    }
  });
});

describe("the same experiment, written another way", () => {
  const numbers = async (table, options, scale = 1) => {
    const [{ sigma, combinedSigma: both, weight }] = (await analyze(table, { method: "ml", ...options })).observers;
    return [
      sigma.a.estimate / scale,
      sigma.b.estimate / scale,
      both.observed.estimate / scale,
      weight.a.observed.estimate,
    ];
  };
  const expectSame = async (table, options, scale) => {
    const expected = await numbers(rows);
    for (const [i, value] of (await numbers(table, options, scale)).entries())
      expect(value).toBeCloseTo(expected[i], 4);
  };
  const labelled = (levelOf, sign) =>
    rows.map(({ subject, a, b, response }) => {
      const shown = Number.isNaN(a) ? "b" : Number.isNaN(b) ? "a" : "both";
      return { subject, shown, level: { a, b, both: levelOf(a, b) }[shown], gap: sign * (a - b), response };
    });
  const labels = { condition: "shown", combined: "both", level: "level", conflict: "gap" };

  test("in other units", () =>
    expectSame(
      rows.map((row) => ({ ...row, a: (row.a + 100) * 1e-9, b: (row.b + 100) * 1e-9 })),
      {},
      1e-9,
    ));
  test("with the cues in the other order", () => expectSame(rows, { cues: ["b", "a"] }));
  test("with the responses reversed", () => expectSame(rows.map((row) => ({ ...row, response: 1 - row.response }))));
  test("as counts", () =>
    expectSame(
      rows.map((row) => ({ ...row, n: 1 })),
      { total: "n" },
    ));
  test("with labels and a split conflict", () =>
    expectSame(
      labelled((a, b) => (a + b) / 2, 1),
      { ...labels, conflictCue: "a", conflictIn: "judged", conflictShift: "half" },
    ));
  test("with labels and a conflict in one cue of the standard", () =>
    expectSame(
      labelled((a) => a, 1),
      { ...labels, conflictCue: "b", conflictIn: "standard", conflictShift: "whole" },
    ));

  test("with a standard, whose noise is sigma over root two", async () => {
    const table = rows.map((row) => ({ ...row, a: row.a * 0 + 50, b: row.b * 0 + 50, sa: 50 - row.a, sb: 50 - row.b }));
    await expectSame(table, { standard: ["sa", "sb"] });
    const [{ sigma, noise }] = (await analyze(table, { standard: ["sa", "sb"] })).observers;
    expect(noise.a.estimate).toBeCloseTo(sigma.a.estimate / Math.SQRT2, 10);
  });

  test("single-cue trials serve every level of a factor that is empty for them or changes another cue", async () => {
    const blurred = simulateRows({ parameters: { sigma1: 2 }, seed: 2 });
    const table = [
      ...rows.map((row) => ({ ...row, blur: "low" })),
      ...blurred.map((row) => ({ ...row, blur: "high" })),
    ];
    const emptied = table.map((row) => (Number.isNaN(row.a) ? { ...row, blur: "" } : row));
    const named = (await analyze(table, { by: ["blur:a"], method: "ml" })).observers;
    const empty = (await analyze(emptied, { by: ["blur"], method: "ml" })).observers;
    expect(named[0].sigma.b).toEqual(named[1].sigma.b);
    expect(named[0].sigma.a.estimate).toBeGreaterThan(1.5 * named[1].sigma.a.estimate);
    expect(empty.map(({ sigma }) => sigma)).toEqual(named.map(({ sigma }) => sigma));
  });

  test("what cannot be known is refused", async () => {
    await expect(
      analyze(
        labelled((a) => a, 1),
        labels,
      ),
    ).rejects.toThrow(/--conflict-cue a\|b/);
    await expect(analyze(rows.filter(({ b }) => !Number.isNaN(b)))).rejects.toThrow(/no trials show a alone/);
    await expect(analyze(rows, { cues: ["a", "bb"] })).rejects.toThrow(/Did you mean "b"/);
    const opposed = rows.map((row) => (Number.isNaN(row.a) ? { ...row, b: -row.b } : row));
    await expect(analyze(opposed)).rejects.toThrow(/b alone run against/);
  });
});

describe("continuous estimates", () => {
  const estimates = (parameters, rule = "optimal") =>
    simulateRows({ rule, response: "estimate", parameters, subjects: 6, repeats: 30 });

  test("compression is measured and allowed for", async () => {
    const result = await analyze(estimates({ gain: 0.7, offset: 3 }));
    const [observer] = result.observers;
    expectNear(observer.sigma.a, 0.7, 0.15);
    expectNear(observer.noise.b, 1.5, 0.45);
    expectNear(result.groups[0].weight.a.observed, 0.7 * WEIGHT, 0.1);
    expectNear(result.groups[0].weightSum, 0.7, 0.05);
    expect(result.groups[0].findings).toEqual({ beatsBestCue: "yes", optimal: "consistent" });
    expect(codes(result)).toContain("weights-sum-below-one");
  });

  test("motor noise does not get an optimal observer rejected", async () => {
    const table = simulateRows({ response: "estimate", parameters: { motorSd: 1.2, sigma2: 1 }, repeats: 400 });
    expect((await analyze(table)).groups[0].findings.optimal).toBe("consistent");
    expect((await analyze(table, { motorSd: 0 })).groups[0].findings.optimal).toBe("rejected");
    expectNear((await analyze(table, { motorSd: 1.2 })).observers[0].noise.a, 1, 0.7);
  });

  test("a best-cue observer is rejected, in whatever units they respond", async () => {
    const table = estimates({ sigma2: 1.2 }, "best-cue").map((row) => ({
      ...row,
      response: 5000 + 400 * row.response,
    }));
    const { groups, rules } = await analyze(table);
    expect(groups[0].findings.optimal).toBe("rejected");
    expect(["best-cue", "only a"]).toContain(rules.ranking[0].rule);
  });
});

test("the command finds the bundled optimal observers optimal, at any number of workers, and leaves a report", () => {
  const flags =
    "--subject subject --cues vision,touch --standard standard_vision,standard_touch --response taller --by blur:vision";
  const command = ["analyze", "examples/data/simulated-size.csv", ...flags.split(" ")];
  const folder = scratchFolder();
  const result = cuekitJson([...command, "--workers", "2", "--out", folder]);
  expect(result.groups.map(({ findings }) => findings)).toEqual(
    Array(2).fill({ beatsBestCue: "yes", optimal: "consistent" }),
  );
  expect(cuekitJson([...command, "--workers", "1"])).toEqual(result);
  expect(readFileSync(join(folder, "report.html"), "utf8")).toContain("consistent with optimal combination");
  expect(existsSync(join(folder, "results.json"))).toBe(true);
});
