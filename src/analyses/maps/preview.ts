// Small copies of the maps that travel inside a result, so that its figures can be drawn from the result alone.
import { strFromU8 } from "fflate";
import { clamp } from "../../numeric/elementary.ts";
import { createGreyImage, type GreyImage, type Size } from "../../vision/image.ts";

const LONGEST_SIDE = 360;
/** Levels run from 0 to this, an even number so that the middle of a range is exact; the next marks a missing value. */
const TOP_LEVEL = 254;

export type Domain = readonly [number, number];

export interface Preview extends Size {
  /** The values of the lowest and highest levels; those beyond are clipped. */
  domain: Domain;
  /** One byte a pixel, in base 64. Compressing them would halve their size, but add a sixth to a small job's time. */
  levels: string;
}

/** Picks pixels and does not average them, which would invent values at depth edges. */
function thumbnail({ width, height, data }: GreyImage, longestSide = LONGEST_SIDE): GreyImage {
  const step = Math.max(1, width / longestSide, height / longestSide);
  const small = createGreyImage(Math.max(1, Math.round(width / step)), Math.max(1, Math.round(height / step)));
  const columns = Int32Array.from({ length: small.width }, (_, x) => ((x + 0.5) * width) / small.width);
  for (let y = 0; y < small.height; y++) {
    const row = width * Math.floor(((y + 0.5) * height) / small.height);
    for (let x = 0; x < small.width; x++) small.data[y * small.width + x] = data[row + columns[x]];
  }
  return small;
}

/** The range of all but the outermost 0.5% at each end, judged on a sample, so that a few outliers waste no colours. */
export function usualRange(map: GreyImage): Domain {
  const sorted = thumbnail(map, 100).data.sort();
  const outside = Math.floor(0.005 * sorted.length);
  return [sorted[outside], sorted[sorted.length - 1 - outside]];
}

export function packPreview(map: GreyImage, domain: Domain): Preview {
  const { width, height, data } = thumbnail(map);
  const [from, scale] = [domain[0], TOP_LEVEL / (domain[1] - domain[0])];
  const levels = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++)
    levels[at] = Number.isNaN(data[at]) ? TOP_LEVEL + 1 : clamp((data[at] - from) * scale, 0, TOP_LEVEL) + 0.5;
  return { width, height, domain, levels: btoa(strFromU8(levels, true)) };
}

export function unpackPreview({ width, height, domain: [from, to], levels }: Preview): GreyImage {
  const bytes = atob(levels);
  const values = Float32Array.from({ length: 256 }, (_, level) =>
    level > TOP_LEVEL ? Number.NaN : from + ((to - from) * level) / TOP_LEVEL,
  );
  const data = new Float32Array(bytes.length);
  for (let at = 0; at < data.length; at++) data[at] = values[bytes.charCodeAt(at)];
  return { width, height, data };
}
