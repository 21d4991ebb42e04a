/**
 * The normal probability of a region of the plane, as an integral along its edge (Green's theorem): the sum of
 * pdf(y) cdf(x) dy. Coordinates are in SDs. The edge is cut into panels on demand, and the panels serve every stimulus.
 * Number fields are declared, not defined, in the hot classes here: V8 boxes a field that has once held undefined.
 */

import { fastNormalCdf, fastNormalPdf } from "../../numeric/fast-normal.ts";
import { gaussLegendre, legendrePair } from "../../numeric/gauss.ts";
import { planeDensity } from "./tables.ts";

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

/** A smooth curve. `move` sets the number fields. */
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
  /** How much to cut from an endless arc that starts at this parameter, if panels may be `longest` SDs long. */
  stride(parameter: number, longest: number): number;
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

/** What is integrated, and how closely. Lengths are in SDs. */
export interface Integrand {
  /** Gives the rate at which a moving edge sweeps up probability, in place of the probability. */
  density: boolean;
  /** Mass further than this from the mean is ignored. */
  reach: number;
  /** The longest panel. */
  longest: number;
  /** The most that a panel's two highest Legendre coefficients may sum to. */
  roughest: number;
  /** The most by which a panel's slopes may fail to add up to its ends. */
  slip: number;
}

const ORDER = 12;
const { nodes: NODES, weights: WEIGHTS } = gaussLegendre(ORDER);
const DEEPEST = 100;
/** A panel longer than this many times the longest allowed is halved, and not cut to size. */
const MOST_PARTS = 4;

/** Legendre polynomials of the two highest degrees that the nodes resolve, times the weights. */
const [TAIL_EVEN, TAIL_ODD] = [ORDER - 2, ORDER - 1].map((degree) =>
  NODES.map((x, i) => (degree + 0.5) * legendrePair(degree, x)[1] * WEIGHTS[i]),
);

