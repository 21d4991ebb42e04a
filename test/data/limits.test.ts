import { spawnSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { labelColumn } from "../../src/data/labels.ts";
import { TRIAL_LIMITS } from "../../src/data/limits.ts";
import { formatCount } from "../../src/support/format.ts";
import { CLI, ROOT, scratchFolder } from "../support/cli.ts";
import { read } from "./support.ts";
import { cell, matrix, matV5, matV73, xlsx } from "./writers.ts";

const { rows, columns, rowLength, nesting, jsonValues, matArrays, matBytes, workbookBytes } = TRIAL_LIMITS;
const nested = (depth) => (depth === 0 ? 1 : cell([1, 1], [nested(depth - 1)]));
const tag = (type, length) => Buffer.from(Uint32Array.of(type, length).buffer);

function matDeclaring(length) {
  const content = deflateSync(Buffer.concat([tag(14, length), Buffer.alloc(1000)]));
  return Buffer.concat([matV5({}), tag(15, content.length), content]);
}

function workbookDeclaring(length) {
  // Enough that the declared size is one that deflate could reach.
  const digits = Array.from({ length: 50_000 }, (_, index) => Math.sin(index)).join();
  const bytes = Buffer.from(xlsx({ Data: [[digits]] }));
  // The size, once decompressed, in the last entry of the archive's directory.
  bytes.writeUInt32LE(length, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

test.each([
  ["500 MB", "a.csv", () => 501 * 2 ** 20],
  ["2,000 columns", "a.csv", () => "1,".repeat(columns + 1)],
  ["16,000,000 characters", "a.csv", () => `a,b\n1,2\n"${"1,0\n".repeat(rowLength / 2)}`],
  ["32 levels of nesting", "a.json", () => "[".repeat(1e6)],
  ["10,000,000 objects and lists", "a.json", () => `{"trials": [${"{},".repeat(rows)}{}]}`],
  ["30,000,000 values", "a.json", () => `[${"1,".repeat(jsonValues + 1)}1]`],
  ["10,000,000 rows", "a.mat", () => matV5({ a: matrix([rows + 1, 2], new Uint8Array(2 * rows + 2)) })],
  ["512 MB", "a.mat", () => matDeclaring(matBytes + 1)],
  ["2,000,000 arrays", "a.mat", () => matV5({ a: cell([matArrays + 1, 1], [1]) })],
  ["32 levels of nesting", "a.mat", () => matV5({ a: nested(nesting + 1) })],
  ["32 levels of nesting", "v73.mat", () => matV73({ a: nested(nesting + 1) })],
  ["256 MB", "a.xlsx", () => workbookDeclaring(workbookBytes + 1)],
  ["25,000,000 cells", "a.xlsx", () => xlsx({ Data: '<row r="1000000"><c r="ZZ1000000"><v>1</v></c></row>' })],
])("more than %s in %s is refused within a heap of 200 MB", async (limit, name, make) => {
  const path = join(scratchFolder(), name);
  const content = await make();
  writeFileSync(path, typeof content === "number" ? "" : content);
  if (typeof content === "number") truncateSync(path, content);
  const command = ["--max-old-space-size=200", CLI, "inspect", path];
  const { status, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  expect(stderr).toContain(`holds more than the limit of ${limit}.`);
  expect(status).toBe(2);
});

test("too many cells are refused, however few hold anything", async () => {
  const wide = Object.fromEntries(Array.from({ length: columns }, (_, column) => [`c${column}`, 1]));
  await expect(read(`${JSON.stringify(wide)}${'\n{"c0": 1}'.repeat(50_000)}`, "a.jsonl")).rejects.toThrow(
    "limit of 100,000,000 cells",
  );
});

test("too many different labels are refused", async () => {
  const ids = new Float64Array(TRIAL_LIMITS.labels + 1).map((_, row) => row);
  const table = await read(matV5({ id: matrix([ids.length, 1], ids) }, { compress: false }), "a.mat");
  expect(() => labelColumn(table, "id")).toThrow("limit of 1,000,000 different values");
});

test("the docs state every limit", () => {
  const page = readFileSync(join(ROOT, "docs/data-formats.md"), "utf8");
  for (const [name, limit] of Object.entries(TRIAL_LIMITS)) {
    const stated = name.endsWith("Bytes") ? `${limit / 2 ** 20} MB` : formatCount(limit, "", "").trim();
    expect(page).toContain(`| ${stated} |`);
  }
});
