import { clamp } from "../../numeric/elementary.ts";
import type { Counts } from "./counts.ts";
import { type Curve, hasFreeFloor, type Model } from "./model.ts";

/*
 * Newton's method for curves that share their gap. A bootstrap refits thousands of times, and a shared lapse ties
 * any number of curves, so this uses exact second derivatives and eliminates each curve's own parameters in turn.
 * They are [intercept, slope, floor, gap], with z = intercept + slope x, in which a probit's likelihood is concave.
 */

const [INTERCEPT, SLOPE, FLOOR, GAP] = [0, 1, 2, 3];
const LEAST_PROBABILITY = 1e-150;
const MOST_STEPS = 100;

/** One curve's place in the search. */
export class Climber {
  readonly point = new Float64Array(4);
  logLikelihood = 0;
  /** Four rows of minus the Hessian, each followed by the gradient. */
  readonly system = new Float64Array(20);
  readonly step = new Float64Array(4);
  readonly origin = new Float64Array(4);
  readonly falling: boolean;
  private readonly free: boolean[];
  private readonly change = new Float64Array(4);

  constructor(
    readonly counts: Counts,
    private readonly model: Model,
    start: Curve,
  ) {
    this.falling = start.falling;
    this.free = [model.location === undefined, model.scale === undefined, hasFreeFloor(model)];
    this.moveTo(start);
  }

  moveTo({ location, scale, floor, gap }: Curve): void {
    this.point[INTERCEPT] = -location / scale;
    this.point[SLOPE] = 1 / scale;
    this.point[FLOOR] = floor;
    this.point[GAP] = gap;
  }

  get curve(): Curve {
    const { point, falling, model } = this;
    const [scale, gap] = [1 / point[SLOPE], point[GAP]];
    return { location: -point[INTERCEPT] * scale, scale, floor: model.equal ? gap : point[FLOOR], gap, falling };
  }

  /** The log-likelihood and its derivatives. The expected information serves where the observed is not positive. */
  evaluate(expected = false): number {
    const { point, system, change, falling } = this;
    const { x, yes, total } = this.counts;
    const { sigmoid, equal } = this.model;
    const gap = point[GAP];
    const floor = equal ? gap : point[FLOOR];
    const span = 1 - floor - gap;
    let logLikelihood = 0;
    system.fill(0);
    for (let i = 0; i < x.length; i++) {
      const z = point[INTERCEPT] + point[SLOPE] * x[i];
      const tail = z < 0 ? sigmoid.value(z) : sigmoid.complement(z);
      const height = z < 0 === falling ? 1 - tail : tail;
      const rest = z < 0 === falling ? tail : 1 - tail;
      const density = falling ? -sigmoid.slope(z) : sigmoid.slope(z);
      const p = Math.max(floor + span * height, LEAST_PROBABILITY);
      const q = Math.max(gap + span * rest, LEAST_PROBABILITY);
      const no = total[i] - yes[i];
      if (yes[i] > 0) logLikelihood += yes[i] * Math.log(p);
      if (no > 0) logLikelihood += no * Math.log(q);
      const score = yes[i] / p - no / q;
      const observed = yes[i] / (p * p) + no / (q * q);
      // Where no response is expected, the expected information is unbounded and would stall the search.
      const weight = expected ? Math.max(total[i] / Math.max(p * q, 1e-4), observed / 4) : observed;
      change[INTERCEPT] = span * density;
      change[SLOPE] = span * density * x[i];
      change[FLOOR] = rest;
      change[GAP] = equal ? rest - height : -height;
      for (let j = 0; j < 4; j++) {
        system[5 * j + 4] += score * change[j];
        for (let k = j; k < 4; k++) system[5 * j + k] += weight * change[j] * change[k];
      }
      if (!expected && density !== 0) this.addBend(x[i], score * density, span * sigmoid.bend(z));
    }
    this.logLikelihood = logLikelihood;
    return logLikelihood;
  }

