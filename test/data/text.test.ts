import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { numberColumn } from "../../src/data/table.ts";
import {
  delimited,
  HEADER,
  labels,
  numbers,
  ROWS,
  read,
  refusal,
  TRIALS,
  texts,
  trialsOf,
  warningCodes,
} from "./support.ts";

const CSV = delimited();
const [HEAD, ...LINES] = CSV.trimEnd().split("\n");
const BODY = `${LINES.join("\n")}\n`;
const quoteAll = (text) => text.replace(/[^,\n]+/g, '"$&"');
const withGaps = [HEADER, ...ROWS.map((row) => row.map((value) => value ?? "NaN"))];

describe("the same table", () => {
  test.each([
    ["commas", CSV],
    ["tabs", delimited("\t")],
    ["semicolons", delimited(";")],
    ["bars", delimited("|")],
    ["spaces", delimited(" ", withGaps)],
    ["aligned columns", delimited("    ", withGaps).replace(/^/gm, "  ")],
    ["spaces after commas", delimited(", ")],
    ["semicolons and decimal commas", delimited(";").replaceAll(".", ",")],
    ["tabs and decimal commas", delimited("\t").replaceAll(".", ",")],
    ["quoted decimal commas", quoteAll(CSV).replaceAll(".", ",")],
    ["thousands commas", CSV.replace("1200.5", '"1,200.5"')],
    ["thousands points", delimited(";").replaceAll(".", ",").replace("1200", "1.200")],
    ["a byte-order mark", `\ufeff${CSV}`],
    ["a byte-order mark before quotes", `\ufeff${quoteAll(CSV)}`],
    ["Windows line ends", CSV.replaceAll("\n", "\r\n")],
    ["the doubled returns of Python on Windows", CSV.replaceAll("\n", "\r\r\n")],
    ["old Mac line ends", CSV.replaceAll("\n", "\r")],
    ["no last line end", CSV.trimEnd()],
    ["Excel's sep line", `sep=;\n${delimited(";")}`],
    ["empty rows", `\n${CSV.replaceAll("\n", "\n,,\n \n")}`],
    ["a delimiter after each row", CSV.replaceAll("\n", ",\n")],
    ["an empty first column", CSV.replace(/^(?=.)/gm, ",")],
    ["other letter case and spacing", ` SUBJECT ,Level,  Response\n${BODY.replace("\nS1", "\ns1 ")}`],
    ["typographic minus signs", CSV.replaceAll("-", "−")],
    ["accents stored apart", CSV.replace(/ë(?=,0,)/, "e\u0308")],
    [
      "R's row names",
      `${HEADER.join(" ")}\n${withGaps
        .slice(1)
        .map((row, at) => `"${at + 1}" ${row.join(" ")}`)
        .join("\n")}`,
    ],
  ])("comes from %s", async (_, text) => {
    const table = await read(text);
    expect(trialsOf(table)).toEqual(TRIALS);
    expect(table.warnings).toEqual([]);
  });

  test.each([
    ["a title", `Experiment 1, pilot\n\n${CSV}`, "title-rows"],
    ["a title padded by Excel", `Experiment 1;;\n;;\n${delimited(";")}`, "title-rows"],
    ["export details", `Date,2024-01-02\nRate,60\n${CSV}`, "title-rows"],
    ["a row of units", `${HEAD}\n,deg,0/1\n${BODY}`, "note-rows"],
    ["a note below", `${CSV}Session ended early\n`, "note-rows"],
    ["totals and means", `${CSV}Total,1198.875,3\nMean,199.8,0.6\n`, "note-rows"],
    ["a repeated header", CSV.replace("Zoë", `${HEAD}\nZoë`), "repeated-header"],
  ])("comes with a warning after %s", async (_, text, code) => {
    const table = await read(text);
    expect(trialsOf(table)).toEqual(TRIALS);
    expect(warningCodes(table)).toEqual([code]);
  });

  test.each([
    ["utf-16", Buffer.from(`\ufeff${delimited("\t")}`, "utf16le")],
    ["utf-16be", Buffer.from(`\ufeff${CSV}`, "utf16le").swap16()],
    ["windows-1252", Buffer.from(CSV, "latin1")],
  ])("comes from %s once that is named, and is never misread", async (encoding, bytes) => {
    expect(trialsOf(await read(bytes, "trials.txt", { encoding }))).toEqual(TRIALS);
    await expect(read(bytes)).rejects.toMatchObject(refusal(/trials.csv is not utf-8 text.*--encoding/));
  });
});

