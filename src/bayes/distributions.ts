/** Distributions of one number, for priors, measurement noise and motor noise. */
import type { Range } from "../model/parameter.ts";
import { scaledBesselI0 } from "../numeric/bessel.ts";
import { logGamma } from "../numeric/gamma.ts";
import { LOG_SQRT_2PI, normalCdf } from "../numeric/normal.ts";
import type { Random } from "../numeric/random.ts";
import { studentQuantile } from "../numeric/student.ts";
import { InputError } from "../support/errors.ts";
import { type Curve, traceCurve } from "./curve.ts";

/** A prior over a scene variable, or the distribution of a cue's measurement in one scene. */
export interface Distribution<Value = number> {
  /** The log of the density, or of the probability if the values are discrete. */
  logDensity(value: Value): number;
  sample?(random: Random): Value;
  /** The quantile at `z` standard normal units. */
  fromNormal?(z: number): number;
  /** Asks for a closer search: "spiky" for a sharp peak with heavy tails, "unknown" for any shape at all. */
  readonly shape?: "spiky" | "unknown";
}

function refuse(what: string, value: number, rule: string): never {
  throw new InputError(`The ${what} must be ${rule}, but is ${value}.`);
}

function checkPlace(centre: number, spread: number, centreName: string, spreadName: string): void {
  if (!Number.isFinite(centre)) refuse(centreName, centre, "a finite number");
  if (!(spread > 0 && spread < Number.POSITIVE_INFINITY)) refuse(spreadName, spread, "a finite number above 0");
}

/** The difference folded into half a period either way. */
export function wrap(difference: number, period: number): number {
  return difference - period * Math.floor(difference / period + 0.5);
}

// Classes, because a posterior makes one at every node and a class shares its methods.
abstract class Continuous implements Distribution {
  abstract logDensity(value: number): number;
  abstract fromNormal(z: number): number;
  sample(random: Random): number {
    return this.fromNormal(random.normal());
  }
}

/** On a line if `period` is 0, and otherwise wrapped round a circle. */
export class Normal implements Distribution {
  declare readonly mean: number;
  declare readonly sd: number;
  declare readonly period: number;
  constructor(mean: number, sd: number, period: number) {
    this.mean = mean;
    this.sd = sd;
    this.period = period;
  }
  /** The log density less that of an unwrapped normal's peak. */
  logFall(value: number): number {
    const { sd, period } = this;
    const z = Math.abs(period === 0 ? value - this.mean : wrap(value - this.mean, period)) / sd;
    if (period === 0) return -0.5 * z * z;
    const turn = period / sd;
    let others = 0;
    for (let far = turn; far * (far / 2 - z) < 30; far += turn) {
      others += Math.exp(-far * (far / 2 - z)) + Math.exp(-far * (far / 2 + z));
    }
    return others === 0 ? -0.5 * z * z : Math.log1p(others) - 0.5 * z * z;
  }
  logDensity(value: number): number {
    return this.logFall(value) - Math.log(this.sd) - LOG_SQRT_2PI;
  }
  fromNormal(z: number): number {
    return this.mean + this.sd * z;
  }
  sample(random: Random): number {
    return this.fromNormal(random.normal());
  }
}

class StudentT extends Continuous {
  readonly shape = "spiky";
  constructor(
    private readonly centre: number,
    private readonly scale: number,
    private readonly freedom: number,
  ) {
    super();
  }
  logDensity(value: number): number {
    const { freedom, scale } = this;
    const z = (value - this.centre) / scale;
    const constant = logGamma((freedom + 1) / 2) - logGamma(freedom / 2);
    return (
      constant - Math.log(scale * Math.sqrt(Math.PI * freedom)) - ((freedom + 1) / 2) * Math.log1p((z * z) / freedom)
    );
  }
  fromNormal(z: number): number {
    return this.centre - Math.sign(z) * this.scale * studentQuantile(normalCdf(-Math.abs(z)), this.freedom);
  }
}

class LogNormal extends Continuous {
  constructor(
    private readonly median: number,
    private readonly logSd: number,
  ) {
    super();
  }
  logDensity(value: number): number {
    if (value <= 0) return Number.NEGATIVE_INFINITY;
    const z = Math.log(value / this.median) / this.logSd;
    return -0.5 * z * z - Math.log(value * this.logSd) - LOG_SQRT_2PI;
  }
  fromNormal(z: number): number {
    return this.median * Math.exp(this.logSd * z);
  }
}

/** Any log density. Its quantiles come from a curve that is traced when first needed. */
class Traced extends Continuous {
  private curve?: Curve;
  constructor(
    readonly logDensity: (value: number) => number,
    private readonly range: Range | undefined,
    readonly shape?: "unknown",
  ) {
    super();
  }
  fromNormal(z: number): number {
    if (!this.range) throw new InputError("To draw from a custom distribution, give it the range of its values.");
    this.curve ??= traceCurve("custom", this.logDensity, ...this.range, this.shape ? 128 : 4);
    return this.curve.quantile(normalCdf(z));
  }
}

/** The normal (Gaussian) distribution. */
export function normal(mean: number, sd: number): Distribution {
  checkPlace(mean, sd, "mean", "SD");
  return new Normal(mean, sd, 0);
}

/** Normal noise on a circle. The period is 360 for a direction in degrees, and 180 for the angle of a line. */
export function wrappedNormal(mean: number, sd: number, period = 360): Distribution {
  checkPlace(mean, sd, "mean", "SD");
  if (!(period > 0)) refuse("period", period, "above 0");
  // Beyond two periods the density is flat to the last digit.
  return new Normal(mean, Math.min(sd, 2 * period), period);
}

/** The von Mises distribution. The period is 360 for a direction in degrees, and 180 for the angle of a line. */
export function vonMises(mean: number, concentration: number, period = 360): Distribution {
  checkPlace(mean, period, "mean", "period");
  if (!(concentration >= 0)) refuse("concentration", concentration, "0 or more");
  const constant = Math.log(period * scaledBesselI0(concentration));
  const logDensity = (value: number): number =>
    -2 * concentration * Math.sin((Math.PI * (value - mean)) / period) ** 2 - constant;
  return new Traced(logDensity, [mean - period / 2, mean + period / 2]);
}

/** Student's t. Fewer degrees of freedom give heavier tails; 1 is the Cauchy distribution. */
export function studentT(centre: number, scale: number, degreesOfFreedom: number): Distribution {
  checkPlace(centre, scale, "centre", "scale");
  checkPlace(0, degreesOfFreedom, "", "number of degrees of freedom");
  return new StudentT(centre, scale, degreesOfFreedom);
}

/** A positive number whose natural log is normal, with SD `logSd`. */
export function logNormal(median: number, logSd: number): Distribution {
  checkPlace(0, median, "", "median");
  checkPlace(0, logSd, "", "SD of the log");
  return new LogNormal(median, logSd);
}

/** Flat between two values. A variable with no prior is already flat over its range. */
export function uniform(from: number, to: number): Distribution {
  checkPlace(from, to - from, "lower end", "width");
  const height = -Math.log(to - from);
  return {
    shape: "unknown",
    logDensity: (value) => (value >= from && value <= to ? height : Number.NEGATIVE_INFINITY),
    fromNormal: (z) => from + (to - from) * normalCdf(z),
    sample: (random) => from + (to - from) * random.uniform(),
  };
}

/** Your own log density. With the `range` of its values it can also be drawn from. */
export function custom(logDensity: (value: number) => number, range?: Range): Distribution {
  return new Traced(logDensity, range, "unknown");
}
