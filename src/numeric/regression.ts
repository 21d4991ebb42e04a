import { invertSymmetric } from "./cholesky.ts";
import { dot } from "./elementary.ts";

export interface Regression {
  coefficients: number[];
  /** The coefficients' covariance for residuals of variance 1. */
  covariance: number[][];
  /** Each response less its fitted value. */
  residuals: Float64Array;
}

/** Least squares on independent columns of similar size. */
export function regress(columns: readonly ArrayLike<number>[], responses: ArrayLike<number>): Regression {
  const covariance = invertSymmetric(columns.map((a) => columns.map((b) => dot(a, b))));
  const moments = columns.map((column) => dot(column, responses));
  const coefficients = covariance.map((row) => dot(row, moments));
  const residuals = Float64Array.from(responses);
  for (const [j, column] of columns.entries()) {
    for (let i = 0; i < residuals.length; i++) residuals[i] -= coefficients[j] * column[i];
  }
  return { coefficients, covariance, residuals };
}

/** Whether `column` holds anything, beyond `tolerance`, that a constant and the `others` cannot express. */
export function isIndependent(
  column: ArrayLike<number>,
  others: readonly ArrayLike<number>[],
  tolerance: number,
): boolean {
  if (column.length <= others.length + 1) return false;
  const { residuals } = regress([new Float64Array(column.length).fill(1), ...others], column);
  return residuals.some((residual) => Math.abs(residual) > tolerance);
}
