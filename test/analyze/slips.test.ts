import { describe, expect, test } from "vitest";
import { criticalT } from "../../src/analyses/psychometric/across-subjects.ts";
import { analysis as psychometric } from "../../src/analyses/psychometric/analysis.ts";
import { tableCsv } from "../../src/figures/csv.ts";
import { cueCombinationAnalysis, memoryHost, runAnalysis } from "../../src/index.ts";
import { studentQuantile } from "../../src/numeric/student.ts";
import { analyze, simulateRows } from "./experiment.ts";

const rows = simulateRows({ subjects: 2, repeats: 10 });
const quick = { method: "ml", lapse: 0 };
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const subjects = ({ observers }) => observers.map(({ subject }) => subject);
const isCombined = ({ a, b }) => !Number.isNaN(a + b);

async function runOn(analysis, tables, options) {
  const files = Object.entries(tables).map(([name, table]) => {
    const text = [Object.keys(table[0]), ...table.map(Object.values)].join("\n").replaceAll("NaN", "");
    return { name, bytes: new TextEncoder().encode(text) };
  });
  const given = { files: Object.keys(tables), response: "response", ...quick, ...options };
  return (await runAnalysis(analysis, given, { host: memoryHost(files) })).result;
}

describe("without --subject", () => {
  const anonymous = (keep) => rows.filter(keep).map(({ subject, ...rest }) => rest);
  const analyzeFiles = (tables, options) => runOn(cueCombinationAnalysis, tables, { cues: ["a", "b"], ...options });

  test("a column that names the subjects is used, unless they are to be pooled", async () => {
    const table = rows.map(({ subject, ...rest }) => ({ Participant_ID: subject, ...rest }));
    expect(subjects(await analyzeFiles({ "t.csv": table }))).toEqual(["S1", "S2"]);
    expect(subjects(await analyzeFiles({ "t.csv": table }, { oneSubject: true }))).toEqual(["all"]);
    await expect(analyze(rows, { oneSubject: true })).rejects.toThrow(/Drop one/);
  });

  test("whole experiments in separate files are subjects, and separate conditions are not", async () => {
    const each = await analyzeFiles({
      "ann.csv": anonymous(({ subject }) => subject === "S1"),
      "bo.csv": anonymous(({ subject }) => subject === "S2"),
    });
    expect(subjects(each)).toEqual(["ann", "bo"]);
    expect(codes(each)).toContain("files-as-subjects");
    const parts = { "alone.csv": anonymous((row) => !isCombined(row)), "both.csv": anonymous(isCombined) };
    expect(subjects(await analyzeFiles(parts))).toEqual(["all"]);
  });

  test("psychometric says when it pools subjects", async () => {
    expect(codes(await runOn(psychometric, { "t.csv": rows }, { level: "a" }))).toContain("subjects-pooled");
    const apart = await runOn(psychometric, { "t.csv": rows }, { level: "a", by: ["subject"] });
    expect(codes(apart)).not.toContain("subjects-pooled");
  });
});

test("psychometric averages a contrast over subjects, as a paired t test does", async () => {
  const single = simulateRows({
    subjects: 6,
    offsets: [
      [0, Number.NaN],
      [Number.NaN, 0],
    ],
  });
  const table = single.map(({ subject, a, b, response }) => ({
    subject,
    response,
    cue: Number.isNaN(a) ? "b" : "a",
    level: Number.isNaN(a) ? b : a,
  }));
  const result = await runOn(psychometric, { "t.csv": table }, { level: "level", by: ["SUBJECT", "cue"] });
  const logs = result.differences.map(({ sigmaRatio }) => Math.log(sigmaRatio.estimate));
  const centre = logs.reduce((total, log) => total + log) / 6;
  // 2.570582 is the 97.5% point of t with 5 degrees of freedom.
  const half = (2.570582 * Math.hypot(...logs.map((log) => log - centre))) / Math.sqrt(30);
  const [{ sigmaRatio, group }] = result.meanDifferences;
  expect([sigmaRatio.subjects, group]).toEqual([6, {}]);
  expect(sigmaRatio.estimate).toBeCloseTo(Math.exp(centre), 9);
  expect(sigmaRatio.lower).toBeCloseTo(Math.exp(centre - half), 4);
  expect(psychometric.present(result).findings[1].heading).toBe("cue b against a; mean of 6 subjects");
});

