// Renders simulated pairs with exact ground truth: textured layers, each displaced by its own affine map.
import { createRandom } from "../../src/numeric/random.ts";
import { createGreyImage } from "../../src/vision/image.ts";

/** Smooth noise with equal contrast in each octave from `finest` pixels up, defined between pixels too. */
export function texture(seed, { mean = 128, contrast = 30, finest = 2 } = {}) {
  const random = createRandom(seed, "texture");
  const grid = Float32Array.from({ length: 256 * 256 }, () => random.normal());
  const at = (column, row) => grid[((row & 255) << 8) | (column & 255)];
  const ease = (fraction) => fraction * fraction * (3 - 2 * fraction);
  return (x, y) => {
    let sum = 0;
    for (let octave = 0, size = finest; octave < 5; octave++, size *= 2.1) {
      const column = Math.floor(x / size + 37.3 * octave);
      const row = Math.floor(y / size);
      const across = ease(x / size + 37.3 * octave - column);
      const upper = at(column, row) + across * (at(column + 1, row) - at(column, row));
      const lower = at(column, row + 1) + across * (at(column + 1, row + 1) - at(column, row + 1));
      sum += upper + ease(y / size - row) * (lower - upper);
    }
    return mean + (contrast * sum) / 1.7;
  };
}

export const disc = (centreX, centreY, radius) => (x, y) => (x - centreX) ** 2 + (y - centreY) ** 2 < radius ** 2;
export const box = (left, top, right, bottom) => (x, y) => x >= left && x < right && y >= top && y < bottom;

/**
 * Layers run from far to near. Each has `paint(x, y)`, perhaps `covers(x, y)`, and its displacement as
 * `u` and `v` = [constant, per x, per y]. `visible` is 255 where a pixel of the first image is seen in the second.
 */
export function render(width, height, layers, { noise = 1, seed = 1 } = {}) {
  const random = createRandom(seed, "noise");
  const [first, second, u, v, visible] = [0, 1, 2, 3, 4].map(() => createGreyImage(width, height));
  const origin = ({ u: [u0, ux = 0, uy = 0], v: [v0, vx = 0, vy = 0] = [0] }, x, y) => {
    const determinant = (1 + ux) * (1 + vy) - uy * vx;
    return [((1 + vy) * (x - u0) - uy * (y - v0)) / determinant, ((1 + ux) * (y - v0) - vx * (x - u0)) / determinant];
  };
  const seenInSecond = (x, y) => layers.findLast((layer) => layer.covers?.(...origin(layer, x, y)) ?? true);
  const expose = (level) => Math.max(0, Math.min(255, Math.round(level + noise * random.normal())));
  const affine = ([constant, perX = 0, perY = 0] = [0], x, y) => constant + perX * x + perY * y;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const [own, other] = [layers.findLast((layer) => layer.covers?.(x, y) ?? true), seenInSecond(x, y)];
      first.data[at] = expose(own.paint(x, y));
      second.data[at] = expose(other.paint(...origin(other, x, y)));
      u.data[at] = affine(own.u, x, y);
      v.data[at] = affine(own.v, x, y);
      const [toX, toY] = [x + u.data[at], y + v.data[at]];
      const inside = toX >= 0 && toY >= 0 && toX <= width - 1 && toY <= height - 1;
      visible.data[at] = inside && seenInSecond(toX, toY) === own ? 255 : 0;
    }
  }
  return { first, second, u, v, visible, disparity: { width, height, data: u.data.map((shift) => -shift) } };
}

/** A slanted wall, a floor, a panel, a disc and a pole. Disparities reach about a ninth of the width. */
export function stereoScene(width, height, settings = {}) {
  const paint = (index, mean, contrast) => texture((settings.seed ?? 1) * 10 + index, { mean, contrast });
  const floor = (0.16 * width) / height;
  const layers = [
    { paint: paint(0, 150, 14), u: [-0.02 * width, -0.015] },
    { paint: paint(1, 90, 22), covers: box(-width, 0.7 * height, 2 * width, height), u: [0.075 * width, 0, -floor] },
    {
      paint: paint(2, 190, 18),
      covers: box(0.15 * width, 0.15 * height, 0.42 * width, 0.62 * height),
      u: [-0.08 * width, 0.08],
    },
    { paint: paint(3, 110, 32), covers: disc(0.65 * width, 0.5 * height, 0.24 * height), u: [-0.085 * width] },
    {
      paint: paint(4, 60, 20),
      covers: box(0.88 * width, 0.1 * height, 0.905 * width, 0.92 * height),
      u: [-0.11 * width],
    },
  ];
  return render(width, height, layers, settings);
}

/** An expanding background, a sliding panel and a turning disc. */
export function motionScene(width, height, settings = {}) {
  const paint = (index, mean, contrast) => texture((settings.seed ?? 1) * 10 + index, { mean, contrast });
  const [x, y, turn] = [0.68 * width, 0.55 * height, 0.08];
  const layers = [
    { paint: paint(0, 150, 18), u: [-0.01 * width, 0.02], v: [-0.01 * height, 0, 0.02] },
    {
      paint: paint(1, 80, 22),
      covers: box(0.12 * width, 0.2 * height, 0.38 * width, 0.65 * height),
      u: [0.026 * width],
      v: [0.014 * width],
    },
    {
      paint: paint(2, 110, 32),
      covers: disc(x, y, 0.26 * height),
      u: [turn * y - 0.012 * width, 0, -turn],
      v: [-turn * x, turn],
    },
  ];
  return render(width, height, layers, settings);
}
