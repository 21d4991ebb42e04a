import { encodePfm } from "../../data/images/netpbm.ts";
import { encodePng } from "../../data/images/png.ts";
import { rampBytes } from "../../figures/ramp.ts";
import type { GreyImage } from "../../vision/image.ts";
import type { Attachment } from "../analysis.ts";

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
