import { InputError } from "../../support/errors.ts";
import { pastLimit, TRIAL_LIMITS } from "../limits.ts";

/** A MATLAB array, whichever version of the format held it. Elements run down the columns. */
export type MatValue =
  | { kind: "numbers"; shape: readonly number[]; data: ArrayLike<number> }
  | { kind: "text"; rows: string[] }
  | { kind: "cell"; shape: readonly number[]; items: MatValue[] }
  /** Each field has one value for each element of the struct array. */
  | { kind: "struct"; fields: Map<string, MatValue[]> }
  /** Objects, and sparse or complex arrays. */
  | { kind: "other" };

export const elementCount = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

export const damaged = (name: string): InputError =>
  new InputError(`${name} is a damaged or incomplete MAT file. Copy it again, or save it again from MATLAB.`);

const SAVE_LESS = "Save only the variables that hold the trials.";

/** What a file has used of the limits so far. */
export class MatBudget {
  private bytes = 0;
  private arrays = 0;

  constructor(readonly name: string) {}

  takeBytes(count: number): void {
    this.bytes += count;
    if (this.bytes > TRIAL_LIMITS.matBytes) {
      throw pastLimit(`${this.name}, once decompressed,`, TRIAL_LIMITS.matBytes / 2 ** 20, "MB", SAVE_LESS);
    }
  }

  takeArrays(count: number, depth: number): void {
    this.arrays += count;
    if (this.arrays > TRIAL_LIMITS.matArrays) throw pastLimit(this.name, TRIAL_LIMITS.matArrays, "arrays", SAVE_LESS);
    if (depth > TRIAL_LIMITS.nesting) throw pastLimit(this.name, TRIAL_LIMITS.nesting, "levels of nesting", SAVE_LESS);
  }
}

/** A char array, one string a row. Longer text than a label could be is not kept. */
export function textValue(shape: readonly number[], units: ArrayLike<number>, budget: MatBudget): MatValue {
  const rowCount = units.length === 0 ? 0 : shape[0];
  if (units.length > 1000 * rowCount) return { kind: "other" };
  if (rowCount > 1) budget.takeArrays(rowCount, 0);
  const rows = Array.from({ length: rowCount }, (_, row) => {
    let text = "";
    for (let at = row; at < units.length; at += rowCount) text += String.fromCharCode(units[at]);
    return text;
  });
  return { kind: "text", rows };
}

export const EMPTY: MatValue = { kind: "numbers", shape: [0, 0], data: [] };

/** An element, with a single-precision 0.7 given as 0.7 and not 0.699999988. */
export function plainNumber(data: ArrayLike<number>, index: number): number {
  const value = data[index];
  if (!(data instanceof Float32Array) || Number.isInteger(value)) return value;
  const short = Number(value.toPrecision(7));
  return Math.fround(short) === value ? short : value;
}
