import { statSync } from "node:fs";
import { max, median } from "d3-array";
import type { Page } from "playwright-core";
import { launchBrowser, openPage } from "../test/support/browser.ts";
import { hasRealData } from "../test/support/shared.ts";
import { DOBS, DOBS_COMMAND } from "./dobs.ts";
import { bestTime, report, timeCommand } from "./harness.ts";

const APP = new URL("../dist/app/index.html", import.meta.url);

/** From the click on Run to the findings on the page, and the longest time for which the page did not answer. */
const TIME_RUN = `new Promise((resolve) => {
  const start = performance.now();
  let [last, stall] = [start, 0];
  document.querySelector("#analyse button[type=submit]").click();
  const timer = setInterval(() => {
    const now = performance.now();
    [last, stall] = [now, Math.max(stall, now - last)];
    if (document.querySelector(".findings")) resolve({ ms: now - start, stall }, clearInterval(timer));
  }, 5);
})`;

/** From each of several moves of the page's first slider to its new figures, laid out. */
const TIME_SLIDER = `(async () => {
  const slider = document.querySelector(".page:not([hidden]) input[type=range]");
  const times = [];
  for (let move = 0; move < 12; move++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = Number(slider.min) + (slider.max - slider.min) * (0.2 + 0.3 * (move % 3) + 0.01 * move);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(setTimeout);
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
})()`;

async function timeDobs(page: Page): Promise<void> {
  await page.locator("input[type=file]").setInputFiles(DOBS);
  await page.getByRole("button", { name: "Remove old" }).click();
  await page.getByLabel("By", { exact: true }).selectOption("old:form");
  await page.waitForTimeout(1000);
  const { ms, stall } = await page.evaluate<{ ms: number; stall: number }>(TIME_RUN);
  const command = await bestTime(() => timeCommand(DOBS_COMMAND), 3);
  report(
    "Dobs in the app",
    ms,
    { name: "the command without a report", ms: command },
    `longest stall ${Math.round(stall)} ms`,
  );
}

async function timeSliders(page: Page): Promise<void> {
  await page.goto(`${APP}#/explore`);
  const options = page.getByLabel("Observer", { exact: true }).locator("option");
  await options.first().waitFor({ state: "attached" });
  const names = await Promise.all((await options.all()).map((option) => option.getAttribute("value")));
  for (const route of [...names.map((name) => `explore/${name}`), "correspondence"]) {
    await page.goto(`${APP}#/${route}`);
    await page.waitForTimeout(500);
    const times = await page.evaluate<number[]>(TIME_SLIDER);
    report(`slider, ${route}`, median(times) as number, undefined, `slowest ${Math.round(max(times) as number)} ms`);
  }
}

export async function run(): Promise<void> {
  console.log(`  The file is ${(statSync(APP).size / 1e6).toFixed(2)} MB.`);
  const browser = await launchBrowser();
  try {
    const { page } = await openPage(browser, APP.href);
    if (hasRealData) await timeDobs(page);
    await timeSliders(page);
  } finally {
    await browser.close();
  }
}
