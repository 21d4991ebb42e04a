import { linspace } from "../../numeric/elementary.ts";
import { type Cells, levelsOf, poolOnGrid, rangeOf } from "./cells.ts";
import type { CurvePlot } from "./experiment.ts";
import { derive, type Quantity, summarise } from "./quantity.ts";

const MOST_POINTS = 25;
const BINS = 10;
const BAND_DRAWS = 300;
const CURVE_STEPS = 41;

const rounded = (value: number | null): number => Number((value ?? Number.NaN).toPrecision(7));

/** The data, binned if the levels are many, with the curve that `mean` draws from the `inputs`. */
export function plotCurve(
  title: Pick<CurvePlot, "label" | "cue">,
  cells: Cells,
  inputs: readonly Quantity[],
  mean: (level: number, values: number[]) => number,
): CurvePlot {
  const byLevel = { ...cells, values: [levelsOf(cells)] };
  const range = rangeOf(byLevel.values[0]);
  const width = range[1] - range[0] || 1;
  const distinct = poolOnGrid(byLevel, width / 1000);
  const { values, response, total } =
    distinct.total.length > MOST_POINTS ? poolOnGrid(distinct, width / BINS) : distinct;
  const thinned = inputs.map(({ value, draws }) => ({
    value,
    draws: Float64Array.from({ length: BAND_DRAWS }, (_, i) => draws[Math.floor((i * draws.length) / BAND_DRAWS)]),
  }));
  const band = linspace(...range, CURVE_STEPS).map((level) =>
    summarise(derive(thinned, (drawn) => mean(level, drawn))),
  );
  return {
    ...title,
    points: {
      level: [...values[0]],
      mean: Array.from(response, (value, i) => rounded(value / total[i])),
      trials: [...total],
    },
    range,
    fitted: band.map(({ estimate }) => rounded(estimate)),
    lower: band.map(({ lower }) => rounded(lower)),
    upper: band.map(({ upper }) => rounded(upper)),
  };
}
