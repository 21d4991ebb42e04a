import fc from "fast-check";
import { expect, test } from "vitest";
import { inspectTable } from "../../src/analyses/inspect/describe.ts";
import { isInputError } from "../../src/support/errors.ts";
import { delimited, HEADER, RECORDS, ROWS, read, TRIALS } from "./support.ts";
import { cell, loadHdf5, matrix, matV5, matV73, struct, structArray, vector, xlsx } from "./writers.ts";

const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

/** Each file gives a whole table, no larger than its bytes could hold, or an InputError. Both must occur. */
async function survives(files, name, runs) {
  const outcomes = new Set();
  const check = async (content) => {
    try {
      const table = await read(content, name, { loadHdf5 });
      for (const { codes } of table.cells) expect(codes.length).toBe(table.rowCount);
      expect(table.rowCount).toBeLessThanOrEqual(content.length);
      inspectTable(table, { files: [name], where: [] });
      outcomes.add("read");
    } catch (error) {
      if (!isInputError(error)) throw error;
      outcomes.add("refused");
    }
  };
  await fc.assert(fc.asyncProperty(files, check), { seed: SCALE, numRuns: runs * SCALE });
  expect(outcomes.size).toBe(2);
}

/** A few bytes changed, often to the extremes that make a length or count huge, and sometimes the end cut off. */
function damagedCopies(bytes, from) {
  const place = fc.noBias(fc.integer({ min: from, max: bytes.length - 1 }));
  const value = fc.oneof(fc.constantFrom(0, 1, 2, 14, 15, 127, 255), fc.nat(255));
  const edits = fc.array(fc.tuple(place, value), { minLength: 1, maxLength: 4 });
  return fc.tuple(edits, fc.oneof(place, { arbitrary: fc.constant(bytes.length), weight: 5 })).map(([all, length]) => {
    const copy = Uint8Array.from(bytes);
    for (const [at, byte] of all) copy[at] = byte;
    return copy.subarray(0, length);
  });
}

const WORKSPACE = {
  trials: structArray(RECORDS.slice(0, 3)),
  results: struct({ subject: cell([6, 1], TRIALS.subject), level: vector(TRIALS.level), room: "dark" }),
  sheet: cell([2, 2], ["a", 1, "b", null]),
  codes: matrix(
    [6, 2],
    Uint8Array.from({ length: 12 }, (_, index) => index % 2),
  ),
};

test("damaged MAT v6 files", () => survives(damagedCopies(matV5(WORKSPACE, { compress: false }), 124), "a.mat", 2000));

test("damaged MAT v7 files", () => survives(damagedCopies(matV5(WORKSPACE), 120), "a.mat", 300));

test("damaged MAT v7.3 files", async () => survives(damagedCopies(await matV73(WORKSPACE), 512), "a.mat", 100));

test("MAT files of any structure", () => {
  const size = fc.nat(3);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, Number.NaN, Infinity, "", "a"),
      fc.tuple(size, size, size).map((shape) => matrix(shape, new Float64Array(shape[0] * shape[1] * shape[2]))),
      fc.array(tie("value"), { maxLength: 4 }).map((items) => cell(items[3] ? [2, 2] : [1, items.length], items)),
      fc.array(fc.record({ x: tie("value"), y: tie("value") }), { minLength: 1, maxLength: 3 }).map(structArray),
    ),
  }));
  const files = fc.record({ a: value, b: value }).map((variables) => matV5(variables, { compress: false }));
  return survives(files, "a.mat", 500);
});

test("damaged workbooks", () => survives(damagedCopies(xlsx({ Data: [HEADER, ...ROWS] }), 4), "a.xlsx", 200));

test("damaged text", () => survives(damagedCopies(Buffer.from(delimited()), 0), "a.csv", 500));

test("tables of any layout", () => {
  const words = [
    "",
    " ",
    "0",
    "1",
    "2",
    "-1.5",
    "1,234",
    "1.234",
    "NaN",
    "x",
    "level",
    "response",
    "n",
    "Total",
    "# a",
    '"',
  ];
  const rows = fc.array(fc.array(fc.constantFrom(...words), { maxLength: 6 }), { maxLength: 12 });
  const files = fc.tuple(fc.constantFrom(...",;\t| "), rows).map(([delimiter, cells]) => delimited(delimiter, cells));
  return survives(files, "a.csv", 3000);
});

test("JSON of any structure", () => {
  const files = fc.array(fc.json({ maxDepth: 3 }), { maxLength: 2 }).map((documents) => documents.join("\n"));
  return survives(files, "a.json", 1000);
});
