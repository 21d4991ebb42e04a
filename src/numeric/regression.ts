import { CholeskyDecomposition, inverse } from "ml-matrix";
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
  const covariance = inverse(columns.map((a) => columns.map((b) => dot(a, b)))).to2DArray();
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

/** The lower triangle L with L L' equal to a covariance matrix: L times unit normals has that covariance. */
export function covarianceRoot(covariance: number[][]): number[][] {
  const symmetric = covariance.map((row, i) => row.map((value, j) => (value + covariance[j][i]) / 2));
  return new CholeskyDecomposition(symmetric).lowerTriangularMatrix.to2DArray();
}
