import { linspace } from "../../numeric/elementary.ts";
import { percentileEstimate } from "../../numeric/statistics.ts";
import { BLANK_LEVEL, levelAt } from "./counts.ts";
import { cellsOf } from "./goodness.ts";
import { evenIndices } from "./intervals.ts";
import type { Fitted } from "./measures.ts";
import { type Curve, heightAt } from "./model.ts";
import type { CurveSketch } from "./result.ts";

const BAND_DRAWS = 300;

const rounded = (value: number | null): number => Math.round(1e4 * (value ?? Number.NaN)) / 1e4;

/** Even steps over the levels, and finer ones where the curve is steep. */
function sketchLevels({ data: { lowest, highest } }: Fitted, { location, scale }: Curve): number[] {
  const [from, to] = lowest === highest ? [lowest - 3, highest + 3] : [lowest, highest];
  if (scale > (to - from) / 12) return linspace(from, to, 33);
  const steep = linspace(location - 3.5 * scale, location + 3.5 * scale, 21).filter((x) => x > from && x < to);
  const rest = linspace(from, to, 21).filter((x) => !(x > steep[0] && x < steep[steep.length - 1]));
  return [...steep, ...rest].sort((a, b) => a - b);
}

/** The data, binned if the levels are many, and the curve with its pointwise 95% band. */
export function sketchOf(fitted: Fitted, curve: Curve): CurveSketch {
  const { data, model, draws } = fitted;
  const { x, yes, total } = cellsOf(data.pooled, model, curve);
  const shown = [...x.keys()].filter((i) => x[i] !== BLANK_LEVEL);
  const curves = Array.from(evenIndices(draws.weights, BAND_DRAWS), (i) => ({
    location: draws.location[i],
    scale: draws.scale[i],
    floor: draws.floor[i],
    gap: draws.gap[i],
    falling: curve.falling,
  }));
  const places = sketchLevels(fitted, curve);
  const heights = new Float64Array(BAND_DRAWS);
  const band = places.map((place) => {
    for (let k = 0; k < BAND_DRAWS; k++) heights[k] = heightAt(model, curves[k], place);
    return percentileEstimate(heightAt(model, curve, place), heights);
  });
  const level = (place: number): number => Number(levelAt(data, model, place).toPrecision(10));
  return {
    points: {
      level: shown.map((i) => level(x[i])),
      proportion: shown.map((i) => rounded(yes[i] / total[i])),
      trials: shown.map((i) => total[i]),
    },
    level: places.map(level),
    fitted: band.map(({ estimate }) => rounded(estimate)),
    lower: band.map(({ lower }) => rounded(lower)),
    upper: band.map(({ upper }) => rounded(upper)),
  };
}
