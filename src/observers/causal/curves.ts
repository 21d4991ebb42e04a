/** The curves that bound the observer's decisions, in the plane of x = g / sdG and y / sdY. */
import { fastNormalCdf, fastNormalPdf } from "../../numeric/fast-normal.ts";
import type { Belief } from "./belief.ts";
import type { Box, Curve } from "./boundary.ts";
import { fastLogistic } from "./tables.ts";

abstract class Cursor {
  declare x: number;
  declare y: number;
  declare dx: number;
  declare dy: number;
  declare drift: number;

  constructor() {
    this.x = this.y = this.dx = this.dy = this.drift = Number.NaN;
  }

  /** For a parameter that is close to length: strides double, and so halve into panels of almost the longest size. */
  stride(parameter: number, longest: number): number {
    return Math.max(Math.abs(parameter), 0.99 * longest);
  }
}

/** The line g = intercept + slope y, rising in y. */
export class Line extends Cursor implements Curve {
  declare private readonly x0: number;
  declare private readonly y0: number;

  constructor(
    private readonly belief: Belief,
    readonly intercept: number,
    readonly slope: number,
  ) {
    super();
    const tilt = (slope * belief.sdY) / belief.sdG;
    this.dy = 1 / Math.sqrt(1 + tilt * tilt);
    this.dx = tilt * this.dy;
    this.x0 = intercept / belief.sdG / (1 + tilt * tilt);
    this.y0 = -tilt * this.x0;
  }

  parameterAt(y: number): number {
    return (y / this.belief.sdY - this.y0) / this.dy;
  }

  move(parameter: number): void {
    this.x = this.dx === 0 ? this.x0 : this.x0 + this.dx * parameter;
    this.y = this.y0 + this.dy * parameter;
  }

  enclose(): boolean {
    return true;
  }

  /** The parameters at which the line meets g = intercept + slope y. */
  crossings({ intercept, slope }: Line): number[] {
    return [this.parameterAt((intercept - this.intercept) / (this.slope - slope))];
  }
}

/** Real roots of a x² + b x + c. */
function quadraticRoots(a: number, b: number, c: number): number[] {
  const discriminant = b * b - 4 * a * c;
  if (!(discriminant > 0)) return [];
  const q = -0.5 * (b + (b < 0 ? -1 : 1) * Math.sqrt(discriminant));
  return [q / a, c / q];
}

/** The hyperbola degenerates into its asymptotes at c = 0; this close to them, no probability can tell. */
const LEAST_ODDS = 1e-14;

/** One branch of the hyperbola on which a common source is as likely as not, with that source to its left. */
export class Hyperbola extends Cursor implements Curve {
  /** Each coordinate is `up exp(parameter) + down exp(-parameter)`. */
  declare private readonly upX: number;
  declare private readonly downX: number;
  declare private readonly upY: number;
  declare private readonly downY: number;
  /** Where x turns back, if `y` does not. */
  declare private readonly turn: number;

  constructor(
    private readonly belief: Belief,
    side: number,
    c = belief.c,
  ) {
    super();
    const radius = side * Math.sqrt(Math.max(Math.abs(c), LEAST_ODDS) / 2);
    const flip = c < 0 ? 1 : -1;
    const [rootA, rootB] = [Math.sqrt(belief.A), Math.sqrt(belief.B)];
    this.upX = (radius * (rootA + rootB)) / belief.sdG;
    this.downX = (flip * radius * belief.gap) / (rootA + rootB) / belief.sdG;
    this.upY = (radius * rootB) / belief.sdY;
    this.downY = flip * this.upY;
    this.turn = c < 0 ? 0.5 * Math.log(this.downX / this.upX) : Number.NaN;
  }

  move(parameter: number): void {
    const grow = Math.exp(parameter);
    const fade = 1 / grow;
    this.x = this.upX * grow + this.downX * fade;
    this.y = this.upY * grow + this.downY * fade;
    this.dx = this.upX * grow - this.downX * fade;
    this.dy = this.upY * grow - this.downY * fade;
  }

  override stride(): number {
    return 2;
  }

  enclose(box: Box, from: number, to: number): boolean {
    if (Number.isNaN(this.turn)) return true;
    if (from < this.turn && this.turn < to) {
      this.move(this.turn);
      box.left = Math.min(box.left, this.x);
      box.right = Math.max(box.right, this.x);
    }
    if (from < 0 && to > 0) {
      box.bottom = Math.min(box.bottom, 2 * this.upY);
      box.top = Math.max(box.top, 2 * this.upY);
    }
    return true;
  }

  crossings({ intercept, slope }: Line): number[] {
    const { sdG, sdY } = this.belief;
    const up = this.upX * sdG - slope * this.upY * sdY;
    const down = this.downX * sdG - slope * this.downY * sdY;
    return quadraticRoots(up, -intercept, down).map(Math.log);
  }
}

