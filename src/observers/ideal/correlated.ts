import { factorCovariance, multivariateNormal } from "../../bayes/compound.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";
import { type SquareMatrix, solveCholesky } from "../../numeric/cholesky.ts";
import type { LineScene } from "./linear.ts";

/** Cues with correlated noise are not independent, so together they are one cue whose measurement is a list. */
export function correlatedModel(range: Range, covariance: SquareMatrix): Model<LineScene, "cues"> {
  return defineModel({
    scene: { value: { range } },
    cues: { cues: ({ value }) => multivariateNormal(new Array(covariance.length).fill(value), covariance) },
  });
}

/** Proportional to S⁻¹ 1, so a weight can be negative (Oruç, Maloney & Landy 2003). */
export function correlatedWeights(covariance: SquareMatrix, cues: number): number[] {
  const raw = solveCholesky(factorCovariance(covariance, cues), new Array(cues).fill(1));
  const total = raw.reduce((sum, weight) => sum + weight, 0);
  return raw.map((weight) => weight / total);
}
