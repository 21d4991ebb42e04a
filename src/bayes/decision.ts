/** The action with the highest expected gain: the mean of gain(outcome, scene) over the posterior and the motor noise. */
import { greatest } from "d3-array";
import type { Range } from "../model/parameter.ts";
import { linspace } from "../numeric/elementary.ts";
import { InputError, withPlace } from "../support/errors.ts";
import { formatNumber } from "../support/format.ts";
import { distinctRising } from "../support/lists.ts";
import type { Warning } from "../support/result.ts";
import { Mixture, PointMass } from "./compound.ts";
import type { Distribution } from "./distributions.ts";
import { interpolate } from "./interpolate.ts";
import { isDiscrete, type Level, type Scene, type Variables } from "./model.ts";
import type { Posterior } from "./posterior.ts";
import { integrateAdaptively } from "./rule.ts";

export interface Decision<Action> {
  action: Action;
  expectedGain: number;
  /** The expected gain of any action. */
  gainOf(action: Action): number;
  warnings: Warning[];
}

export interface ContinuousTask<Vars extends Variables> {
  /** The lowest and highest action. */
  range: Range;
  gain(outcome: number, scene: Scene<Vars>): number;
  /** The distribution of the outcome of an action. Without it, the outcome is the action. */
  motor?(action: number): Distribution;
}

export interface DiscreteTask<Vars extends Variables, Action extends Level> {
  actions: readonly Action[];
  gain(outcome: Action, scene: Scene<Vars>): number;
  /** The distribution of the outcome: `categorical` over the actions, or continuous if they are numbers. */
  motor?(action: Action): Distribution<Level> | Distribution;
}

const SCAN_STEPS = 32;
/** Where a posterior has its features: actions are tried, and integrals cut, at these quantiles. */
const LANDMARKS = [1e-9, 1e-5, 0.002, 0.03, 0.16, 0.33, 0.5, 0.67, 0.84, 0.97, 0.998, 1 - 1e-5, 1 - 1e-9];
const MOTOR_CUTS = [-7, -4.5, -3, -1.5, 0, 1.5, 3, 4.5, 7];
const PEAKS_CLIMBED = 3;
const CLIMB_STEPS = 28;

function landmarksOf<Vars extends Variables>(posterior: Posterior<Vars>): number[] {
  return Object.entries(posterior.model.scene).flatMap(([name, variable]) => {
    if (isDiscrete(variable)) return variable.levels.filter((level) => typeof level === "number");
    const marginal = posterior.marginal(name);
    const marks = LANDMARKS.map((probability) => marginal.quantile(probability));
    return [...marks, ...marginal.pointMasses.map(({ at }) => at)].filter(Number.isFinite);
  });
}

/** The expected gain of an outcome, before any motor noise. */
function worthOf<Vars extends Variables, Outcome extends Level>(
  posterior: Posterior<Vars>,
  gain: (outcome: Outcome, scene: Scene<Vars>) => number,
): (outcome: Outcome) => number {
  return (outcome) => {
    const worth = posterior.expect((scene) => gain(outcome, scene), Number(outcome));
    if (Number.isFinite(worth)) return worth;
    throw new InputError(`The gain of outcome ${outcome} is ${worth} in some scene. It must be a finite number.`);
  };
}

function motorAt<Action, Noise>(motor: (action: Action) => Noise, action: Action): Noise {
  try {
    return motor(action);
  } catch (error) {
    throw withPlace(error, `The motor noise, at action ${action}`);
  }
}

function cutsOf(noise: Distribution): number[] {
  if (!noise.fromNormal) throw new InputError("The motor noise must be a continuous distribution with quantiles.");
  return MOTOR_CUTS.map(noise.fromNormal, noise);
}

function averageOver(noise: Distribution, worth: (outcome: number) => number, landmarks: readonly number[]): number {
  if (noise instanceof PointMass) return worth(noise.at);
  if (noise instanceof Mixture) {
    const parts = Object.values(noise.components);
    return parts.reduce((sum, [weight, part]) => sum + weight * averageOver(part, worth, landmarks), 0);
  }
  const own = cutsOf(noise);
  const cuts = distinctRising([...own, ...landmarks.filter((mark) => mark > own[0] && mark < own[own.length - 1])]);
  const f = (outcome: number): number => worth(outcome) * Math.exp(noise.logDensity(outcome));
  const stretches = cuts.slice(1).map((to, i) => ({ f, from: cuts[i], to }));
  return integrateAdaptively(stretches, 1e-6);
}

