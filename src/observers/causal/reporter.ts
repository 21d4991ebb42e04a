import { categories, choice, estimate, normalEstimate, type Prediction } from "../../model/prediction.ts";
import { normalCdf } from "../../numeric/normal.ts";
import { InputError } from "../../support/errors.ts";
import type { Belief } from "./belief.ts";
import type { Mean } from "./boundary.ts";
import { belowEvent, commonEvent, type Event } from "./choices.ts";
import { Pointing } from "./densities.ts";

/** How estimates become responses. */
export interface Responding {
  priorMean: number;
  lapse: number;
  motorSd: number;
  lapseRange: readonly [number, number];
  /** Every button, those that only lapses press coming last. */
  outcomes: readonly number[];
  /** The midpoints between the buttons that estimates press. */
  borders: readonly number[];
}

function meanIn(means: Map<number, Mean>, at: number): Mean {
  let mean = means.get(at);
  if (!mean) {
    mean = { at, id: means.size };
    means.set(at, mean);
  }
  return mean;
}

/** Predicts each task for one cue under one belief. `own` and `other` are mean measurements, less the prior's mean. */
export class Reporter {
  private readonly meansX = new Map<number, Mean>();
  private readonly meansY = new Map<number, Mean>();
  private readonly events: Event[] = [];
  private common: Event | undefined = undefined;
  private readonly sides: Event[] = [];
  private pointing: Pointing | undefined = undefined;
  private readonly reach: number;

  constructor(
    private readonly belief: Belief,
    private readonly responding: Responding,
  ) {
    this.reach = responding.lapse > 1e-5 ? 5.3 : 8;
  }

  private meanX(own: number): Mean {
    return meanIn(this.meansX, (own * this.belief.shrink) / this.belief.sdG);
  }

  private meanY(other: number): Mean {
    return meanIn(this.meansY, other / this.belief.sdY);
  }

  /** The estimate's mean and SD, if it is normally distributed. */
  private normal(own: number, other: number): { mean: number; sd: number } | undefined {
    const { belief } = this;
    const { priorMean } = this.responding;
    const g = belief.shrink * own;
    if (Number.isNaN(other) || belief.strategy === "segregation") return { mean: priorMean + g, sd: belief.sdG };
    return belief.strategy === "fusion" ? { mean: priorMean + belief.fused(g, other), sd: belief.sdF } : undefined;
  }

  /** `side` is -1 to reflect the stimulus in the prior's mean, which lets mirror images share their work. */
  unity(own: number, other: number, side: number): Prediction {
    this.common ??= commonEvent(this.belief, this.reach);
    return choice(this.common.mass(this.meanX(side * own), this.meanY(side * other)), this.responding);
  }

  leftRight(own: number, other: number, side: number): Prediction {
    const normal = this.normal(own, other);
    if (normal) return choice(normalCdf(normal.mean / normal.sd), this.responding);
    const { priorMean } = this.responding;
    const index = side < 0 && priorMean !== 0 ? 1 : 0;
    this.sides[index] ??= belowEvent(this.belief, -side * priorMean, this.reach);
    const below = this.sides[index].mass(this.meanX(side * own), this.meanY(side * other));
    return choice(side < 0 ? below : 1 - below, this.responding);
  }

  buttons(own: number, other: number): Prediction {
    const { outcomes, borders, priorMean } = this.responding;
    if (borders.length === 0) throw new InputError("The buttons task needs two or more buttons. List their values.");
    const normal = this.normal(own, other);
    const probabilities: number[] = [];
    let below = 0;
    for (let i = 0; i < outcomes.length; i++) {
      let next = 1;
      if (i < borders.length && normal) next = normalCdf((borders[i] - normal.mean) / normal.sd);
      else if (i < borders.length) {
        this.events[i] ??= belowEvent(this.belief, borders[i] - priorMean, this.reach);
        next = Math.min(Math.max(this.events[i].mass(this.meanX(own), this.meanY(other)), below), 1);
      }
      probabilities.push(next - below);
      below = next;
    }
    return categories(outcomes, probabilities, this.responding);
  }

  continuous(own: number, other: number): Prediction {
    const { belief, responding } = this;
    const { priorMean, motorSd, lapse, lapseRange } = responding;
    if (lapse > 0 && !Number.isFinite(lapseRange[1])) {
      throw new InputError("Lapses in the continuous task need a lapseRange. Give one, or fix lapse at 0.");
    }
    const normal = this.normal(own, other);
    if (normal) return normalEstimate(normal.mean, Math.sqrt(normal.sd ** 2 + motorSd ** 2), responding);
    this.pointing ??= new Pointing(belief, motorSd, lapse / (lapseRange[1] - lapseRange[0]));
    const density = this.pointing.density(this.meanX(own), this.meanY(other));
    const pointed: Prediction = {
      logProbability: (response) => Math.log(density(response - priorMean)),
      sample: (random) =>
        priorMean + belief.drawEstimate(belief.shrink * own, other, random) + motorSd * random.normal(),
    };
    return estimate(pointed, responding);
  }
}