/** A literal of doubles is the cheapest array to make. */
const blank = (): number[] => [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
const UNSAMPLED = blank();
const WHOLE: Panel[] = [];
/** The stack for a walk through the panels. */
const PENDING: Panel[] = [];

interface Point {
  parameter: number;
  x: number;
  y: number;
}

function pointOn(curve: Curve, parameter: number, guess: number): Point {
  curve.move(parameter, guess);
  return { parameter, x: curve.x, y: curve.y };
}

class Panel implements Box {
  declare left: number;
  declare right: number;
  declare bottom: number;
  declare top: number;
  /** Undefined until the panel is opened. */
  declare parts: Panel[] | undefined;
  declare readonly start: Point;
  declare readonly end: Point;
  declare private readonly curve: Curve;
  declare private readonly depth: number;
  declare private readonly tight: boolean;
  declare private xs: number[];
  declare private ys: number[];
  declare private weights: number[];
  declare private rows: (number[] | undefined)[] | undefined;
  declare private columns: (number[] | undefined)[] | undefined;

  constructor(curve: Curve, start: Point, end: Point, depth = 0) {
    this.left = Math.min(start.x, end.x);
    this.right = Math.max(start.x, end.x);
    this.bottom = Math.min(start.y, end.y);
    this.top = Math.max(start.y, end.y);
    this.parts = undefined;
    this.start = start;
    this.end = end;
    this.curve = curve;
    this.depth = depth;
    this.xs = this.ys = this.weights = UNSAMPLED;
    this.rows = this.columns = undefined;
    this.tight = false;
    this.tight = curve.enclose(this, start.parameter, end.parameter);
  }

  open(integrand: Integrand): Panel[] {
    const { curve, start, end, depth } = this;
    const { longest } = integrand;
    const from = start.parameter;
    const to = end.parameter;
    if (to - from === Number.POSITIVE_INFINITY && depth < DEEPEST) {
      if (Number.isFinite(from)) return this.cutAt(from < 0 ? 0 : from + curve.stride(from, longest));
      return this.cutAt(to > 0 ? 0 : to - curve.stride(to, longest));
    }
    const height = (this.top - this.bottom) / longest;
    const length = Math.sqrt(height * height + ((end.x - start.x) / longest) ** 2);
    // A steep panel with a loose box is sampled only to tighten the box, so that most stimuli can pass it by.
    const sampled = !(length > 1) || depth >= DEEPEST || (!this.tight && height <= 1 && length > MOST_PARTS);
    if (sampled && (this.sample(integrand) || depth >= DEEPEST)) return WHOLE;
    const count = length > 2 && length < 3 ? 3 : 2;
    return this.cutAt(from + (to - from) / count);
  }

  private cutAt(parameter: number): Panel[] {
    const { curve, start, end } = this;
    const middle = pointOn(curve, parameter, (start.x + end.x) / 2);
    return [new Panel(curve, start, middle, this.depth + 1), new Panel(curve, middle, end, this.depth + 1)];
  }

  /** Places the nodes, and tells whether they resolve the curve. */
  private sample({ density, longest, roughest, slip }: Integrand): boolean {
    const { curve, start, end } = this;
    const half = (end.parameter - start.parameter) / 2;
    const xs = blank();
    const ys = blank();
    const weights = blank();
    let even = 0;
    let odd = 0;
    let fastest = 0;
    let sum = 0;
    let missed = end.x - start.x;
    let least = Math.min(start.x, end.x);
    let most = Math.max(start.x, end.x);
    let guess = start.x;
    let slope = 0;
    for (let i = 0; i < ORDER; i++) {
      curve.move(start.parameter + half * (1 + NODES[i]), guess);
      const { x, dx, dy } = curve;
      xs[i] = x;
      ys[i] = curve.y;
      weights[i] = WEIGHTS[i] * half * dy * (density ? curve.drift : 1);
      const probe = density ? dy * curve.drift : x;
      even += TAIL_EVEN[i] * probe;
      odd += TAIL_ODD[i] * probe;
      sum += weights[i];
      missed -= WEIGHTS[i] * half * dx;
      if (dx * dx + dy * dy > fastest) fastest = dx * dx + dy * dy;
      if (x < least) least = x;
      if (x > most) most = x;
      if (i + 1 < ORDER) guess = x + (i > 0 ? 1.5 * dx - 0.5 * slope : dx) * half * (NODES[i + 1] - NODES[i]);
      slope = dx;
    }
    this.xs = xs;
    this.ys = ys;
    this.weights = weights;
    const roughness = (Math.abs(even) + Math.abs(odd)) * (density ? (2 * half) / sum : 1);
    const margin = 0.05 * (most - least) + 4 * roughness + Math.abs(missed);
    this.left = Math.max(this.left, least - margin);
    this.right = Math.min(this.right, most + margin);
    return !(2 * half * Math.sqrt(fastest) > 1.4 * longest || roughness > roughest || Math.abs(missed) > slip);
  }

  /** Keeps each factor for the next stimulus that shares the mean. */
  probability(meanX: Mean, meanY: Mean): number {
    const { xs, ys, weights } = this;
    this.rows ??= new Array(32);
    this.columns ??= new Array(32);
    let row = this.rows[meanX.id];
    let column = this.columns[meanY.id];
    if (row === undefined) {
      this.rows[meanX.id] = row = blank();
      for (let i = 0; i < ORDER; i++) row[i] = fastNormalCdf(xs[i] - meanX.at);
    }
    if (column === undefined) {
      this.columns[meanY.id] = column = blank();
      for (let i = 0; i < ORDER; i++) column[i] = weights[i] * fastNormalPdf(ys[i] - meanY.at);
    }
    let total = 0;
    for (let i = 0; i < ORDER; i++) total += row[i] * column[i];
    return total;
  }

  /** One look-up gives the product of both densities, which is cheaper than keeping them. */
  density({ at: x }: Mean, { at: y }: Mean): number {
    const { xs, ys, weights } = this;
    let total = 0;
    for (let i = 0; i < ORDER; i++)
      total += weights[i] * planeDensity((xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y));
    return total;
  }
}

export class Boundary {
  private readonly roots: Panel[];

  constructor(
    private readonly arcs: readonly Arc[],
    private readonly integrand: Integrand,
  ) {
    this.roots = arcs.map(
      ({ curve, from, to }) => new Panel(curve, pointOn(curve, from, Number.NaN), pointOn(curve, to, Number.NaN)),
    );
  }

  mass(meanX: Mean, meanY: Mean): number {
    const { integrand, roots } = this;
    const { reach, density } = integrand;
    const x = meanX.at;
    const y = meanY.at;
    let total = 0;
    for (let arc = 0; arc < roots.length; arc++) {
      let sum = 0;
      PENDING[0] = roots[arc];
      for (let waiting = 1; waiting > 0; ) {
        const panel = PENDING[--waiting];
        const above = panel.bottom > y ? panel.bottom - y : panel.top < y ? y - panel.top : 0;
        if (above > reach) continue;
        const beside = panel.left > x ? panel.left - x : panel.right < x ? x - panel.right : 0;
        if (above * above + beside * beside > reach * reach) {
          if (panel.left > x && !density) sum += fastNormalCdf(panel.end.y - y) - fastNormalCdf(panel.start.y - y);
          continue;
        }
        if (panel.parts === undefined) {
          // Opening may tighten the box. It is tested again, or the first stimulus would differ from later ones.
          panel.parts = panel.open(integrand);
          waiting++;
        } else if (panel.parts === WHOLE)
          sum += density ? panel.density(meanX, meanY) : panel.probability(meanX, meanY);
        else {
          PENDING[waiting++] = panel.parts[0];
          PENDING[waiting++] = panel.parts[1];
        }
      }
      total += this.arcs[arc].sign * sum;
    }
    return total;
  }
}
