import { sum } from "d3-array";
import { scoreCount } from "../../numeric/binomial.ts";
import { clamp } from "../../numeric/elementary.ts";
import type { Counts } from "./counts.ts";
import type { Curve, Model } from "./model.ts";

/** The best that a flat line can do. */
export function flatLogLikelihood({ yes, total }: Counts): number {
  const [said, trials] = [sum(yes), sum(total)];
  return scoreCount(said, trials, said / trials);
}

export type Step = Curve & { logLikelihood: number };

/** The best step at each level: its asymptotes on either side, and the level fitted as closely as they allow. */
export function stepsOf({ x, yes, total }: Counts, model: Model, falling: boolean): Step[] {
  const rate = (count: number, trials: number): number => clamp(count / trials || 0, 0, model.highestRate);
  let [lowYes, lowTotal, highYes, highTotal] = [0, 0, sum(yes), sum(total)];
  const steps: Step[] = [];
  for (let passed = 0; passed < x.length; passed++) {
    const i = falling ? x.length - 1 - passed : passed;
    highYes -= yes[i];
    highTotal -= total[i];
    const misses = highTotal - highYes;
    const gap = model.gap ?? (model.equal ? rate(misses + lowYes, highTotal + lowTotal) : rate(misses, highTotal));
    const floor = model.equal ? gap : (model.floor ?? rate(lowYes, lowTotal));
    const logLikelihood =
      scoreCount(lowYes, lowTotal, floor) +
      scoreCount(yes[i], total[i], clamp(yes[i] / total[i], floor, 1 - gap)) +
      scoreCount(highYes, highTotal, 1 - gap);
    // The scale is only a start for climbs: steep, but still felt at the neighbouring levels.
    const spacing = Math.min(i > 0 ? x[i] - x[i - 1] : 1, i + 1 < x.length ? x[i + 1] - x[i] : 1, 1);
    steps.push({ location: x[i], scale: Math.max(spacing / 2, 1e-12), floor, gap, falling, logLikelihood });
    lowYes += yes[i];
    lowTotal += total[i];
  }
  return steps;
}

export function bestStep(counts: Counts, model: Model, falling: boolean): Step {
  return stepsOf(counts, model, falling).reduce((a, b) => (b.logLikelihood > a.logLikelihood ? b : a));
}
