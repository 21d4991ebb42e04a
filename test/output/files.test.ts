import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, cuekit, cuekitJson, ROOT, scratchFolder } from "../support/cli.ts";

const FLAGS =
  "--subject subject --cues vision,touch --standard standard_vision,standard_touch --response taller --by blur:vision";
const [HEADER, ...ROWS] = readFileSync(join(ROOT, "examples/data/simulated-size.csv"), "utf8").split("\n");

/** A folder with the first subjects of the bundled experiment, under these names. */
function study(names = ["A", "B"]) {
  const cwd = scratchFolder();
  const rows = names.flatMap((name, i) =>
    ROWS.filter((row) => row.startsWith(`S${i + 1},`)).map((row) => row.replace(/^S\d+/, () => name)),
  );
  writeFileSync(join(cwd, "trials.csv"), [HEADER, ...rows].join("\n"));
  const args = ["analyze", "trials.csv", ...FLAGS.split(" "), "--draws", "200", "--png", "none", "--out", "out"];
  return { cwd, args, analyze: (...more) => cuekit([...args, ...more], { cwd }), at: (name) => join(cwd, "out", name) };
}

function contents(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(html|json|csv|svg|png|tmp)$/.test(name));
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

describe("the output folder", () => {
  test("a second run replaces the first, and leaves none of its figures", () => {
    const { analyze, at } = study();
    expect(analyze("--png", "auto").status).toBe(0);
    expect(existsSync(at("figures/subject-b.png"))).toBe(true);
    writeFileSync(at("figures/mine.svg"), "mine");
    expect(analyze("--where", "subject=A").status).toBe(0);
    expect(readdirSync(at("figures")).filter((name) => /subject|mine/.test(name))).toEqual([
      "mine.svg",
      "subject-a.svg",
    ]);
  });

  test.each(["report.html", "tables/cues.csv"])("the user's own %s is never replaced", (name) => {
    const { analyze, at } = study(["A"]);
    mkdirSync(at("tables"), { recursive: true });
    writeFileSync(at(name), "mine");
    const { status, stderr } = analyze();
    expect([status, stderr]).toEqual([2, expect.stringContaining("cuekit did not write it")]);
    expect(contents(at(""))).toEqual({ [name]: "mine" });
  });

  test("a figure that the user edited is not replaced", () => {
    const { analyze, at } = study(["A"]);
    analyze();
    writeFileSync(at("figures/weights.svg"), "edited");
    const before = contents(at(""));
    expect(analyze("--seed", "2").stderr).toContain("weights.svg exists");
    expect(contents(at(""))).toEqual(before);
  });

  test.skipIf(process.platform === "win32")("a write that fails leaves the earlier results whole", () => {
    const { analyze, args, at, cwd } = study(["A"]);
    analyze();
    const before = contents(at(""));
    const limited = ['trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", process.execPath, CLI, ...args, "--seed", "2"];
    const { status, stderr } = spawnSync("sh", ["-c", ...limited], { cwd, encoding: "utf8" });
    expect([status, stderr]).toEqual([2, expect.stringContaining("could not be written")]);
    expect(contents(at(""))).toEqual(before);
  });

  test("names stay text in the report, the tables, the figures and their paths", () => {
    const { analyze, at, cwd } = study(["=cmd()", "<script>alert(1)</script>", "../../x", "X"]);
    expect(analyze().status).toBe(0);
    expect(readdirSync(cwd)).toEqual(["out", "trials.csv"]);
    const files = contents(at(""));
    for (const [name, text] of Object.entries(files)) {
      if (/html|svg/.test(name)) expect(text).not.toContain("<script");
      if (name.endsWith("csv")) expect(text).not.toMatch(/(^|,)"?=/m);
    }
    expect(files["report.html"]).toContain("&lt;script>alert(1)");
    expect(Object.keys(files).filter((name) => name.includes("subject-"))).toHaveLength(4);
  });
});

test("a worker that dies gives a message, and leaves the earlier results whole", () => {
  const { analyze, at, cwd } = study();
  analyze();
  const before = contents(at(""));
  const dying = `import { isMainThread } from "node:worker_threads";
    import { choice, defineObserver } from "cuekit";
    if (!isMainThread) process.exit(3);
    export default defineObserver({ name: "coin", stimulus: {}, parameters: { p: { range: [0.1, 0.9] } }, predict: ({ p }) => () => choice(p) });`;
  writeFileSync(join(cwd, "dying.ts"), dying);
  const { status, stderr } = cuekit("fit trials.csv --models ./dying.ts --response taller --out out".split(" "), {
    cwd,
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining("A worker thread stopped")]);
  expect(contents(at(""))).toEqual(before);
});

describe("cuekit report", () => {
  test.each(["analyze", "psychometric", "fit"])("opens a stored version-1 result of %s", (name) => {
    const path = join(ROOT, `test/fixtures/result-1-simulated-${name}.json`);
    expect(cuekitJson(["report", path, "--png", "none", "--out", scratchFolder()])).toEqual(
      JSON.parse(readFileSync(path, "utf8")),
    );
  });

  test("redraws a saved result exactly, without the trials", () => {
    const { analyze, at, cwd } = study();
    analyze();
    rmSync(join(cwd, "trials.csv"));
    mkdirSync(join(cwd, "again"));
    copyFileSync(at("results.json"), join(cwd, "again/results.json"));
    expect(cuekit(["report", "again/results.json", "--png", "none"], { cwd }).status).toBe(0);
    expect(contents(join(cwd, "again"))).toEqual(contents(at("")));
  });

  test("names what is wrong with a file that is no result", () => {
    const { analyze, at, cwd } = study(["A"]);
    analyze();
    const text = readFileSync(at("results.json"), "utf8");
    const faults = {
      "cut short": text.slice(0, 500),
      '"format"': "[]",
      "Update cuekit": JSON.stringify({ ...JSON.parse(text), formatVersion: 99 }),
      damaged: JSON.stringify({ ...JSON.parse(text), groups: 3 }),
    };
    for (const [message, content] of Object.entries(faults)) {
      writeFileSync(join(cwd, "bad.json"), content);
      const { status, stderr } = cuekit(["report", "bad.json"], { cwd });
      expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    }
  });
});

test.each([
  [["analyse"], "Did you mean analyze"],
  [["analyze", "absent.csv", "--response", "r"], "absent.csv: there is no such file"],
  [["analyze", "x.csv"], "--response is needed"],
  [["plan", "--workers", "0"], "whole number"],
  [["plan", "--shard", "3/2"], "I from 1 to N"],
  [["plan", "--slurm"], "--slurm needs --out"],
])("bad usage exits with 2 and no stack trace: %j", (args, message) => {
  const { status, stdout, stderr } = cuekit(args);
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});
