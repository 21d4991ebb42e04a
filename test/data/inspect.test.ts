import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analysis } from "../../src/analyses/inspect/analysis.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { ROOT } from "../support/cli.ts";
import { delimited, fileOf, warningCodes } from "./support.ts";

async function inspect(content, options = {}) {
  const host = memoryHost([fileOf(content, "t.csv")]);
  return (await runAnalysis(analysis, { files: ["t.csv"], ...options }, { host })).result;
}

const suggested = async (content, options = {}) => (await inspect(content, options)).suggestions[0]?.command;
const example = (name) => readFileSync(join(ROOT, `examples/data/simulated-${name}.csv`));

/** Sixty trials at five levels, whose choices mostly follow the level. */
function experiment(header, rowOf) {
  const rows = Array.from({ length: 60 }, (_, trial) => {
    const level = (trial % 5) - 2;
    return rowOf(level, Number(level + 2 * Math.sin(trial) > 0), trial);
  });
  return `${header}\n${rows.join("\n")}\n`;
}

test("describes each column, and what would be left out", async () => {
  const result = await inspect(delimited());
  expect(result.rowCount).toBe(6);
  expect(result.columns.slice(0, 3)).toMatchObject([
    { name: "subject", type: "text", distinct: 2, missing: 0 },
    { name: "level", type: "number", range: [-1.5, 1200.5] },
    { name: "response", type: "number", distinct: 2, missing: 1 },
  ]);
  expect(result.preview[0]).toEqual(["S1", "-1.5", "0", "t"]);
  expect(warningCodes(result)).toEqual(["missed-trials"]);
});

test("points at text in a column of numbers", async () => {
  const { warnings } = await inspect("a,b\n1,1\n2,2\n3,oops\n");
  expect(warnings).toEqual([{ code: "mixed-column", message: 't.csv, row 4, column "b": "oops" is not a number.' }]);
});

test.each([
  ["contrast", "psychometric t.csv --level contrast --by subject,mask --asymptotes 2afc --response correct"],
  [
    "size",
    "analyze t.csv --subject subject --cues vision,touch --standard standard_vision,standard_touch --by blur:vision --response taller",
  ],
])("suggests the right command for the %s example", async (name, command) => {
  expect(await suggested(example(name))).toBe(`cuekit ${command}`);
});

test("suggests no analysis that would pool pointing with same-or-different answers", async () => {
  expect(await suggested(example("ventriloquism"))).toBeUndefined();
});

test.each([
  [
    "a column named level, over one that follows the choice",
    experiment("level,response,evidence", (level, yes, trial) => [level, yes, yes + trial / 100]),
    "--level level --response response",
  ],
  [
    "the stimulus, over an estimate",
    experiment("tilt,response,secondEstimate", (level, yes, trial) => [level, yes, yes + trial / 100]),
    "--level tilt --response response",
  ],
  [
    "keys, among screens that take the space bar",
    experiment("stim,response", (level, yes) => `,space\n${level},${"fj"[yes]}`),
    "--level stim --response response --yes j",
  ],
  [
    "a rare code as a miss",
    experiment("tilt,choice", (level, yes, trial) => [level, trial === 7 ? -1 : yes]),
    "--level tilt --response choice --where 'choice!=-1'",
  ],
  ["counts", "speed,n_faster,n_total\n1,2,20\n2,9,20\n3,18,20\n", "--level speed --response n_faster --total n_total"],
])("finds %s", async (_, text, flags) => {
  expect(await suggested(text)).toBe(`cuekit psychometric t.csv ${flags}`);
});

test("the suggestion keeps the flags that the file was read with", async () => {
  const text = experiment("1,2,3", (level, yes, trial) => [level, yes, trial % 2]).replace("1,2,3\n", "");
  const command = await suggested(text, { columnNames: ["level", "response", "eye"], where: ["eye=1"] });
  expect(command).toContain("--column-names level,response,eye");
  expect(command).toContain("--where eye=1");
});
