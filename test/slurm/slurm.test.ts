import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { cuekit, cuekitJson, scratchFolder } from "../support/cli.ts";
import { startCluster } from "./cluster.ts";

const PLAN = "plan --rule optimal --sigmas 1,1.5 --subjects 6 --trials 90 --runs 60 --seed 5 --png none".split(" ");
const resultIn = (out) => JSON.parse(readFileSync(join(out, "results.json"), "utf8"));

const cluster = await startCluster();
afterAll(cluster.stop);

test("an array job and its merge give the numbers of a local run, whatever the folders are called", async () => {
  const cwd = join(scratchFolder(), "it's $(touch a) `touch b`");
  mkdirSync(cwd);
  const out = 'x "y"; touch c';
  const { submitted } = cuekitJson([...PLAN, "--slurm", "3", "--out", out], { cwd, env: cluster.env });
  expect(submitted).toEqual([1, 2, 3]);
  await cluster.drained();
  expect(resultIn(join(cwd, out))).toEqual(cuekitJson(PLAN));
  expect(existsSync(join(cwd, out, "report.html"))).toBe(true);
  expect(readdirSync(cwd)).toEqual([out]);
});

test("a killed shard is named by the merge, and rerun alone", async () => {
  const out = scratchFolder();
  const command = [...PLAN, "--runs", "300"];
  const submit = () => cuekitJson([...command, "--slurm", "2", "--out", out], { env: cluster.env });
  const { arrayJob } = submit();
  const folder = join(out, "slurm", readdirSync(join(out, "slurm"))[0]);
  const working = () => readdirSync(folder).some((name) => /checkpoint.*-2-of-2/.test(name));
  await vi.waitUntil(working, { timeout: 120_000, interval: 10 });
  cluster.ask("scancel", "--signal=KILL", `${arrayJob}_2`);
  await cluster.drained();
  expect(readFileSync(join(folder, "merge.log"), "utf8")).toContain("Shard 2/2 is missing");
  expect(submit().submitted).toEqual([2]);
  await cluster.drained();
  expect(resultIn(out)).toEqual(cuekitJson(command));
});

test("a refusal by sbatch, or its absence, is reported", () => {
  const args = [...PLAN, "--slurm", "--out", scratchFolder()];
  const refused = cuekit([...args, "--sbatch=--partition=absent"], { env: cluster.env });
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringMatching(/sbatch refused.*partition/s)]);
  expect(cuekit(args, { env: { PATH: scratchFolder() } }).stderr).toContain("sbatch could not be run");
});
