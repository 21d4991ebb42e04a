// What the disparity and flow analyses read and write in common.
import { decodeImage } from "../../data/images/decode.ts";
import { encodePfm } from "../../data/images/netpbm.ts";
import { encodePng } from "../../data/images/png.ts";
import { rampBytes } from "../../figures/ramp.ts";
import { InputError } from "../../support/errors.ts";
import type { ImagePair } from "../../vision/dense/pair.ts";
import { mapErrors } from "../../vision/dense/score.ts";
import { checkSameSize, type GreyImage } from "../../vision/image.ts";
import type { Attachment, Host } from "../analysis.ts";
import { fileOption, outputOption } from "../options.ts";

/** A path that must not carry the ending of another format than the one written to it. */
export function outputIn(ending: string, description: string, remedy = "") {
  const fits = (path: string): boolean =>
    path.toLowerCase().endsWith(ending) || !/\.(pfm|flo|png|jpe?g|p[gpn]m|tiff?|csv|npy|mat)$/i.test(path);
  return outputOption(description)
    .refine(fits, `It is written as ${ending}, so give it that ending${remedy}`)
    .optional();
}

export const PICTURE_REMEDY = "; --picture writes a PNG";

export const commonOptions = {
  mask: fileOption("an image that is white where pixels are to be scored against the truth").optional(),
  picture: outputIn(".png", "write the map in colour to this PNG file"),
  confidence: outputIn(".pfm", "write each pixel's probability of being right within 1 px to this PFM file"),
};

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

/** Encoded when first read, since most runs write few of their files. */
export function attachment(name: string, option: string | undefined, encode: () => Uint8Array): Attachment {
  let content: Uint8Array | undefined;
  return {
    name,
    option,
    get content() {
      content ??= encode();
      return content;
    },
  };
}

export function confidenceAttachments(confidence: GreyImage): Attachment[] {
  return [
    attachment("confidence.pfm", "confidence", () => encodePfm(confidence)),
    attachment("confidence.png", undefined, () =>
      encodePng({ ...confidence, data: rampBytes(confidence.data, [0, 1], "grey") }),
    ),
  ];
}
