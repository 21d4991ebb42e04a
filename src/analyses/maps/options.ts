import type * as z from "zod";
import { fileOption, outputOption } from "../options.ts";

/** A path that must not carry the ending of another format than the one written to it. */
export function outputIn(ending: string, description: string, remedy = ""): z.ZodOptional<z.ZodString> {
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
