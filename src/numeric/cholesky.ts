/** For the small symmetric systems inside searches and samplers, where a matrix library's overhead would dominate. */

export type SquareMatrix = readonly (readonly number[])[];

/** The lower-triangular L with L Lᵀ = matrix, row i holding i + 1 numbers; nothing unless it is positive definite. */
export function cholesky(matrix: SquareMatrix): number[][] | undefined {
  const factor: number[][] = [];
  for (let i = 0; i < matrix.length; i++) {
    const row: number[] = [];
    factor.push(row);
    for (let j = 0; j <= i; j++) {
      const other = factor[j];
      let rest = matrix[i][j];
      for (let k = 0; k < j; k++) rest -= row[k] * other[k];
      if (j === i && !(rest > 0)) return undefined;
      row.push(j === i ? Math.sqrt(rest) : rest / other[j]);
    }
  }
  return factor;
}

/** Solves L x = b. */
export function solveLower(factor: SquareMatrix, b: ArrayLike<number>): number[] {
  const x: number[] = [];
  for (let i = 0; i < factor.length; i++) {
    let rest = b[i];
    for (let k = 0; k < i; k++) rest -= factor[i][k] * x[k];
    x.push(rest / factor[i][i]);
  }
  return x;
}

/** Solves L Lᵀ x = b. */
export function solveCholesky(factor: SquareMatrix, b: ArrayLike<number>): number[] {
  const x = solveLower(factor, b);
  for (let i = factor.length - 1; i >= 0; i--) {
    x[i] /= factor[i][i];
    for (let k = 0; k < i; k++) x[k] -= factor[i][k] * x[i];
  }
  return x;
}

/** Solves (matrix + damping I) x = b over the coordinates `free`, raising the diagonal if the matrix is singular. */
export function solveDamped(matrix: SquareMatrix, b: ArrayLike<number>, free: number[], damping: number): number[] {
  const right = free.map((i) => b[i]);
  for (let ridge = 1e-11; ridge < 1e6; ridge *= 100) {
    const factor = cholesky(
      free.map((i) => free.map((j) => (i === j ? matrix[i][i] * (1 + ridge) + damping : matrix[i][j]))),
    );
    if (factor) return solveCholesky(factor, right);
  }
  return free.map((i) => b[i] / (Math.abs(matrix[i][i]) + damping));
}

/** The Cholesky factor of a covariance or information matrix, whose diagonal is raised a little if it is singular. */
export function covarianceRoot(matrix: SquareMatrix): number[][] {
  for (let ridge = 0; ridge < 1; ridge = 100 * ridge || 1e-12) {
    const root = cholesky(matrix.map((row, i) => row.with(i, row[i] * (1 + ridge) + Number.MIN_VALUE)));
    if (root) return root;
  }
  throw new Error("A covariance matrix is not positive semi-definite.");
}

/** The inverse of a covariance or information matrix. */
export function invertSymmetric(matrix: SquareMatrix): number[][] {
  const root = covarianceRoot(matrix);
  return matrix.map((row, i) =>
    solveCholesky(
      root,
      row.map((_, j) => (i === j ? 1 : 0)),
    ),
  );
}
