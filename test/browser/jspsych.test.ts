import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import type { Browser } from "playwright-core";
import { build, createServer } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createCueProcedure } from "../../src/inference/adaptive/cue-procedure.ts";
import { launchBrowser, openPage } from "../support/browser.ts";
import { cuekitJson, ROOT } from "../support/cli.ts";

const EXAMPLE = join(ROOT, "examples/jspsych");
const TRIALS = 240;
/** The SD of the mean of each cloud's eight dots, and the weights that are optimal for them. */
const SIGMA = { blue: 34 / Math.sqrt(8), orange: 51 / Math.sqrt(8) };
const BLUE_WEIGHT = SIGMA.orange ** 2 / (SIGMA.blue ** 2 + SIGMA.orange ** 2);

const folder = mkdtempSync(join(tmpdir(), "cuekit-"));
let browser: Browser;

beforeAll(async () => {
  await build({ root: EXAMPLE, logLevel: "error", build: { outDir: folder, emptyOutDir: false } });
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, force: true });
});

const builtPage = (query) => `${pathToFileURL(join(folder, "index.html"))}${query}`;

/** Runs in the page: each colour's centre of mass on the canvas, or nothing while no dots are drawn. */
function readCanvas() {
  const canvas = document.querySelector("canvas");
  if (!canvas) return undefined;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const [blue, orange] = [[], []];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] < 128 || Math.abs(data[at] - data[at + 2]) < 100) continue;
    (data[at] < data[at + 2] ? blue : orange).push(((at / 4) % canvas.width) + 0.5 - canvas.width / 2);
  }
  const centre = (xs) => (xs.length ? xs.reduce((a, b) => a + b) / xs.length : null);
  return blue.length + orange.length ? { blue: centre(blue), orange: centre(orange) } : undefined;
}

/** A simulated ideal participant, who sees only the pixels and answers only by the keyboard. */
async function respond(page, count) {
  const seen = [];
  await page.getByText("Press the space bar").waitFor();
  await page.keyboard.press("Space");
  while (seen.length < count) {
    const { blue, orange } = await (await page.waitForFunction(readCanvas, undefined, { polling: 60 })).jsonValue();
    const weight = blue === null ? 0 : orange === null ? 1 : BLUE_WEIGHT;
    const right = weight * blue + (1 - weight) * orange > 0;
    await page.keyboard.press(right ? "j" : "f");
    seen.push({ blue, orange, right });
  }
  return seen;
}

/** The order of trials and the dots come from Math.random; a fixed stream makes the session repeatable. */
function fixRandomness() {
  let state = 20 + (localStorage.getItem("cuekit-example:S01")?.length > 0);
  Math.random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

test("a session survives a reload, stays off the network, and its file goes straight into cuekit analyze", async () => {
  const { page, errors, requests } = await openPage(browser, "about:blank");
  await page.addInitScript(fixRandomness);
  await page.goto(builtPage(`?subject=S01&trials=${TRIALS}`));
  const seen = await respond(page, 70);
  await page.waitForFunction(readCanvas);
  await page.reload();
  await page.getByText("carry on from trial 71").waitFor();
  const download = page.waitForEvent("download", { timeout: 0 });
  seen.push(...(await respond(page, TRIALS - 70)));
  const file = join(folder, (await download).suggestedFilename());
  await (await download).saveAs(file);
  expect(file).toMatch(/cues-S01\.csv$/);

  const rows = Papa.parse(readFileSync(file, "utf8"), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
  expect(rows.map(({ trial }) => trial)).toEqual(seen.map((_, i) => i + 1));
  const outline = ({ blue, orange, right }) => [blue === null, orange === null, Number(right)];
  expect(rows.map(outline)).toEqual(seen.map(outline));

  // Without the reload, and in Node, the same responses lead to the same stimuli.
  const stored = await page.evaluate(() => localStorage.getItem("cuekit-example:S01"));
  const unbroken = createCueProcedure(JSON.parse(stored).procedure.settings);
  for (const { blue, orange, right } of rows) {
    expect(unbroken.next()).toEqual({ blue, orange });
    unbroken.record({ blue, orange }, right);
  }

  const flags = ["--subject", "subject", "--cues", "blue,orange", "--response", "right"];
  const { observers, warnings } = cuekitJson(["analyze", file, ...flags]);
  const [{ subject, sigma, weight }] = observers;
  expect([subject, warnings]).toEqual(["S01", []]);
  for (const [{ lower, upper }, truth] of [
    [sigma.blue, SIGMA.blue],
    [sigma.orange, SIGMA.orange],
    [weight.blue.observed, BLUE_WEIGHT],
  ]) {
    expect(lower).toBeLessThan(truth);
    expect(upper).toBeGreaterThan(truth);
  }
  expect(weight.blue.observed.upper - weight.blue.observed.lower).toBeLessThan(0.6);

  const again = page.waitForEvent("download");
  await page.reload();
  expect(readFileSync(await (await again).path(), "utf8")).toBe(readFileSync(file, "utf8"));
  expect({ errors, requests }).toEqual({ errors: [], requests: [] });
});

test("a participant without a name gets one that lasts through a reload", async () => {
  const { page, errors } = await openPage(browser, builtPage(""));
  await respond(page, 2);
  await page.waitForFunction(readCanvas);
  expect(page.url()).toMatch(/\?subject=\w{8}$/);
  await page.reload();
  await page.getByText("carry on from trial 3").waitFor();
  expect(errors).toEqual([]);
});

test("the development server runs it too", async () => {
  const cacheDir = join(folder, "cache");
  const server = await createServer({
    root: EXAMPLE,
    cacheDir,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  const [address] = (await server.listen()).resolvedUrls.local;
  const { page, errors, requests } = await openPage(browser, address);
  expect(await respond(page, 2)).toHaveLength(2);
  expect(errors).toEqual([]);
  expect(requests.filter((request) => !request.startsWith(address))).toEqual([]);
  await page.close();
});
