import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { shellWord } from "../../src/analyses/command-line.ts";
import { CLI, cuekit, cuekitJson, scratchFolder } from "../support/cli.ts";

const PLAN = "plan --rule optimal --sigmas 1,1.5 --subjects 4 --trials 90 --runs 12".split(" ");
const CORRESPONDENCE = "correspondence --pattern broad-1d --correlation -1 --displacements 4,8 --trials 12".split(" ");
const posix = process.platform !== "win32";

function makeShards(command, count, cwd) {
  return Array.from({ length: count }, (_, i) => {
    expect(cuekit([...command, "--shard", `${i + 1}/${count}`, "--workers", "1"], { cwd }).status).toBe(0);
    return `shard-${i + 1}-of-${count}.json`;
  });
}

test.each([[PLAN], [CORRESPONDENCE]])("merged shards equal the whole run: %j", (command) => {
  const cwd = scratchFolder();
  const shards = makeShards(command, 3, cwd);
  expect(cuekitJson(["merge", ...shards.reverse()], { cwd })).toEqual(cuekitJson([...command, "--workers", "2"]));
});

test("merge names shards that are missing, repeated, damaged or from another job", () => {
  const cwd = scratchFolder();
  const [first, second] = makeShards(PLAN, 3, cwd);
  writeFileSync(join(cwd, "other.json"), cuekit([...PLAN, "--seed", "2", "--shard", "3/3", "--json"]).stdout);
  const { status, stderr } = cuekit(["merge", first, second, second, "other.json"], { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain("other.json is from another job: it differs in seed");
  expect(stderr).toContain("Shard 2/3 is repeated");
  expect(stderr).toContain("Shard 3/3 is missing");
  const shard = JSON.parse(readFileSync(join(cwd, first), "utf8"));
  writeFileSync(join(cwd, first), JSON.stringify({ ...shard, content: shard.content.replace(/\d/, "7$&") }));
  expect(cuekit(["merge", "."], { cwd }).stderr).toContain(`${first} is damaged`);
});

test.runIf(posix)("an interrupted run says so, and resumes to the same result", async () => {
  const out = scratchFolder();
  const command = [...PLAN, "--runs", "60"];
  const child = spawn(process.execPath, [CLI, ...command, "--workers", "1", "--out", out]);
  const said = child.stderr.toArray();
  await vi.waitUntil(() => readdirSync(out).length > 0, { timeout: 60_000, interval: 5 });
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect((await said).join("")).toContain("interrupted");
  const { stdout, stderr } = cuekit([...command, "--out", out, "--png", "none", "--json"]);
  expect(stderr).toMatch(/Resuming after \d+ finished task/);
  expect(JSON.parse(stdout)).toEqual(cuekitJson(command));
  expect(readdirSync(out).filter((name) => name.includes("checkpoint"))).toEqual([]);
});

test.runIf(posix)("any word comes through the shell unchanged", () => {
  const text = fc.string({ unit: fc.constantFrom(..."'\"`$\\!*?~#;&|<>(){}[]= \n\taé-") });
  const words = fc.sample(text, { seed: 1, numRuns: 300 });
  const { stdout } = spawnSync("sh", ["-c", `printf '%s\\0' ${words.map(shellWord).join(" ")}`], { encoding: "utf8" });
  expect(stdout.split("\0").slice(0, -1)).toEqual(words);
});
