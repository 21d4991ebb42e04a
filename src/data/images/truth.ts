// Ground truth as the benchmarks publish it. What is unknown becomes infinite.
import { InputError } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";
import { type Bitmap, checkSameSize, createGreyImage, type GreyImage } from "../../vision/image.ts";
import { textAt } from "./checks.ts";
import { decodeBitmap } from "./decode.ts";
import { decodeFlo, FLO_TAG, knownOrInfinite } from "./flo.ts";
import { decodePfm } from "./netpbm.ts";

/** KITTI's flow files hold 64 u + 2^15, 64 v + 2^15, and whether the flow is known. */
const KITTI = { zero: 2 ** 15, scale: 64 };

const isPfm = ({ bytes }: InputFile): boolean => /^P[fF]/.test(textAt(bytes, 0, 2));
const isFlo = ({ bytes }: InputFile): boolean => textAt(bytes, 0, 4) === FLO_TAG;

function planeOf({ width, height, channels }: Bitmap, valueAt: (sample: number) => number): GreyImage {
  const plane = createGreyImage(width, height);
  for (let pixel = 0; pixel < plane.data.length; pixel++) plane.data[pixel] = valueAt(pixel * channels);
  return plane;
}

/** Disparities in pixels, from a PFM file or a grey image in which 0 is unknown. Values are divided by `scale`. */
export function decodeDisparityTruth(file: InputFile, scale?: number): GreyImage {
  const { name } = file;
  if (isFlo(file)) throw new InputError(`${name} holds flow, not disparity. Give a PFM, PNG or PGM file.`);
  if (isPfm(file)) {
    const [plane] = decodePfm(file);
    return { ...plane, data: plane.data.map((value) => knownOrInfinite(value) / (scale ?? 1)) };
  }
  const bitmap = decodeBitmap(file);
  const { data, channels } = bitmap;
  if (scale === undefined) {
    throw new InputError(
      `${name} holds whole numbers, and does not say how many make a pixel of disparity. Give --truth-scale: 256 for KITTI, 1 if they are pixels.`,
    );
  }
  return planeOf(bitmap, (at) => {
    if (channels >= 3 && (data[at] !== data[at + 1] || data[at] !== data[at + 2]))
      throw new InputError(
        `${name} is in colour, so it is a picture of a map. Give the map itself, as PFM or grey PNG.`,
      );
    return data[at] === 0 ? Number.POSITIVE_INFINITY : data[at] / scale;
  });
}

function flowPlanes(file: InputFile): GreyImage[] {
  if (isFlo(file)) return decodeFlo(file);
  if (isPfm(file))
    return decodePfm(file)
      .slice(0, 2)
      .map((plane) => ({ ...plane, data: plane.data.map(knownOrInfinite) }));
  const bitmap = decodeBitmap(file);
  const { data, channels, maximum } = bitmap;
  if (channels !== 3 || maximum !== 65_535)
    throw new InputError(`${file.name} is a picture, not flow. Give a .flo file, PFM files, or KITTI's 16-bit PNG.`);
  return [0, 1].map((axis) =>
    planeOf(bitmap, (at) => (data[at + 2] ? (data[at + axis] - KITTI.zero) / KITTI.scale : Number.POSITIVE_INFINITY)),
  );
}

/** Rightward and downward flow in pixels, from a .flo file, a three-plane PFM, a PFM for each, or a KITTI PNG. */
export function decodeFlowTruth(files: readonly InputFile[]): GreyImage[] {
  const planes = files.flatMap(flowPlanes);
  const names = files.map(({ name }) => name);
  if (planes.length !== 2) {
    throw new InputError(
      `Flow has two components, but ${names.join(" and ")} gave ${planes.length}. Give one .flo file, or --truth twice: the rightward PFM, then the downward.`,
    );
  }
  checkSameSize(names[0], planes[0], names[names.length - 1], planes[1]);
  return planes;
}