describe("layout", () => {
  test("columns without a header are numbered, or named by the user", async () => {
    expect(numbers(await read("0.5 1\n1.5 0\n"), "1")).toEqual([0.5, 1.5]);
    expect(trialsOf(await read(BODY, "trials.csv", { columnNames: HEADER }))).toEqual(TRIALS);
    await expect(read(BODY, "a.csv", { columnNames: ["x"] })).rejects.toMatchObject(refusal(/3 columns, but/));
  });

  test("the numbered header of pandas is no trial", async () => {
    const table = await read(",0,1\n0,2.5,1\n1,3.5,0\n");
    expect([numbers(table, "0"), numbers(table, "1")]).toEqual([
      [2.5, 3.5],
      [1, 0],
    ]);
  });

  test("a faulty first trial is not taken for units", async () => {
    const table = await read("level,answer\n#DIV/0!,yes\n1,no\n2,yes\n");
    expect(() => numberColumn(table, "level")).toThrow(/row 2, column "level": "#DIV\/0!" is not a number/);
  });

  test("a condition named like a total is kept", async () => {
    const table = await read("rule,level,response\nmax,1,0\nmax,2,1\nmean,1,0\nmean,2,1\n");
    expect(labels(table, "rule")).toEqual(["max", "max", "mean", "mean"]);
  });

  test("rows are numbered as in the file", async () => {
    const table = await read("Title\n\nlevel,response,rt\n1,0,1\n\n2,1,1\n3x,1,1\n");
    expect(() => numberColumn(table, "level")).toThrow(/trials.csv, row 7, column "level"/);
  });

  test("equal names are told apart", async () => {
    const table = await read("x,x,X\n1,2,3\n4,5,6\n");
    expect(["x", "x (2)", "X"].map((name) => numbers(table, name)[0])).toEqual([1, 2, 3]);
  });

  test("jsPsych's space bar is a response", async () => {
    const table = await read('"rt","response","trial_type"\n"500"," ","key"\n"400","j","key"\n"null","null","key"\n');
    expect(texts(table, "response")).toEqual(["space", "j", "null"]);
  });

  const WIDE = "Subject,A,A,B,B\nNoise,0,1,0,1\nNTrials,30,30,30,30\n-1,2,9,4,11\n1,27,20,28,22\n";
  test.each([
    ["as it stands", WIDE],
    ["under a title", `Lightness\nDate,2024\n${WIDE}`],
    ["above its totals", `${WIDE}Total,29,29,32,33\n`],
    ["beside an empty column", WIDE.replace(/^(?=.)/gm, ",")],
  ])("a wide table of counts is unfolded %s", async (_, text) => {
    const table = await read(text);
    expect(labels(table, "subject").join("")).toBe("AAAABBBB");
    expect(numbers(table, "noise")).toEqual([0, 0, 1, 1, 0, 0, 1, 1]);
    expect(numbers(table, "level")).toEqual([-1, 1, -1, 1, -1, 1, -1, 1]);
    expect(numbers(table, "count")).toEqual([2, 27, 9, 20, 4, 28, 11, 22]);
  });

  test("a wide table is not unfolded without a description that has gaps", async () => {
    expect((await read(`Group,young,,old,\n${WIDE}`)).columns).not.toContain("count");
  });

  test.each([
    ["", /holds no rows of data/],
    [`${HEAD}\n`, /holds no rows of data/],
    [`${CSV}S1,1,5,1\n`, /row 8 has 4 cells, but the table has 3 columns/],
    ["level response rt\n1 0 0.5\n2 1 0.4\n3 0.6\n", /row 4 has 2 cells.*NaN/],
    [`${CSV}"S1,1,1\nS1,2,1\n`, /row 8: a quoted cell is not closed/],
    [`${CSV}level,subject,response\n1,S2,0\n`, /row 8 repeats the header in another order/],
    [Buffer.from("\xd0\xcf\x11\xe0", "latin1"), /old or password-protected Excel/],
  ])("a file that cannot be read names the cause (%#)", async (content, message) => {
    await expect(read(content)).rejects.toMatchObject(refusal(message));
  });
});

