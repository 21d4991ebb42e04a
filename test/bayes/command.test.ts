import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { IDEAL_DEMOS, idealDemo } from "../../src/analyses/ideal/catalogue.ts";
import { parameterFault } from "../../src/model/parameter.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { circleOrEllipseObserver } from "../../src/observers/ideal/circle-or-ellipse.ts";
import { huberEstimate } from "../../src/observers/ideal/robust-rules.ts";
import { cuekit, cuekitJson, scratchFolder } from "../support/cli.ts";

const solve = (name, settings) => idealDemo(name).solve(settings).values;

describe("the catalogue", () => {
  test.each(IDEAL_DEMOS)("$name works at both ends of every slider, and explains its values", (demo) => {
    const ends = Object.entries(demo.settings).flatMap(([key, setting]) => {
      expect(parameterFault(setting), key).toBeUndefined();
      return setting.range.map((end) => ({ [key]: end }));
    });
    for (const settings of [{}, ...ends]) {
      const { values, warnings } = demo.solve(settings);
      expect(Object.keys(values).sort()).toEqual(Object.keys(demo.outputs).sort());
      const numbers = Object.values(values).flat();
      expect(
        numbers.every((value) => Number.isFinite(value) || value === null),
        JSON.stringify([settings, warnings]),
      ).toBe(true);
    }
    const marks = demo.run().figures.flatMap(({ panels }) => panels.flatMap((panel) => panel.marks));
    const drawn = marks.flatMap((mark) => [
      ...(mark.values ?? []),
      ...(mark.type === "line" ? mark.y : []),
      ...(mark.points ?? []).map(({ y }) => y),
    ]);
    expect(drawn.length).toBeGreaterThan(0);
    expect(drawn.every(Number.isFinite)).toBe(true);
  });

  test("each observer shows what its notice says", () => {
    expect(solve("linear", { measurements: [0, 3, 6], sds: [1, 1, 1], priorMean: 7, priorSd: 1 })).toMatchObject({
      estimate: expect.closeTo(4, 6),
      responseSd: expect.closeTo(Math.sqrt(3) / 4, 9),
    });
    const { equalDistance } = solve("viewing-distance");
    expect(solve("viewing-distance", { distance: equalDistance }).estimate).toBeCloseTo(11, 6);
    expect(solve("viewing-distance", { distance: 2 * equalDistance }).stereoWeight).toBeCloseTo(1 / 17, 9);
    const codes = solve("population");
    expect([codes.sumMean, codes.sumSd]).toEqual([
      expect.closeTo(codes.productMean, 4),
      expect.closeTo(codes.productSd, 4),
    ]);
    expect(solve("promotion-gaze")).toMatchObject({
      idealMean: expect.closeTo(200 / 26, 5),
      promotedMean: expect.closeTo(92 / 17, 5),
    });
    const promotion = solve("promotion-distance");
    expect(Math.abs(promotion.promotedMean - 5)).toBeGreaterThan(5 * Math.abs(promotion.idealMean - 5));
    const vetoed = solve("compression", { compressionSlant: 65, priorCircle: 1, mismatchRate: 0.1 });
    expect(Math.abs(vetoed.mean - 65)).toBeLessThan(0.5);
    const flat = solve("flatness", { textureDepth: 10 });
    expect(flat.estimate).toBeCloseTo(10 * flat.weightSum, 6);
    expect(solve("robust", { stray: 100 })).toMatchObject({
      linear: 25,
      trimmedMean: 0.5,
      huber: expect.closeTo(0.5, 6),
    });
    expect(Math.abs(solve("robust", { stray: 100 }).heavyTailed)).toBeLessThan(0.05);
    expect(huberEstimate([0, 100], [1, 1], 1)).toBeCloseTo(50, 4);
    const rival = solve("intrinsic-constraint", { gain1: 0.6, gain2: 0.8 });
    expect([rival.perceived, rival.threshold]).toEqual([
      expect.closeTo(10, 9),
      expect.closeTo(rival.idealThreshold, 6),
    ]);
  });
});

describe("cuekit ideal", () => {
  test("lists the observers", () => {
    expect(cuekitJson(["ideal"]).observers.map(({ name }) => name)).toEqual(IDEAL_DEMOS.map(({ name }) => name));
  });

  test("takes lists as JSON", () => {
    const { values } = cuekitJson([
      "ideal",
      "correlated",
      "--set",
      "measurements=[0, 10]",
      "--set",
      "covariance=[[4,1.5],[1.5,1]]",
    ]);
    expect(values).toEqual({
      weights: [expect.closeTo(-0.25, 9), expect.closeTo(1.25, 9)],
      estimate: expect.closeTo(12.5, 5),
      variance: expect.closeTo(0.875, 5),
    });
  });

  test("sweeps a setting, and writes figures and tables", () => {
    const out = scratchFolder();
    const { sweep } = cuekitJson([
      "ideal",
      "compression",
      "--sweep",
      "compressionSlant=35:55:3",
      "--out",
      out,
      "--png",
      "none",
    ]);
    expect(sweep.points.map(({ values }) => values.mean)).toEqual(
      [34.89287, 39.90864, 35.65411].map((mean) => expect.closeTo(mean, 3)),
    );
    for (const figure of ["compression", "sweep"]) expect(existsSync(join(out, "figures", `${figure}.svg`))).toBe(true);
    expect(readFileSync(join(out, "tables/sweep.csv"), "utf8")).toMatch(/compressionSlant,map,mean/);
  });

  test.each([
    ["skw", /Did you mean "skew"/],
    ["skew --set spinn=3", /Did you mean "spin"/],
    ["drop-off --set beliefSd=-1", /"beliefSd" must be above 0/],
    ["drop-off --set beliefSd=0,5", /beliefSd cannot be "0,5"/],
    ["correlated --set correlation12=1", /covariance .* not positive definite/],
    ["skew --sweep spin=1:2:1e9", /--sweep cannot be/],
  ])("refuses %s", (line, message) => {
    const { status, stderr } = cuekit(["ideal", ...line.split(" ")]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

test("cuekit analyze finds the mixture observer's weight falling with the size of the conflict", () => {
  const predict = circleOrEllipseObserver({ task: "choice" }).predict({
    aspectSd: 0.03,
    disparitySd: 3.5,
    priorCircle: 0.9,
    ellipseSd: 0.25,
    lapse: 0,
  });
  const random = createRandom(1);
  const cell = (value) => (Number.isNaN(value) ? "" : value - 40);
  const rows = ["compression,disparity,yes,total"];
  for (const level of [28, 31, 34, 37, 40, 43, 46, 49, 52]) {
    const conflicts = [0, -4, 4, -12, 12, -22, 22].map((conflict) => [level + conflict, level]);
    for (const [compression, disparity] of [[level, Number.NaN], [Number.NaN, level], ...conflicts]) {
      const yes = Math.exp(predict({ compression, disparity, reference: 40 }).logProbability(1));
      rows.push([cell(compression), cell(disparity), random.binomial(200, yes), 200].join());
    }
  }
  const file = join(scratchFolder(), "simulated-slant.csv");
  writeFileSync(file, rows.join("\n"));
  const [group] = cuekitJson([
    "analyze",
    file,
    "--cues",
    "compression,disparity",
    "--response",
    "yes",
    "--total",
    "total",
  ]).groups;
  const [small, medium, large] = group.weightByConflict.map(({ weight }) => weight.compression);
  expect(small.lower).toBeGreaterThan(Math.max(0.4, medium.upper));
  expect(large.upper).toBeLessThan(Math.min(0.1, medium.lower));
  expect(group.weightTrend.upper).toBeLessThan(0);
});
