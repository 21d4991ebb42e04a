import type { Size } from "../vision/image.ts";
import type { Panel, Raster } from "./figure.ts";

/** Stretches an image, which may be a reduced copy, over the pixels of the whole. */
export function rasterOver(whole: Size, { width, height, data }: Size & { data: ArrayLike<number> }): Raster {
  return { width, height, x: [0, whole.width], y: [0, whole.height], values: data };
}

/** A panel with no axes, in pixels, with the first row at the top. */
export function picturePanel(title: string, { width, height }: Size, marks: Panel["marks"]): Panel {
  const [x, y] = [width, height].map((side) => ({ label: "", domain: [0, side] as const }));
  return { title, x, y: { ...y, reverse: true }, aspect: height / width, bare: true, marks };
}
