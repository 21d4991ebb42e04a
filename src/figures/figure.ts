/** Figures as plain data, so that analyses need no drawing library and any front end can draw them. */

export interface Axis {
  /** With its unit, as in "Heading (deg)". */
  label: string;
  domain?: readonly [number, number];
  scale?: "linear" | "log";
  /** Makes the axis categorical; marks then give a category's index as their coordinate. */
  categories?: readonly string[];
  ticks?: readonly number[];
  /** Runs right to left, or top to bottom. */
  reverse?: boolean;
}

/**
 * An index into the colour-blind-safe palette (cue i is colour i in every figure), a role, or a `grade`
 * from -1 to 1 for ordered series on either side of zero, such as conflicts.
 */
export type Colour = number | "combined" | "predicted" | "muted" | { grade: number };

export interface Style {
  colour?: Colour;
  /** Marks that have a series name appear in the legend. */
  series?: string;
  dashed?: boolean;
  /** Thin and translucent, for individuals behind a group. */
  faint?: boolean;
}

export interface Point {
  x: number;
  y: number;
  xInterval?: readonly [number, number];
  yInterval?: readonly [number, number];
  /** Area grows with it; usually a number of trials. */
  weight?: number;
  /** Drawn hollow, as for a flagged subject. */
  open?: boolean;
  /** Shown on hover, before the coordinates. */
  label?: string;
}

/** Values on a regular grid, row by row. The first row lies at `y[0]` and the first column at `x[0]` (outer edges). */
export interface Raster {
  width: number;
  height: number;
  x: readonly [number, number];
  y: readonly [number, number];
  values: ArrayLike<number>;
}

export type Mark =
  | (Style & { type: "line"; x: readonly number[]; y: readonly number[] })
  | (Style & { type: "band"; x: readonly number[]; lower: readonly number[]; upper: readonly number[] })
  | (Style & { type: "points"; points: readonly Point[] })
  /** From zero, along whichever axis is not categorical; vertical and `width` wide when neither is. */
  | (Style & { type: "bars"; points: readonly Point[]; width?: number })
  | (Style & { type: "rule"; x?: number; y?: number })
  /** The line y = x. */
  | (Style & { type: "diagonal" })
  | (Style & { type: "text"; x: number; y: number; text: string })
  | (Raster & {
      type: "heatmap";
      ramp?: "sequential" | "diverging" | "grey";
      domain?: readonly [number, number];
      /** Gives the map a colour bar. */
      label?: string;
    })
  /** `values` holds red, green, blue and alpha bytes for each pixel. */
  | (Raster & { type: "image" });

export interface Panel {
  title?: string;
  x: Axis;
  y: Axis;
  marks: readonly Mark[];
  /** Height of the data area over its width; about 0.75 by default. */
  aspect?: number;
  /** No axes, as for a photograph. */
  bare?: boolean;
}

export interface Figure {
  /** Names its files. */
  id: string;
  title: string;
  caption: string;
  panels: readonly Panel[];
  /** Panels in each row; up to three by default. */
  columns?: number;
}
