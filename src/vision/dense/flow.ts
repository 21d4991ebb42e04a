import { clamp } from "../../numeric/elementary.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { createGreyImage, formatSize, type GreyImage, type Size } from "../image.ts";
import { confidenceOf, confidenceWarnings } from "./confidence.ts";
import { sample } from "./filters.ts";
import { refineFlow } from "./flow-refine.ts";
import { adoptNeighbours, costsBetween, type Flow, searchFlow } from "./flow-search.ts";
import { type Features, featuresOf } from "./likelihood.ts";
import { type ImagePair, preparePair, pyramidOf } from "./pair.ts";
import { repetitionWarnings } from "./repetition.ts";
import { type Survey, shareMissed, surveyOf, surveyQuantile } from "./survey.ts";

/** A search runs on the largest copy of the frames whose pixels times displacements are within a budget. */
const CELLS_PER_PIXEL = 40;
const FEWEST_CELLS = 2e6;
const MOST_SURVEY_CELLS = 6e6;
const MOST_SEARCH_CELLS = 60e6;
/** Only a strip that is too low to be halved can exceed this. */
const MOST_CELLS_IN_ROW = 8e6;
/** In pixels of the copy searched; labels are 16-bit. */
const LONGEST_REACH = 64;

/** The first frame's flow, and how far each pixel's can be trusted. */
export interface FlowMap extends Flow {
  /** The probability that the flow is right to within a pixel. */
  confidence: GreyImage;
  /** The range searched on each axis, in pixels. */
  maxDisplacement: number;
  warnings: Warning[];
}

function enlarge(small: GreyImage, { width, height }: Size, gain: number): GreyImage {
  const large = createGreyImage(width, height);
  for (let y = 0, at = 0; y < height; y++)
    for (let x = 0; x < width; x++) large.data[at++] = gain * sample(small, x / 2 - 0.25, y / 2 - 0.25);
  return large;
}

function flowConfidence({ u, v }: Flow, probability: GreyImage, features: readonly Features[]): GreyImage {
  const costOf = costsBetween(features);
  const { width, height } = u;
  const [cost, unseen] = [new Float32Array(width * height), new Uint8Array(width * height)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const toX = Math.round(x + u.data[at]);
      const toY = Math.round(y + v.data[at]);
      cost[at] = costOf(at, toX, toY);
      unseen[at] = +(toX < 0 || toY < 0 || toX >= width || toY >= height);
    }
  }
  return confidenceOf([u, v], {
    doubt: probability.data.map((mass, at) => (unseen[at] ? 1 : 1 - mass)),
    cost,
    unseen,
    census: features[0].census,
  });
}

/** Copies of the frames from full size down to the one to search, and the reach of that search. */
function levelsFor(
  pair: ImagePair,
  maxDisplacement: number,
  mostCells: number,
): { levels: ImagePair[]; reach: number } {
  const cells = clamp(CELLS_PER_PIXEL * pair[0].data.length, FEWEST_CELLS, mostCells);
  const reachAt = (factor: number): number => Math.ceil(maxDisplacement / factor);
  const levels = pyramidOf(pair, ({ data }, factor) => data.length * (2 * reachAt(factor) + 1) ** 2 <= cells);
  const reach = reachAt(2 ** (levels.length - 1));
  if (levels[levels.length - 1][0].width * (2 * reach + 1) ** 2 > MOST_CELLS_IN_ROW)
    throw new InputError(
      `Frames of ${formatSize(pair[0])} pixels are too long and low to search. Crop them to a shorter strip.`,
    );
  return { levels, reach };
}

/** A quick look at a small copy, for the larger of each pixel's two components. */
function surveyFrames(pair: ImagePair): Survey | undefined {
  const { width, height } = pair[0];
  const { levels, reach } = levelsFor(pair, Math.min(Math.max(width, height) / 4, width, height), MOST_SURVEY_CELLS);
  const [small, factor] = [levels[levels.length - 1].map(featuresOf), 2 ** (levels.length - 1)];
  const { u, v, probability } = searchFlow(small, reach);
  const sizes = { ...u, data: u.data.map((across, at) => Math.max(Math.abs(across), Math.abs(v.data[at]))) };
  return surveyOf(sizes, flowConfidence({ u, v }, probability, small), factor);
}

function guessDisplacement(survey: Survey | undefined, { width, height }: Size): number {
  if (!survey) return Math.ceil(Math.max(8, Math.min(width, height) / 8));
  return Math.ceil(1.25 * surveyQuantile(survey, 0.995) + 2 * survey.factor);
}

export function checkDisplacement(maxDisplacement: number | undefined, size: Size): void {
  if (maxDisplacement === undefined) return;
  const most = Math.min(
    Math.max(size.width, size.height) - 1,
    (LONGEST_REACH / 16) * Math.min(size.width, size.height),
  );
  if (Number.isInteger(maxDisplacement) && maxDisplacement >= 1 && maxDisplacement <= most) return;
  throw new InputError(
    `--max-displacement cannot be ${maxDisplacement}. For frames of ${formatSize(size)} pixels, give a whole number from 1 to ${most}.`,
  );
}

function coarseToFine(levels: readonly ImagePair[], reach: number): Flow & { confidence: GreyImage } {
  let features = levels[levels.length - 1].map(featuresOf);
  let { probability, ...flow } = searchFlow(features, reach);
  for (const [index, level] of levels.toReversed().entries()) {
    if (index > 0) {
      features = level.map(featuresOf);
      flow = adoptNeighbours(
        { u: enlarge(flow.u, level[0], 2), v: enlarge(flow.v, level[0], 2) },
        costsBetween(features),
      );
      probability = enlarge(probability, level[0], 1);
    }
    refineFlow(level, flow, level === levels[0]);
  }
  return { ...flow, confidence: flowConfidence(flow, probability, features) };
}

/** The flow between two frames that `preparePair` has passed. */
export function matchFrames(pair: ImagePair, given?: number): FlowMap {
  const survey = surveyFrames(pair);
  const maxDisplacement = given ?? guessDisplacement(survey, pair[0]);
  const { levels, reach } = levelsFor(pair, maxDisplacement, MOST_SEARCH_CELLS);
  const { confidence, ...flow } = coarseToFine(levels, reach);
  const warnings = [
    ...repetitionWarnings(pair[0], 2 * maxDisplacement + 1, ["across", "down"]),
    ...confidenceWarnings(confidence),
  ];
  const missed = survey ? shareMissed(survey, [0, maxDisplacement], confidence) : 0;
  if (missed > 0) {
    const message = `About ${Math.round(100 * missed)}% of the scene seems to move farther than the ${maxDisplacement} px searched, and the flow may be wrong there. Raise --max-displacement, or leave it out to have it found.`;
    warnings.unshift({ code: "range-too-narrow", message });
  }
  return { ...flow, confidence, maxDisplacement, warnings };
}

/** Where each pixel of the first frame moves to in the second. Without `maxDisplacement`, the range is found. */
export function estimateFlow(
  first: GreyImage,
  second: GreyImage,
  { maxDisplacement }: { maxDisplacement?: number } = {},
): FlowMap {
  const pair = preparePair([first, second], ["The first frame", "The second frame"]);
  checkDisplacement(maxDisplacement, first);
  return matchFrames(pair, maxDisplacement);
}
