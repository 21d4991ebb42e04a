/** The kinds of panel that the worked observers share. */
import type { Marginal } from "../../bayes/marginal.ts";
import type { Variables } from "../../bayes/model.ts";
import type { Posterior } from "../../bayes/posterior.ts";
import type { Axis, Mark, Panel, Style } from "../../figures/figure.ts";
import type { Range } from "../../model/parameter.ts";
import { clamp, linspace } from "../../numeric/elementary.ts";

export const POSTERIOR: Style = { series: "Posterior", colour: "combined" };

const ZERO: Mark = { type: "rule", y: 0, colour: "muted", faint: true };

export function line(xs: readonly number[], f: (x: number, index: number) => number, style: Style): Mark {
  return { type: "line", x: xs, y: xs.map((x, index) => f(x, index)), ...style };
}

export function dotAt(x: number, y: number, style: Style = { colour: "combined" }): Mark {
  return { type: "points", points: [{ x, y }], ...style };
}

export function ruleAt(place: { x?: number; y?: number }, series?: string): Mark {
  return { type: "rule", ...place, colour: "muted", dashed: true, series };
}

/** The stretch that holds nearly all of each density. */
export function windowOf(marginals: readonly Marginal[]): Range {
  const { range, circular } = marginals[0].variable;
  if (circular) return range;
  const from = Math.min(...marginals.map(({ mean, sd }) => mean - 4 * sd));
  const to = Math.max(...marginals.map(({ mean, sd }) => mean + 4 * sd));
  return [Math.max(from, range[0]), Math.min(to, range[1])];
}

/** Densities over one variable, such as each cue's normalised likelihood and their product. */
export function densityPanel(
  label: string,
  curves: readonly (readonly [Marginal, Style])[],
  {
    title,
    window = windowOf(curves.map(([marginal]) => marginal)),
    marks = [],
  }: { title?: string; window?: Range; marks?: Mark[] } = {},
): Panel {
  const lines = curves.map(([marginal, style]) => {
    // Extra points near the mean keep a narrow curve's peak in a wide window.
    const near = linspace(marginal.mean - 4 * marginal.sd, marginal.mean + 4 * marginal.sd, 49);
    const xs = [...linspace(...window, 121), ...near.filter((x) => x > window[0] && x < window[1])].sort(
      (a, b) => a - b,
    );
    return line(xs, (x) => marginal.density(x), style);
  });
  return { title, x: { label, domain: window }, y: { label: "Density" }, marks: [ZERO, ...lines, ...marks] };
}

export interface MapAxis<Name extends string = string> extends Axis {
  name: Name;
  domain: Range;
}

/** The centres of `size` equal cells. */
export function cellCentres([from, to]: Range, size: number): number[] {
  return linspace(from + (to - from) / size / 2, to - (to - from) / size / 2, size);
}

/** A square grid of densities on three times as many cells a side, by linear interpolation of their logs. */
export function smoothed(densities: Float64Array): Float64Array {
  const size = Math.sqrt(densities.length);
  const logs = densities.map((density) => Math.log(density + Number.MIN_VALUE));
  const places = cellCentres([-0.5, size - 0.5], 3 * size).map((place) => clamp(place, 0, size - 1.000001));
  const along = (row: number, x: number): number => {
    const at = row * size + Math.floor(x);
    return logs[at] + (x % 1) * (logs[at + 1] - logs[at]);
  };
  return new Float64Array(9 * densities.length).map((_, i) => {
    const [x, y] = [places[i % places.length], places[Math.floor(i / places.length)]];
    return Math.exp((1 - (y % 1)) * along(Math.floor(y), x) + (y % 1) * along(Math.floor(y) + 1, x));
  });
}

/** A square grid of densities, scaled to a peak of 1. */
export function mapPanel(title: string, x: MapAxis, y: MapAxis, densities: Float64Array, marks: Mark[] = []): Panel {
  const size = Math.sqrt(densities.length);
  const peak = densities.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  const values = densities.map((density) => density / peak);
  return {
    title,
    x: { label: x.label, domain: x.domain },
    y: { label: y.label, domain: y.domain },
    aspect: 1,
    marks: [{ type: "heatmap", width: size, height: size, x: x.domain, y: y.domain, values, domain: [0, 1] }, ...marks],
  };
}

export function densitiesOf<Vars extends Variables, Cue extends string>(
  posterior: Posterior<Vars, Cue>,
  x: MapAxis<keyof Vars & string>,
  y: MapAxis<keyof Vars & string>,
  size: number,
): Float64Array {
  return posterior.map(x.name, cellCentres(x.domain, size), y.name, cellCentres(y.domain, size));
}

/** One bar for each name. */
export function barPanel(
  title: string,
  label: string,
  bars: readonly (readonly [string, number, Style["colour"]])[],
): Panel {
  return {
    title,
    x: { label: "", categories: bars.map(([name]) => name) },
    y: { label },
    marks: bars.map(([, y, colour], x) => ({ type: "bars", points: [{ x, y }], colour })),
  };
}
