import { logSumExp } from "../numeric/elementary.ts";
import { drawIndex, type Random } from "../numeric/random.ts";
import { InputError, unknownName } from "../support/errors.ts";
import type { Warning } from "../support/result.ts";
import { type Axis, type Branch, enterBranch, findBranches, pinBranches } from "./branches.ts";
import type { Curve } from "./curve.ts";
import { edgeWarnings } from "./edges.ts";
import { Joint, readerFor } from "./joint.ts";
import { Marginal, type Part } from "./marginal.ts";
import {
  defineModel,
  isDiscrete,
  type Level,
  type Measurement,
  type Model,
  type Scene,
  type Variables,
} from "./model.ts";
import { type Effort, type Nest, nestAxes, type Precision } from "./nest.ts";
import { Table } from "./table.ts";

/** A cue that is left out, `undefined` or `null` is absent. */
export type Measurements<Cue extends string = string> = { readonly [Name in Cue]?: Measurement | null };

/** What all posteriors of one model share. Branches are filed by the cues present. */
interface Prepared {
  reader: ReturnType<typeof readerFor>;
  names: string[];
  branches: Map<string, Branch[]>;
}

const prepared = new WeakMap<Model, Prepared>();
const NONE = Number.NEGATIVE_INFINITY;
const NO_PINS: ReadonlyMap<number, number> = new Map();

function prepare(model: Model): Prepared {
  let found = prepared.get(model);
  if (!found) {
    found = { reader: readerFor(defineModel(model)), names: Object.keys(model.scene), branches: new Map() };
    prepared.set(model, found);
  }
  return found;
}

/** What an ideal observer believes about the scene. Each answer is computed when it is first asked for. */
export class Posterior<Vars extends Variables = Variables, Cue extends string = string> {
  private readonly joint: Joint;
  private readonly names: string[];
  private readonly branches: readonly Branch[];
  /** By branch, then by the first variable of an axis. */
  private readonly curves: (Curve | undefined)[][];
  private readonly marginals: (Marginal | undefined)[] = [];
  private knownMasses?: { logTotal: number; weights: number[] };

  constructor(
    readonly model: Model<Vars, Cue>,
    private readonly measurements: Readonly<Record<string, Measurement>>,
    private readonly precision: Effort,
    private readonly pins = NO_PINS,
  ) {
    const { reader, names, branches } = prepare(model as unknown as Model);
    this.names = names;
    this.joint = new Joint(model as unknown as Model, reader, measurements);
    const key = Object.keys(measurements).join("\0");
    if (!branches.has(key)) branches.set(key, this.guarded(findBranches.bind(null, this.joint)));
    const all = branches.get(key) as Branch[];
    this.branches = pins.size > 0 ? pinBranches(all, pins) : all;
    this.curves = this.branches.map(() => []);
  }

  /** The log probability (density) of the measurements under the model. */
  get logEvidence(): number {
    return this.masses().logTotal - new Posterior(this.model, {}, this.precision, this.pins).masses().logTotal;
  }

  /** One continuous variable, with all the others integrated out. */
  marginal(name: keyof Vars & string): Marginal {
    const index = this.indexOf(name);
    const variable = this.model.scene[name];
    if (isDiscrete(variable))
      throw new InputError(`Variable "${name}" is discrete. Ask for its probabilities instead.`);
    if (!this.marginals[index]) {
      const curves = this.branches.map((branch, b) => {
        const axis = branch.axes.find(({ mask }) => mask & (1 << index));
        return axis && this.curveAlong(b, axis);
      });
      const { weights } = this.masses();
      const parts = curves.map((curve, b): Part => ({ curve, weight: weights[b], at: this.branches[b].values[index] }));
      this.marginals[index] = new Marginal(
        variable,
        parts.filter(({ weight }) => weight > 0),
      );
    }
    return this.marginals[index];
  }

  /**
   * The log of a variable's marginal density, up to a constant and without point masses. Each value is integrated
   * afresh, so unlike `marginal` it stays accurate far into the tails.
   */
  logProfile(name: keyof Vars & string): (value: number) => number {
    const bit = 1 << this.indexOf(name);
    const logIn = ({ axes }: Branch, b: number, value: number): number => {
      const axis = axes.find(({ mask }) => mask & bit);
      if (!axis || value < axis.from || value > axis.to) return NONE;
      return this.within(b, leading([axis], axes), (nest) => (nest as Nest).logAt(value));
    };
    return (value) => logSumExp(this.branches.map((branch, b) => logIn(branch, b, value)));
  }

