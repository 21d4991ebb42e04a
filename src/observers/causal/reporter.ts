import { categories, choice, estimate, normalEstimate, type Prediction } from "../../model/prediction.ts";
import { normalCdf } from "../../numeric/normal.ts";
import { InputError } from "../../support/errors.ts";
import type { Belief } from "./belief.ts";
import type { Integrand, Mean } from "./boundary.ts";
import { belowEvent, commonEvent, type Event, FINE, LEAST_PROBABILITY, ORDINARY } from "./choices.ts";
import type { Density } from "./densities.ts";
import { Pointing } from "./pointing.ts";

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

interface Normal {
  mean: number;
  sd: number;
}

function normalCells({ mean, sd }: Normal, borders: readonly number[]): number[] {
  const probabilities: number[] = [];
  for (let i = 0; i <= borders.length; i++) {
    const from = i === 0 ? Number.NEGATIVE_INFINITY : (borders[i - 1] - mean) / sd;
    const to = i === borders.length ? Number.POSITIVE_INFINITY : (borders[i] - mean) / sd;
    probabilities.push(from > 0 ? normalCdf(-from) - normalCdf(-to) : normalCdf(to) - normalCdf(from));
  }
  return probabilities;
}

/** Predicts each task for one cue under one belief. `own` and `other` are mean measurements, less the prior's mean. */
export class Reporter {
  private readonly meansX = new Map<number, Mean>();
  private readonly meansY = new Map<number, Mean>();
  private readonly events: Event[] = [];
  private common: Event | undefined = undefined;
  private readonly sides: Event[] = [];
  private pointing: Pointing | undefined = undefined;
  private readonly integrand: Integrand;

  constructor(
    private readonly belief: Belief,
    private readonly responding: Responding,
  ) {
    this.integrand = responding.lapse > 1e-5 ? ORDINARY : FINE;
  }

  private meanX(own: number): Mean {
    return meanIn(this.meansX, (own * this.belief.shrink) / this.belief.sdG);
  }

  private meanY(other: number): Mean {
    return meanIn(this.meansY, other / this.belief.sdY);
  }

  /** The estimate's mean and SD, if it is normally distributed. */
  private normal(own: number, other: number): Normal | undefined {
    const { belief } = this;
    const { priorMean } = this.responding;
    const g = belief.shrink * own;
    if (Number.isNaN(other) || belief.strategy === "segregation") return { mean: priorMean + g, sd: belief.sdG };
    return belief.strategy === "fusion" ? { mean: priorMean + belief.fused(g, other), sd: belief.sdF } : undefined;
  }

  /** `side` is -1 to reflect the stimulus in the prior's mean, which lets mirror images share their work. */
  unity(own: number, other: number, side: number): Prediction {
    this.common ??= commonEvent(this.belief, this.integrand);
    return choice(this.common.mass(this.meanX(side * own), this.meanY(side * other)), this.responding);
  }

  leftRight(own: number, other: number, side: number): Prediction {
    const normal = this.normal(own, other);
    if (normal) return choice(normalCdf(normal.mean / normal.sd), this.responding);
    const { priorMean } = this.responding;
    const index = side < 0 && priorMean !== 0 ? 1 : 0;
    this.sides[index] ??= belowEvent(this.belief, -side * priorMean, this.integrand);
    const below = this.sides[index].mass(this.meanX(side * own), this.meanY(side * other));
    return choice(side < 0 ? below : 1 - below, this.responding);
  }

  private cells(meanX: Mean, meanY: Mean): number[] {
    const { borders, priorMean } = this.responding;
    const probabilities: number[] = [];
    let below = 0;
    for (let i = 0; i < borders.length; i++) {
      this.events[i] ??= belowEvent(this.belief, borders[i] - priorMean, this.integrand);
      const next = Math.max(this.events[i].mass(meanX, meanY), below);
      probabilities.push(Math.max(next - below, LEAST_PROBABILITY));
      below = next;
    }
    probabilities.push(1 - below);
    return probabilities;
  }

  buttons(own: number, other: number): Prediction {
    const { outcomes, borders } = this.responding;
    if (borders.length === 0) throw new InputError("The buttons task needs two or more buttons. List their values.");
    const normal = this.normal(own, other);
    const probabilities = normal ? normalCells(normal, borders) : this.cells(this.meanX(own), this.meanY(other));
    while (probabilities.length < outcomes.length) probabilities.push(0);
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
    const { pointing } = this;
    // Simulations never ask for the density.
    let density: Density | undefined;
    const pointed: Prediction = {
      logProbability: (response) => {
        density ??= pointing.density(this.meanX(own), this.meanY(other));
        return Math.log(density(response - priorMean));
      },
      sample: (random) =>
        priorMean + belief.drawEstimate(belief.shrink * own, other, random) + motorSd * random.normal(),
    };
    return estimate(pointed, responding);
  }
}