describe("numbers", () => {
  test("a mark that could be either is settled by its column, its file or the user", async () => {
    expect(numbers(await read("a\tb\n1,234\t1\n0,5\t2\n"), "a")).toEqual([1.234, 0.5]);
    expect(numbers(await read("a\tb\n1,234\t0.5\n2,500\t2\n"), "a")).toEqual([1234, 2500]);
    const text = "a\tb\n1,234\t1\n2,500\t2\n";
    const table = await read(text);
    expect(() => numberColumn(table, "a")).toThrow(/row 2, column "a": "1,234" could be 1234 or 1.234.*--decimal/);
    expect(numbers(await read(text, "a.txt", { decimal: "comma" }), "a")).toEqual([1.234, 2.5]);
    expect(numbers(await read(text, "a.txt", { decimal: "point" }), "a")).toEqual([1234, 2500]);
  });

  test.each(["", "NA", "N/A", "#N/A", "<NA>", "nan", "None", "null", "undefined", "[]", "-", "--", "."])(
    "%j is missing",
    async (text) => expect(numbers(await read(`a,b\n1,2\n3,${text}\n`), "b")).toEqual([2, Number.NaN]),
  );

  test.each(["Inf", "1e999", "0x10", "5%", "(1.5)", "1.5-", "1.2.3"])("%j is refused", async (text) => {
    const table = await read(`a,b\n1,2\n2,2\n3,${text}\n`);
    expect(() => numberColumn(table, "b")).toThrow(/row 4, column "b".* is not a number/);
  });

  test.each([
    [",", "."],
    [";", ","],
    ["\t", "."],
    [" ", ","],
  ])("a long column keeps every digit, with %j and %j", async (delimiter, mark) => {
    const values = Array.from({ length: 20_000 }, (_, row) =>
      Number((Math.sin(row + 1) * 10 ** ((row % 13) - 8)).toPrecision(1 + (row % 17))),
    );
    const rows = values.map((value, row) => [row, String(value).replace(".", mark)]);
    expect(numbers(await read(delimited(delimiter, [["trial", "x"], ...rows])), "x")).toEqual(values);
  });
});

test("quoted cells come back whole, across the chunks of a long file", async () => {
  const note = fc.string({ unit: fc.constantFrom(...'ab,;\t"\n é'), maxLength: 60 }).map((text) => `x${text}x`);
  const notes = fc.sample(note, { seed: 1, numRuns: 15_000 });
  const rows = notes.map((text, row) => [row, `"${text.replaceAll('"', '""')}"`, row % 2]);
  const table = await read(delimited(",", [["trial", "note", "response"], ...rows]));
  expect(texts(table, "note")).toEqual(notes);
});

test("cells of many lines are read in a file longer than a row may be", async () => {
  const page = `"${"<p>text</p>\n".repeat(300)}"`;
  const rows = Array.from({ length: 10_000 }, (_, trial) => [trial, page, trial % 2]);
  const table = await read(delimited(",", [["trial", "stimulus", "response"], ...rows]));
  expect(numbers(table, "trial")).toEqual(rows.map(([trial]) => trial));
  expect(table.locate(9_999)).toBe("trials.csv, row 10001");
});
