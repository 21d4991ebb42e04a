import { logSumExp } from "../numeric/elementary.ts";
import { InputError } from "../support/errors.ts";
import { type Axis, type Branch, enterBranch, findBranches, pinBranches } from "./branches.ts";
import type { Curve } from "./curve.ts";
import { Joint, readerFor } from "./joint.ts";
import { defineModel, type Measurement, type Model, type Scene } from "./model.ts";
import { type Effort, type Nest, nestAxes } from "./nest.ts";
import { Table } from "./table.ts";

/** By the number of variables that the function reads, since the cost is a power of it. */
const EXPECTATION_TOLERANCES = [0, 1e-7, 1e-5, 1e-3];

/** What all posteriors of one model share. Branches are filed by the cues present. */
interface Prepared {
  reader: ReturnType<typeof readerFor>;
  names: string[];
  branches: Map<string, Branch[]>;
}

const prepared = new WeakMap<Model, Prepared>();
const NONE = Number.NEGATIVE_INFINITY;

function prepare(model: Model): Prepared {
  let found = prepared.get(model);
  if (!found) {
    found = { reader: readerFor(defineModel(model)), names: Object.keys(model.scene), branches: new Map() };
    prepared.set(model, found);
  }
  return found;
}

/** All the axes, with some moved to the outside. */
export function leading(first: readonly Axis[], all: readonly Axis[]): readonly Axis[] {
  return all.length === 1 ? all : [...first, ...all.filter((axis) => !first.includes(axis))];
}

/** The integrals behind one posterior, branch by branch. Each is computed once. */
export class Integrals {
  readonly joint: Joint;
  readonly names: string[];
  readonly branches: readonly Branch[];
  /** By branch, then by the first variable of an axis. */
  private readonly curves: (Curve | undefined)[][];
  private readonly pinned: boolean;
  private knownMasses?: { logTotal: number; weights: number[] };

  constructor(
    model: Model,
    measurements: Readonly<Record<string, Measurement>>,
    private readonly precision: Effort,
    pins: ReadonlyMap<number, number>,
  ) {
    const { reader, names, branches } = prepare(model);
    this.names = names;
    this.joint = new Joint(model, reader, measurements);
    const key = Object.keys(measurements).join("\0");
    if (!branches.has(key)) branches.set(key, this.guarded(findBranches.bind(null, this.joint)));
    const all = branches.get(key) as Branch[];
    this.pinned = pins.size > 0;
    this.branches = this.pinned ? pinBranches(all, pins) : all;
    this.curves = this.branches.map(() => []);
  }

  private guarded<Output>(work: () => Output): Output {
    try {
      return work();
    } catch (error) {
      throw this.joint.explain(error);
    }
  }

  /** Does some work in branch `b`, with these axes nested in this order. */
  within<Output>(b: number, axes: readonly Axis[], work: (nest: Nest | undefined) => Output): Output {
    enterBranch(this.joint, this.branches[b]);
    return this.guarded(() => work(nestAxes(this.joint, axes, this.precision)));
  }

  curveAlong(b: number, axis: Axis): Curve {
    const slot = axis.variables[0];
    const branch = this.branches[b];
    const { tables } = this.precision;
    if (tables && branch.axes.length === 1 && !this.pinned && !tables.has(branch)) tables.set(branch, new Table(axis));
    this.curves[b][slot] ??= this.within(b, leading([axis], branch.axes), (nest) =>
      (nest as Nest).curve(tables?.get(branch)),
    );
    return this.curves[b][slot];
  }

  /** The log of the whole integral, and each branch's share of it. */
  masses(): { logTotal: number; weights: number[] } {
    if (this.knownMasses) return this.knownMasses;
    const logs = this.branches.map(({ axes }, b) => {
      if (axes.length === 0) return this.within(b, axes, () => this.joint.logProduct());
      return (this.curves[b].find(Boolean) ?? this.curveAlong(b, axes[0])).logMass;
    });
    const logTotal = logSumExp(logs);
    if (logTotal === NONE) {
      const culprits = this.joint.factors.filter(({ vetoes }) => vetoes > 0).map(({ label }) => `the ${label}`);
      throw new InputError(
        `The evidence is zero: every scene is ruled out by ${culprits.join(" or ") || "the given values"}. Check the measurements, and widen the ranges or the distributions.`,
      );
    }
    this.knownMasses = { logTotal, weights: logs.map((log) => Math.exp(log - logTotal)) };
    return this.knownMasses;
  }

  /** Averages along just the axes that `f` turns out to read; the others are integrated out first. */
  expectIn(b: number, f: (scene: Scene) => number, hint?: number): number {
    const { cursor, scene } = this.joint;
    const { axes } = this.branches[b];
    let reads = 0;
    const evaluate = (): number => {
      cursor.reads = 0;
      const value = f(scene);
      reads |= cursor.reads;
      return value;
    };
    for (let outer: Axis[] = []; ; ) {
      const first = outer[0] && this.curveAlong(b, outer[0]);
      const tolerance = EXPECTATION_TOLERANCES[Math.min(outer.length, EXPECTATION_TOLERANCES.length - 1)];
      const average = (nest: Nest | undefined, depth: number): number => {
        if (!nest || depth === outer.length) return evaluate();
        const inner = (x: number): number => {
          nest.moveTo(x);
          return average(nest.inner, depth + 1);
        };
        return (depth === 0 ? first : nest.curve()).expect(inner, tolerance, hint);
      };
      const value = this.within(b, leading(outer, axes), (nest) => average(nest, 0));
      const needed = axes.filter(({ mask }) => mask & reads);
      if (needed.length === outer.length) return value;
      outer = needed;
    }
  }
}
