/**
 * Splits a model into branches: one for each choice of discrete levels and mixture components.
 * Each is integrated apart, so that a broad component cannot hide a narrow one.
 */
import { InputError, unknownName } from "../support/errors.ts";
import { Categorical, Mixture, PointMass } from "./compound.ts";
import type { Distribution } from "./distributions.ts";
import { EVERYTHING, type Factor, type Joint } from "./joint.ts";
import { type ContinuousVariable, isDiscrete } from "./model.ts";

/** A direction to integrate along: one variable, or several that a point mass makes equal. */
export interface Axis {
  name: string;
  variables: number[];
  /** A bit for each of the variables. */
  mask: number;
  from: number;
  to: number;
  nodes: number;
  shape?: Distribution["shape"];
}

export interface Branch {
  /** By variable: the level's index or the fixed value. Those on an axis hold a placeholder. */
  values: number[];
  /** By factor. */
  components: (string | undefined)[];
  fixes: boolean[];
  axes: Axis[];
}

const MOST_BRANCHES = 20_000;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

function combinations<Item>(choices: readonly (readonly Item[])[], others = 1): Item[][] {
  const count = choices.reduce((product, { length }) => product * length, others);
  if (count > MOST_BRANCHES) {
    throw new InputError(
      `The discrete variables and mixtures make ${count} cases, which is too many nodes; the most is ${MOST_BRANCHES}. Use fewer levels, or a continuous variable.`,
    );
  }
  const lists: Item[][] = [];
  for (let index = 0; index < count / others; index++) {
    let stride = count / others;
    lists.push(
      choices.map((items) => {
        stride /= items.length;
        return items[Math.floor(index / stride) % items.length];
      }),
    );
  }
  return lists;
}

interface Probe {
  distribution: Distribution<never>;
  reads: number;
}

function probe(joint: Joint, factor: Factor): Probe {
  joint.active = factor;
  joint.cursor.reads = factor.variable < 0 ? 0 : 1 << factor.variable;
  const distribution = factor.distribution(joint.scene);
  if (typeof distribution?.logDensity !== "function") {
    throw new InputError("It must give a distribution, such as normal(mean, sd).");
  }
  if (distribution instanceof Categorical && factor.variable >= 0) {
    const levels = (factor.levels ?? []).map(String);
    const stray = Object.keys(distribution.probabilities).find((level) => !levels.includes(level));
    if (stray !== undefined) throw unknownName("level", stray, levels);
  }
  joint.active = undefined;
  return { distribution, reads: joint.cursor.reads };
}

/** Takes a point mass's variable off its axis: onto the axis of the variable it equals, or to a constant. */
function applyPointMass(branch: Branch, variable: number, at: number, probed: readonly number[]): boolean {
  const own = branch.axes.find(({ variables }) => variables.includes(variable)) as Axis;
  const twin = probed.indexOf(at);
  const target = branch.axes.find(({ variables }) => variables.includes(twin));
  if (target === own) throw new InputError(`The prior of "${own.name}" is a point mass at itself.`);
  branch.axes.splice(branch.axes.indexOf(own), 1);
  if (!target) {
    const value = twin >= 0 && !Number.isInteger(at) ? branch.values[twin] : at;
    for (const index of own.variables) branch.values[index] = value;
    if (value >= own.from && value <= own.to) return true;
    throw new InputError(
      `The prior of "${own.name}" has a point mass at ${value}, outside its range. Widen the range.`,
    );
  }
  target.variables.push(...own.variables);
  target.mask |= own.mask;
  [target.from, target.to] = [Math.max(target.from, own.from), Math.min(target.to, own.to)];
  target.nodes = Math.max(target.nodes, own.nodes);
  return target.from < target.to;
}

function branchOf(joint: Joint, values: number[], probes: Probe[], components: Branch["components"]): Branch[] {
  const axes: Axis[] = [];
  for (const [index, [name, variable]] of Object.entries(joint.model.scene).entries()) {
    if (isDiscrete(variable)) continue;
    const { range, nodes = 0 } = variable;
    axes.push({ name, variables: [index], mask: 1 << index, from: range[0], to: range[1], nodes, shape: undefined });
  }
  const parts = probes.map(({ distribution }, i) =>
    distribution instanceof Mixture ? distribution.components[components[i] as string][1] : distribution,
  );
  const fixes = joint.factors.map(
    ({ variable, levels }, i) => variable >= 0 && !levels && parts[i] instanceof PointMass,
  );
  const branch = { values: [...values], components, fixes, axes };
  for (const [i, { variable }] of joint.factors.entries()) {
    if (fixes[i] && !applyPointMass(branch, variable, (parts[i] as PointMass).at, values)) return [];
  }
  for (const [i, { shape }] of parts.entries()) {
    for (const axis of axes) if (shape && axis.mask & probes[i].reads && axis.shape !== "unknown") axis.shape = shape;
  }
  return [branch];
}

export function findBranches(joint: Joint): Branch[] {
  // Continuous variables are probed at unrelated places, so a point mass that equals one can be told from a constant.
  const placeIn = ({ range }: ContinuousVariable, index: number): number =>
    range[0] + (range[1] - range[0]) * (0.25 + (((index + 1) * GOLDEN) % 1) / 2);
  const scenes = combinations(
    Object.values(joint.model.scene).map((variable, index) =>
      isDiscrete(variable) ? [...variable.levels.keys()] : [placeIn(variable, index)],
    ),
  );
  const branches: Branch[] = [];
  for (const values of scenes) {
    for (const [index, value] of values.entries()) joint.cursor.values[index] = value;
    const probes = joint.factors.map((factor) => probe(joint, factor));
    const names = probes.map(({ distribution }): Branch["components"] =>
      distribution instanceof Mixture ? Object.keys(distribution.components) : [undefined],
    );
    for (const components of combinations(names, scenes.length))
      branches.push(...branchOf(joint, values, probes, components));
  }
  return branches;
}

/** The branches in which some variables have given values (for a discrete one, its level's index). */
export function pinBranches(branches: readonly Branch[], pins: ReadonlyMap<number, number>): Branch[] {
  const kept = branches.flatMap((branch) => {
    const values = [...branch.values];
    let { axes } = branch;
    for (const [variable, value] of pins) {
      const axis = axes.find(({ variables }) => variables.includes(variable));
      if (axis ? value < axis.from || value > axis.to : values[variable] !== value) return [];
      for (const index of axis?.variables ?? []) values[index] = value;
      axes = axes.filter((other) => other !== axis);
    }
    return [{ branch: { ...branch, values, axes }, lost: branch.axes.length - axes.length }];
  });
  // A value that is a point mass in one branch outweighs any density at it in another.
  const least = kept.reduce((low, { lost }) => Math.min(low, lost), Number.POSITIVE_INFINITY);
  return kept.filter(({ lost }) => lost === least).map(({ branch }) => branch);
}

export function enterBranch(joint: Joint, { values, components, fixes }: Branch): void {
  for (let i = 0; i < values.length; i++) joint.cursor.values[i] = values[i];
  for (let i = 0; i < joint.factors.length; i++) {
    joint.factors[i].component = components[i];
    joint.factors[i].fixes = fixes[i];
  }
  joint.changed = EVERYTHING;
}
