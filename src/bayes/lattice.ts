/**
 * The distribution of a decision variable over measurement noise, as a mixture of normals.
 *
 * Unit normal noise is a sum of two normal parts: one is put on a lattice, and within the other the decision variable
 * is taken as nearly linear. That is exact for a linear rule. Where it bends or jumps, a node hands its weight to a
 * lattice twice as fine. The hand-over is gradual, so predictions stay smooth in the parameters.
 */
import { clamp } from "../numeric/elementary.ts";
import { wrap } from "./distributions.ts";

/** Normal components; the weights sum to 1. */
export interface Spread {
  weights: number[];
  means: number[];
  variances: number[];
}

/** The coarsest step, in SDs of the noise, at a fineness of 1. */
export const STEP = 0.75;
export const MOST_FINENESS = 8;
/** The variance left within a node, in steps squared. Halving the step by the weights below keeps the total. */
const WITHIN = 0.5;
const SUBDIVISION = [1, 6, 15, 20, 15, 6, 1].map((count) => count / 64);
/** The weight 5 SDs out. It is subtracted from every weight, so that nodes fade in rather than appear. */
const FRINGE = Math.exp(-12.5);
/** A lattice reaches this many steps either side of its origin. */
export const REACH = 256;
/** How often the step may be halved, by the number of dimensions. */
const HALVINGS = [0, 10, 5, 2];
export const MOST_DIMENSIONS = HALVINGS.length - 1;
/** The weight times misfit at which a node hands over half its weight. Choices can afford to be stricter. */
const NEGLIGIBLE = { estimate: 2e-3, choice: 2.5e-4 };
/** The hand-over goes from none to all over this ratio. */
const HAND_OVER = Math.log(16);

interface Node {
  mean: number;
  variance: number;
  /** The summed size of the second differences. */
  bend: number;
  neighbours: Node[] | undefined;
}

/** What the spread is for, which says where it has to be accurate. */
export interface Purpose {
  /** Noise that will be added, and so hides detail. */
  blur: number;
  /** If given, only the probability of exceeding this matters. */
  criterion?: number;
}

export interface LatticeSettings {
  fineness: number;
  /** Given if the decision variable is an angle. */
  period?: number;
  /** Keeps to the coarsest lattice. */
  draft?: boolean;
}

function misfitOf({ mean, variance, bend }: Node, { blur, criterion }: Purpose): number {
  if (bend === 0) return 0;
  const width = variance + blur * blur + (bend * bend) / 4;
  const share = (bend * bend) / 4 / width;
  return criterion === undefined ? share : share * Math.exp((-0.25 * (mean - criterion) ** 2) / width);
}

/** A decision variable on a lattice of measurements. It remembers its values, which stimuli then share. */
export class Lattice {
  private readonly values = new Map<number, number>();
  private readonly nodes: Map<number, Node>[];
  /** A place is one number: each coordinate, in finest steps, times its stride. */
  private readonly strides: number[];
  private readonly finest: number;

  /** `valueAt` takes coordinates in coarsest steps. */
  constructor(
    dimensions: number,
    private readonly valueAt: (coordinates: number[]) => number,
    private readonly settings: LatticeSettings,
  ) {
    this.finest = 2 ** HALVINGS[dimensions];
    this.strides = Array.from({ length: dimensions }, (_, i) => (2 * REACH * this.finest) ** i);
    this.nodes = Array.from({ length: settings.draft ? 1 : HALVINGS[dimensions] + 1 }, () => new Map());
  }

  /** For noise centred at these coordinates. */
  spreadAround(centre: readonly number[], purpose: Purpose): Spread {
    const spread: Spread = { weights: [], means: [], variances: [] };
    let pending = this.coarsest(centre);
    for (let level = 0; pending.size > 0; level++) {
      const handed = new Map<number, number>();
      for (const [place, weight] of pending) {
        const node = this.nodeAt(place, level);
        const share = level + 1 < this.nodes.length ? this.shareToHand(node, place, level, weight, purpose) : 0;
        if (share > 0) handed.set(place, weight * share);
        if (share === 1) continue;
        spread.weights.push(weight * (1 - share));
        spread.means.push(node.mean);
        spread.variances.push(node.variance);
      }
      pending = this.subdivide(handed, level + 1);
    }
    return spread;
  }

