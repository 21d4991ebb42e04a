/**
 * The normal probability of a region of the plane, as an integral along its edge (Green's theorem): the sum of
 * pdf(y) cdf(x) dy. Coordinates are in SDs. The edge is cut into panels on demand, and the panels serve every stimulus.
 */
import { gaussLegendre } from "../../numeric/gauss.ts";
import { fastNormalCdf, fastNormalPdf } from "../../numeric/normal.ts";

/** The mean of a measurement, in SDs. Stimuli that share it share its `id`, and with that the work done for it. */
export interface Mean {
  at: number;
  id: number;
}

export interface Box {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** A smooth curve. `move` sets the other fields. */
export interface Curve {
  x: number;
  y: number;
  /** The slopes of `x` and `y` in the curve's parameter. */
  dx: number;
  dy: number;
  /** For a level curve of the estimate, how fast `x` moves with the level. */
  drift: number;
  /** `guess` is near the new `x`, or NaN. The parameter may be infinite. */
  move(parameter: number, guess: number): void;
  /** Widens a box round an arc's ends to hold the whole arc. Returns whether the box is tight. */
  enclose(box: Box, from: number, to: number): boolean;
}

/** Part of a region's edge. With the region to the left of a rising parameter, `sign` is 1. */
export interface Arc {
  curve: Curve;
  from: number;
  to: number;
  sign: number;
}

const ORDER = 10;
const { nodes: NODES, weights: WEIGHTS } = gaussLegendre(ORDER);
/** The longest panel, in SDs. */
const LONGEST = 5;
/** The longest panel in a curve's parameter, in which curves grow exponentially. */
const STRIDE = 2;
/** The most, in SDs, by which a panel's slopes may fail to add up to its ends. */
const TOLERANCE = 2e-6;
const DEEPEST = 60;

/** Legendre polynomials of the two highest degrees that the nodes resolve, times the weights. */
const [TAIL_EVEN, TAIL_ODD] = [ORDER - 2, ORDER - 1].map((degree) =>
  NODES.map((x, i) => {
    let [previous, value] = [1, x];
    for (let n = 2; n <= degree; n++) [previous, value] = [value, ((2 * n - 1) * x * value - (n - 1) * previous) / n];
    return (degree + 0.5) * value * WEIGHTS[i];
  }),
);
const ROUGHEST = 2e-3;

interface Point {
  parameter: number;
  x: number;
  y: number;
}

function pointOn(curve: Curve, parameter: number, guess = Number.NaN): Point {
  curve.move(parameter, guess);
  return { parameter, x: curve.x, y: curve.y };
}

const blank = (): number[] => [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
const NONE: number[] = blank();

class Panel implements Box {
  left: number;
  right: number;
  bottom: number;
  top: number;
  /** Undefined until the panel is opened; empty if it is integrated whole. */
  parts: Panel[] | undefined = undefined;
  private readonly tight: boolean;
  private xs = NONE;
  private ys = NONE;
  private weights = NONE;
  private readonly rows: (number[] | undefined)[] = [];
  private readonly columns: (number[] | undefined)[] = [];

  constructor(
    private readonly curve: Curve,
    readonly start: Point,
    readonly end: Point,
    private readonly depth: number,
  ) {
    this.left = Math.min(start.x, end.x);
    this.right = Math.max(start.x, end.x);
    this.bottom = Math.min(start.y, end.y);
    this.top = Math.max(start.y, end.y);
    this.tight = curve.enclose(this, start.parameter, end.parameter);
  }

  open(density: boolean): Panel[] {
    const [from, to] = [this.start.parameter, this.end.parameter];
    const height = this.top - this.bottom;
    const length = Math.sqrt(height * height + (this.end.x - this.start.x) ** 2);
    if (to - from === Number.POSITIVE_INFINITY) {
      return this.cut([Number.isFinite(from) ? from + STRIDE : Number.isFinite(to) ? to - STRIDE : 0]);
    }
    // A steep panel with a loose box is sampled only to tighten the box, so that most stimuli can pass it by.
    const worthSampling = length <= LONGEST || (!this.tight && height <= LONGEST && length > 4 * LONGEST);
    if ((worthSampling && this.sample(density)) || this.depth > DEEPEST || Number.isNaN(length)) return [];
    const count = length > 2 * LONGEST && length < 3 * LONGEST ? 3 : 2;
    return this.cut(count === 2 ? [(from + to) / 2] : [(2 * from + to) / 3, (from + 2 * to) / 3]);
  }

  private cut(parameters: number[]): Panel[] {
    const { curve, depth } = this;
    const parts: Panel[] = [];
    let start = this.start;
    for (const parameter of parameters) {
      const end = pointOn(curve, parameter, (start.x + this.end.x) / 2);
      parts.push(new Panel(curve, start, end, depth + 1));
      start = end;
    }
    parts.push(new Panel(curve, start, this.end, depth + 1));
    return parts;
  }

  /** Places the nodes, and tells whether they resolve the curve. */
  private sample(density: boolean): boolean {
    const { curve, start, end } = this;
    const half = (end.parameter - start.parameter) / 2;
    const xs = blank();
    const ys = blank();
    const weights = blank();
    let even = 0;
    let odd = 0;
    let fastest = 0;
    let travel = 0;
    let least = Math.min(start.x, end.x);
    let most = Math.max(start.x, end.x);
    let guess = start.x;
    for (let i = 0; i < ORDER; i++) {
      curve.move(start.parameter + half * (1 + NODES[i]), guess);
      const { x, dx, dy } = curve;
      xs[i] = x;
      ys[i] = curve.y;
      weights[i] = WEIGHTS[i] * half * dy * (density ? curve.drift : 1);
      even += TAIL_EVEN[i] * x;
      odd += TAIL_ODD[i] * x;
      travel += WEIGHTS[i] * half * dx;
      fastest = Math.max(fastest, dx * dx + dy * dy);
      least = Math.min(least, x);
      most = Math.max(most, x);
      if (i + 1 < ORDER) guess = x + dx * half * (NODES[i + 1] - NODES[i]);
    }
    this.xs = xs;
    this.ys = ys;
    this.weights = weights;
    const roughness = Math.abs(even) + Math.abs(odd);
    const slip = Math.abs(travel - (end.x - start.x));
    const margin = 0.05 * (most - least) + 4 * roughness + slip;
    this.left = Math.max(this.left, least - margin);
    this.right = Math.min(this.right, most + margin);
    return !(2 * half * Math.sqrt(fastest) > 1.4 * LONGEST || roughness > ROUGHEST || slip > TOLERANCE);
  }

  integrate(meanX: Mean, meanY: Mean, density: boolean): number {
    const row = this.rows[meanX.id] ?? this.row(meanX, density);
    const column = this.columns[meanY.id] ?? this.column(meanY);
    let total = 0;
    for (let i = 0; i < ORDER; i++) total += row[i] * column[i];
    return total;
  }

  private row({ at, id }: Mean, density: boolean): number[] {
    const { xs } = this;
    const row = blank();
    if (density) for (let i = 0; i < ORDER; i++) row[i] = fastNormalPdf(xs[i] - at);
    else for (let i = 0; i < ORDER; i++) row[i] = fastNormalCdf(xs[i] - at);
    this.rows[id] = row;
    return row;
  }

  private column({ at, id }: Mean): number[] {
    const { ys, weights } = this;
    const column = blank();
    for (let i = 0; i < ORDER; i++) column[i] = weights[i] * fastNormalPdf(ys[i] - at);
    this.columns[id] = column;
    return column;
  }
}

export class Boundary {
  private readonly roots: Panel[];

  /** Mass further than `reach` SDs from the mean is ignored. With `density`, gives the rate at which the moving edge sweeps mass. */
  constructor(
    private readonly arcs: readonly Arc[],
    private readonly reach: number,
    private readonly density = false,
  ) {
    this.roots = arcs.map(({ curve, from, to }) => new Panel(curve, pointOn(curve, from), pointOn(curve, to), 0));
  }

  mass(meanX: Mean, meanY: Mean): number {
    let total = 0;
    for (let i = 0; i < this.roots.length; i++) total += this.arcs[i].sign * this.along(this.roots[i], meanX, meanY);
    return total;
  }

  private along(panel: Panel, meanX: Mean, meanY: Mean): number {
    const { reach, density } = this;
    const y = meanY.at;
    if (panel.bottom > y + reach || panel.top < y - reach || panel.right < meanX.at - reach) return 0;
    if (panel.left > meanX.at + reach) {
      return density ? 0 : fastNormalCdf(panel.end.y - y) - fastNormalCdf(panel.start.y - y);
    }
    panel.parts ??= panel.open(density);
    const { parts } = panel;
    if (parts.length === 0) return panel.integrate(meanX, meanY, density);
    let total = 0;
    for (let i = 0; i < parts.length; i++) total += this.along(parts[i], meanX, meanY);
    return total;
  }
}