  /** The probability of each level of a discrete variable. */
  probabilities(name: keyof Vars & string): Record<string, number> {
    const index = this.indexOf(name);
    const variable = this.model.scene[name];
    if (!isDiscrete(variable)) throw new InputError(`Variable "${name}" is continuous. Ask for its marginal instead.`);
    return this.tally(variable.levels, ({ values }) => variable.levels[values[index]]);
  }

  /** The probability of each component of the mixture that is this variable's prior, or this cue's distribution. */
  components(name: (keyof Vars & string) | Cue): Record<string, number> {
    const { factors } = this.joint;
    const mixed = [...factors.keys()].filter((i) =>
      this.branches.some(({ components }) => components[i] !== undefined),
    );
    const matches = mixed.filter((i) => factors[i].name === name);
    if (matches.length > 1) throw new InputError(`"${name}" names two mixtures, a prior and a cue. Rename the cue.`);
    if (matches.length === 1) return this.tally([], ({ components }) => components[matches[0]]);
    const known = mixed.map((i) => factors[i].name);
    throw unknownName("mixture", name, known);
  }

  /** The posterior once some variables are known exactly. */
  given(values: Partial<Scene<Vars>>): Posterior<Vars, Cue> {
    const pins = new Map(this.pins);
    for (const [name, value] of Object.entries(values) as [string, Level][]) {
      const index = this.indexOf(name);
      const variable = this.model.scene[name];
      const pin = isDiscrete(variable) ? variable.levels.indexOf(value) : (value as number);
      const allowed = isDiscrete(variable) ? [0, variable.levels.length] : variable.range;
      if (!(typeof pin === "number" && pin >= allowed[0] && pin <= allowed[1])) {
        const remedy = isDiscrete(variable)
          ? `its levels are ${variable.levels.join(", ")}`
          : `its range is [${allowed}]`;
        throw new InputError(`Variable "${name}" cannot be ${JSON.stringify(value)}: ${remedy}.`);
      }
      pins.set(index, pin);
    }
    return new Posterior(this.model, this.measurements, this.precision, pins);
  }

  /** This posterior times the likelihoods of further cues. */
  observe(measurements: Measurements<Cue>): Posterior<Vars, Cue> {
    const more = presentCues(this.model, measurements);
    const repeated = Object.keys(more).find((name) => name in this.measurements);
    if (repeated) throw new InputError(`Cue "${repeated}" is already measured. Give a second look a cue of its own.`);
    return new Posterior(this.model, { ...this.measurements, ...more }, this.precision, this.pins);
  }

  /** The posterior mean of any function of the scene. `hint` is a value near which the function has a narrow feature. */
  expect(f: (scene: Scene<Vars>) => number, hint?: number): number {
    const { weights } = this.masses();
    let total = 0;
    for (const [b, weight] of weights.entries()) if (weight > 0) total += weight * this.expectIn(b, f, hint);
    return total;
  }

  /** One whole scene, drawn from the posterior. */
  sample(random: Random): Scene<Vars> {
    const b = drawIndex(this.masses().weights, random);
    const { axes } = this.branches[b];
    const first = axes[0] && this.curveAlong(b, axes[0]);
    this.within(b, axes, (outermost) => {
      for (let nest = outermost; nest; nest = nest.inner) {
        nest.moveTo((nest === outermost ? first : nest.curve()).quantile(random.uniform()));
      }
    });
    return Object.fromEntries(this.names.map((name) => [name, this.joint.scene[name]])) as Scene<Vars>;
  }

