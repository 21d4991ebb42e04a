import { logSumExp } from "../numeric/elementary.ts";
import { drawIndex, type Random } from "../numeric/random.ts";
import { InputError, unknownName } from "../support/errors.ts";
import type { Warning } from "../support/result.ts";
import type { Branch } from "./branches.ts";
import { edgeWarnings } from "./edges.ts";
import { Integrals, leading } from "./integrals.ts";
import { Marginal, type Part } from "./marginal.ts";
import { isDiscrete, type Level, type Measurement, type Model, type Scene, type Variables } from "./model.ts";
import type { Effort, Nest, Precision } from "./nest.ts";

/** A cue that is left out, `undefined` or `null` is absent. */
export type Measurements<Cue extends string = string> = { readonly [Name in Cue]?: Measurement | null };

const NO_PINS: ReadonlyMap<number, number> = new Map();

/** What an ideal observer believes about the scene. Each answer is computed when it is first asked for. */
export class Posterior<Vars extends Variables = Variables, Cue extends string = string> {
  private readonly marginals: (Marginal | undefined)[] = [];
  private readonly integrals: Integrals;

  constructor(
    readonly model: Model<Vars, Cue>,
    private readonly measurements: Readonly<Record<string, Measurement>>,
    private readonly precision: Effort,
    private readonly pins = NO_PINS,
  ) {
    this.integrals = new Integrals(model as unknown as Model, measurements, precision, pins);
  }

  /** The log probability (density) of the measurements under the model. */
  get logEvidence(): number {
    return (
      this.integrals.masses().logTotal -
      new Posterior(this.model, {}, this.precision, this.pins).integrals.masses().logTotal
    );
  }

  /** One continuous variable, with all the others integrated out. */
  marginal(name: keyof Vars & string): Marginal {
    const index = this.indexOf(name);
    const variable = this.model.scene[name];
    if (isDiscrete(variable))
      throw new InputError(`Variable "${name}" is discrete. Ask for its probabilities instead.`);
    if (!this.marginals[index]) {
      const curves = this.integrals.branches.map((branch, b) => {
        const axis = branch.axes.find(({ mask }) => mask & (1 << index));
        return axis && this.integrals.curveAlong(b, axis);
      });
      const { weights } = this.integrals.masses();
      const parts = curves.map(
        (curve, b): Part => ({ curve, weight: weights[b], at: this.integrals.branches[b].values[index] }),
      );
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
      if (!axis || value < axis.from || value > axis.to) return Number.NEGATIVE_INFINITY;
      return this.integrals.within(b, leading([axis], axes), (nest) => (nest as Nest).logAt(value));
    };
    return (value) => logSumExp(this.integrals.branches.map((branch, b) => logIn(branch, b, value)));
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
    const { factors } = this.integrals.joint;
    const mixed = [...factors.keys()].filter((i) =>
      this.integrals.branches.some(({ components }) => components[i] !== undefined),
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
    const { weights } = this.integrals.masses();
    let total = 0;
    for (const [b, weight] of weights.entries())
      if (weight > 0) total += weight * this.integrals.expectIn(b, f as (scene: Scene) => number, hint);
    return total;
  }

  /** One whole scene, drawn from the posterior. */
  sample(random: Random): Scene<Vars> {
    const b = drawIndex(this.integrals.masses().weights, random);
    const { axes } = this.integrals.branches[b];
    const first = axes[0] && this.integrals.curveAlong(b, axes[0]);
    this.integrals.within(b, axes, (outermost) => {
      for (let nest = outermost; nest; nest = nest.inner) {
        nest.moveTo((nest === outermost ? first : nest.curve()).quantile(random.uniform()));
      }
    });
    return Object.fromEntries(
      this.integrals.names.map((name) => [name, this.integrals.joint.scene[name]]),
    ) as Scene<Vars>;
  }

  /** The joint density of two continuous variables on a grid, row by row (`xs` along a row), without point masses. */
  map(x: keyof Vars & string, xs: readonly number[], y: keyof Vars & string, ys: readonly number[]): Float64Array {
    const bits = [x, y].map((name) => 1 << this.indexOf(name));
    const { logTotal } = this.integrals.masses();
    const densities = new Float64Array(xs.length * ys.length);
    for (const [b, { axes }] of this.integrals.branches.entries()) {
      const [across, down] = bits.map((bit) => axes.find(({ mask }) => mask & bit));
      if (!across || !down || across === down) continue;
      this.integrals.within(b, leading([down, across], axes), (rows) => {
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
  warnings(names: readonly (keyof Vars & string)[] = this.integrals.names): Warning[] {
    return names.flatMap((name) => {
      const variable = this.model.scene[name];
      if (isDiscrete(variable) || variable.circular || variable.bounded) return [];
      return edgeWarnings(name, this.marginal(name));
    });
  }

  private indexOf(name: string): number {
    const index = this.integrals.names.indexOf(name);
    if (index < 0) throw unknownName("variable", name, this.integrals.names);
    return index;
  }

  private tally(keys: readonly Level[], keyOf: (branch: Branch) => Level | undefined): Record<string, number> {
    const totals = new Map(keys.map((key) => [key, 0]));
    for (const [b, weight] of this.integrals.masses().weights.entries()) {
      const key = keyOf(this.integrals.branches[b]);
      if (key !== undefined) totals.set(key, (totals.get(key) ?? 0) + weight);
    }
    return Object.fromEntries(totals);
  }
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
