import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { APP, downloaded, expectAccessible, expectSameNumbers, openApp, press, run, upload } from "../support/app.ts";
import { CLI, cuekit, cuekitJson, ROOT, scratchFolder } from "../support/cli.ts";
import { hasRealData, sharedPath } from "../support/shared.ts";

const SIZE = join(ROOT, "examples/data/simulated-size.csv");

function fileOf(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

describe("Analyse", () => {
  test("an example goes to findings, a subject, hover values and downloads; its command gives the same numbers", async () => {
    const page = await openApp("analyse");
    await expectAccessible(page);
    await press(page, "Seen and felt size (simulated)");
    expect(await page.getByLabel("Role of taller").inputValue()).toBe("response");
    await expectAccessible(page);
    expect(await run(page)).toContain("consistent with optimal combination");
    await expectAccessible(page);

    await page.locator("summary", { hasText: "Subject S3" }).click();
    await page.getByRole("img", { name: "Subject S3" }).locator("circle:has(title)").last().hover();
    expect(await page.locator(".readout").textContent()).toMatch(/PSE.*: -?\d/);

    const archive = unzipSync(await downloaded(page, "Everything (zip)"));
    expect(Object.keys(archive)).toEqual(
      expect.arrayContaining(["report.html", "tables/cues.csv", "figures/weights.svg"]),
    );
    expect(String(await downloaded(page, "Report"))).toBe(strFromU8(archive["report.html"]));
    expect(String(await downloaded(page, "PNG")).slice(1, 4)).toBe("PNG");

    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await press(page, "Copy command");
    await page.getByText("Copied.").waitFor();
    const command = (await page.evaluate("navigator.clipboard.readText()")).replace("cuekit", `"$0" "$1"`);
    const { stdout } = spawnSync("sh", ["-c", `${command} --json`, process.execPath, CLI], {
      cwd: ROOT,
      maxBuffer: 2 ** 28,
    });
    expectSameNumbers(JSON.parse(strFromU8(archive["results.json"])), JSON.parse(String(stdout)));

    await page.getByLabel("Subject", { exact: true }).selectOption("");
    await page.getByText("The settings have changed").waitFor();
  });

  test.runIf(hasRealData)("the Dobs file gives the command's numbers", async () => {
    const path = sharedPath("data/trials/dobs2017_face_form_motion.csv");
    const page = await openApp("analyse");
    await upload(page, path);
    await page.getByText(/Left out 213 rows/).waitFor();
    await press(page, "Remove old");
    await page.getByLabel("By", { exact: true }).selectOption("old:form");
    await run(page);
    const { observers, groups, rules } = JSON.parse(String(await downloaded(page, "results.json")));
    const expected = cuekitJson([
      "analyze",
      path,
      ..."--subject subject --cues form,motion --response response --by old:form".split(" "),
    ]);
    expect(observers).toHaveLength(44);
    expectSameNumbers(
      { observers, groups, rules },
      { observers: expected.observers, groups: expected.groups, rules: expected.rules },
    );
  });

  test("roles can be edited, and markup in names stays text", async () => {
    const [column, subject] = ["<img src=x onerror=alert(1)>", "<script>alert(1)</script>"];
    const rows = [1, 3, 10, 17, 19].map((count, i) => `${subject},${i - 2},${count},20`);
    const page = await openApp("analyse");
    await upload(page, fileOf("odd.csv", [`${column},a,b,c`, ...rows].join("\n")));
    await page.getByLabel("Role of a", { exact: true }).waitFor();
    await page.getByLabel("Analysis", { exact: true }).selectOption("psychometric");
    for (const [name, role] of [
      [column, "by"],
      ["a", "level"],
      ["b", "response"],
      ["c", "total"],
    ]) {
      await page.getByLabel(`Role of ${name}`, { exact: true }).selectOption(role);
    }
    await run(page);
    expect(await page.locator("article").textContent()).toContain(subject);
    expect(await page.locator("main img, main script").count()).toBe(0);
    const [fit] = JSON.parse(String(await downloaded(page, "results.json"))).fits;
    expect(fit.group).toEqual({ [column]: subject });
    expect(fit.pse.estimate).toBeCloseTo(0, 2);
  });

  test("a bad file gives its message, and the settings are kept", async () => {
    const page = await openApp("analyse");
    await upload(page, SIZE);
    await page.getByLabel("Role of blur").selectOption("");
    await upload(page, fileOf("broken.xlsx", "PK\u0003\u0004 not a workbook"));
    expect(await page.getByRole("alert").textContent()).toContain("broken.xlsx");
    expect(await page.getByLabel("Response", { exact: true }).inputValue()).toBe("taller");
    await upload(page, SIZE);
    expect(await page.getByLabel("Role of blur").inputValue()).toBe("");
  });

  test("a model comparison can be cancelled, then run, and gives a study file", async () => {
    const page = await openApp("analyse");
    await press(page, "Ventriloquism (simulated)");
    await page.getByLabel("Role of sound").waitFor();
    await press(page, "Run");
    await press(page, "Cancel");
    await page.getByText("Cancelled.").waitFor();
    await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
    for (const model of ["averaging", "fusion"]) await page.getByLabel("Models").selectOption(model);
    expect(await run(page)).toContain("averaging");
    expect(JSON.parse(String(await downloaded(page, "Study file")))).toMatchObject({
      format: "cuekit-study",
      models: ["averaging", "fusion"],
    });
  });

  test("a saved result reopens", async () => {
    const saved = cuekit("plan --subjects 3 --trials 45 --runs 3 --json".split(" ")).stdout;
    const page = await openApp("analyse");
    await upload(page, fileOf("results.json", saved));
    expect(String(await downloaded(page, "results.json"))).toBe(saved);
  });
});

describe("Explore", () => {
  test("the address sets the sliders, and a slider changes the values and the address", async () => {
    const page = await openApp("explore/drop-off?beliefSd=0.3");
    const command = () => page.locator(".command").textContent();
    expect(await command()).toBe("cuekit ideal drop-off --set beliefSd=0.3");
    const before = await page.locator("tbody").textContent();
    await page.getByRole("slider", { name: "Belief SD" }).press("End");
    await expect.poll(() => page.locator("tbody").textContent()).not.toBe(before);
    await expect.poll(() => page.url(), { timeout: 20_000 }).not.toContain("beliefSd=0.3");
    const moved = await command();
    await page.reload();
    expect(await command()).toBe(moved);
    await expectAccessible(page);
  });

  test("every observer draws, with each slider at either end", async () => {
    const page = await openApp("explore");
    const names = await page
      .getByLabel("Observer", { exact: true })
      .locator("option")
      .evaluateAll((options) => options.map(({ value }) => value));
    expect(names.length).toBeGreaterThan(10);
    for (const name of names) {
      await page.getByLabel("Observer", { exact: true }).selectOption(name);
      await page.getByText(`cuekit ideal ${name}`, { exact: true }).waitFor();
      for (const slider of await page.getByRole("slider").all()) {
        for (const key of ["Home", "End"]) {
          await slider.press(key);
          expect(await page.getByRole("alert").allTextContents(), page.url()).toEqual([]);
        }
        await press(page, "Reset");
      }
      expect(await page.locator("figure > svg").count()).toBeGreaterThan(0);
    }
  });
});

describe("Correspondence", () => {
  test("the stages follow the slider, and motion waits to be started", async () => {
    const page = await openApp("correspondence");
    await page.getByRole("slider", { name: "Displacement" }).fill("-4");
    await page.getByText(/stereo read-out gives -4 px/).waitFor();
    await page.getByText("Channel responses").click();
    await page.getByRole("img", { name: "Complex cells and local matches" }).waitFor();
    await expectAccessible(page);
    expect(await page.getByRole("img", { name: "Frame 2" }).count()).toBe(0);
    await press(page, "Play");
    await page.waitForFunction(() => document.querySelector('[aria-label="Frame 2"]'));
  });

  test("the user and the model do the same trial", async () => {
    const page = await openApp("correspondence");
    await page.getByLabel("System", { exact: true }).selectOption("motion");
    await press(page, "Try the task");
    await press(page, "Start a trial");
    await press(page, "First");
    await page.getByText(/You were (right|wrong); the model was (right|wrong)/).waitFor();
    expect(await page.locator("tbody td").allTextContents()).toEqual(expect.arrayContaining(["motion", "8", "1"]));
    await expectAccessible(page);
  });

  test("two images give the command's dense map", async () => {
    const pair = ["left", "right"].map((eye) => join(ROOT, `examples/images/simulated-${eye}.png`));
    const page = await openApp("correspondence");
    await upload(page, pair);
    await press(page, "Dense map");
    await page.getByText("Left or first: simulated-left.png").waitFor();
    await run(page, "Compute disparity");
    const map = join(scratchFolder(), "map.pfm");
    cuekitJson(["disparity", ...pair, "--map", map]);
    expect((await downloaded(page, "disparity.pfm")).equals(readFileSync(map))).toBe(true);
  });
});

test("Plan draws provisional curves, and ends with the command's numbers", async () => {
  const page = await openApp("plan");
  for (const [label, text] of Object.entries({ Subjects: "12", Trials: "90", Runs: "60" }))
    await page.getByLabel(label, { exact: true }).fill(text);
  await press(page, "Simulate");
  await page.locator("article[aria-busy=true] svg").first().waitFor();
  const { designs } = JSON.parse(String(await downloaded(page, "results.json")));
  expectSameNumbers(designs, cuekitJson("plan --subjects 12 --trials 90 --runs 60".split(" ")).designs);
  await expectAccessible(page);
});

test("cuekit app serves the one small file on loopback, and nothing else", async () => {
  const server = spawn(process.execPath, [CLI, "app", "--no-open"]);
  onTestFinished(() => void server.kill());
  const [address] = String((await once(server.stdout, "data"))[0]).match(/http:\/\/127\.0\.0\.1:\d+\//);
  expect((await (await fetch(address)).text()) === readFileSync(APP, "utf8")).toBe(true);
  expect((await fetch(`${address}package.json`)).status).toBe(404);
  expect(cuekit(["app", "--no-open", "--port", new URL(address).port]).stderr).toContain("is in use");
  expect(statSync(APP).size).toBeLessThan(3e6);
});
