import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadAnalysis } from "../../src/analyses/catalog.ts";
import { analysis as inspect } from "../../src/analyses/inspect/analysis.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { filterRows } from "../../src/data/labels.ts";
import { readTable } from "../../src/data/read-table.ts";
import { numbers, texts } from "../data/support.ts";
import { hasRealData, sharedPath } from "../support/shared.ts";

const fileAt = (name) => ({ name, bytes: readFileSync(sharedPath("data", name)) });
const tableAt = (name) => readTable([fileAt(name)]);
const cleanRows = async (name, value) =>
  filterRows(await tableAt(`trials/${name}.csv`), [{ column: "subject", value }]);

const hasScipy = spawnSync("python3", ["-c", "import scipy"]).status === 0;
if (!hasScipy) console.warn("No Python with SciPy, so the comparisons with its readers are skipped.");

/** The `result` of a script that is given the file as `path`. */
function python(script, name) {
  const code = `import csv, json, sys\npath = sys.argv[1]\n${script}\nprint(json.dumps(result))`;
  const { stdout, stderr } = spawnSync("python3", ["-c", code, sharedPath("data", name)], { encoding: "utf8" });
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

const SCIPY_MAT = `import scipy.io
found = scipy.io.loadmat(path, simplify_cells=True)
result = {k: [str(x) for x in v.tolist()] for k, v in found.get("results", found).items() if k[0] != "_"}`;

const PYTHON_CSV = `rows = list(csv.DictReader(open(path, encoding="utf-8-sig", newline="")))
result = {k: ["space" if row[k] == " " else row[k] for row in rows] for k in rows[0] if k}`;

const PYTHON_SHEET = `import zipfile, xml.etree.ElementTree as xml
book = zipfile.ZipFile(path)
words = ["".join(item.itertext()) for item in xml.parse(book.open("xl/sharedStrings.xml")).getroot()]
rows = xml.parse(book.open("xl/worksheets/sheet1.xml")).iterfind(".//{*}row")
result = [[words[int(c[-1].text)] if c.get("t") == "s" else float(c[-1].text) for c in row if len(c)] for row in rows]`;

describe.runIf(hasRealData && hasScipy)("lab exports equal what Python reads", () => {
  test.each(["FaceCueInt_01.mat", "vis_vest_a.mat"])("%s", async (name) => {
    const table = await tableAt(`raw/${name}`);
    const expected = python(SCIPY_MAT, `raw/${name}`);
    expect(table.columns).toEqual([...Object.keys(expected), "file"]);
    for (const column in expected) expect(numbers(table, column)).toEqual(expected[column].map(Number));
  });

  test.each(["psychtoolbox_brightness_001.csv", "psychopy_builder_mouse_demo.csv", "jspsych_questplus_demo.csv"])(
    "%s",
    async (name) => {
      const table = await tableAt(`raw/${name}`);
      const expected = python(PYTHON_CSV, `raw/${name}`);
      expect(table.columns).toEqual([...Object.keys(expected), "file"]);
      for (const column in expected) expect(texts(table, column)).toEqual(expected[column]);
    },
  );

  test("lightness_counts_handmade.xlsx", async () => {
    const name = "raw/lightness_counts_handmade.xlsx";
    const table = await tableAt(name);
    const [subjects, noise, totals, ...body] = python(PYTHON_SHEET, name).filter((row) => row.length > 0);
    const unfolded = (at) => subjects.slice(1).flatMap((_, column) => body.map((row) => at(row, column + 1)));
    expect(texts(table, "Subject")).toEqual(unfolded((_, column) => subjects[column]));
    expect(numbers(table, "CoVarianceScalar")).toEqual(unfolded((_, column) => noise[column]));
    expect(numbers(table, "NTrials")).toEqual(unfolded((_, column) => totals[column]));
    expect(numbers(table, "level")).toEqual(unfolded((row) => row[0]));
    expect(numbers(table, "count")).toEqual(unfolded((row, column) => row[column]));
  });
});

describe.runIf(hasRealData)("lab exports", () => {
  test("Dobs's first subject equals the clean table", async () => {
    const [raw, clean] = [await tableAt("raw/FaceCueInt_01.mat"), await cleanRows("dobs2017_face_form_motion", "S01")];
    expect(numbers(raw, "old")).toEqual(numbers(clean, "old"));
    expect(numbers(raw, "resp").map((code) => (code === 0 ? Number.NaN : code - 1))).toEqual(
      numbers(clean, "response"),
    );
  });

  test("Drugowitsch's first subject equals the clean table", async () => {
    const [raw, clean] = [await tableAt("raw/vis_vest_a.mat"), await cleanRows("drugowitsch2014_heading", "A")];
    expect(numbers(raw, "oris").map((heading) => Number(heading.toFixed(3)))).toEqual(numbers(clean, "heading"));
    expect(numbers(raw, "choice")).toEqual(numbers(clean, "response"));
  });

  test("a jsPsych timeline keeps every event", async () => {
    const name = "raw/jspsych_timeline_demo.json";
    const [table, events] = [await tableAt(name), JSON.parse(fileAt(name).bytes.toString())];
    expect(numbers(table, "rt")).toEqual(events.map(({ rt }) => rt ?? Number.NaN));
    expect(texts(table, "stimulus")).toEqual(events.map(({ stimulus }) => stimulus ?? ""));
  });
});

describe.runIf(hasRealData)("the suggested analysis runs", () => {
  // A causal-inference comparison takes long, so those are cut to one subject and model.
  const oneModel = { models: ["averaging"], intervals: "none", starts: 1 };
  const oneSubject = { ...oneModel, where: ["subject=S01"] };

  test.each([
    ["trials/dobs2017_face_form_motion.csv", "analyze", 44, {}],
    ["trials/drugowitsch2014_heading.csv", "analyze", 21, {}],
    ["trials/dallmann2015_tactile_speed_counts.csv", "psychometric", 18, {}],
    ["trials/acerbi2018_heading.csv", "fit", 1, oneSubject],
    ["trials/liu_audiovisual.csv", "fit", 1, oneSubject],
    ["trials/bci-toolbox/Continuous_SL_1.csv", "fit", 1, oneModel],
    ["trials/bci-toolbox/Discrete_sifi_1.csv", "fit", 1, oneModel],
    ["trials/bci-toolbox/demo.csv", "fit", 1, oneModel],
    ["raw/FaceCueInt_01.mat", "psychometric", 10, {}],
    ["raw/vis_vest_a.mat", "psychometric", 7, {}],
    ["raw/psychtoolbox_brightness_001.csv", "psychometric", 1, {}],
    ["raw/lightness_counts_handmade.xlsx", "psychometric", 24, {}],
    ["raw/jspsych_questplus_demo.csv", "psychometric", 1, {}],
  ])("%s: %s", async (name, expected, count, shorter) => {
    const host = memoryHost([fileAt(name)]);
    const [{ analysis, options }] = (await runAnalysis(inspect, { files: [name] }, { host })).result.suggestions;
    expect(analysis).toBe(expected);
    const { result } = await runAnalysis(await loadAnalysis(analysis), { ...options, ...shorter }, { host });
    expect(result.fits ?? result.observers).toHaveLength(count);
  });
});
