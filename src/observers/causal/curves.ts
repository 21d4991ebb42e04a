/** The curves that bound the observer's decisions, in the plane of x = g / sdG and y / sdY. */
import { fastNormalCdf, fastNormalPdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import type { Box, Curve } from "./boundary.ts";

abstract class Cursor {
  x = 0.5;
  y = 0.5;
  dx = 0.5;
  dy = 0.5;
  drift = 0.5;
}

/** Lines are nearly uniform in their parameter for this many SDs, and exponential beyond. */
const LINE_SCALE = 20;

/** The line g = intercept + slope y, rising in y. */
export class Line extends Cursor implements Curve {
  private readonly x0: number;
  private readonly y0: number;
  private readonly runX: number;
  private readonly runY: number;

  constructor(
    private readonly belief: Belief,
    readonly intercept: number,
    readonly slope: number,
  ) {
    super();
    const tilt = (slope * belief.sdY) / belief.sdG;
    this.runY = LINE_SCALE / Math.sqrt(1 + tilt * tilt);
    this.runX = tilt * this.runY;
    this.x0 = intercept / belief.sdG / (1 + tilt * tilt);
    this.y0 = -tilt * this.x0;
  }

  parameterAt(y: number): number {
    return Math.asinh((y / this.belief.sdY - this.y0) / this.runY);
  }

  move(parameter: number): void {
    const grow = Math.exp(parameter);
    const sinh = (grow - 1 / grow) / 2;
    const cosh = (grow + 1 / grow) / 2;
    this.x = this.runX === 0 ? this.x0 : this.x0 + this.runX * sinh;
    this.y = this.y0 + this.runY * sinh;
    this.dx = this.runX * cosh;
    this.dy = this.runY * cosh;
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
  private readonly upX: number;
  private readonly downX: number;
  private readonly upY: number;
  private readonly downY: number;
  /** Where x turns back, if `y` does not. */
  private readonly turn: number;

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

/** Newton's method stops at a step this small, in SDs; the error left is about its square. */
const LAST_STEP = 1e-5;
const MOST_STEPS = 100;

/**
 * Where the posterior's mean or median equals `level`. At each y it rises strictly with g, so there is one such point,
 * and it lies between g = level and f = level.
 */
export class LevelCurve extends Cursor implements Curve {
  private readonly scale: number;
  private readonly median: boolean;
  private readonly perA: number;
  private readonly perB: number;
  private readonly perSeparateSd: number;
  private readonly perCommonSd: number;
  private readonly lastStep: number;

  constructor(
    private readonly belief: Belief,
    private readonly level: number,
  ) {
    super();
    const { A, B, v, k, rest, sdG, sdY } = belief;
    this.median = belief.strategy === "median";
    this.perA = 1 / A;
    this.perB = 1 / B;
    this.perSeparateSd = 1 / Math.sqrt(v);
    this.perCommonSd = 1 / Math.sqrt(v * rest);
    this.lastStep = LAST_STEP * Math.min(sdG, Math.sqrt(A));
    // The curve is steepest where it passes through no conflict, so its parameter is finest there.
    const separate = 1 / (1 + Math.exp(belief.logOdds(level, level)));
    this.scale = Math.min(4 * (rest + k * separate) * Math.sqrt(A), 8 * sdY);
  }

  move(parameter: number, guess: number): void {
    const { k, rest, sdG, sdY } = this.belief;
    const grow = Math.exp(parameter);
    const offset = (this.scale * (grow - 1 / grow)) / 2;
    const y = this.level + offset;
    this.y = y / sdY;
    this.dy = (this.scale * (grow + 1 / grow)) / (2 * sdY);
    if (Number.isFinite(offset)) this.solve(y, guess * sdG, this.level - (k / rest) * offset);
    else this.x = this.level / sdG;
  }

  /** Newton's method on g, falling back on bisection when a step leaves the bracket or gains too little. */
  private solve(y: number, guess: number, fusing: number): void {
    const { level, perA, perB, perCommonSd, perSeparateSd } = this;
    const { c, k, rest, sdG, sdY } = this.belief;
    const peak = c + 0.5 * y * y * perB;
    let low = Math.min(level, fusing);
    let high = Math.max(level, fusing);
    let g = guess > high ? high : guess < low ? low : Number.isNaN(guess) ? level : guess;
    let previous = Number.POSITIVE_INFINITY;
    for (let iteration = 0; ; iteration++) {
      const u = y - g;
      const w = 1 / (1 + Math.exp(0.5 * u * u * perA - peak));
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
        this.x = (size < this.lastStep ? g + step : g) / sdG;
        this.dx = (-(swing * (y * perB - u * perA) + k * commonSlope) * perSlope * this.dy * sdY) / sdG;
        this.drift = ((commonSlope + separateSlope) * perSlope) / sdG;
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
