/** The product of a model's priors and likelihoods at one scene. Only factors whose inputs changed are computed again. */
import { LOG_SQRT_2PI } from "../numeric/normal.ts";
import { InputError, isInputError } from "../support/errors.ts";
import { formatNumber } from "../support/format.ts";
import { Mixture, PointMass } from "./compound.ts";
import { type Distribution, Normal } from "./distributions.ts";
import { isDiscrete, type Level, type Measurement, type Model, type Scene } from "./model.ts";

/** The variables' values, and a bit for each one that was read. A discrete variable holds its level's index. */
class Cursor {
  reads = 0;
  constructor(readonly values: number[]) {}
}

type Reader = new (cursor: Cursor) => Scene;
const CURSOR = Symbol("cursor");
const MOST_READERS = 500;
/** Models with the same variables share a class, so that their functions stay compiled for it during a fit. */
const readers = new Map<string, Reader>();

/** A class of scenes that note which variables a function reads, so that models need not declare it. */
export function readerFor({ scene }: Model): Reader {
  const levelsOf = Object.values(scene).map((variable) => (isDiscrete(variable) ? variable.levels : undefined));
  const key = JSON.stringify([Object.keys(scene), levelsOf]);
  const known = readers.get(key);
  if (known) return known;
  class Tracked {
    declare readonly [CURSOR]: Cursor;
    constructor(cursor: Cursor) {
      this[CURSOR] = cursor;
    }
  }
  for (const [index, name] of Object.keys(scene).entries()) {
    const levels = levelsOf[index];
    const bit = 1 << index;
    const get = function (this: Tracked): Level {
      const cursor = this[CURSOR];
      cursor.reads |= bit;
      return levels ? levels[cursor.values[index]] : cursor.values[index];
    };
    Object.defineProperty(Tracked.prototype, name, { get });
  }
  if (readers.size === MOST_READERS) readers.clear();
  readers.set(key, Tracked as unknown as Reader);
  return Tracked as unknown as Reader;
}

/** A prior or a likelihood. */
export class Factor {
  /** The mixture component in use. */
  component: string | undefined = undefined;
  /** Whether the prior is a point mass here, which fixes its variable. */
  fixes = false;
  /** Whether the component has no weight here; no finer scan is then likely to find any. */
  weightless = false;
  reads = 0;
  logValue = 0.5;
  /** Times it ruled a scene out. */
  vetoes = 0;
  sd = Number.NaN;
  logPeak = Number.NaN;
  readonly numeric: boolean;
  /** The last distribution if it was an unwrapped normal, and then the log value at its mean. */
  line: Normal | undefined = undefined;
  logHeight = Number.NaN;
  constructor(
    readonly name: string,
    readonly distribution: (scene: Scene) => Distribution<never>,
    /** The index of the variable that a prior is for; -1 for a cue. */
    readonly variable: number,
    readonly measurement: Measurement | undefined,
    readonly levels: readonly Level[] | undefined,
  ) {
    this.numeric = variable < 0 ? typeof measurement === "number" : !levels;
  }

  get label(): string {
    return this.variable < 0 ? `cue "${this.name}"` : `prior of "${this.name}"`;
  }
}

function factorsOf(model: Model, measurements: Readonly<Record<string, Measurement>>): Factor[] {
  const factors: Factor[] = [];
  let index = 0;
  for (const name in model.scene) {
    const prior = model.priors?.[name];
    const variable = model.scene[name];
    const levels = isDiscrete(variable) ? variable.levels : undefined;
    const distribution = (typeof prior === "function" ? prior : () => prior) as Factor["distribution"];
    if (prior) factors.push(new Factor(name, distribution, index, undefined, levels));
    index++;
  }
  for (const name in model.cues) {
    const distribution = model.cues[name] as Factor["distribution"];
    if (name in measurements) factors.push(new Factor(name, distribution, -1, measurements[name], undefined));
  }
  return factors;
}

