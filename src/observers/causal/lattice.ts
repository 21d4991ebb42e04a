/**
 * Probability matching has no edge to follow: its probabilities are integrals of the posterior over the plane. They are
 * summed on a rectangular lattice that stimuli share. A half plane is integrated by giving each node the mass of its
 * sinc function there, which converges exponentially, as the trapezoid rule does on the whole plane.
 */
import { fastNormalPdf } from "../../numeric/fast-normal.ts";
import type { Belief } from "./belief.ts";
import type { Mean } from "./boundary.ts";
import { fastLogistic, sincMass } from "./tables.ts";

/** A measurement's probability at each node of an axis, from node `from` on. */
interface Window {
  from: number;
  weights: number[];
}

function windowAt(mean: number, step: number, reach: number): Window {
  const from = Math.ceil((mean - reach) / step) | 0;
  const weights = doubles(Math.floor((mean + reach) / step) - from + 1);
  for (let i = 0; i < weights.length; i++) weights[i] = step * fastNormalPdf((from + i) * step - mean);
  return { from, weights };
}

function doubles(count: number): number[] {
  const values = new Array<number>(count | 0);
  values[0] = Number.NaN;
  return values;
}

/** Values at a run of nodes, which grows to cover what is asked for. */
class Strip {
  /** The node of `values[0]`. */
  private origin = 0;
  private from = 0;
  private to = 0;
  private values = NOTHING;

  constructor(private readonly fill: (values: number[], origin: number, from: number, to: number) => void) {}

  weigh({ from, weights }: Window): number {
    const count = weights.length;
    if (from < this.from || from + count > this.to) this.cover(from, from + count);
    const { values } = this;
    const shift = from - this.origin;
    let even = count & 1 ? weights[count - 1] * values[shift + count - 1] : 0;
    let odd = 0;
    for (let i = 1; i < count; i += 2) {
      even += weights[i - 1] * values[shift + i - 1];
      odd += weights[i] * values[shift + i];
    }
    return even + odd;
  }

  private cover(from: number, to: number): void {
    const count = to - from;
    // A far-off request starts afresh, so that the nodes between are never computed.
    if (this.from === this.to || from > this.to + count || to < this.from - count) this.from = this.to = from;
    const first = Math.min(from, this.from);
    const last = Math.max(to, this.to);
    if (first < this.origin || last > this.origin + this.values.length) {
      const spare = (last - first) >> 1;
      const values = doubles(last - first + 2 * spare);
      for (let i = this.from; i < this.to; i++) values[i - first + spare] = this.values[i - this.origin];
      this.values = values;
      this.origin = first - spare;
    }
    if (first < this.from) this.fill(this.values, this.origin, first, this.from);
    if (last > this.to) this.fill(this.values, this.origin, this.to, last);
    this.from = first;
    this.to = last;
  }
}

const NOTHING = doubles(1);

export class Lattice {
  private readonly lines = new Map<number, Strip>();
  private readonly windows: Window[] = [];
  private readonly sums: Strip[] = [];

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
    return this.sums[meanY.id].weigh(this.windows[meanX.id]);
  }

  /** For each line of constant x, its integral over y. */
  private sumsAt(mean: number): Strip {
    const window = windowAt(mean, this.stepY, this.reach);
    return new Strip((values, origin, from, to) => {
      for (let i = from; i < to; i++) values[i - origin] = (this.lines.get(i) ?? this.line(i)).weigh(window);
    });
  }

  private line(i: number): Strip {
    const line = new Strip((values, origin, from, to) => this.fillLine(i, values, origin, from, to));
    this.lines.set(i, line);
    return line;
  }

  private fillLine(i: number, values: number[], origin: number, from: number, to: number): void {
    const { A, B, c, gap, k, rest, sdG, sdY } = this.belief;
    const { level } = this;
    const stepG = this.stepX * sdG;
    const stepY = this.stepY * sdY;
    const g = i * stepG;
    // The log odds are a parabola in the node's number.
    const constant = c - (g * g) / (2 * A);
    const linear = (g * stepY) / A;
    const square = (-gap * stepY * stepY) / (2 * A * B);
    if (Number.isNaN(level)) {
      for (let j = from; j < to; j++) values[j - origin] = fastLogistic(constant + j * (linear + j * square));
      return;
    }
    const separate = sincMass((level - g) / stepG);
    const spacing = Math.max(rest * stepG, k * stepY);
    const offset = (level - rest * g) / spacing;
    const rate = (k * stepY) / spacing;
    for (let j = from; j < to; j++) {
      const w = fastLogistic(constant + j * (linear + j * square));
      values[j - origin] = separate + w * (sincMass(offset - j * rate) - separate);
    }
  }
}
