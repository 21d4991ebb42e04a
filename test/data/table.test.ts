import { describe, expect, test } from "vitest";
import { memoryHost } from "../../src/analyses/run.ts";
import { loadTable } from "../../src/analyses/trial-options.ts";
import { choiceCounts } from "../../src/data/choices.ts";
import { groupRows } from "../../src/data/labels.ts";
import { readTable } from "../../src/data/read-table.ts";
import { keepTrials, numberColumn } from "../../src/data/table.ts";
import { delimited, fileOf, labels, numbers, read, refusal, warningCodes } from "./support.ts";
import { matV5, vector } from "./writers.ts";

const column = (values) => read(`trial,x\n${values.map((value, row) => `${row},${value}`).join("\n")}`);

test("a wrong column name gets the nearest right one", async () => {
  const table = await read(delimited());
  expect(() => numberColumn(table, "levle")).toThrow(/no column "levle". Did you mean "level"/);
});

describe("labels", () => {
  test.each([
    [
      ["0.70", "0.7", "7e-1"],
      ["0.7", "0.7", "0.7"],
    ],
    [
      ["0.3", "0.30000000000000004"],
      ["0.3", "0.3"],
    ],
    [
      ["Left", "left", "ｌｅｆｔ"],
      ["Left", "Left", "Left"],
    ],
    [
      ["007", "7"],
      ["007", "7"],
    ],
    [
      ["1.1", "1.9", "1.10"],
      ["1.1", "1.9", "1.10"],
    ],
    [
      ["none", "high", "NaN"],
      ["none", "high", ""],
    ],
    [
      ["NA", "JB"],
      ["NA", "JB"],
    ],
    [
      ["NA", "1"],
      ["", "1"],
    ],
  ])("%j are %j", async (written, expected) => expect(labels(await column(written), "x")).toEqual(expected));

  test("groups come in natural order, and an empty cell is a value", async () => {
    const groups = groupRows(await column(["S10", "S2", "", "10", "9", "S2"]), ["X"]);
    expect(groups.map(({ group, rows }) => [group.X, ...rows])).toEqual([
      ["", 2],
      ["9", 4],
      ["10", 3],
      ["S2", 1, 5],
      ["S10", 0],
    ]);
  });
});

describe("responses", () => {
  test.each([
    [["1", "2"], undefined],
    [["-1", "1"], undefined],
    [["no", "YES"], undefined],
    [["FALSE", "TRUE"], undefined],
    [["ArrowLeft", "ArrowRight"], undefined],
    [["None", "space"], "space"],
    [["f", "j"], "J"],
    [["1", "0"], "0"],
  ])("of %j, with --yes %s, the second is yes", async (written, yes) => {
    const counts = choiceCounts(await column(written), { response: "x", yes });
    expect([...counts.yes, ...counts.total]).toEqual([0, 1, 1, 1]);
  });

  test.each([
    [["f", "j"], {}, /holds "f" and "j". Say which.*--yes/],
    [["f", "j"], { yes: "k" }, /no response "k"/],
    [[0, 1, 0, 1, -1], {}, /row 6, column "x": "-1" is a third response.*--where "x!=-1"/],
    [[0, 2], { total: "trial" }, /row 3, column "x": "2" is more than the total of 1/],
    [[0, 0.5], { total: "trial" }, /"0.5" is not a count/],
  ])("%j with %j is refused", async (written, options, message) => {
    const table = await column(written);
    expect(() => choiceCounts(table, { response: "x", ...options })).toThrow(message);
  });

  test("screens and missed trials are left out and counted", async () => {
    const table = keepTrials(await read("level,key\n,space\n1,left\n2,None\n3,right\n4,\n"), ["level"]);
    expect(table.warnings[0].message).toBe('Left out 1 row with no stimulus in "level" (trials.csv, row 2).');
    const counts = choiceCounts(table, { response: "key" });
    expect([[...counts.yes], [...counts.total], counts.missed]).toEqual([[0, 0, 1, 0], [1, 0, 1, 0], 2]);
    expect(counts.warnings.at(-1).message).toBe(
      'Left out 2 rows with no response in "key" (first: trials.csv, row 4).',
    );
  });
});

describe("--where", () => {
  const load = (where) => loadTable({ files: ["trials.csv"], where }, memoryHost([fileOf(delimited())]));

  test.each([
    [["SUBJECT=s1"], [-1.5, 0.25, 1.125]],
    [
      ["level=0.250", "level=0"],
      [0.25, 0],
    ],
    [
      ["subject!=S1", "response=1"],
      [0, 1200.5],
    ],
    [["response="], [1.125]],
  ])("%j", async (where, levels) => expect(numbers(await load(where), "level")).toEqual(levels));

  test("a value that never occurs, or an empty result, is refused", async () => {
    await expect(load(["subject=S11"])).rejects.toMatchObject(refusal(/no value "S11". Did you mean "S1"/));
    await expect(load(["subject=S1", "level=0"])).rejects.toMatchObject(refusal(/no row meets every --where/));
  });
});

describe("several files", () => {
  test("are matched by column name, whatever their format", async () => {
    const table = await readTable([
      fileOf("level,response\n1,0\n2,1\n", "data/s1.csv"),
      fileOf(matV5({ Response: vector([1, 0]), Level: vector([3, 4]) }), "data/s2.mat"),
      fileOf('[{"level": 5, "response": 1, "rt": 0.4}]', "data/s3.json"),
    ]);
    expect(numbers(table, "level")).toEqual([1, 2, 3, 4, 5]);
    expect(labels(table, "response").join("")).toBe("01101");
    expect(labels(table, "file")).toEqual(["s1", "s1", "s2", "s2", "s3"]);
    expect(table.locate(3)).toBe("data/s2.mat, row 2");
    expect(warningCodes(table)).toEqual(["columns-differ"]);
  });

  test("of one name keep their folders, and none is read twice", async () => {
    const [a, b] = ["a/t.csv", "b/t.csv"].map((name) => fileOf("file,x\nq.png,1\n", name));
    expect(labels(await readTable([a, b]), "source file")).toEqual(["a/t", "b/t"]);
    await expect(readTable([a, a])).rejects.toMatchObject(refusal(/given twice/));
  });
});
