import { normal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";

/** One variable on a line. */
export type LineScene = { value: { range: Range } };

/** A range that cuts nothing off normal curves with these centres and SDs. */
export function rangeAround(centres: readonly number[], sds: readonly number[]): Range {
  const margin = 10 * Math.max(...sds);
  return [Math.min(...centres) - margin, Math.max(...centres) + margin];
}

/** A list as `cue1`, `cue2` and so on. */
export function byCue<Item>(items: readonly Item[]): Record<string, Item> {
  return Object.fromEntries(items.map((item, i) => [`cue${i + 1}`, item]));
}

/** Independent normal cues and an optional normal prior. The posterior mean weights each by 1 / SD² (Cochran 1937). */
export function linearModel(
  range: Range,
  sds: readonly number[],
  prior?: { mean: number; sd: number },
): Model<LineScene> {
  return defineModel({
    scene: { value: { range } },
    priors: prior && { value: normal(prior.mean, prior.sd) },
    cues: byCue(sds.map((sd) => (scene: { value: number }) => normal(scene.value, sd))),
  });
}
