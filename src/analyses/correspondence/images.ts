import { encodePng } from "../../data/images/png.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";
import { runCrossCorrelation } from "../../vision/cross-correlation.ts";
import { retinalPair, stimulusAnaglyph, stimulusFrames, windowStart } from "../../vision/frames.ts";
import { checkSameSize, formatSize, type Size } from "../../vision/image.ts";
import { createCorrespondenceModel, runCorrespondence } from "../../vision/model.ts";
import { peakIndex } from "../../vision/readout.ts";
import { type CorrespondenceSettings, gridReach, type VisualSystem } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";
import type { Attachment, Host } from "../analysis.ts";
import { readPair } from "../maps/inputs.ts";
import { type Options, settingsFor } from "./options.ts";

/** The part of a user's pictures that the model sees. */
export interface Retina {
  picture: Size;
  /** Of the window's top left pixel in the pictures. */
  left: number;
  top: number;
  size: number;
  /** Each image's contrast, row by row, to four decimals. */
  contrast: number[][];
}

/** Horizontal displacements of the second image from the first, in pixels. */
export interface PairReading {
  system: VisualSystem;
  /** What the system's read-out perceives. */
  estimate: number;
  /** Where the mean match probability over all channels is highest, and its value there. */
  peak: number;
  peakProbability: number;
  /** The rival observer's estimate. */
  crossCorrelation: number;
}

export interface ImagesBody {
  mode: "images";
  settings: CorrespondenceSettings[];
  readings: PairReading[];
  retina: Retina;
  warnings: Warning[];
  attachments: Attachment[];
}

export function imageAttachments(images: ImagePair): Attachment[] {
  const [left, right] = stimulusFrames(images);
  return Object.entries({ left, right, anaglyph: stimulusAnaglyph(images) }).map(([option, image]) => ({
    name: `${option}.png`,
    option,
    content: encodePng(image),
  }));
}

export async function readRetina(options: Options, host: Host): Promise<Retina> {
  const { images: names, centre } = options;
  if (names.length !== 2) {
    throw new InputError(
      `Give two images, the left and right or the first and second, not ${formatCount(names.length, "file")}. To fit a table, use --fit.`,
    );
  }
  const { size } = settingsFor(options, "stereo");
  const [first, second] = await readPair([names[0], names[1]], host);
  checkSameSize(names[0], first, names[1], second);
  const { width, height } = first;
  return {
    picture: { width, height },
    left: windowStart(width, size, centre?.[0]),
    top: windowStart(height, size, centre?.[1]),
    size,
    contrast: retinalPair([first, second], size, centre).map(({ data }) =>
      Array.from(data, (value) => Math.round(value * 1e4) / 1e4),
    ),
  };
}

export function retinaImages({ size, contrast }: Retina): ImagePair {
  const [first, second] = contrast.map((values) => ({ width: size, height: size, data: new Float64Array(values) }));
  return [first, second];
}

function readingOf(images: ImagePair, settings: CorrespondenceSettings): PairReading {
  const model = createCorrespondenceModel(settings);
  const { estimate, profile, displacements } = runCorrespondence(images, model);
  const peak = peakIndex(profile);
  const crossCorrelation = runCrossCorrelation(images, model).summed;
  return {
    system: settings.system,
    estimate,
    peak: displacements[peak],
    peakProbability: profile[peak],
    crossCorrelation,
  };
}

/** Two read-outs this many pixels apart, or fewer, agree. */
const AGREEMENT = 2;

function doubtAbout({ system, estimate, crossCorrelation }: PairReading, settings: CorrespondenceSettings): Warning[] {
  if (Math.abs(estimate - crossCorrelation) <= AGREEMENT) return [];
  const grid = settings.spacing > 1 ? `, falls between sites ${settings.spacing} px apart` : "";
  const message =
    `The ${system} read-out gives ${formatNumber(estimate)} px but cross-correlation gives ${crossCorrelation} px, so do ` +
    `not take it as the true displacement. This happens when that varies across the window, exceeds ${gridReach(settings)} ` +
    `px${grid} or is partly vertical, and when contrast is inverted. To measure a scene, use cuekit disparity or cuekit flow.`;
  return [{ code: "read-outs-disagree", message }];
}

export function combineImages(retina: Retina, options: Options): ImagesBody {
  const images = retinaImages(retina);
  const settings = [...new Set(options.system ?? (["stereo"] as const))].map((system) => settingsFor(options, system));
  const readings = settings.map((own) => readingOf(images, own));
  const warnings = readings.flatMap((reading, index) => doubtAbout(reading, settings[index]));
  if (retina.left < 0 || retina.top < 0) {
    const message = `The images are ${formatSize(retina.picture)} pixels, so grey fills the rest of the ${retina.size} px retina, and their edges count as features. Lower --size to avoid that.`;
    warnings.push({ code: "images-padded", message });
  }
  return { mode: "images", settings, readings, warnings, retina, attachments: imageAttachments(images) };
}