  /** The joint density of two continuous variables on a grid, row by row (`xs` along a row), without point masses. */
  map(x: keyof Vars & string, xs: readonly number[], y: keyof Vars & string, ys: readonly number[]): Float64Array {
    const bits = [x, y].map((name) => 1 << this.indexOf(name));
    const { logTotal } = this.masses();
    const densities = new Float64Array(xs.length * ys.length);
    for (const [b, { axes }] of this.branches.entries()) {
      const [across, down] = bits.map((bit) => axes.find(({ mask }) => mask & bit));
      if (!across || !down || across === down) continue;
      this.within(b, leading([down, across], axes), (rows) => {
        const columns = rows?.inner as Nest;
        for (const [row, atY] of ys.entries()) {
          if (atY < down.from || atY > down.to) continue;
          rows?.moveTo(atY);
          for (let i = 0; i < xs.length; i++) {
            if (xs[i] < across.from || xs[i] > across.to) continue;
            densities[row * xs.length + i] += Math.exp(columns.logAt(xs[i]) - logTotal);
          }
        }
      });
    }
    return densities;
  }

  /** Says where mass piles up at the end of a range, for these variables or for all. */
  warnings(names: readonly (keyof Vars & string)[] = this.names): Warning[] {
    return names.flatMap((name) => {
      const variable = this.model.scene[name];
      if (isDiscrete(variable) || variable.circular || variable.bounded) return [];
      return edgeWarnings(name, this.marginal(name));
    });
  }

  private indexOf(name: string): number {
    const index = this.names.indexOf(name);
    if (index < 0) throw unknownName("variable", name, this.names);
    return index;
  }

  private guarded<Output>(work: () => Output): Output {
    try {
      return work();
    } catch (error) {
      throw this.joint.explain(error);
    }
  }

  private within<Output>(b: number, axes: readonly Axis[], work: (nest: Nest | undefined) => Output): Output {
    enterBranch(this.joint, this.branches[b]);
    return this.guarded(() => work(nestAxes(this.joint, axes, this.precision)));
  }

  private curveAlong(b: number, axis: Axis): Curve {
    const slot = axis.variables[0];
    const branch = this.branches[b];
    const { tables } = this.precision;
    if (tables && branch.axes.length === 1 && this.pins.size === 0 && !tables.has(branch))
      tables.set(branch, new Table(axis));
    this.curves[b][slot] ??= this.within(b, leading([axis], branch.axes), (nest) =>
      (nest as Nest).curve(tables?.get(branch)),
    );
    return this.curves[b][slot];
  }

  private masses(): { logTotal: number; weights: number[] } {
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

  private tally(keys: readonly Level[], keyOf: (branch: Branch) => Level | undefined): Record<string, number> {
    const totals = new Map(keys.map((key) => [key, 0]));
    for (const [b, weight] of this.masses().weights.entries()) {
      const key = keyOf(this.branches[b]);
      if (key !== undefined) totals.set(key, (totals.get(key) ?? 0) + weight);
    }
    return Object.fromEntries(totals);
  }

  /** Averages along just the axes that `f` turns out to read; the others are integrated out first. */
  private expectIn(b: number, f: (scene: Scene<Vars>) => number, hint?: number): number {
    const { cursor, scene } = this.joint;
    const { axes } = this.branches[b];
    let reads = 0;
    const evaluate = (): number => {
      cursor.reads = 0;
      const value = f(scene as Scene<Vars>);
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

/** By the number of variables that the function reads, since the cost is a power of it. */
const EXPECTATION_TOLERANCES = [0, 1e-7, 1e-5, 1e-3];

function leading(first: readonly Axis[], all: readonly Axis[]): readonly Axis[] {
  return all.length === 1 ? all : [...first, ...all.filter((axis) => !first.includes(axis))];
}

function presentCues(model: Pick<Model<never>, "cues">, measurements: Measurements): Record<string, Measurement> {
  const present: Record<string, Measurement> = {};
  for (const name in measurements) {
    if (!Object.hasOwn(model.cues, name)) throw unknownName("cue", name, Object.keys(model.cues));
    const value = measurements[name];
    if (value === undefined || value === null) continue;
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new InputError(`The measurement of cue "${name}" is ${value}. Give a finite number, or leave the cue out.`);
    }
    present[name] = value;
  }
  return present;
}

/** The ideal observer's posterior: the priors times the likelihoods of the measurements. With none, the prior. */
export function infer<Vars extends Variables, Cue extends string>(
  model: Model<Vars, Cue>,
  measurements: Measurements<NoInfer<Cue>> = {},
  precision: Precision = {},
): Posterior<Vars, Cue> {
  return new Posterior(model, presentCues(model, measurements), precision);
}