export const EVERYTHING = -1;
const NONE = Number.NEGATIVE_INFINITY;

export class Joint {
  readonly cursor: Cursor;
  readonly scene: Scene;
  readonly factors: Factor[];
  /** A bit for each variable that changed since the last product. */
  changed = EVERYTHING;
  /** The variables read by the factor that last gave zero. */
  vetoReads = 0;
  /** The factor being computed, for errors. */
  active: Factor | undefined = undefined;

  constructor(
    readonly model: Model,
    reader: Reader,
    measurements: Readonly<Record<string, Measurement>>,
  ) {
    this.cursor = new Cursor(Object.keys(model.scene).map(() => 0.5));
    this.scene = new reader(this.cursor);
    this.factors = factorsOf(model, measurements);
  }

  logProduct(): number {
    const { factors, changed } = this;
    let total = 0;
    for (let i = 0; i < factors.length; i++) {
      const factor = factors[i];
      if ((factor.reads & changed) !== 0 || changed === EVERYTHING) this.update(factor);
      total += factor.logValue;
    }
    this.changed = 0;
    this.active = undefined;
    if (total === NONE) this.noteVeto();
    return total;
  }

  private update(factor: Factor): void {
    const { cursor } = this;
    const { variable, component } = factor;
    this.active = factor;
    cursor.reads = variable < 0 ? 0 : 1 << variable;
    let distribution = factor.distribution(this.scene);
    let logValue = 0;
    let weightless = false;
    if (component !== undefined) {
      const part = distribution instanceof Mixture ? distribution.components[component] : undefined;
      if (!part)
        throw new InputError("A mixture must have the same components at every value of a continuous variable.");
      logValue = Math.log(part[0]);
      distribution = part[1] as Distribution<never>;
      weightless = part[0] === 0;
    }
    factor.line = undefined;
    if (distribution instanceof Normal && factor.numeric && !factor.fixes) {
      // The usual case, in line, and with the log of the SD kept for as long as the SD stays the same.
      const { sd } = distribution;
      if (sd !== factor.sd) {
        factor.sd = sd;
        factor.logPeak = -Math.log(sd) - LOG_SQRT_2PI;
      }
      const x = variable < 0 ? (factor.measurement as number) : cursor.values[variable];
      if (distribution.period === 0) factor.line = distribution;
      factor.logHeight = logValue + factor.logPeak;
      logValue = factor.logHeight + distribution.logFall(x);
    } else if (variable < 0) logValue += distribution.logDensity(factor.measurement as never);
    else if (factor.levels) logValue += distribution.logDensity(factor.levels[cursor.values[variable]] as never);
    else if (!factor.fixes) logValue += distribution.logDensity(cursor.values[variable] as never);
    else if (!(distribution instanceof PointMass) || distribution.at !== cursor.values[variable]) {
      throw new InputError("A point mass must stay at one constant, or at another variable.");
    }
    if (!(logValue < Number.POSITIVE_INFINITY)) throw new InputError(`Its log density is ${logValue}.`);
    factor.logValue = logValue;
    factor.reads = cursor.reads;
    factor.weightless = weightless;
  }

  private noteVeto(): void {
    for (const factor of this.factors) {
      if (factor.logValue !== NONE) continue;
      factor.vetoes++;
      this.vetoReads = factor.weightless ? 0 : factor.reads;
    }
  }

  /** An error from inside a factor, with the factor and the scene named. */
  explain(error: unknown): unknown {
    const { active, cursor, scene, model } = this;
    this.active = undefined;
    if (!active || !isInputError(error)) return error;
    const { reads } = cursor;
    const show = (value: Level): Level => (typeof value === "number" ? formatNumber(value) : value);
    const place = Object.keys(model.scene)
      .filter((_, index) => reads & (1 << index))
      .map((name) => `${name} = ${show(scene[name])}`);
    return new InputError(`The ${active.label}${place.length > 0 ? `, at ${place.join(", ")}` : ""}: ${error.message}`);
  }
}
