import { existsSync } from "node:fs";
import { chromium } from "playwright-core";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";

/** Headless Chromium from the system, so that playwright downloads nothing. The caller closes it. */
export function launchBrowser() {
  if (!existsSync(CHROMIUM))
    throw new Error(`No browser at ${CHROMIUM}. Install chromium, or set CHROMIUM to its path.`);
  return chromium.launch({ executablePath: CHROMIUM });
}

/** A page with its own storage, and growing lists of its errors and of the network addresses it asks for. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage(options);
  // Generous, because a busy machine or a cold development server can take a while over the first load.
  page.setDefaultTimeout(120_000);
  const errors = [];
  const requests = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.context().on("request", (request) => /^(file|data|blob):/.test(request.url()) || requests.push(request.url()));
  await page.goto(url);
  return { page, errors, requests };
}
