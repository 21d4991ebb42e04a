import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as cuekit from "../dist/index.js";
import { motionScene, stereoScene } from "../test/support/scene.ts";
import { hasRealData, sharedPath } from "../test/support/shared.ts";
import { bestTime, report, runPythonPeer, timeCommand } from "./harness.ts";

const DISPARITIES = { tsukuba: 16, teddy: 64, motorcycle: 64 };
const REPEATS = 7;

const file = (name: string) => ({ name, bytes: readFileSync(name) });
const paths = (folder: string, ...names: string[]) => names.map((name) => sharedPath("data/images", folder, name));
const runOpenCv = (job: object) =>
  runPythonPeer<{ ms: number; bad1: number; meanError: number }[]>("opencv_maps.py", "cv2", [job])?.[0];

/** The fastest of three runs of the whole command on two workers. */
function bestCommand(args: string[]) {
  return [1, 2, 3].map(() => timeCommand([...args, "--workers", "2"])).sort((a, b) => a.ms - b.ms)[0];
}

async function stereoPairs(scratch: string): Promise<void> {
  for (const [name, disparities] of Object.entries(DISPARITIES)) {
    const [truth, mask, ...images] = paths(name, "disp.pfm", "nonocc.png", "left.png", "right.png");
    const [visible, left, right] = [mask, ...images].map((path) => cuekit.decodeImage(file(path)));
    const peer = runOpenCv({ images, truth: [truth], mask, disparities, repeats: REPEATS });
    const estimate = () => cuekit.estimateDisparity(left, right, { maxDisparity: disparities - 1 });
    const { disparity, confidence } = estimate();
    const { bad1 } = cuekit.scoreMap(cuekit.mapErrors([disparity], cuekit.decodePfm(file(truth)), visible), confidence);
    const ms = await bestTime(estimate, REPEATS);
    const sgbm = { name: "StereoSGBM", ms: peer?.ms };
    const note = `${bad1.toFixed(2)}% wrong${peer ? ` against ${peer.bad1.toFixed(2)}%` : ""}`;
    report(`${name}, matching alone, one thread`, ms, sgbm, note);
    if (peer) console.log(`    that is ${(ms / peer.ms).toFixed(1)} times StereoSGBM's time`);
    const args = ["disparity", ...images, "--max-disparity", `${disparities - 1}`, "--map", join(scratch, "map.pfm")];
    report(`${name}, whole command`, bestCommand(args).ms, sgbm);
  }
}

async function flowPair(): Promise<void> {
  const images = paths("rubberwhale", "frame1.png", "frame2.png");
  const truth = paths("rubberwhale", "flow_u.pfm", "flow_v.pfm");
  const [first, second] = images.map((path) => cuekit.decodeImage(file(path)));
  const peer = runOpenCv({ images, truth, repeats: REPEATS });
  const { u, v, confidence } = cuekit.estimateFlow(first, second);
  const known = truth.flatMap((path) => cuekit.decodePfm(file(path)));
  const { meanError } = cuekit.scoreMap(cuekit.mapErrors([u, v], known), confidence);
  const note = `mean error ${meanError.toFixed(3)} px${peer ? ` against ${peer.meanError.toFixed(3)}` : ""}`;
  const ms = await bestTime(() => cuekit.estimateFlow(first, second), 3);
  report("rubberwhale flow, matching alone, one thread", ms, { name: "DIS (medium)", ms: peer?.ms }, note);
}

/** Time and peak memory at 0.3 and 3 megapixels, with 256 disparities. */
function simulatedScenes(scratch: string): void {
  const images = ["first.png", "second.png"].map((name) => join(scratch, name));
  for (const [width, height] of [
    [632, 474],
    [2000, 1500],
  ]) {
    const jobs = [
      {
        scene: stereoScene,
        args: ["disparity", ...images, "--max-disparity", "255", "--map", join(scratch, "map.pfm")],
      },
      { scene: motionScene, args: ["flow", ...images, "--map", join(scratch, "map.flo")] },
    ];
    for (const { scene, args } of jobs) {
      const { first, second } = scene(width, height);
      for (const [index, image] of [first, second].entries()) writeFileSync(images[index], cuekit.encodePng(image));
      const { ms, megabytes } = timeCommand([...args, "--workers", "2"]);
      report(
        `simulated ${width} x ${height} ${args[0]}, whole command`,
        ms,
        undefined,
        `peak ${megabytes.toFixed(0)} MB`,
      );
    }
  }
}

export async function run(): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "cuekit-maps-"));
  try {
    if (hasRealData) {
      await stereoPairs(scratch);
      await flowPair();
    }
    simulatedScenes(scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
