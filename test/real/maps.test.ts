import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { timeCommand } from "../../bench/harness.ts";
import { encodePfm } from "../../src/data/images/netpbm.ts";
import { encodePng } from "../../src/data/images/png.ts";
import { cuekitJson, scratchFolder } from "../support/cli.ts";
import { stereoScene } from "../support/scene.ts";
import { hasRealData, reference, sharedPath } from "../support/shared.ts";

const paths = (folder, ...names) => names.map((name) => sharedPath("data/images", folder, name));

describe.skipIf(!hasRealData)("Middlebury pairs", () => {
  const cases = ["tsukuba", "teddy", "motorcycle"].flatMap((name) => [
    [name, "given"],
    [name, "found"],
  ]);

  test.each(cases)("%s has fewer errors than StereoSGBM, with the range %s", (name, range) => {
    const { numDisparities, StereoSGBM } = reference("stereo-opencv").pairs[name];
    const [left, right, truth, mask] = paths(name, "left.png", "right.png", "disp.pfm", "nonocc.png");
    const flags = range === "given" ? ["--max-disparity", `${numDisparities - 1}`] : [];
    const { score, warnings } = cuekitJson(["disparity", left, right, "--truth", truth, "--mask", mask, ...flags]);
    expect(score.bad1).toBeLessThan(StereoSGBM.nonocc.filled.bad1);
    expect(score.bad1Confident).toBeLessThanOrEqual(score.bad1 / 2);
    expect(warnings).toEqual([]);
  });

  test.each([[[]], [["--max-displacement", "5"]]])("RubberWhale's flow is within 0.15 px, with flags %j", (flags) => {
    const [first, second, u, v] = paths("rubberwhale", "frame1.png", "frame2.png", "flow_u.pfm", "flow_v.pfm");
    const { score, warnings } = cuekitJson(["flow", first, second, "--truth", u, "--truth", v, ...flags]);
    expect(score.pixels).toBe(222_970);
    expect(score.meanError).toBeLessThanOrEqual(0.15);
    expect(score.bad1Confident).toBeLessThanOrEqual(score.bad1 / 2);
    expect(warnings).toEqual([]);
  });
});

test("a simulated 3-megapixel pair with 256 disparities is accurate, in under 1.5 GB on eight workers", () => {
  const folder = scratchFolder();
  const scene = stereoScene(2000, 1500);
  const contents = [
    encodePng(scene.first),
    encodePng(scene.second),
    encodePng(scene.visible),
    encodePfm(scene.disparity),
  ];
  const [left, right, mask, truth] = contents.map((bytes, index) => {
    writeFileSync(join(folder, `${index}`), bytes);
    return join(folder, `${index}`);
  });
  const flags = ["--max-disparity", "255", "--truth", truth, "--mask", mask, "--workers", "8", "--json"];
  const { megabytes, stdout } = timeCommand(["disparity", left, right, ...flags]);
  expect(megabytes).toBeLessThan(1500);
  expect(JSON.parse(stdout).score.bad1).toBeLessThan(1);
});
