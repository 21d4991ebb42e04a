import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, ROOT, scratchFolder } from "../support/cli.ts";

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);

/** A folder like a user's, with the package installed and a copy of its examples. */
function userFolder() {
  const cwd = scratchFolder();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/cuekit"));
  return cwd;
}

function runBlock(language, code, cwd) {
  const options = { cwd, encoding: "utf8", env: { ...process.env, NODE: process.execPath, CLI } };
  if (language === "sh") return spawnSync("sh", ["-ec", `cuekit() { "$NODE" "$CLI" "$@"; }\n${code}`], options);
  // A block that opens with its file's name is saved for later blocks to use.
  const name = code.match(/^\/\/ ([\w-]+\.ts)\b/)?.[1] ?? "example.ts";
  writeFileSync(join(cwd, name), code);
  return spawnSync(process.execPath, [join(ROOT, "node_modules/jiti/lib/jiti-cli.mjs"), name], options);
}

describe.each(pages)("%s", (page) => {
  const text = readFileSync(join(ROOT, page), "utf8");
  const blocks = [...text.matchAll(/^```(sh|ts)\n(.*?)^```/gms)];

  test.runIf(blocks.length > 0 && process.platform !== "win32")("its examples run", { timeout: 300_000 }, () => {
    const cwd = userFolder();
    for (const [, language, code] of blocks) {
      const { status, stderr } = runBlock(language, code, cwd);
      expect(status, `${code}\n${stderr}`).toBe(0);
    }
  });

  test("its links lead to files", () => {
    const targets = Array.from(
      text.replace(/^```.*?^```/gms, "").matchAll(/\]\((?!https?:|#)([^)#]+)/g),
      ([, target]) => target,
    );
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});
