import { describe, expect, test } from "vitest";
import {
  HEADER,
  labels,
  numbers,
  RECORDS,
  ROWS,
  read,
  refusal,
  TRIALS,
  texts,
  trialsOf,
  warningCodes,
} from "./support.ts";
import { cell, loadHdf5, matrix, matV5, matV73, struct, structArray, vector, xlsx } from "./writers.ts";

const json = JSON.stringify;

describe("JSON", () => {
  test.each([
    ["a list of trials", json(RECORDS)],
    ["indented text with a byte-order mark", `\ufeff${json(RECORDS, null, 2).replaceAll("\n", "\r\n")}`],
    ["an object around the trials", json({ version: 2, trials: RECORDS })],
    ["a list for each column", json(TRIALS)],
    ["a list of rows", json([HEADER, ...ROWS])],
    ["a list of trials for each subject", json([RECORDS.slice(0, 3), RECORDS.slice(3)])],
    ["Python's NaN", json(RECORDS).replace("null", "NaN")],
    ["numbers as strings", json(RECORDS).replace(/:(-?[\d.]+)/g, ':"$1"')],
    ["a trial a line", `${RECORDS.map((record) => json(record)).join("\n\n")}\n`],
    ["a list a line", `${json(RECORDS.slice(0, 3))}\n${json(RECORDS.slice(3))}`],
  ])("gives the table from %s", async (_, text) => {
    expect(trialsOf(await read(text, "trials.json"))).toEqual(TRIALS);
  });

  test("a long list is read whole, and refused if it is cut off between trials", async () => {
    const trials = Array.from({ length: 20_000 }, (_, trial) => ({ trial, note: "a,]", track: [1, 2] }));
    const text = json(trials);
    expect(numbers(await read(text, "a.json"), "trial")).toEqual(trials.map(({ trial }) => trial));
    const cut = `[${json({ note: "a".repeat(70_000) })},`;
    await expect(read(cut, "a.json")).rejects.toMatchObject(refusal(/cut off/));
  });

  test("is told by its content", async () => {
    expect(trialsOf(await read(json(RECORDS), "results.txt"))).toEqual(TRIALS);
  });

  test("jsPsych's events share one table", async () => {
    const events = [
      { trial_type: "preload", success: true, failed: [] },
      { trial_type: "survey", response: { Q0: "yes, {really}" } },
      { trial_type: "key", level: 0.5, response: " ", track: [1, 2] },
    ];
    const table = await read(json(events), "a.json");
    expect(texts(table, "response.Q0")).toEqual(["", "yes, {really}", ""]);
    expect(texts(table, "response")).toEqual(["", "", "space"]);
    expect(texts(table, "track")).toEqual(["", "", "[1,2]"]);
    expect(numbers(table, "level")).toEqual([Number.NaN, Number.NaN, 0.5]);
  });

  test("NaN inside a string stays text", async () => {
    expect(texts(await read('[{"a": "[1, NaN]", "b": NaN}]', "a.json"), "a")).toEqual(["[1, NaN]"]);
  });

  test("several lists of trials need --variable", async () => {
    const text = json({ practice: RECORDS.slice(0, 1), main: RECORDS });
    await expect(read(text, "a.json")).rejects.toMatchObject(refusal(/--variable: practice, main/));
    expect(trialsOf(await read(`{"data": ${text}}`, "a.json", { variable: "data.Main" }))).toEqual(TRIALS);
  });

  test.each([
    [json(RECORDS).slice(0, -9), /from line 1, is not valid JSON: it is cut off/],
    ['{"a": 1}\n{"a": 2,}\n', /from line 2, is not valid JSON/],
    ["[1, 2]", /row 1 is not an object/],
    ["[]", /no rows of data/],
  ])("a fault is named (%#)", async (text, message) => {
    await expect(read(text, "a.json")).rejects.toMatchObject(refusal(message));
  });
});

describe("xlsx", () => {
  const rows = [HEADER, ...ROWS];

  test.each([
    ["one sheet", { Data: rows }],
    ["a sheet after one of notes", { Notes: [["Run in May"], ["Room", "dark"]], Data: rows }],
    ["a title and empty rows", { Data: [["Pilot"], [], ...rows.flatMap((row) => [[null, ...row], []])] }],
    [
      "numbers typed as text",
      { Data: rows.map((row) => row.map((value) => value?.toString().replace(".", ",") ?? null)) },
    ],
  ])("gives the table from %s", async (_, sheets) => {
    expect(trialsOf(await read(xlsx(sheets), "a.xlsx"))).toEqual(TRIALS);
  });

  test("a number is not reread by the decimal mark of text beside it", async () => {
    const book = xlsx({
      Data: [
        ["a", "b"],
        [1.234, true],
        ["0,5", false],
      ],
    });
    const table = await read(book, "a.xlsx");
    expect(numbers(table, "a")).toEqual([1.234, 0.5]);
    expect(labels(table, "b")).toEqual(["true", "false"]);
  });

  test("several sheets of data need --sheet", async () => {
    const book = xlsx({ Pilot: rows.slice(0, 3), Main: rows });
    await expect(read(book, "a.xlsx")).rejects.toMatchObject(refusal(/Pilot, Main. Choose one with --sheet/));
    for (const sheet of ["main", "2"]) expect(trialsOf(await read(book, "a.xlsx", { sheet }))).toEqual(TRIALS);
    await expect(read(book, "a.xlsx", { sheet: "Mian" })).rejects.toMatchObject(refusal(/Did you mean "Main"/));
  });

  test("a cut-off workbook is refused", async () => {
    await expect(read(xlsx({ rows }).subarray(0, 300), "a.xlsx")).rejects.toMatchObject(refusal(/not a readable xlsx/));
  });
});

