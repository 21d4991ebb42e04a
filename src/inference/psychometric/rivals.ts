import { sum } from "d3-array";
import { clamp } from "../../numeric/elementary.ts";
import type { Counts } from "./counts.ts";
import type { Curve, Model } from "./model.ts";

/** The log-likelihood of `yes` out of `total` at one probability, with no binomial coefficient. */
export function scoreCount(yes: number, total: number, probability: number): number {
  const no = total - yes;
  const said = yes > 1e-9 ? yes * Math.log(Math.max(probability, 1e-300)) : 0;
  return no > 1e-9 ? said + no * Math.log(Math.max(1 - probability, 1e-300)) : said;
}

/** The best that a flat line can do. */
export function flatLogLikelihood({ yes, total }: Counts): number {
  const [said, trials] = [sum(yes), sum(total)];
  return scoreCount(said, trials, said / trials);
}

/** The best that a step can do: its asymptotes on either side of one level, which is fitted as closely as they allow. */
export function bestStep({ x, yes, total }: Counts, model: Model, falling: boolean): Curve & { logLikelihood: number } {
  const rate = (count: number, trials: number): number => clamp(count / trials || 0, 0, model.highestRate);
  let [lowYes, lowTotal, highYes, highTotal] = [0, 0, sum(yes), sum(total)];
  let best = { location: 0, scale: 1, floor: 0, gap: 0, falling, logLikelihood: Number.NEGATIVE_INFINITY };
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
    if (logLikelihood > best.logLikelihood) {
      const scale = Math.min(x[i] - (x[i - 1] ?? -1e9), (x[i + 1] ?? 1e9) - x[i], 1) / 2;
      best = { location: x[i], scale, floor, gap, falling, logLikelihood };
    }
    lowYes += yes[i];
    lowTotal += total[i];
  }
  return best;
}
