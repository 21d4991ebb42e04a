import { InputError } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";
import { type Bitmap, type GreyImage, toGrey } from "../../vision/image.ts";
import { textAt } from "./checks.ts";
import { decodeJpeg } from "./jpeg.ts";
import { decodeNetpbm } from "./netpbm.ts";
import { decodePng } from "./png.ts";

/** The samples of a PNG, JPEG, PGM or PPM file, known by its content and not its name. */
export function decodeBitmap(file: InputFile): Bitmap {
  const start = textAt(file.bytes, 0, 4);
  if (start === "\x89PNG") return decodePng(file);
  if (start.startsWith("\xff\xd8")) return decodeJpeg(file);
  if (/^P[2356][\s#]/.test(start)) return decodeNetpbm(file);
  const fault = file.bytes.length === 0 ? "is empty" : "is not a PNG, JPEG, PGM or PPM image";
  throw new InputError(`${file.name} ${fault}. Save the image as PNG.`);
}

/** A PNG, JPEG, PGM or PPM file as grey levels from 0 to 255. A JPEG is turned as its Exif orientation says. */
export function decodeImage(file: InputFile): GreyImage {
  return toGrey(decodeBitmap(file));
}
