import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analysis as disparity } from "../../src/analyses/disparity/analysis.ts";
import { analysis as flow } from "../../src/analyses/flow/analysis.ts";
import { flowColours } from "../../src/analyses/maps/flow-colours.ts";
import { packPreview, unpackPreview } from "../../src/analyses/maps/preview.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { decodeBitmap } from "../../src/data/images/decode.ts";
import { decodeFlo } from "../../src/data/images/flo.ts";
import { decodePfm, encodePfm } from "../../src/data/images/netpbm.ts";
import { encodePng } from "../../src/data/images/png.ts";
import { mapErrors, scoreMap } from "../../src/vision/dense/score.ts";
import { cuekit, cuekitJson, ROOT, scratchFolder } from "../support/cli.ts";
import { stereoScene } from "../support/scene.ts";

const example = (name) => join(ROOT, `examples/images/simulated-${name}`);
const file = (name) => ({ name, bytes: readFileSync(name) });
const [left, right, truth, mask, first, second] = [
  "left.png",
  "right.png",
  "disparity.pfm",
  "visible.png",
  "frame1.png",
  "frame2.png",
].map(example);
const [trueMap] = decodePfm(file(truth));
const changed = (name, change) => ({ name, bytes: encodePfm({ ...trueMap, data: trueMap.data.map(change) }) });
const host = memoryHost([
  ...[left, right, truth, mask, first, second].map(file),
  changed("scaled", (d) => 4 * d),
  changed("unknown", () => Infinity),
]);

test("disparity writes the map that it scored, its confidence and a colour picture", () => {
  const folder = scratchFolder();
  const [map, confidence, picture] = ["map.pfm", "sure.pfm", "map.png"].map((name) => join(folder, name));
  const result = cuekitJson([
    "disparity",
    left,
    right,
    "--max-disparity",
    "31",
    "--truth",
    truth,
    "--map",
    map,
    "--confidence",
    confidence,
    "--picture",
    picture,
  ]);
  expect(result).toMatchObject({ width: 240, height: 180, minDisparity: 0, maxDisparity: 31, warnings: [] });
  expect(result.score).toEqual(scoreMap(mapErrors(decodePfm(file(map)), [trueMap]), decodePfm(file(confidence))[0]));
  expect(decodeBitmap(file(picture))).toMatchObject({ width: 240, height: 180, channels: 4 });
});

test("flow writes its folder, and scores against a .flo file", () => {
  const out = scratchFolder();
  const { score } = cuekitJson(["flow", first, second, "--truth", example("flow.flo"), "--out", out]);
  const errors = mapErrors(decodeFlo(file(join(out, "flow.flo"))), decodeFlo(file(example("flow.flo"))));
  expect(score).toEqual(scoreMap(errors, decodePfm(file(join(out, "confidence.pfm")))[0]));
  expect(score.meanError).toBeLessThan(0.3);
  for (const name of ["report.html", "flow.png", "figures/flow.png", "tables/score.csv"])
    expect(existsSync(join(out, name)), name).toBe(true);
});

test("a map made in bands is accurate, the same at any number of workers, and leaves a small result", () => {
  const folder = scratchFolder();
  const scene = stereoScene(720, 560);
  const images = [scene.first, scene.second].map((image, index) => {
    writeFileSync(join(folder, `${index}.png`), encodePng(image));
    return join(folder, `${index}.png`);
  });
  const maps = ["1", "2"].map((workers) => {
    const map = join(folder, `${workers}.pfm`);
    const { stdout } = cuekit(["disparity", ...images, "--map", map, "--workers", workers, "--json"]);
    expect(stdout.length).toBeLessThan(500_000);
    return file(map);
  });
  expect(maps[0].bytes.equals(maps[1].bytes)).toBe(true);
  const errors = mapErrors(decodePfm(maps[0]), [scene.disparity], scene.visible).data;
  const shareWrong = (part) => part.filter((error) => error > 1).length / part.length;
  expect(shareWrong(errors)).toBeLessThan(0.01);
  expect(shareWrong(errors.subarray(278 * 720, 282 * 720))).toBeLessThan(0.02);
});

test("bad input exits with 2, names both files and shows no stack", () => {
  const { status, stderr } = cuekit(["disparity", left, first]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/left\.png is 240 x 180 pixels but\s+\S*frame1\.png is 160 x 120/);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([
  [{ mask }, /needs --truth/],
  [{ truthScale: 4 }, /give that too/],
  [{ truth, mask: first }, /must be the same size/],
  [{ truth: "unknown" }, /nothing can be scored/],
  [{ map: "map.png" }, /--picture writes a PNG/],
])("disparity refuses %o", async (options, message) => {
  await expect(runAnalysis(disparity, { left, right, ...options }, { host })).rejects.toThrow(message);
});

test("truth on another scale is noticed, and --truth-scale mends it", async () => {
  const run = async (options) =>
    (await runAnalysis(disparity, { left, right, mask, truth: "scaled", ...options }, { host })).result;
  expect((await run({})).warnings.map(({ code }) => code)).toEqual(["truth-mismatch"]);
  expect((await run({ truthScale: 4 })).score.bad1).toBeLessThan(2);
});

test("the figures show the map from the result alone", async () => {
  const { result, attachments } = await runAnalysis(disparity, { left, right }, { host });
  const [map] = decodePfm({ name: "map", bytes: attachments[0].content });
  const { values, domain } = disparity.present(result).sections[0].figures[0].panels[1].marks[0];
  const shown = map.data.map((value) => Math.min(Math.max(value, domain[0]), domain[1]));
  expect(shown.every((value, at) => Math.abs(value - values[at]) < (domain[1] - domain[0]) / 500)).toBe(true);
  expect(result.score).toBeNull();
  const still = await runAnalysis(flow, { first, second: first }, { host });
  expect(flow.present(still.result).sections[0].figures[0].panels[1].marks[0].values.every((byte) => byte > 250)).toBe(
    true,
  );
});

test("previews keep missing values and the middle of their range", () => {
  const map = { width: 4, height: 1, data: Float32Array.of(-9, 0, Number.NaN, 2) };
  expect([...unpackPreview(packPreview(map, [-2, 2])).data]).toEqual([-2, 0, Number.NaN, 2]);
});

test("flow is white when still, red to the right and cyan to the left", () => {
  const [u, v] = [
    [0, 2, -2],
    [0, 0, 0],
  ].map((values) => ({ width: 3, height: 1, data: Float32Array.from(values) }));
  expect([...flowColours({ u, v }, 2).data]).toEqual([255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 255, 255]);
});
