/** From the spread of a decision variable to the probabilities of responses. */
import type { Range } from "../model/parameter.ts";
import type { Prediction } from "../model/prediction.ts";
import { logSumExp } from "../numeric/elementary.ts";
import { fastNormalCdf, fastNormalPdf } from "../numeric/fast-normal.ts";
import { logNormalPdf } from "../numeric/normal.ts";
import { drawIndex, type Random } from "../numeric/random.ts";
import { wrap, wrappedNormal } from "./distributions.ts";
import type { Spread } from "./lattice.ts";

/** Below this share of a component's peak density, the tables of the normal lose relative accuracy. */
const FAINT = 1e-6;

export function fixedAt(value: number): Spread {
  return { weights: [1], means: [value], variances: [0] };
}

/** The probability that one decision variable exceeds another, independent one. A tie counts as half. */
export function probabilityGreater(first: Spread, second: Spread): number {
  let total = 0;
  for (let j = 0; j < second.weights.length; j++) {
    let inner = 0;
    for (let i = 0; i < first.weights.length; i++) {
      const gap = first.means[i] - second.means[j];
      inner +=
        first.weights[i] * (gap === 0 ? 0.5 : fastNormalCdf(gap / Math.sqrt(first.variances[i] + second.variances[j])));
    }
    total += second.weights[j] * inner;
  }
  return total;
}

/** The decision variable plus normal motor noise; wrapped into `circle` if that is given. */
export class NoisyEstimate implements Prediction {
  private readonly precisions: number[];

  constructor(
    private readonly spread: Spread,
    motorSd: number,
    private readonly circle?: Range,
  ) {
    this.precisions = spread.variances.map((variance) => 1 / Math.sqrt(variance + motorSd * motorSd));
  }

  logProbability(response: number): number {
    const { precisions, circle } = this;
    const { weights, means } = this.spread;
    let total = 0;
    let scale = 0;
    for (let i = 0; i < weights.length && !circle; i++) {
      const height = weights[i] * precisions[i];
      total += height * fastNormalPdf((response - means[i]) * precisions[i]);
      scale += height;
    }
    if (total > FAINT * scale) return Math.log(total);
    const logIn = (mean: number, sd: number): number =>
      circle ? wrappedNormal(mean, sd, circle[1] - circle[0]).logDensity(response) : logNormalPdf(response, mean, sd);
    return logSumExp(weights.map((weight, i) => Math.log(weight) + logIn(means[i], 1 / precisions[i])));
  }

  sample(random: Random): number {
    const { circle, spread } = this;
    const i = drawIndex(spread.weights, random);
    const value = spread.means[i] + random.normal() / this.precisions[i];
    const middle = circle ? (circle[0] + circle[1]) / 2 : 0;
    return circle ? middle + wrap(value - middle, circle[1] - circle[0]) : value;
  }
}