describe.each([
  ["v6", (variables) => matV5(variables, { compress: false })],
  ["v7", matV5],
  ["v7, big-endian", (variables) => matV5(variables, { bigEndian: true })],
  ["v7.3", matV73],
])("MAT %s", (_, write) => {
  const readMat = async (variables, options = {}) => read(await write(variables), "a.mat", { loadHdf5, ...options });
  const vectors = {
    subject: cell([6, 1], TRIALS.subject),
    level: vector(TRIALS.level),
    response: matrix([1, 6], TRIALS.response),
  };

  test.each([
    ["loose vectors", vectors],
    ["a struct of vectors", { results: struct(vectors) }],
    ["nested structs", { study: struct({ data: struct(vectors) }) }],
    ["a struct array", { trials: structArray(RECORDS) }],
    ["a cell array of structs", { trials: cell([1, 6], RECORDS.map(struct)) }],
    [
      "a cell array with a header",
      {
        sheet: cell(
          [7, 3],
          HEADER.flatMap((name) => [name, ...TRIALS[name]]),
        ),
      },
    ],
  ])("gives the table from %s", async (_, variables) => {
    expect(trialsOf(await readMat(variables))).toEqual(TRIALS);
  });

  test("a matrix has numbered columns, whichever way its trials run", async () => {
    const tall = await readMat({ data: matrix([6, 2], [...TRIALS.level, ...TRIALS.response]) });
    expect([numbers(tall, "1"), numbers(tall, "2")]).toEqual([TRIALS.level, TRIALS.response]);
    const levels = Array.from({ length: 40 }, (_, trial) => trial / 4);
    const wide = await readMat({
      data: matrix(
        [2, 40],
        levels.flatMap((level) => [level, 1]),
      ),
    });
    expect(numbers(wide, "1")).toEqual(levels);
  });

  test("every kind of number is read", async () => {
    const table = await readMat({
      a: vector(Int8Array.of(-3, 4)),
      b: vector(Uint8Array.of(200, 1)),
      c: vector(Float32Array.of(0.7, -1.1)),
      d: vector(BigInt64Array.of(-5n, 2n ** 40n)),
    });
    expect([..."abcd"].flatMap((name) => numbers(table, name))).toEqual([-3, 4, 200, 1, 0.7, -1.1, -5, 2 ** 40]);
  });

  test("single values become columns, and arrays of other lengths are named", async () => {
    const table = await readMat({ ...vectors, room: "dark", rate: 60, gamma: vector([1, 2, 3]) });
    expect([labels(table, "room")[5], numbers(table, "rate")[5]]).toEqual(["dark", 60]);
    expect(warningCodes(table)).toEqual(["part-of-file"]);
    expect(table.warnings[0].message).toContain("gamma (3×1)");
  });

  test("several tables need --variable", async () => {
    const variables = { practice: structArray(RECORDS.slice(0, 2)), main: structArray(RECORDS) };
    await expect(readMat(variables)).rejects.toMatchObject(refusal(/several tables.*--variable main/));
    expect(trialsOf(await readMat(variables, { variable: "Main" }))).toEqual(TRIALS);
  });

  test("a cut-off file, or one without trials, is refused", async () => {
    const bytes = await write(vectors);
    const cut = bytes.subarray(0, bytes.length - 30);
    await expect(read(cut, "a.mat", { loadHdf5 })).rejects.toMatchObject(refusal(/damaged or incomplete/));
    await expect(readMat({ rate: 60 })).rejects.toMatchObject(refusal(/no vectors or matrices/));
  });
});

test("MAT v7.3 without h5wasm says what to do", async () => {
  await expect(read(await matV73({ a: 1 }), "a.mat")).rejects.toMatchObject(refusal(/h5wasm.*'-v7'/));
});

test("a matrix saved with -ascii is read as text", async () => {
  expect(
    numbers(await read("   1.5000000e+00   1.0000000e+00\n  -2.5000000e-01   0.0000000e+00\n", "a.mat"), "1"),
  ).toEqual([1.5, -0.25]);
});