/** Newton's method stops at a step this small, in SDs; the error left is about its square. The median bends more. */
const LAST_STEP = { mean: 1e-4, median: 1e-6 };
const MOST_STEPS = 100;
/** One over the square of the distance, in SDs, over which a level curve's parameter eases from its length into y. */
const EASING = 1 / 64;

/**
 * Where the posterior's mean or median equals `level`. At each y it rises strictly with g, so there is one such point,
 * and it lies between g = level and f = level.
 */
export class LevelCurve extends Cursor implements Curve {
  declare private readonly level: number;
  declare private readonly slowing: number;
  declare private readonly perSdG: number;
  private readonly median: boolean;
  declare private readonly perA: number;
  declare private readonly perB: number;
  declare private readonly perSeparateSd: number;
  declare private readonly perCommonSd: number;
  declare private readonly lastStep: number;

  constructor(
    private readonly belief: Belief,
    level: number,
  ) {
    super();
    const { A, B, v, k, rest, sdG, sdY } = belief;
    this.median = belief.strategy === "median";
    this.perA = 1 / A;
    this.perB = 1 / B;
    this.perSeparateSd = 1 / Math.sqrt(v);
    this.perCommonSd = 1 / Math.sqrt(v * rest);
    this.lastStep = (this.median ? LAST_STEP.median : LAST_STEP.mean) * Math.min(sdG, Math.sqrt(A));
    // The curve is steepest where it passes through no conflict, so its parameter is finest there.
    const pull = k * fastLogistic(belief.logOdds(level, level));
    const slope = ((pull / Math.max(1 - pull, rest)) * sdY) / sdG;
    this.slowing = 1 - 1 / Math.sqrt(1 + slope * slope);
    this.level = level;
    this.perSdG = 1 / sdG;
  }

  move(parameter: number, guess: number): void {
    const { k, rest, sdG, sdY } = this.belief;
    const near = 1 / (1 + parameter * parameter * EASING);
    const offset = sdY * parameter * (1 - this.slowing * near);
    const y = this.level + offset;
    this.y = y / sdY;
    this.dy = 1 - this.slowing * near * (2 * near - 1);
    if (Number.isFinite(offset)) this.solve(y, guess * sdG, this.level - (k / rest) * offset);
    else this.x = this.level / sdG;
  }

  /** Newton's method on g, falling back on bisection when a step leaves the bracket or gains too little. */
  private solve(y: number, guess: number, fusing: number): void {
    const { level, perA, perB, perCommonSd, perSeparateSd, perSdG } = this;
    const { c, k, rest, sdY } = this.belief;
    const peak = c + 0.5 * y * y * perB;
    let low = Math.min(level, fusing);
    let high = Math.max(level, fusing);
    let g = guess > high ? high : guess < low ? low : Number.isNaN(guess) ? level : guess;
    let previous = Number.POSITIVE_INFINITY;
    for (let iteration = 0; ; iteration++) {
      const u = y - g;
      const w = fastLogistic(peak - 0.5 * u * u * perA);
      // Each hypothesis pulls the estimate towards its own: `common` and `separate` are the pulls, with their slopes.
      let common = g + k * u - level;
      let separate = g - level;
      let commonSlope = w;
      let separateSlope = 1 - w;
      if (this.median) {
        commonSlope *= perCommonSd * fastNormalPdf(common * perCommonSd);
        separateSlope *= perSeparateSd * fastNormalPdf(separate * perSeparateSd);
        common = fastNormalCdf(common * perCommonSd) - 0.5;
        separate = fastNormalCdf(separate * perSeparateSd) - 0.5;
      }
      const excess = w * common + (1 - w) * separate;
      const swing = w * (1 - w) * (common - separate);
      const perSlope = 1 / (swing * u * perA + rest * commonSlope + separateSlope);
      const step = -excess * perSlope;
      const size = Math.abs(step);
      if (size < this.lastStep || iteration === MOST_STEPS) {
        this.x = (size < this.lastStep ? g + step : g) * perSdG;
        this.dx = -(swing * (y * perB - u * perA) + k * commonSlope) * perSlope * this.dy * sdY * perSdG;
        this.drift = (commonSlope + separateSlope) * perSlope * perSdG;
        return;
      }
      if (excess > 0) high = g;
      else low = g;
      const newton = g + step >= low - this.lastStep && g + step <= high + this.lastStep && size < 0.7 * previous;
      previous = newton ? size : high - low;
      g = newton ? g + step : (low + high) / 2;
    }
  }

  enclose(box: Box): boolean {
    const { k, rest, sdG, sdY } = this.belief;
    const { level } = this;
    box.left = (level - (k / rest) * Math.max(box.top * sdY - level, 0)) / sdG;
    box.right = (level - (k / rest) * Math.min(box.bottom * sdY - level, 0)) / sdG;
    return false;
  }
}
