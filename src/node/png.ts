import { fileURLToPath } from "node:url";
import { renderAsync } from "@resvg/resvg-js";
import { PNG_ZOOM } from "../figures/svg.tsx";

/** The build copies these beside the code, so that figures look the same on every machine. */
const FONTS = ["DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"];

/** Draws a figure's SVG text as a PNG file, on a thread of Node's pool. */
export async function svgToPng(svg: string): Promise<Uint8Array> {
  const fontFiles = FONTS.map((name) => fileURLToPath(new URL(`fonts/${name}`, import.meta.url)));
  // resvg knows only SVG 1.1's word for sharp pixels.
  const image = await renderAsync(svg.replaceAll('"image-rendering:pixelated"', '"image-rendering:optimizeSpeed"'), {
    fitTo: { mode: "zoom", value: PNG_ZOOM },
    font: { fontFiles, loadSystemFonts: false, defaultFontFamily: "DejaVu Sans", sansSerifFamily: "DejaVu Sans" },
    logLevel: "off",
  });
  // The collector cannot see the image's pixels, and would let hundreds of megabytes pile up. It does count this buffer,
  // which costs no memory while it is untouched.
  Buffer.allocUnsafeSlow(4 * image.width * image.height);
  return image.asPng();
}
