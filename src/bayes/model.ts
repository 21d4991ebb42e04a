import type { Range } from "../model/parameter.ts";
import { InputError, unknownName } from "../support/errors.ts";
import type { Distribution } from "./distributions.ts";

export type Level = string | number;

export interface ContinuousVariable {
  /** The values considered. The prior is cut off at the ends. */
  range: Range;
  /** The range is one full turn: `[0, 360]` for a direction in degrees, `[0, 180]` for an axis. */
  circular?: boolean;
  /** The ends are real limits, so mass there is no cause for a warning. */
  bounded?: boolean;
  /** The least number of nodes in the first scan. Raise it if a cue's mean has features too narrow for the default. */
  nodes?: number;
}

export interface DiscreteVariable {
  levels: readonly Level[];
}

export type Variable = ContinuousVariable | DiscreteVariable;
export type Variables = Readonly<Record<string, Variable>>;

/** One value for each variable. */
export type Scene<Vars extends Variables = Variables> = {
  readonly [Name in keyof Vars]: Vars[Name] extends DiscreteVariable
    ? Vars[Name]["levels"][number]
    : Vars[Name] extends ContinuousVariable
      ? number
      : Level;
};

export type Measurement = Level | readonly number[];
export type AnyDistribution = Distribution<number> | Distribution<Level> | Distribution<readonly number[]>;

/** A generative model: what the world may be like, and what the senses measure in each case. */
export interface Model<Vars extends Variables = Variables, Cue extends string = string> {
  scene: Vars;
  /** A prior may depend on other variables. A variable without one is flat. */
  priors?: { readonly [Name in keyof Vars]?: AnyDistribution | ((scene: Scene<Vars>) => AnyDistribution) };
  /** The distribution of each cue's measurement in a scene. Cues are independent given the scene. */
  cues: { readonly [Name in Cue]: (scene: Scene<Vars>) => AnyDistribution };
}

/** Variables are tracked as the bits of one integer. */
const MOST_VARIABLES = 30;
const MOST_SCAN_NODES = 20_000;

export function isDiscrete(variable: Variable): variable is DiscreteVariable {
  return "levels" in variable;
}

function variableFault(variable: Variable): string | undefined {
  if (typeof variable !== "object" || variable === null) return "it needs a range or levels";
  if (isDiscrete(variable)) {
    const { levels } = variable;
    return levels?.length > 0 && new Set(levels).size === levels.length ? undefined : "it needs levels, all different";
  }
  const { range, nodes = 1 } = variable;
  if (!(range?.length === 2 && range.every(Number.isFinite) && range[0] < range[1])) {
    return `its range must be two rising, finite numbers, but is [${range}]`;
  }
  return nodes <= MOST_SCAN_NODES ? undefined : `${nodes} is too many nodes; the most is ${MOST_SCAN_NODES}`;
}

/** Checks a model, and infers its names so that a misspelt one fails to compile. */
export function defineModel<const Vars extends Variables, Cue extends string>(
  model: Model<Vars, Cue>,
): Model<Vars, Cue> {
  const names = Object.keys(model?.scene ?? {});
  if (names.length === 0 || names.length > MOST_VARIABLES || !model.cues) {
    throw new InputError(`A model needs a scene of 1 to ${MOST_VARIABLES} variables, and cues.`);
  }
  for (const name of names) {
    const fault = variableFault(model.scene[name]);
    if (fault) throw new InputError(`Variable "${name}": ${fault}.`);
  }
  for (const name in model.priors) if (!names.includes(name)) throw unknownName("variable", name, names, "Priors");
  for (const name in model.cues) {
    if (typeof model.cues[name] !== "function") throw new InputError(`Cue "${name}" must be a function of the scene.`);
  }
  return model;
}