  /** The misfit is averaged with the neighbours'. If the share varied from node to node, a likelihood would ripple. */
  private shareToHand(node: Node, place: number, level: number, weight: number, purpose: Purpose): number {
    // A jump crosses twice as many nodes at each level, so each is allowed half as much.
    const allowed = NEGLIGIBLE[purpose.criterion === undefined ? "estimate" : "choice"] / (1 << level);
    const load = (weight / allowed) * this.settings.fineness ** 4;
    if (load < 0.25) return 0;
    const step = this.finest >> level;
    node.neighbours ??= this.strides.flatMap((stride) =>
      [step, -step].map((way) => this.nodeAt(place + way * stride, level)),
    );
    let misfit = 2 * misfitOf(node, purpose);
    for (const neighbour of node.neighbours) misfit += misfitOf(neighbour, purpose);
    const t = clamp(0.5 + Math.log((load * misfit) / (2 + node.neighbours.length)) / HAND_OVER, 0, 1);
    return t * t * (3 - 2 * t);
  }

  private coarsest(centre: readonly number[]): Map<number, number> {
    const weights = new Map<number, number>();
    const between = (this.settings.fineness / STEP) ** 2 - WITHIN;
    const radius = 5 * Math.sqrt(between);
    let total = 0;
    const visit = (axis: number, place: number, weight: number): void => {
      if (axis === centre.length) {
        weights.set(place, weight - FRINGE);
        total += weight - FRINGE;
        return;
      }
      for (let at = Math.ceil(centre[axis] - radius); at < centre[axis] + radius; at++) {
        const next = weight * Math.exp((-0.5 * (at - centre[axis]) ** 2) / between);
        if (next > FRINGE) visit(axis + 1, place + (at + REACH) * this.finest * this.strides[axis], next);
      }
    };
    visit(0, 0, 1);
    for (const [place, weight] of weights) weights.set(place, weight / total);
    return weights;
  }

  private subdivide(coarse: Map<number, number>, level: number): Map<number, number> {
    return this.strides.reduce((weights, stride) => {
      const step = (stride * this.finest) / 2 ** level;
      const finer = new Map<number, number>();
      for (const [place, weight] of weights) {
        for (let k = 0; k < SUBDIVISION.length; k++) {
          const child = place + (k - 3) * step;
          finer.set(child, (finer.get(child) ?? 0) + weight * SUBDIVISION[k]);
        }
      }
      return finer;
    }, coarse);
  }

  private valueOf(place: number): number {
    let value = this.values.get(place);
    if (value === undefined) {
      const size = 2 * REACH * this.finest;
      value = this.valueAt(this.strides.map((stride) => (Math.floor(place / stride) % size) / this.finest - REACH));
      this.values.set(place, value);
    }
    return value;
  }

  private nodeAt(place: number, level: number): Node {
    let node = this.nodes[level].get(place);
    if (node) return node;
    const { strides } = this;
    const { period } = this.settings;
    const centre = this.valueOf(place);
    const rise = (offset: number): number => {
      const difference = this.valueOf(place + (offset * this.finest) / 2 ** level) - centre;
      return period ? wrap(difference, period) : difference;
    };
    node = { mean: centre, variance: 0, bend: 0, neighbours: undefined };
    const seconds: number[] = [];
    for (const [i, stride] of strides.entries()) {
      const [up, down] = [rise(stride), rise(-stride)];
      seconds.push(up + down);
      node.mean += (WITHIN / 2) * (up + down);
      node.variance += (WITHIN * (up - down) ** 2) / 4;
      node.bend += Math.abs(up + down);
      for (let j = 0; j < i; j++) {
        node.bend += Math.abs(rise(stride + strides[j]) + rise(-stride - strides[j]) - seconds[i] - seconds[j]) / 2;
      }
    }
    this.nodes[level].set(place, node);
    return node;
  }
}
