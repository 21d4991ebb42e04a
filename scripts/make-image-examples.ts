import { mkdirSync, writeFileSync } from "node:fs";
import { encodeFlo } from "../src/data/images/flo.ts";
import { encodePfm } from "../src/data/images/netpbm.ts";
import { encodePng } from "../src/data/images/png.ts";
import { motionScene, stereoScene } from "../test/support/scene.ts";

// A simulated stereo pair and a simulated pair of frames, each with its ground truth.
const stereo = stereoScene(240, 180);
const motion = motionScene(160, 120);
const files = {
  "left.png": encodePng(stereo.first),
  "right.png": encodePng(stereo.second),
  "disparity.pfm": encodePfm(stereo.disparity),
  "visible.png": encodePng(stereo.visible),
  "frame1.png": encodePng(motion.first),
  "frame2.png": encodePng(motion.second),
  "flow.flo": encodeFlo(motion.u, motion.v),
};
const folder = new URL("../examples/images/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, bytes] of Object.entries(files)) writeFileSync(new URL(`simulated-${name}`, folder), bytes);
