/**
 * Probability matching has no edge to follow: its probabilities are integrals of the posterior over the plane. They are
 * summed on a square lattice that stimuli share. A half plane is integrated by giving each node the mass of its sinc
 * function there, which converges as fast as the trapezoid rule does on the whole plane.
 */
import { fastNormalPdf } from "../../numeric/normal.ts";
import type { Belief } from "./belief.ts";
import type { Mean } from "./boundary.ts";
import { sincMass } from "./sinc.ts";

/** Values at a run of whole numbers, computed as they are asked for. */
class Strip<Value> {
  first = 0;
  values: Value[] = [];

  constructor(private readonly compute: (index: number) => Value) {}

  cover(from: number, to: number): void {
    if (from >= this.first && to < this.first + this.values.length) return;
    const gap = Math.max(from - this.first - this.values.length, this.first - to);
    if (this.values.length === 0 || gap > to - from) {
      this.first = from;
      this.values = [];
    } else if (from < this.first) {
      const before: Value[] = [];
      for (let index = from; index < this.first; index++) before.push(this.compute(index));
      this.values = before.concat(this.values);
      this.first = from;
    }
    for (let index = this.first + this.values.length; index <= to; index++) this.values.push(this.compute(index));
  }
}

/** A measurement's probability at each node of an axis. */
interface Window {
  from: number;
  to: number;
  weights: number[];
}

function windowAt(mean: number, step: number, reach: number): Window {
  const [from, to] = [Math.ceil((mean - reach) / step), Math.floor((mean + reach) / step)];
  const weights: number[] = [];
  for (let i = from; i <= to; i++) weights.push(step * fastNormalPdf(i * step - mean));
  return { from, to, weights };
}

function weigh(strip: Strip<number>, { from, to, weights }: Window): number {
  strip.cover(from, to);
  const { values } = strip;
  const shift = from - strip.first;
  let total = 0;
  for (let i = 0; i < weights.length; i++) total += weights[i] * values[i + shift];
  return total;
}

export class Lattice {
  private readonly lines = new Map<number, Strip<number>>();
  private readonly windows: Window[] = [];
  private readonly sums: Strip<number>[] = [];

  /** Gives the probability of an estimate below `level`, or if that is NaN, of saying "common". Steps are in SDs. */
  constructor(
    private readonly belief: Belief,
    private readonly level: number,
    private readonly stepX: number,
    private readonly stepY: number,
    private readonly reach: number,
  ) {}

  mass(meanX: Mean, meanY: Mean): number {
    this.windows[meanX.id] ??= windowAt(meanX.at, this.stepX, this.reach);
    this.sums[meanY.id] ??= this.sumsAt(meanY.at);
    return weigh(this.sums[meanY.id], this.windows[meanX.id]);
  }

  private sumsAt(mean: number): Strip<number> {
    const window = windowAt(mean, this.stepY, this.reach);
    return new Strip((i) => weigh(this.lines.get(i) ?? this.line(i), window));
  }

  private line(i: number): Strip<number> {
    const { belief, level } = this;
    const [stepG, stepY] = [this.stepX * belief.sdG, this.stepY * belief.sdY];
    const g = i * stepG;
    const separate = Number.isNaN(level) ? 0 : sincMass((level - g) / stepG);
    const perStep = 1 / Math.max(belief.rest * stepG, belief.k * stepY);
    const line = new Strip((j) => {
      const y = j * stepY;
      const common = Number.isNaN(level) ? 1 : sincMass((level - belief.fused(g, y)) * perStep);
      return separate + (common - separate) / (1 + Math.exp(-belief.logOdds(g, y)));
    });
    this.lines.set(i, line);
    return line;
  }
}

/** Beyond these log odds the posterior is 0 or 1, to 1e-7. */
export const DECISIVE = 16;

/** How fast the log odds change, per SD of each measurement, where they pass through 0 near this stimulus. */
export function sharpness({ A, B, c, sdG, sdY, gap }: Belief, meanX: number, meanY: number): [number, number] {
  const [g, y] = [meanX * sdG, meanY * sdY];
  const farY = Math.abs(y) + 2 * sdY;
  // The poles of the logistic function lie at log odds of ±iπ, so even a posterior that never reaches 1/2 has a scale.
  const conflict = Math.min(
    Math.sqrt(A * (Math.max(2 * c + (farY * farY) / B, 0) + 2)),
    Math.abs(y - g) + 3 * Math.sqrt(sdG * sdG + sdY * sdY),
  );
  const alongY = Math.min(conflict / A + farY / B, (Math.abs(g) + 2 * sdG + (farY * gap) / B) / A);
  return [(conflict * sdG) / A, alongY * sdY];
}
