import * as z from "zod";
import { encodeFlo } from "../../data/images/flo.ts";
import { encodePng } from "../../data/images/png.ts";
import { decodeFlowTruth } from "../../data/images/truth.ts";
import { checkDisplacement, matchFrames } from "../../vision/dense/flow.ts";
import { type ImagePair, preparePair } from "../../vision/dense/pair.ts";
import { defineAnalysis, type Job } from "../analysis.ts";
import { attachment, confidenceAttachments } from "../maps/attachments.ts";
import { flowColours } from "../maps/flow-colours.ts";
import { checkTruth, readPair } from "../maps/inputs.ts";
import { commonOptions, outputIn, PICTURE_REMEDY } from "../maps/options.ts";
import { usualRange } from "../maps/preview.ts";
import { imagePreview, type MapContext, summariseMap } from "../maps/summary.ts";
import { fileOption } from "../options.ts";
import { type FlowBody, presentFlow } from "./present.ts";

/** Colours are never saturated by less than this many pixels, so that the noise of a still scene stays pale. */
const LEAST_FULL_SPEED = 1;

const options = z.strictObject({
  first: fileOption("the first frame: PNG, JPEG, PGM or PPM"),
  second: fileOption("the second frame"),
  maxDisplacement: z
    .int()
    .optional()
    .describe("the largest movement to search on each axis, in pixels; found from the frames by default"),
  truth: z.array(z.string().min(1)).optional().meta({
    role: "file",
    description:
      "the true flow, to score against: a .flo file or KITTI PNG, or twice for the rightward and downward PFM",
  }),
  map: outputIn(".flo", "write the flow, in pixels, to this .flo file", PICTURE_REMEDY),
  ...commonOptions,
});

interface Frames {
  pair: ImagePair;
  maxDisplacement?: number;
}

/** Computes dense optical flow, with a confidence for each pixel, between two frames. */
export const analysis = defineAnalysis({
  name: "flow",
  options,
  positionals: ["first", "second"],
  examples: [
    "cuekit flow frame1.png frame2.png --out motion",
    "cuekit flow frame1.png frame2.png --max-displacement 5 --map flow.flo --picture flow.png",
    "cuekit flow frame1.png frame2.png --truth truth.flo",
  ],
  async prepare({ first, second, maxDisplacement, truth: names = [], mask }, host): Promise<Job<Frames, MapContext>> {
    const images = await readPair([first, second], host);
    const pair = preparePair(images, [first, second]);
    checkDisplacement(maxDisplacement, pair[0]);
    const files = await Promise.all(names.map((name) => host.readFile(name)));
    const known = files.length > 0 ? ([names[0], decodeFlowTruth(files)] as const) : undefined;
    return {
      tasks: [{ key: "flow", input: { pair, maxDisplacement } }],
      shared: { truth: await checkTruth([first, images[0]], known, mask, host), image: imagePreview(images[0]) },
      light: true,
    };
  },
  runTask: ({ pair, maxDisplacement }) => matchFrames(pair, maxDisplacement),
  combine([flow], shared): FlowBody {
    const { u, v, confidence, maxDisplacement } = flow;
    const [, fastest] = usualRange({
      ...u,
      data: u.data.map((across, at) => Math.sqrt(across ** 2 + v.data[at] ** 2)),
    });
    const full = Math.max(fastest, LEAST_FULL_SPEED);
    const { warnings, ...summary } = summariseMap([u, v], [-full, full], confidence, shared);
    return {
      maxDisplacement,
      fastest,
      warnings: [...flow.warnings, ...warnings],
      ...summary,
      attachments: [
        attachment("flow.flo", "map", () => encodeFlo(u, v)),
        attachment("flow.png", "picture", () => encodePng(flowColours(flow, full))),
        ...confidenceAttachments(confidence),
      ],
    };
  },
  present: presentFlow,
});
