import { greatest } from "d3-array";
import { logSumExp } from "../numeric/elementary.ts";
import { drawIndex, type Random } from "../numeric/random.ts";
import { findPeak } from "../numeric/search.ts";
import { InputError } from "../support/errors.ts";
import type { Curve } from "./curve.ts";
import { type Distribution, wrap } from "./distributions.ts";
import type { ContinuousVariable } from "./model.ts";

/** One branch's share of a marginal: a curve, or a point mass `at` one value. */
export interface Part {
  weight: number;
  curve?: Curve;
  at: number;
}

/** Below this resultant length a circular distribution has no mean direction. */
const NO_DIRECTION = 1e-6;

/** The posterior over one continuous variable. Without point masses it can serve as another model's prior. */
export class Marginal implements Distribution {
  readonly shape = "spiky";
  private known?: [mean: number, sd: number];

  constructor(
    readonly variable: ContinuousVariable,
    private readonly parts: readonly Part[],
  ) {}

  /** On a circle, the mean direction; NaN if no direction is favoured. */
  get mean(): number {
    return this.moments()[0];
  }

  /** On a circle, the circular SD, √(-2 ln R), in the variable's units. */
  get sd(): number {
    return this.moments()[1];
  }

  get median(): number {
    return this.quantile(0.5);
  }

  /** The highest point of the density; or the heaviest point mass, if that holds more than all the density does. */
  get mode(): number {
    const { pointMasses } = this;
    const spread = 1 - pointMasses.reduce((sum, { probability }) => sum + probability, 0);
    const heaviest = greatest(pointMasses, ({ probability }) => probability);
    return heaviest && heaviest.probability > spread ? heaviest.at : this.highestPoint();
  }

  get pointMasses(): { at: number; probability: number }[] {
    const masses = new Map<number, number>();
    for (const { curve, at, weight } of this.parts) if (!curve) masses.set(at, (masses.get(at) ?? 0) + weight);
    return Array.from(masses, ([at, probability]) => ({ at, probability }));
  }

  /** The density, without any point masses. */
  density(value: number): number {
    const x = this.fold(value);
    let total = 0;
    for (const { curve, weight } of this.parts) if (curve) total += weight * Math.exp(curve.logDensity(x));
    return total;
  }

  logDensity(value: number): number {
    const x = this.fold(value);
    const logIn = ({ curve, weight }: Part): number => {
      if (!curve) throw new InputError("This marginal has a point mass, so it has no density. Use a mixture instead.");
      return Math.log(weight) + curve.logDensity(x);
    };
    return this.parts.length === 1 ? logIn(this.parts[0]) : logSumExp(this.parts.map(logIn));
  }

  /** The probability of `value` or less, counted from the start of the range. */
  cdf(value: number): number {
    let total = 0;
    for (const { curve, at, weight } of this.parts) total += weight * (curve ? curve.cdf(value) : Number(at <= value));
    return Math.min(total, 1);
  }

  /** On a circle, counted from the point opposite the mean. */
  quantile(probability: number): number {
    if (!(probability >= 0 && probability <= 1)) {
      throw new InputError(`A probability must be between 0 and 1, but is ${probability}.`);
    }
    const { circular, range } = this.variable;
    const skipped = circular ? this.cdf(this.fold(this.mean + (range[1] - range[0]) / 2)) : 0;
    if (Number.isNaN(skipped + (circular ? this.mean : 0))) return Number.NaN;
    const target = circular ? (probability + skipped) % 1 : probability;
    const own = this.parts.map(({ curve, at }) => curve?.quantile(target) ?? at);
    let [low, high] = [own.reduce((a, b) => Math.min(a, b)), own.reduce((a, b) => Math.max(a, b))];
    if (low === high || this.cdf(low) >= target) return low;
    // Bisection, since a point mass makes a step.
    for (let step = 0; step < 44; step++) {
      const middle = (low + high) / 2;
      if (this.cdf(middle) >= target) high = middle;
      else low = middle;
    }
    return this.parts.find(({ curve, at }) => !curve && at >= low && at <= high)?.at ?? high;
  }

  /** The central interval. On a circle it runs upward from the first value, and may pass the end of the range. */
  interval(probability = 0.95): [lower: number, upper: number] {
    return [this.quantile((1 - probability) / 2), this.quantile((1 + probability) / 2)];
  }

  sample(random: Random): number {
    const weights = this.parts.map(({ weight }) => weight);
    const { curve, at } = this.parts[drawIndex(weights, random)];
    return curve?.quantile(random.uniform()) ?? at;
  }

  /** Where the density is highest. */
  highestPoint(): number {
    const brackets: { from: number; to: number }[] = [];
    for (const { curve } of this.parts) brackets.push(...(curve?.peaks() ?? []));
    const height = (x: number): number => this.density(x);
    const tops: number[] = [];
    for (const { from, to } of brackets) {
      // Other branches shift a peak, so the bracket follows the slope until it holds the top.
      const step = (to - from) / 2;
      let centre = from + step;
      const direction = height(to) > height(from) ? step : -step;
      for (let k = 0; k < 1000 && height(centre + direction) > height(centre); k++) centre += direction;
      // Near its top a smooth peak is a parabola, so one step finishes what a short search began.
      const near = findPeak(height, centre - step, centre + step, 0.003);
      const reach = 0.006 * step;
      const [left, middle, right] = [height(near - reach), height(near), height(near + reach)];
      const vertex = near + (reach * (left - right)) / (2 * (left - 2 * middle + right));
      const smooth = Math.abs(vertex - near) < reach && 2 * middle - left - right < 1e-3 * middle;
      tops.push(smooth ? vertex : findPeak(height, near - reach, near + reach, 1e-4));
    }
    const [from, to] = this.variable.range;
    return this.fold(greatest([...tops, from, to], height) as number);
  }

  private fold(value: number): number {
    if (!this.variable.circular) return value;
    const [from, to] = this.variable.range;
    return (from + to) / 2 + wrap(value - (from + to) / 2, to - from);
  }

  private moments(): [mean: number, sd: number] {
    this.known ??= this.variable.circular ? this.circularMoments() : this.linearMoments();
    return this.known;
  }

  private linearMoments(): [mean: number, sd: number] {
    let mean = 0;
    let variance = 0;
    for (const { curve, at, weight } of this.parts) mean += weight * (curve?.mean ?? at);
    for (const { curve, at, weight } of this.parts) {
      const gap = (curve?.mean ?? at) - mean;
      variance += weight * ((curve?.variance ?? 0) + gap * gap);
    }
    return [mean, Math.sqrt(variance)];
  }

  private circularMoments(): [mean: number, sd: number] {
    const radians = (2 * Math.PI) / (this.variable.range[1] - this.variable.range[0]);
    const average = (f: (angle: number) => number): number =>
      this.parts.reduce(
        (sum, { curve, at, weight }) => sum + weight * (curve?.expect((x) => f(x * radians), 1e-8) ?? f(at * radians)),
        0,
      );
    const direction = Math.atan2(average(Math.sin), average(Math.cos));
    // 1 - R directly, which keeps the digits of a narrow peak.
    const shortfall = average((angle) => 2 * Math.sin((angle - direction) / 2) ** 2);
    if (shortfall > 1 - NO_DIRECTION) return [Number.NaN, Number.POSITIVE_INFINITY];
    return [this.fold(direction / radians), Math.sqrt(-2 * Math.log1p(-shortfall)) / radians];
  }
}
