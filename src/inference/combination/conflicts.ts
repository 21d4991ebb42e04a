import { group, sum } from "d3-array";
import { dot } from "../../numeric/elementary.ts";
import { isIndependent, regress } from "../../numeric/regression.ts";
import { formatNumber } from "../../support/format.ts";
import { type Cells, centreAndSpread, contrastsOf, pickCells, ROUNDING } from "./cells.ts";

/** Trials with the same conflict. */
export interface ConflictClass {
  /** Each cue's value less the last cue's. */
  contrasts: number[];
  /** The largest difference between two cues. */
  size: number;
  cells: Cells;
}

/** How far a conflict moves the percept from the cues' mean value, in stimulus units: for choices, minus the PSE. */
export interface ConflictShift extends Omit<ConflictClass, "cells"> {
  shift: number;
  variance: number;
}

export interface LinearWeights {
  /** They sum to 1. */
  weights: number[];
  /** Of all but the last. */
  covariance: number[][];
}

/** Beyond this many distinct conflicts they count as continuous, and are binned. */
const MOST_CLASSES = 25;
const BINNED_CLASSES = 9;

function binConflicts(contrasts: Float64Array[], width: number, most: number): number[][] | undefined {
  const bins = new Map<string, number[]>();
  for (let row = 0; row < contrasts[0].length; row++) {
    const key = contrasts.map((contrast) => Math.round(contrast[row] / width)).join();
    if (bins.get(key)?.push(row) === undefined && bins.set(key, [row]).size > most) return undefined;
  }
  return [...bins.values()];
}

/** Rows in which every contrast lies within `tolerance` of that of the class's first row. */
function matchConflicts(contrasts: Float64Array[], tolerance: number): number[][] | undefined {
  const classes: number[][] = [];
  for (let row = 0; row < contrasts[0].length; row++) {
    const match = classes.find(([first]) => contrasts.every((c) => Math.abs(c[row] - c[first]) <= tolerance));
    if (match) match.push(row);
    else if (classes.push([row]) > MOST_CLASSES) return undefined;
  }
  return classes;
}

/** Splits trials by conflict, in rising order. */
export function conflictClasses(cells: Cells): { classes: ConflictClass[]; binned: boolean } {
  const contrasts = contrastsOf(cells);
  const tolerance = ROUNDING * centreAndSpread(cells).spread;
  const matched = matchConflicts(contrasts, tolerance);
  let members = matched;
  for (let width = tolerance || 1; !members; width *= 1.2) members = binConflicts(contrasts, width, BINNED_CLASSES);
  const classes = members.map((rows) => {
    const picked = pickCells(cells, rows);
    const means = contrastsOf(picked).map((contrast) => dot(contrast, picked.total) / sum(picked.total));
    const tidy = means.map((mean) => (Math.abs(mean) <= tolerance ? 0 : Number(mean.toPrecision(10))));
    return { contrasts: tidy, size: Math.max(0, ...tidy) - Math.min(0, ...tidy), cells: picked };
  });
  return { classes: classes.sort((a, b) => a.contrasts[0] - b.contrasts[0]), binned: !matched };
}

export function conflictLabel({ contrasts, size }: Omit<ConflictClass, "cells">): string {
  return size === 0 ? "no conflict" : `conflict ${contrasts.map((contrast) => formatNumber(contrast)).join(", ")}`;
}

/** A cue's weight, from how far those of all but the last cue exceed an equal share. */
export function weightFromExcess(excess: readonly number[], cue: number): number {
  let weight = 1 / (excess.length + 1);
  if (cue < excess.length) return weight + excess[cue];
  for (let other = 0; other < excess.length; other++) weight -= excess[other];
  return weight;
}

/** The classical measure: the unweighted least-squares slope of the shifts on the conflicts. */
export function weightsFromShifts(shifts: readonly ConflictShift[]): LinearWeights | undefined {
  const scale = Math.max(0, ...shifts.map(({ size }) => size));
  if (scale === 0) return undefined;
  const columns = shifts[0].contrasts.map((_, j) => shifts.map(({ contrasts }) => contrasts[j] / scale));
  if (!columns.every((column, j) => isIndependent(column, columns.slice(0, j), 1e-6))) return undefined;
  const design = [shifts.map(() => 1), ...columns];
  const { coefficients, covariance } = regress(
    design,
    shifts.map(({ shift }) => shift / scale),
  );
  const influence = covariance.slice(1).map((row) =>
    shifts.map(
      (_, i) =>
        dot(
          row,
          design.map((column) => column[i]),
        ) / scale,
    ),
  );
  return {
    weights: coefficients.map((_, cue) => weightFromExcess(coefficients.slice(1), cue)),
    covariance: influence.map((a) => influence.map((b) => sum(shifts, ({ variance }, i) => a[i] * b[i] * variance))),
  };
}

/** The weights at each size of conflict, from the conflicts of that size and the trials with none. */
export function weightsBySize(shifts: readonly ConflictShift[]): (LinearWeights & { size: number })[] {
  const baseline = shifts.filter(({ size }) => size === 0);
  const sizes = group(
    shifts.filter(({ size }) => size > 0),
    ({ size }) => Number(size.toPrecision(3)),
  );
  return [...sizes]
    .sort(([a], [b]) => a - b)
    .flatMap(([size, members]) => {
      const measured = weightsFromShifts([...baseline, ...members]);
      return measured ? [{ size, ...measured }] : [];
    });
}
