import { InputError } from "../../support/errors.ts";
import { checkSameSize, formatSize, type GreyImage, MOST_MEGAPIXELS } from "../image.ts";
import { halve, standardise } from "./filters.ts";

const SMALLEST_SIDE = 16;

export type ImagePair = readonly [GreyImage, GreyImage];

function checkImage(name: string, image: GreyImage): void {
  const { width, height, data } = image;
  if (Math.min(width, height) < SMALLEST_SIDE)
    throw new InputError(
      `${name} is only ${formatSize(image)} pixels. Matching needs ${SMALLEST_SIDE} or more a side.`,
    );
  if (width * height > MOST_MEGAPIXELS * 1e6)
    throw new InputError(
      `${name} is ${formatSize(image)} pixels, over the ${MOST_MEGAPIXELS} megapixels that can be matched. Scale it down or crop it.`,
    );
  if (data.length !== width * height)
    throw new InputError(`${name} has ${data.length} values, but needs one for each of ${formatSize(image)} pixels.`);
  let varies = false;
  for (let at = 0; at < data.length; at++) {
    if (!Number.isFinite(data[at])) throw new InputError(`${name} holds ${data[at]}. Grey levels must be finite.`);
    varies ||= data[at] !== data[0];
  }
  if (!varies)
    throw new InputError(
      `${name} is blank: every pixel has the same grey level, so nothing can be matched. Check that it is the right image.`,
    );
}

/** Checks that two images can be matched, and standardises them. */
export function preparePair([first, second]: ImagePair, names: readonly [string, string]): ImagePair {
  checkSameSize(names[0], first, names[1], second);
  checkImage(names[0], first);
  checkImage(names[1], second);
  return [standardise(first), standardise(second)];
}

/** The pair, then the pair at half the size, and so on until `smallEnough` or a side would get too short. */
export function pyramidOf(pair: ImagePair, smallEnough: (image: GreyImage, factor: number) => boolean): ImagePair[] {
  const levels = [pair];
  for (let [first, second] = pair; Math.min(first.width, first.height) >= SMALLEST_SIDE; levels.push([first, second])) {
    if (smallEnough(first, 2 ** (levels.length - 1))) break;
    [first, second] = [halve(first), halve(second)];
  }
  return levels;
}