test.each([4, 5, 10, 100])("the series for t holds at %i degrees of freedom", (freedom) => {
  expect(Math.abs(criticalT(freedom) - studentQuantile(0.975, freedom))).toBeLessThan(0.001);
});

test("cues in different units are pointed out, and large conflicts are not taken for that", async () => {
  const inches = await analyze(
    rows.map((row) => ({ ...row, b: row.b / 2.54 })),
    quick,
  );
  expect(inches.warnings[0]).toMatchObject({
    code: "units-differ",
    message: expect.stringContaining("a moves 2.5 times"),
  });
  const offsets = [
    [0, Number.NaN],
    [Number.NaN, 0],
    [0, 0],
    [8, 0],
    [-8, 0],
  ];
  expect(codes(await analyze(simulateRows({ offsets }), quick))).not.toContain("units-differ");
});

test("an unused conflict column is noticed whatever its name", async () => {
  const table = rows.map(({ subject, a, b, response }, trial) => ({
    ...{ subject, trial, response },
    shown: Number.isNaN(a) ? "b" : Number.isNaN(b) ? "a" : "both",
    level: Number.isNaN(a) ? b : Number.isNaN(b) ? a : (a + b) / 2,
    d: isCombined({ a, b }) ? a - b : 0,
  }));
  const layout = { condition: "shown", combined: "both", level: "level", ...quick };
  expect((await analyze(table, layout)).warnings[0].message).toContain('"d" was not used');
  expect(
    codes(
      await analyze(
        table.filter(({ d }) => d === 0),
        layout,
      ),
    ),
  ).not.toContain("conflict-unused");
});

test("pooled tasks are pointed out, and choices among estimates are refused", async () => {
  const withUnity = (table) => [
    ...table.map((row) => ({ ...row, task: isCombined(row) ? "judge" : "alone" })),
    ...table.filter(isCombined).map((row, i) => ({ ...row, response: i % 2, task: "unity" })),
  ];
  expect(codes(await analyze(withUnity(rows), quick))[0]).toBe("tasks-pooled");
  expect(codes(await analyze(withUnity(rows), { ...quick, where: ["task!=unity"] }))).not.toContain("tasks-pooled");
  await expect(analyze(withUnity(simulateRows({ response: "estimate" })))).rejects.toThrow('--where "task!=unity"');
});

describe("presentation", async () => {
  const table = [1, 3].flatMap((noise) => rows.map((row) => ({ ...row, a: noise * row.a, b: noise * row.b, noise })));
  const { sections } = cueCombinationAnalysis.present(await analyze(table, { ...quick, by: ["noise"], unit: "mm" }));

  test("a factor named like a result does not repeat a CSV heading", () => {
    const cues = sections.flatMap(({ tables = [] }) => tables).find(({ id }) => id === "cues");
    const headings = tableCsv(cues).split(/\r?\n/)[0].split(",");
    expect(headings).toEqual(expect.arrayContaining(["by_noise", "noise"]));
    expect(new Set(headings).size).toBe(headings.length);
  });

  test("the vast interval of two subjects does not squash their points", () => {
    const [{ y }] = sections[0].figures.find(({ id }) => id === "combined-sigma").panels;
    expect(y.domain[1] / y.domain[0]).toBeLessThan(50);
  });

  test("conditions share their axes, which carry the unit", () => {
    const [first, second] = sections[0].figures.find(({ id }) => id === "sigmas").panels;
    expect(first.y).toEqual(second.y);
    expect(first.y.label).toBe("Sigma (mm)");
    expect(first.y.domain[1] / first.y.domain[0]).toBeGreaterThan(3);
  });
});
