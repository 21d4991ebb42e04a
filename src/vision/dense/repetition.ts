// A grating matches itself a period away, and neither the posterior of a narrowed search nor the fit can show that.
import type { Warning } from "../../support/result.ts";
import type { GreyImage } from "../image.ts";

const LINES_SAMPLED = 12;
const LONGEST_PERIOD = 512;
/** An image repeats if its correlation with itself, once it has fallen below the first, rises above the second. */
const UNLIKE = 0.3;
const ALIKE = 0.9;

type Direction = "across" | "down";

/** The correlation of a standardised image with itself `lag` pixels on, over a sample of its lines. */
function autocorrelation({ width, height, data }: GreyImage, direction: Direction, lag: number): number {
  const [lines, spacing, length, step] = direction === "across" ? [height, width, width, 1] : [width, 1, height, width];
  let products = 0;
  let squares = 0;
  for (let line = 0; line < LINES_SAMPLED; line++) {
    const start = spacing * Math.floor(((line + 0.5) * lines) / LINES_SAMPLED);
    for (let at = start, end = start + (length - lag) * step; at < end; at += step) {
      products += data[at] * data[at + lag * step];
      squares += data[at] * data[at] + data[at + lag * step] * data[at + lag * step];
    }
  }
  return (2 * products) / squares;
}

function periodOf(image: GreyImage, direction: Direction, span: number): number | undefined {
  const longest = Math.min(span - 1, (direction === "across" ? image.width : image.height) / 2, LONGEST_PERIOD);
  for (let lag = 1, fallen = false, last = 1; lag <= longest; lag++) {
    const correlation = autocorrelation(image, direction, lag);
    if (fallen && last > ALIKE && correlation < last) return lag - 1;
    fallen ||= correlation < UNLIKE;
    last = correlation;
  }
  return undefined;
}

/** Warns if a standardised image repeats within the `span` of displacements that are searched. */
export function repetitionWarnings(image: GreyImage, span: number, directions: readonly Direction[]): Warning[] {
  const period = directions.map((direction) => periodOf(image, direction, span)).find(Boolean);
  if (!period) return [];
  const message = `The image repeats about every ${period} px, so the map may be off by whole periods, whatever its confidence. Search a range narrower than the period.`;
  return [{ code: "repeating-pattern", message }];
}
