import { decodeImage } from "../../data/images/decode.ts";
import { InputError } from "../../support/errors.ts";
import type { ImagePair } from "../../vision/dense/pair.ts";
import { mapErrors } from "../../vision/dense/score.ts";
import { checkSameSize, type GreyImage } from "../../vision/image.ts";
import type { Host } from "../analysis.ts";

export interface Truth {
  planes: GreyImage[];
  mask?: GreyImage;
}

export async function readPair(names: readonly [string, string], host: Host): Promise<ImagePair> {
  return [decodeImage(await host.readFile(names[0])), decodeImage(await host.readFile(names[1]))];
}

type Named<Value> = readonly [name: string, value: Value];

/** Adds the mask, and checks before any matching is done that there will be something to score. */
export async function checkTruth(
  [imageName, image]: Named<GreyImage>,
  truth: Named<GreyImage[]> | undefined,
  maskName: string | undefined,
  host: Host,
): Promise<Truth | undefined> {
  if (!truth) {
    if (maskName) throw new InputError("--mask only chooses the pixels to score, so it needs --truth.");
    return undefined;
  }
  const [name, planes] = truth;
  checkSameSize(name, planes[0], imageName, image);
  const mask = maskName ? decodeImage(await host.readFile(maskName)) : undefined;
  if (maskName && mask) checkSameSize(maskName, mask, imageName, image);
  if (mapErrors(planes, planes, mask).data.every(Number.isNaN)) {
    const where = maskName ? ` where ${maskName} is white` : "";
    throw new InputError(
      `${name} has no known value${where}, so nothing can be scored. Check that it is the right file.`,
    );
  }
  return { planes, mask };
}
