import * as z from "zod";
import { encodePfm } from "../../data/images/netpbm.ts";
import { encodePng } from "../../data/images/png.ts";
import { decodeDisparityTruth } from "../../data/images/truth.ts";
import { rampBytes } from "../../figures/ramp.ts";
import { InputError } from "../../support/errors.ts";
import { type DisparityPlan, disparityWarnings, planDisparity } from "../../vision/dense/disparity.ts";
import { type Band, joinBands, matchBand } from "../../vision/dense/stereo-bands.ts";
import { defineAnalysis, type Job } from "../analysis.ts";
import { attachment, confidenceAttachments } from "../maps/attachments.ts";
import { checkTruth, readPair } from "../maps/inputs.ts";
import { commonOptions, outputIn, PICTURE_REMEDY } from "../maps/options.ts";
import { usualRange } from "../maps/preview.ts";
import { imagePreview, type MapContext, summariseMap } from "../maps/summary.ts";
import { fileOption } from "../options.ts";
import { type DisparityBody, presentDisparity } from "./present.ts";

const options = z.strictObject({
  left: fileOption("the left image of a rectified pair: PNG, JPEG, PGM or PPM"),
  right: fileOption("the right image"),
  maxDisparity: z
    .int()
    .optional()
    .describe("the largest disparity to search, in pixels; found from the images by default"),
  minDisparity: z
    .int()
    .optional()
    .describe("the smallest disparity to search, which may be negative; 0 if only --max-disparity is given"),
  truth: fileOption(
    "the left image's true disparities, to score against: PFM, or PNG or PGM with 0 for unknown",
  ).optional(),
  truthScale: z.number().positive().optional().describe("how many units of the truth make one pixel"),
  map: outputIn(".pfm", "write the disparities, in pixels, to this PFM file", PICTURE_REMEDY),
  ...commonOptions,
});

type Shared = MapContext & DisparityPlan;

/** Computes a dense disparity map, with a confidence for each pixel, from a rectified stereo pair. */
export const analysis = defineAnalysis({
  name: "disparity",
  options,
  positionals: ["left", "right"],
  examples: [
    "cuekit disparity left.png right.png --out depth",
    "cuekit disparity left.png right.png --max-disparity 63 --map disparity.pfm --picture disparity.png",
    "cuekit disparity left.png right.png --truth truth.pfm --mask visible.png",
  ],
  async prepare({ left, right, truth: name, truthScale, mask, ...given }, host): Promise<Job<Band, Shared>> {
    if (truthScale && !name) throw new InputError("--truth-scale describes the file of --truth, so give that too.");
    const images = await readPair([left, right], host);
    const known = name ? decodeDisparityTruth(await host.readFile(name), truthScale) : undefined;
    const truth = await checkTruth([left, images[0]], name && known ? [name, [known]] : undefined, mask, host);
    const { bands, ...plan } = planDisparity(images, given, [left, right]);
    return {
      tasks: bands.map((input, index) => ({ key: `band-${index + 1}`, input })),
      shared: { ...plan, truth, image: imagePreview(images[0]) },
      light: bands.length === 1,
    };
  },
  runTask: matchBand,
  combine(bands, shared): DisparityBody {
    const { disparity, confidence } = joinBands(bands);
    const [farthest, nearest] = usualRange(disparity);
    const domain = [Math.floor(farthest), Math.max(Math.ceil(nearest), Math.floor(farthest) + 1)] as const;
    const { warnings, ...summary } = summariseMap([disparity], domain, confidence, shared);
    return {
      ...shared.range,
      found: [farthest, nearest],
      warnings: [...disparityWarnings(shared, { disparity, confidence }), ...warnings],
      ...summary,
      attachments: [
        attachment("disparity.pfm", "map", () => encodePfm(disparity)),
        attachment("disparity.png", "picture", () =>
          encodePng({ ...disparity, data: rampBytes(disparity.data, domain) }),
        ),
        ...confidenceAttachments(confidence),
      ],
    };
  },
  present: presentDisparity,
});
