/** Rules from robust statistics, which discount a discrepant cue with no model of why it is discrepant. */
import { studentT } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";
import { clamp, dot } from "../../numeric/elementary.ts";
import { findRoot } from "../../numeric/search.ts";
import { optimalWeights } from "../cue-weights.ts";
import { byCue, type LineScene, rangeAround } from "./linear.ts";

/** The reliability-weighted mean after dropping the `trim` lowest and the `trim` highest measurements. */
export function trimmedMean(measurements: readonly number[], sds: readonly number[], trim: number): number {
  const kept = [...measurements.keys()]
    .sort((a, b) => measurements[a] - measurements[b])
    .slice(trim, measurements.length - trim);
  return dot(
    optimalWeights(kept.map((i) => sds[i])),
    kept.map((i) => measurements[i]),
  );
}

/** Huber's estimate: each cue pulls in proportion to its error up to `limit` SDs, and no harder beyond. */
export function huberEstimate(measurements: readonly number[], sds: readonly number[], limit: number): number {
  const pull = (value: number): number =>
    measurements.reduce((sum, x, i) => sum + clamp((x - value) / sds[i], -limit, limit) / sds[i], 0);
  const [from, to] = rangeAround(measurements, sds);
  // Cues that pull equally hard both ways balance over a whole stretch, whose middle is taken.
  const slack = (1e-9 * limit) / Math.max(...sds);
  return (findRoot((x) => pull(x) - slack, from, to) + findRoot((x) => pull(x) + slack, from, to)) / 2;
}

/** The ideal observer for the same problem: every cue's noise has heavy tails. */
export function heavyTailedModel(range: Range, scales: readonly number[], degreesOfFreedom: number): Model<LineScene> {
  return defineModel({
    scene: { value: { range } },
    cues: byCue(scales.map((scale) => (scene: { value: number }) => studentT(scene.value, scale, degreesOfFreedom))),
  });
}
