import { findRoot } from "../numeric/search.ts";
import { AREA, NODES, type Piece, WEIGHTS } from "./area.ts";
import { quickExp } from "./quick-exp.ts";
import { integrateAdaptively } from "./rule.ts";
import { Trace } from "./trace.ts";

function logIn({ c0, c1, c2, c3, c4 }: Piece, t: number): number {
  return c0 + t * (c1 + t * (c2 + t * (c3 + t * c4)));
}

/** Pieces lighter than this share are not worth an adaptive integral. */
const LIGHTEST = 1e-16;

/** A density along one variable, as pieces of polynomial in the log. */
export class Curve {
  /** The log of the integral. All else describes the density divided by it. */
  readonly logMass: number;
  readonly mean: number;
  readonly variance: number;
  private readonly panels: number[];
  private knownPieces?: Piece[];
  private cumulative?: number[];

  constructor({ panels, size }: Trace) {
    this.panels = panels.slice(0, size);
    this.logMass = AREA.logOf(panels, size);
    this.mean = AREA.mean;
    this.variance = AREA.variance;
  }

  private get pieces(): Piece[] {
    if (!this.knownPieces) {
      this.knownPieces = [];
      AREA.logOf(this.panels, this.panels.length, this.knownPieces);
      this.knownPieces.sort((a, b) => a.start - b.start);
    }
    return this.knownPieces;
  }

  /** The mass before each piece, and then the whole. */
  private get before(): number[] {
    if (!this.cumulative) {
      this.cumulative = [0];
      for (const [i, piece] of this.pieces.entries()) this.cumulative.push(this.cumulative[i] + this.massIn(piece, 1));
    }
    return this.cumulative;
  }

  private massIn(piece: Piece, upTo: number): number {
    let sum = 0;
    for (let k = 0; k < NODES.length; k++) sum += WEIGHTS[k] * Math.exp(logIn(piece, NODES[k] * upTo) - this.logMass);
    return sum * upTo * piece.width;
  }

  /** The last piece that starts at or before `x`. */
  private indexOf(x: number): number {
    const { pieces } = this;
    let low = -1;
    let high = pieces.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (pieces[middle].start <= x) low = middle;
      else high = middle;
    }
    return low;
  }

  logDensity(x: number): number {
    const piece = this.pieces[Math.max(0, this.indexOf(x))];
    const t = (x - piece.start) / piece.width;
    return t > -1e-6 && t < 1 + 1e-6 ? logIn(piece, t) - this.logMass : Number.NEGATIVE_INFINITY;
  }

  cdf(x: number): number {
    const index = this.indexOf(x);
    if (index < 0) return 0;
    const { before } = this;
    const piece = this.pieces[index];
    return (
      (before[index] + this.massIn(piece, Math.min(1, (x - piece.start) / piece.width))) / before[before.length - 1]
    );
  }

  quantile(probability: number): number {
    const { before, pieces } = this;
    const target = probability * before[pieces.length];
    const index = before.findIndex((mass, i) => i > 0 && mass >= target) - 1;
    const piece = pieces[index];
    const t = findRoot((upTo) => before[index] + this.massIn(piece, upTo) - target, 0, 1);
    return piece.start + piece.width * t;
  }

  /** The mean of `f`, which may jump. `hint` is a place where it may have a narrow feature. */
  expect(f: (x: number) => number, tolerance: number, hint = Number.NaN): number {
    const { pieces, before, logMass } = this;
    if (pieces.length === 0) return 0;
    const stretches = pieces.flatMap((own, index) => {
      if (before[index + 1] - before[index] < LIGHTEST) return [];
      // Relative to the start of the piece, which keeps the exponent small whatever the units.
      const scale = Math.exp(own.c0 - logMass);
      const weighted = (x: number): number => f(x) * scale * quickExp(logIn(own, (x - own.start) / own.width) - own.c0);
      const end = own.start + own.width;
      const cuts = hint > own.start && hint < end ? [own.start, hint, end] : [own.start, end];
      return cuts.slice(1).map((to, i) => ({ f: weighted, from: cuts[i], to }));
    });
    return integrateAdaptively(stretches, tolerance) / before[pieces.length];
  }

  /** Each node that is higher than its neighbours, with those neighbours, which bracket a peak. */
  peaks(): { from: number; to: number }[] {
    const xs: number[] = [];
    const ys: number[] = [];
    for (const piece of this.pieces) {
      for (let k = 0; k < 4; k++) {
        xs.push(piece.start + (piece.width * (k + 0.5)) / 4);
        ys.push(logIn(piece, (k + 0.5) / 4));
      }
    }
    const last = this.pieces[this.pieces.length - 1];
    const floor = ys.reduce((a, b) => Math.max(a, b)) - 12;
    const found: { from: number; to: number }[] = [];
    for (let i = 0; i < ys.length; i++) {
      if (ys[i] < floor || ys[i - 1] >= ys[i] || ys[i + 1] > ys[i]) continue;
      found.push({ from: xs[i - 1] ?? this.pieces[0].start, to: xs[i + 1] ?? last.start + last.width });
    }
    return found;
  }
}

/** The curve of any log density on a range. */
export function traceCurve(
  name: string,
  logAt: (x: number) => number,
  from: number,
  to: number,
  blocks: number,
): Curve {
  const trace = new Trace();
  trace.run(
    { logAt },
    { name, from, to, logWidth: Math.log(to - from), blocks, mostBlocks: 512, tolerance: 1e-7, spiky: false },
  );
  return new Curve(trace);
}
