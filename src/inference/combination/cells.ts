import { extent, sum } from "d3-array";
import { dot } from "../../numeric/elementary.ts";
import { isIndependent } from "../../numeric/regression.ts";

/** Trials that show the same cues, in columns. */
export interface Cells {
  /** One column for each cue shown: its value, less the standard's if there is one. */
  values: Float64Array[];
  /** Counts of "yes"; or estimates, with one trial in each cell. */
  response: Float64Array;
  total: Float64Array;
}

/** Cells as a regression on level and conflict, in units that do not depend on the user's. */
export interface Predictors extends Omit<Cells, "values"> {
  /** The mean of the cues' values, less `centre`, over `spread`. */
  level: Float64Array;
  /** Each cue's value less the last cue's, over `spread`; those that tell nothing new are left out. */
  contrasts: Float64Array[];
  centre: number;
  spread: number;
}

/** Differences below this share of the levels' SD are taken as rounding in the file. */
export const ROUNDING = 0.006;

export function levelsOf({ values }: Cells): Float64Array {
  const levels = new Float64Array(values[0].length);
  for (const column of values) for (let i = 0; i < levels.length; i++) levels[i] += column[i] / values.length;
  return levels;
}

export function contrastsOf({ values }: Cells): Float64Array[] {
  const last = values[values.length - 1];
  return values.slice(0, -1).map((column) => column.map((value, i) => value - last[i]));
}

export function rangeOf(values: Iterable<number>): [number, number] {
  return extent(values) as [number, number];
}

export function centreAndSpread(cells: Cells): { centre: number; spread: number } {
  const levels = levelsOf(cells);
  const trials = sum(cells.total);
  const centre = dot(levels, cells.total) / trials;
  const spread = Math.sqrt(
    dot(
      levels.map((level) => (level - centre) ** 2),
      cells.total,
    ) / trials,
  );
  return { centre, spread: spread > 1e-12 * Math.abs(centre) ? spread : 0 };
}

/** Nothing when the level does not vary, or varies only together with the conflict, so that no slope can be measured. */
export function predictorsOf(cells: Cells, withContrasts = true): Predictors | undefined {
  const { centre, spread } = centreAndSpread(cells);
  if (!(spread > 0)) return undefined;
  const level = levelsOf(cells).map((value) => (value - centre) / spread);
  const contrasts: Float64Array[] = [];
  for (const contrast of withContrasts ? contrastsOf(cells) : []) {
    const scaled = contrast.map((value) => value / spread);
    if (isIndependent(scaled, contrasts, ROUNDING)) contrasts.push(scaled);
  }
  if (contrasts.length > 0 && !isIndependent(level, contrasts, ROUNDING)) return undefined;
  return { level, contrasts, centre, spread, response: cells.response, total: cells.total };
}

export function pickCells({ values, response, total }: Cells, rows: ArrayLike<number>): Cells {
  const pick = (column: Float64Array): Float64Array => {
    const picked = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) picked[i] = column[rows[i]];
    return picked;
  };
  return { values: values.map(pick), response: pick(response), total: pick(total) };
}

/** Replaces each key by its rank among the distinct keys, and gives their number. A Map is far slower on millions. */
function replaceByRanks(keys: Float64Array): number {
  const distinct = keys.slice().sort();
  let count = 0;
  for (let i = 0; i < distinct.length; i++)
    if (count === 0 || distinct[i] !== distinct[count - 1]) distinct[count++] = distinct[i];
  for (let i = 0; i < keys.length; i++) {
    let low = 0;
    let high = count - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (distinct[middle] < keys[i]) low = middle + 1;
      else high = middle;
    }
    keys[i] = low;
  }
  return count;
}

/** Merges the cells whose level and contrasts round alike on a grid, at their mean values, in a fixed order. */
export function poolOnGrid(cells: Cells, width: number): Cells {
  const axes = [...contrastsOf(cells), levelsOf(cells)];
  const rows = cells.total.length;
  // Ranking after each axis keeps the key a small integer, however many axes there are.
  const places = new Float64Array(rows);
  let count = 1;
  for (const axis of axes) {
    const [lowest, highest] = rangeOf(axis);
    const steps = Math.round((highest - lowest) / width) + 1;
    for (let i = 0; i < rows; i++) places[i] = places[i] * steps + Math.round((axis[i] - lowest) / width);
    count = replaceByRanks(places);
  }
  const add = (term: (i: number) => number): Float64Array => {
    const sums = new Float64Array(count);
    for (let i = 0; i < rows; i++) sums[places[i]] += term(i);
    return sums;
  };
  const total = add((i) => cells.total[i]);
  return {
    values: cells.values.map((column) => add((i) => column[i] * cells.total[i]).map((value, k) => value / total[k])),
    response: add((i) => cells.response[i]),
    total,
  };
}

/** Pools repeated stimuli; then, if over `most` cells remain, neighbouring ones on the finest grid that leaves so few. */
export function poolChoices(cells: Cells, most: number): Cells {
  const { spread } = centreAndSpread(cells);
  if (spread === 0) return cells;
  const width = Math.max(...cells.values.map(rangeOf).map(([lowest, highest]) => highest - lowest));
  let pooled = poolOnGrid(cells, width / 2 ** 24);
  for (let step = spread / most; pooled.total.length > most; step *= 1.5) pooled = poolOnGrid(pooled, step);
  return pooled;
}
