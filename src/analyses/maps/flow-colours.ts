import type { Flow } from "../../vision/dense/flow-search.ts";
import type { RgbaImage } from "../../vision/image.ts";

/** Hue gives the direction (red is rightward, then clockwise), and saturation the speed, which is full at `fastest`. */
export function flowColours({ u, v }: Flow, fastest: number): RgbaImage {
  const bytes = new Uint8ClampedArray(4 * u.data.length).fill(255);
  for (let at = 0; at < u.data.length; at++) {
    const sixths = (3 * Math.atan2(v.data[at], u.data[at])) / Math.PI + 6;
    const saturation = Math.min(1, Math.sqrt(u.data[at] ** 2 + v.data[at] ** 2) / fastest);
    for (let channel = 0; channel < 3; channel++) {
      const turn = (sixths + 5 - 2 * channel) % 6;
      bytes[4 * at + channel] = 255 * (1 - saturation * Math.max(0, Math.min(turn, 4 - turn, 1)));
    }
  }
  return { width: u.width, height: u.height, data: new Uint8Array(bytes.buffer) };
}
