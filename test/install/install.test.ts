import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

// These install the last commit, not the working tree.
const work = mkdtempSync(join(tmpdir(), "cuekit-install-"));
afterAll(() => rmSync(work, { recursive: true, force: true }));

function runIn(cwd, program, ...args) {
  const env = { ...process.env, PATH: [join(cwd, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  try {
    return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

function tarball() {
  runIn(work, "git", "clone", "--quiet", ROOT, "clone");
  const clone = join(work, "clone");
  runIn(clone, "npm", "ci", "--ignore-scripts");
  runIn(clone, "npm", "pack");
  return join(
    clone,
    readdirSync(clone).find((name) => name.endsWith(".tgz")),
  );
}

const PROGRAM = `import { choice, defineObserver, normalCdf, probabilityOf } from "cuekit";
const observer = defineObserver({
  name: "one cue",
  stimulus: { level: {} },
  parameters: { sigma: { range: [0.1, 10] } },
  predict: ({ sigma }) => ({ level }) => choice(normalCdf(level / sigma)),
});
// @ts-expect-error: a misspelt parameter does not compile
observer.parameters.sigma.rnage;
console.log(probabilityOf(observer.predict({ sigma: 2 })({ level: 2 })).toFixed(4));
`;

const NODE_PROGRAM = `import { cueCombinationAnalysis } from "cuekit";
import { run } from "cuekit/node";
const { result } = await run(cueCombinationAnalysis, { files: ["trials.csv"], cues: ["a", "b"], response: "yes" });
export const finding: "yes" | "no" | "inconclusive" = result.groups[0].findings.beatsBestCue;
// @ts-expect-error: a misspelt option does not compile
await run(cueCombinationAnalysis, { files: [], response: "yes", cuse: [] });
`;

describe.each([
  ["tarball", tarball],
  ["git", () => `git+${pathToFileURL(ROOT)}`],
])("installed from %s", (name, source) => {
  const folder = join(work, name);
  const installed = join(folder, "node_modules/cuekit");
  const tool = (program, ...args) => runIn(folder, join(ROOT, "node_modules/.bin", program), ...args);

  beforeAll(() => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), '{ "type": "module", "private": true }');
    runIn(folder, "npm", "install", "--no-audit", "--no-fund", source());
    symlinkSync(join(installed, "examples"), join(folder, "examples"));
    writeFileSync(join(folder, "program.ts"), PROGRAM);
    writeFileSync(join(folder, "node-program.ts"), NODE_PROGRAM);
  });

  test("the documented Python lines run the main job, and leave a report", () => {
    const [, script] = readFileSync(join(ROOT, "docs/output.md"), "utf8").match(/```python\n(.*?)```/s);
    expect(runIn(folder, "python3", "-c", script)).toMatch(/'optimal': 'consistent'.*'sigma_lower'/s);
    for (const file of ["report.html", "figures/weights.png"])
      expect(existsSync(join(folder, "size", file))).toBe(true);
  });

  test("the TypeScript examples in the docs compile against the installed types", () => {
    const names = readdirSync(join(installed, "docs")).flatMap((page) => {
      const text = page.endsWith(".md") ? readFileSync(join(installed, "docs", page), "utf8") : "";
      return Array.from(text.matchAll(/^```ts\n(.*?)^```/gms), ([, code], i) => {
        const name = code.match(/^\/\/ ([\w-]+\.ts)\b/)?.[1] ?? `${page}-${i}.ts`;
        writeFileSync(join(folder, name), code);
        return name;
      });
    });
    const node = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
    const flags = "--strict --noEmit --allowImportingTsExtensions --module nodenext --target es2023".split(" ");
    expect(tool("tsc", ...flags, ...node, ...names)).toBe("");
  });

  test("the library imports in Node, with its types, and through a bundler", () => {
    tool("tsc", "--strict", "--module", "nodenext", "--target", "es2023", "program.ts", "node-program.ts");
    expect(runIn(folder, process.execPath, "program.js")).toBe("0.8413\n");
    const config = 'export default { build: { lib: { entry: "program.ts", formats: ["es"], fileName: "bundle" } } };';
    writeFileSync(join(folder, "vite.config.js"), config);
    tool("vite", "build");
    expect(runIn(folder, process.execPath, "dist/bundle.js")).toBe("0.8413\n");
    for (const file of readdirSync(join(folder, "dist")))
      expect(readFileSync(join(folder, "dist", file), "utf8").includes("browser-external")).toBe(false);
  });

  test("the package holds what users need, with notices, and no more", () => {
    expect(readdirSync(installed).sort()).toEqual([
      "CHANGELOG.md",
      "LICENSE",
      "README.md",
      "dist",
      "docs",
      "examples",
      "package.json",
    ]);
    expect(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/@stdlib.*papaparse/s);
    expect(
      readFileSync(join(installed, "dist/app/index.html"), "utf8").includes("includes the following software"),
    ).toBe(true);
    expect(existsSync(join(installed, "dist/fonts/LICENSE"))).toBe(true);
  });
});