/** Closes in on a peak by golden section, but keeps the best point so far, since a gain can be flat all round it. */
function climb(f: (x: number) => number, from: number, start: number, to: number): number {
  let [low, best, high, top] = [from, start, to, f(start)];
  for (let step = 0; step < CLIMB_STEPS; step++) {
    const x = best + 0.382 * (high - best > best - low ? high - best : low - best);
    const value = f(x);
    if (value > top) [low, high, best, top] = x > best ? [best, high, x, value] : [low, best, x, value];
    else if (x > best) high = x;
    else low = x;
  }
  return best;
}

function chooseAmong<Vars extends Variables, Action extends Level>(
  posterior: Posterior<Vars>,
  { actions, gain, motor }: DiscreteTask<Vars, Action>,
): Decision<Action> {
  if (actions.length === 0) throw new InputError("A decision needs at least one action.");
  const worth = worthOf(posterior, gain);
  const gainOf = (action: Action): number => {
    if (!motor) return worth(action);
    const noise = motorAt(motor, action) as Distribution<Level>;
    if (noise.fromNormal || noise instanceof PointMass || (noise instanceof Mixture && typeof action === "number")) {
      return averageOver(noise as Distribution, worth as (outcome: number) => number, landmarksOf(posterior));
    }
    const shares = actions.map((outcome) => Math.exp(noise.logDensity(outcome)));
    if (Math.abs(shares.reduce((sum, share) => sum + share) - 1) > 1e-6) {
      throw new InputError(`The motor noise, at action ${action}: every outcome must be one of the actions.`);
    }
    return actions.reduce((sum, outcome, i) => sum + shares[i] * worth(outcome), 0);
  };
  const gains = actions.map(gainOf);
  const best = greatest(gains.keys(), (i) => gains[i]) as number;
  return { action: actions[best], expectedGain: gains[best], gainOf, warnings: [] };
}

function chooseWithin<Vars extends Variables>(
  posterior: Posterior<Vars>,
  task: ContinuousTask<Vars>,
): Decision<number> {
  const { range, gain, motor } = task;
  if (!(range?.length === 2 && range.every(Number.isFinite) && range[0] < range[1])) {
    throw new InputError(
      `A decision needs a list of actions, or a range of two rising numbers; its range is [${range}].`,
    );
  }
  const landmarks = landmarksOf(posterior);
  const inRange = landmarks.filter((mark) => mark > range[0] && mark < range[1]);
  const tried = distinctRising([...linspace(...range, SCAN_STEPS + 1), ...inRange]);
  let gainOf = worthOf(posterior, gain);
  if (motor) {
    const worth = interpolate(gainOf, distinctRising([...range, ...landmarks]));
    gainOf = (action) => averageOver(motorAt(motor, action), worth, landmarks);
  }
  const gains = tried.map((action) => gainOf(action));
  const peaks = [...tried.keys()].filter((i) => !(gains[i - 1] >= gains[i] || gains[i + 1] > gains[i]));
  const candidates = peaks
    .sort((a, b) => gains[b] - gains[a])
    .slice(0, PEAKS_CLIMBED)
    .map((i) => climb(gainOf, tried[i - 1] ?? range[0], tried[i], tried[i + 1] ?? range[1]));
  const action = greatest(candidates, (candidate) => gainOf(candidate)) as number;
  const message = `The best action, ${formatNumber(action)}, is at the end of the range of actions. A better one may lie beyond it.`;
  const warnings = range.includes(action) ? [{ code: "action-at-edge", message }] : [];
  return { action, expectedGain: gainOf(action), gainOf, warnings };
}

/** The best action from a range or from a list, under any gain function and optional motor noise. */
export function decide<Vars extends Variables>(
  posterior: Posterior<Vars>,
  task: ContinuousTask<Vars>,
): Decision<number>;
export function decide<Vars extends Variables, const Action extends Level>(
  posterior: Posterior<Vars>,
  task: DiscreteTask<Vars, Action>,
): Decision<Action>;
export function decide<Vars extends Variables>(
  posterior: Posterior<Vars>,
  task: ContinuousTask<Vars> | DiscreteTask<Vars, Level>,
): Decision<number> | Decision<Level> {
  return "actions" in task ? chooseAmong(posterior, task) : chooseWithin(posterior, task);
}
