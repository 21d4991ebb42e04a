/** Integrates a traced log density. Bernstein coefficients bound each quartic, so no peak inside a panel is lost. */
import { gaussLegendre } from "../numeric/gauss.ts";
import { quickExp } from "./quick-exp.ts";
import { ERROR, RESOLVED, STRIDE, VALUES } from "./trace.ts";

/** A stretch on which the log density is c0 + c1 t + ... + c4 t⁴, with t from 0 to 1. */
export interface Piece {
  start: number;
  width: number;
  c0: number;
  c1: number;
  c2: number;
  c3: number;
  c4: number;
}

const RULE = gaussLegendre(8);
/** The Gauss rule on 0..1. */
export const NODES = RULE.nodes.map((node) => (node + 1) / 2);
export const WEIGHTS = RULE.weights.map((weight) => weight / 2);

/** How far below the peak, in logs, a stretch is left out of an inner integral, and out of a curve that is kept. */
const DEPTH = 19;
const KEPT_DEPTH = 40;
/** Start, width and five coefficients. */
const RECORD = 7;
const NONE = Number.NEGATIVE_INFINITY;

class Area {
  private readonly stack: number[] = [];
  private size = 0;
  /** Within a few units of the highest log density. The sums are relative to it. */
  private peak = NONE;
  private total = 0;
  private squares = 0;
  /** Of the last density. */
  mean = 0;

  get variance(): number {
    return this.squares / this.total;
  }

  /** The log of the integral. With `pieces`, also lists stretches short enough for the Gauss rule, in no order. */
  logOf(panels: readonly number[], size: number, pieces?: Piece[]): number {
    this.size = 0;
    this.peak = NONE;
    this.total = this.squares = this.mean = 0;
    for (let at = 0; at < size; at += STRIDE) this.addPanel(panels, at);
    const { stack } = this;
    const depth = pieces ? KEPT_DEPTH : DEPTH;
    while (this.size > 0) {
      this.size -= RECORD;
      const at = this.size;
      const b0 = stack[at + 2];
      const b1 = stack[at + 3];
      const b2 = stack[at + 4];
      const b3 = stack[at + 5];
      const b4 = stack[at + 6];
      const top = Math.max(b0, b1, b2, b3, b4);
      const below = this.peak - top;
      if (below > depth && !pieces) continue;
      const bend = Math.max(Math.abs(b0 - 2 * b1 + b2), Math.abs(b1 - 2 * b2 + b3), Math.abs(b2 - 2 * b3 + b4));
      // Within these limits the rule is good to about 1e-7 of the whole; lower stretches can afford more.
      const slack = (pieces ? 0.7 : 1) * (below > 3 ? 0.7 + below / 10 : 1) + 1e-15 * Math.abs(top);
      if (below > depth || (bend < 1.5 * slack && Math.abs(b4 - b0) < 12 * slack)) this.integrate(at, pieces);
      else this.halve(at);
    }
    return this.peak + Math.log(this.total);
  }

  private push(start: number, width: number, b0: number, b1: number, b2: number, b3: number, b4: number): void {
    const { stack, size } = this;
    stack[size] = start;
    stack[size + 1] = width;
    stack[size + 2] = b0;
    stack[size + 3] = b1;
    stack[size + 4] = b2;
    stack[size + 5] = b3;
    stack[size + 6] = b4;
    this.size += RECORD;
  }

  private raise(value: number): void {
    if (value <= this.peak) return;
    const factor = quickExp(this.peak - value);
    this.total *= factor;
    this.squares *= factor;
    this.peak = value;
  }

  private addPanel(panels: readonly number[], at: number): void {
    const width = panels[at + 1];
    const y0 = panels[at + VALUES];
    const y1 = panels[at + VALUES + 1];
    const y2 = panels[at + VALUES + 2];
    const y3 = panels[at + VALUES + 3];
    const y4 = panels[at + VALUES + 4];
    this.raise(Math.max(y0, y1, y2, y3, y4));
    if (panels[at + ERROR] < RESOLVED) {
      const b1 = (-13 * y0 + 48 * y1 - 36 * y2 + 16 * y3 - 3 * y4) / 12;
      const b2 = (13 * (y0 + y4) - 64 * (y1 + y3) + 120 * y2) / 18;
      const b3 = (-13 * y4 + 48 * y3 - 36 * y2 + 16 * y1 - 3 * y0) / 12;
      this.push(panels[at], width, y0, b1, b2, b3, y4);
      return;
    }
    for (let k = 0; k < 4; k++) {
      const a = panels[at + VALUES + k];
      const b = panels[at + VALUES + k + 1];
      if (a === NONE || b === NONE) continue;
      this.push(panels[at] + (k * width) / 4, width / 4, a, (3 * a + b) / 4, (a + b) / 2, (a + 3 * b) / 4, b);
    }
  }

  /** De Casteljau's split. The higher half goes on top, so that the peak is found before the rest is judged. */
  private halve(at: number): void {
    const { stack } = this;
    const start = stack[at];
    const half = stack[at + 1] / 2;
    const b0 = stack[at + 2];
    const b4 = stack[at + 6];
    const left1 = (b0 + stack[at + 3]) / 2;
    const right1 = (stack[at + 5] + b4) / 2;
    const leftInner = (stack[at + 3] + stack[at + 4]) / 2;
    const rightInner = (stack[at + 4] + stack[at + 5]) / 2;
    const centre = (leftInner + rightInner) / 2;
    const left2 = (left1 + leftInner) / 2;
    const right2 = (right1 + rightInner) / 2;
    const left3 = (left2 + centre) / 2;
    const right3 = (right2 + centre) / 2;
    const middle = (left3 + right3) / 2;
    this.raise(middle);
    if (left3 > right3) this.push(start + half, half, middle, right3, right2, right1, b4);
    this.push(start, half, b0, left1, left2, left3, middle);
    if (left3 <= right3) this.push(start + half, half, middle, right3, right2, right1, b4);
  }

  private integrate(at: number, pieces?: Piece[]): void {
    const { stack } = this;
    const c0 = stack[at + 2];
    const d1 = stack[at + 3] - c0;
    const d2 = stack[at + 4] - c0;
    const d3 = stack[at + 5] - c0;
    const c1 = 4 * d1;
    const c2 = 6 * (d2 - 2 * d1);
    const c3 = 4 * (d3 - 3 * d2 + 3 * d1);
    const c4 = stack[at + 6] - c0 - 4 * d3 + 6 * d2 - 4 * d1;
    const base = c0 - this.peak;
    const width = stack[at + 1];
    pieces?.push({ start: stack[at], width, c0, c1, c2, c3, c4 });
    let m0 = 0;
    let m1 = 0;
    let m2 = 0;
    for (let k = 0; k < 8; k++) {
      const t = NODES[k];
      const weight = WEIGHTS[k] * quickExp(base + t * (c1 + t * (c2 + t * (c3 + t * c4))));
      m0 += weight;
      m1 += weight * t;
      m2 += weight * t * t;
    }
    if (m0 === 0) return;
    // Pooled stretch by stretch, which keeps the digits of a narrow peak far from zero.
    const centre = m1 / m0;
    const gap = stack[at] + width * centre - this.mean;
    const share = (m0 * width) / (this.total + m0 * width);
    this.squares += (m2 - m1 * centre) * width * width * width + gap * gap * this.total * share;
    this.mean += gap * share;
    this.total += m0 * width;
  }
}

/** One workspace serves all, since it calls nothing and holds nothing between uses. */
export const AREA = new Area();