  /** The part of the Hessian that comes from the second derivatives of the curve itself. */
  private addBend(x: number, pull: number, bend: number): void {
    const { system } = this;
    const gapPull = this.model.equal ? 2 * pull : pull;
    system[0] -= pull * bend;
    system[1] -= pull * bend * x;
    system[6] -= pull * bend * x * x;
    system[2] += pull;
    system[7] += pull * x;
    system[3] += gapPull;
    system[8] += gapPull * x;
  }

  /** Eliminates the curve's own parameters, which leaves its say about the gap. False unless they have a peak. */
  eliminate(): boolean {
    const { system, point } = this;
    const floorHeld = system[14] < 0 ? point[FLOOR] <= 0 : point[FLOOR] >= this.model.highestRate;
    for (let j = 0; j < 3; j++) system[6 * j] = system[6 * j] * (1 + 1e-12) + 1e-30;
    for (let j = 0; j < 3; j++) {
      if (!this.free[j] || (j === FLOOR && floorHeld)) system[6 * j] = Number.POSITIVE_INFINITY;
      if (!(system[6 * j] > 0)) return false;
      for (let row = j + 1; row < 4; row++) {
        const factor = system[5 * j + row] / system[6 * j];
        for (let k = row; k < 5; k++) system[5 * row + k] -= factor * system[5 * j + k];
      }
    }
    return true;
  }

  /** Back-substitutes, holding each change within its bounds, and returns twice the gain that the step promises. */
  planStep(gapStep: number): number {
    const { system, step, point } = this;
    let promise = 0;
    step[GAP] = gapStep;
    for (let j = FLOOR; j >= 0; j--) {
      let rest = system[5 * j + 4];
      for (let k = j + 1; k < 4; k++) rest -= system[5 * j + k] * step[k];
      const reach = 2 * Math.abs(point[j]) + 4;
      const lowest = j === FLOOR ? -point[j] : j === SLOPE ? -0.9 * point[j] : -reach;
      const highest = j === FLOOR ? this.model.highestRate - point[j] : reach;
      step[j] = this.free[j] ? clamp(rest / system[6 * j], lowest, highest) : 0;
      promise += Math.abs(rest * step[j]);
    }
    this.origin.set(point);
    return promise;
  }

  advance(share: number): number {
    for (let j = 0; j < 4; j++) this.point[j] = this.origin[j] + share * this.step[j];
    return this.evaluate();
  }
}

/** What the curves together say about the gap, once each has eliminated its own parameters. */
export function gapEquation(climbers: readonly Climber[], expected: boolean): { information: number; score: number } {
  let [information, score] = [0, 0];
  for (const climber of climbers) {
    if (expected || !climber.eliminate()) {
      climber.evaluate(true);
      climber.eliminate();
    }
    information += climber.system[18];
    score += climber.system[19];
  }
  return { information, score };
}

function gapStep(climbers: readonly Climber[], { gap: fixed, highestRate }: Model): [step: number, promise: number] {
  let { information, score } = gapEquation(climbers, false);
  const gap = climbers[0].point[GAP];
  if (fixed !== undefined || (gap <= 0 && score <= 0)) return [0, 0];
  if (!(information > 0)) ({ information, score } = gapEquation(climbers, true));
  const step = clamp(score / Math.max(information, 1e-9), Math.max(-gap, -0.1), Math.min(highestRate - gap, 0.1)) || 0;
  return [step, step * score];
}

/** Moves curves that start with the same gap to a peak of their joint likelihood, and returns its log. */
export function climb(climbers: readonly Climber[], model: Model, tolerance = 1e-12): number {
  let best = 0;
  for (const climber of climbers) best += climber.evaluate();
  for (let iteration = 0; iteration < MOST_STEPS; iteration++) {
    let [step, promise] = gapStep(climbers, model);
    for (const climber of climbers) promise += climber.planStep(step);
    if (!(promise > tolerance)) break;
    let reached = Number.NEGATIVE_INFINITY;
    // The last try returns to where the step began.
    for (let share = 1; !(reached >= best - 1e-14 * Math.abs(best)); share = share < 1e-5 ? 0 : share / 3) {
      reached = 0;
      for (const climber of climbers) reached += climber.advance(share);
      if (share === 0) return best;
    }
    const gain = reached - best;
    best = reached;
    if (gain < tolerance / 100) break;
  }
  return best;
}
