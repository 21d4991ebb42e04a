import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { expect, onTestFinished } from "vitest";
import { launchBrowser, openPage } from "./browser.ts";
import { ROOT } from "./cli.ts";

export const APP = join(ROOT, "dist/app/index.html");

/** Opens the app from disk. The test fails if the page logs an error or asks for any address. */
export async function openApp(route) {
  const browser = await launchBrowser();
  const { page, errors, requests } = await openPage(browser, `${pathToFileURL(APP)}#/${route}`);
  page.setDefaultTimeout(180_000);
  onTestFinished(async () => {
    await browser.close();
    expect({ errors, requests }).toEqual({ errors: [], requests: [] });
  });
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

export const upload = (page, paths) =>
  page.locator(".page:not([hidden]) input[type=file]").first().setInputFiles(paths);

/** Runs the page's job, and gives its findings. */
export async function run(page, button = "Run") {
  await press(page, button);
  await page.locator("article .findings, .alert").first().waitFor();
  expect(await page.getByRole("alert").allTextContents()).toEqual([]);
  return page.locator("article .findings").textContent();
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
}

function differences(actual, expected, path) {
  if (typeof actual === "number" && typeof expected === "number") {
    return Math.abs(actual - expected) <= 1e-6 * Math.max(1, Math.abs(expected)) ? [] : [{ path, actual, expected }];
  }
  if (actual && expected && typeof actual === "object" && typeof expected === "object") {
    return Object.keys({ ...actual, ...expected }).flatMap((key) =>
      differences(actual[key], expected[key], `${path}.${key}`),
    );
  }
  return actual === expected ? [] : [{ path, actual, expected }];
}

/** Chromium and Node have different versions of exp, log and pow, which may differ in the last bit. */
export function expectSameNumbers(actual, expected) {
  expect(differences(actual, expected, "result")).toEqual([]);
}
