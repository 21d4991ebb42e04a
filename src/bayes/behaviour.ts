/** Turns a generative model into an Observer, by integrating its decisions over measurement noise. */

import { LAPSE_RATE } from "../model/lapse.ts";
import {
  type DefinedObserver,
  defineObserver,
  type Observer,
  type ParameterValues,
  type StimulusFields,
  type StimulusOf,
} from "../model/observer.ts";
import type { Parameter, Range } from "../model/parameter.ts";
import { categories, choice, estimate, type Prediction } from "../model/prediction.ts";
import { InputError } from "../support/errors.ts";
import { MOST_FINENESS, type Purpose, type Spread } from "./lattice.ts";
import type { Measurement, Model, Scene, Variables } from "./model.ts";
import type { Effort, Precision } from "./nest.ts";
import { infer, type Posterior } from "./posterior.ts";
import { fixedAt, NoisyEstimate, probabilityGreater } from "./responses.ts";
import { noisesOf, Readout, type Shown } from "./spread.ts";

/** The scene that each cue is shown. They differ in a cue-conflict stimulus. */
export type Showing<Vars extends Variables, Cue extends string> = { readonly [Name in Cue]?: Partial<Scene<Vars>> };

/** The task. `Belief` is the posterior on one trial, `Values` the parameters, and `Other` what a stimulus is compared with. */
export type Respond<Belief, Values, Other> =
  /** A continuous response within `range`, with motor noise. */
  | { estimate(posterior: Belief, parameters: Values): number; range: Range; circular?: boolean }
  /** Yes if the value exceeds a criterion (0 by default), or the value for the other interval's showing. */
  | { greater(posterior: Belief, parameters: Values): number; than?: Other }
  /** The outcome with the highest score, such as expected gain. */
  | { best(posterior: Belief, parameters: Values): readonly number[]; outcomes: readonly number[] };

export interface IdealObserverDefinition<
  Name extends string,
  Fields extends StimulusFields,
  Vars extends Variables,
  Cue extends string,
> extends Pick<Observer<Name, Fields>, "name" | "description" | "stimulus" | "parameters">,
    Precision {
  /** What the observer believes. */
  model(parameters: ParameterValues<NoInfer<Name>>): Model<Vars, Cue>;
  /** What really makes the measurements, if that differs. Only its cues are used. */
  world?(parameters: ParameterValues<NoInfer<Name>>): Pick<Model<NoInfer<Vars>, NoInfer<Cue>>, "cues">;
  /** A cue is absent if it is shown no scene, or one that holds NaN. */
  shown(stimulus: StimulusOf<Fields>): Showing<NoInfer<Vars>, NoInfer<Cue>>;
  /** Variables that the observer knows exactly on a trial, such as the viewing distance. */
  known?(stimulus: StimulusOf<Fields>): Partial<Scene<NoInfer<Vars>>>;
  respond: Respond<
    Posterior<Vars, Cue>,
    ParameterValues<Name>,
    (stimulus: StimulusOf<Fields>, parameters: ParameterValues<Name>) => number | Showing<NoInfer<Vars>, NoInfer<Cue>>
  >;
  /** Simulate this many trials for each stimulus. Needed for over three noisy cues, and for lists or categories as measurements. */
  draws?: number;
  /** Divides the spacing of the measurements that are tried, from 1 (the default) to 8. Raise it to check a result. */
  fineness?: number;
}

type Definition = IdealObserverDefinition<string, StimulusFields, Variables, string>;
type Stimulus = StimulusOf<StimulusFields>;
/** The spread of decision variable `index` for a showing. */
type Spreader = (stimulus: Stimulus, shown: Shown, purpose: Purpose, index?: number) => Spread;

const LAPSE: Parameter = { ...LAPSE_RATE, description: "Share of random responses" };
const MOST_DRAWS = 1e6;
/** Enough that a gradient's steps in motor noise and lapse rate reuse the costly part. */
const REMEMBERED = 24;

function motorSdFor([from, to]: Range): Parameter {
  const width = to - from;
  const description = "SD of the noise added to an estimate";
  return { range: [width / 1000, width / 3], plausible: [width / 100, width / 15], scale: "log", description };
}

function decisionVariable(
  { respond }: Definition,
  posterior: Posterior,
  parameters: ParameterValues,
  index: number,
): number {
  if ("estimate" in respond) return respond.estimate(posterior, parameters);
  if ("greater" in respond) return respond.greater(posterior, parameters);
  const scores = respond.best(posterior, parameters);
  if (scores.length !== respond.outcomes.length) throw new InputError("`best` must give one score for each outcome.");
  return scores[index] - Math.max(...scores.filter((_, other) => other !== index));
}

function createSpreader(definition: Definition, parameters: ParameterValues, draft: boolean): Spreader {
  const { respond, draws, name, fineness = 1 } = definition;
  const model = definition.model(parameters);
  const world = { ...model, ...definition.world?.(parameters) };
  const period = "estimate" in respond && respond.circular ? respond.range[1] - respond.range[0] : undefined;
  const effort: Effort = {
    tolerance: draft ? 0.01 : definition.tolerance,
    maxNodes: definition.maxNodes,
    tables: new Map(),
  };
  const readouts = new Map<string, Readout>();
  return (stimulus, shown, purpose, index = 0) => {
    const known = definition.known?.(stimulus);
    const valueAt = (measurements: Record<string, Measurement>): number => {
      const posterior = infer(model, measurements, effort);
      const value = decisionVariable(definition, known ? posterior.given(known) : posterior, parameters, index);
      if (Number.isFinite(value)) return value;
      throw new InputError(
        `Observer "${name}": the response rule gives ${value} for ${JSON.stringify(measurements)}. It must give a finite number.`,
      );
    };
    const key = JSON.stringify([index, known]);
    const readout = readouts.get(key) ?? new Readout(valueAt, { fineness: draft ? 1 : fineness, period, draws, draft });
    readouts.set(key, readout);
    return readout.spreadOf(noisesOf(world, shown), purpose);
  };
}

function predictResponse(
  definition: Definition,
  parameters: ParameterValues,
  spread: Spreader,
  stimulus: Stimulus,
): Prediction {
  const { respond, draws } = definition;
  const shown = definition.shown(stimulus);
  // No response is impossible merely because the simulation never drew it.
  const lapse = Math.max(parameters.lapse, draws ? 1 / draws : 0);
  if ("estimate" in respond) {
    const { motorSd } = parameters;
    const noisy = new NoisyEstimate(
      spread(stimulus, shown, { blur: motorSd }),
      motorSd,
      respond.circular ? respond.range : undefined,
    );
    return estimate(noisy, { lapse, lapseRange: respond.range });
  }
  const exceeds = (criterion: number, index = 0): number =>
    probabilityGreater(spread(stimulus, shown, { blur: 0, criterion }, index), fixedAt(criterion));
  if ("best" in respond) {
    const shares = respond.outcomes.map((_, index) => exceeds(0, index));
    const total = shares.reduce((sum, share) => sum + share);
    return categories(
      respond.outcomes,
      shares.map((share) => share / total),
      { lapse },
    );
  }
  const other = respond.than ? respond.than(stimulus, parameters) : 0;
  if (typeof other === "number") return choice(Number.isNaN(other) ? other : exceeds(other), { lapse });
  return choice(probabilityGreater(spread(stimulus, shown, { blur: 0 }), spread(stimulus, other, { blur: 0 })), {
    lapse,
  });
}

/** A `draft` skips refinement: a few times quicker, and close enough to tell a search where the peaks are. */
function createPredictor(definition: Definition, draft: boolean): Observer["predict"] {
  const spreaders = new Map<string, Spreader>();
  const names = Object.keys(definition.parameters ?? {});
  return (parameters) => {
    const key = names.map((name) => parameters[name]).join();
    const spread = spreaders.get(key) ?? createSpreader(definition, parameters, draft);
    spreaders.delete(key);
    spreaders.set(key, spread);
    if (spreaders.size > REMEMBERED) spreaders.delete(spreaders.keys().next().value as string);
    return (stimulus) => predictResponse(definition, parameters, spread, stimulus);
  };
}

function checkDefinition({ name, model, shown, respond, draws = 1, fineness = 1 }: Definition): void {
  const kind = ["estimate", "greater", "best"].filter((key) => key in (respond ?? {}));
  let fault: string | undefined;
  if (typeof model !== "function" || typeof shown !== "function") fault = "`model` and `shown` must be functions";
  else if (kind.length !== 1) fault = "`respond` needs exactly one of `estimate`, `greater` and `best`";
  else if ("estimate" in respond && !(respond.range?.[0] < respond.range?.[1]))
    fault = "an estimate needs a rising `range`";
  else if ("best" in respond && !(respond.outcomes?.length > 1)) fault = "`best` needs two or more `outcomes`";
  else if (!(Number.isInteger(draws) && draws >= 1 && draws <= MOST_DRAWS))
    fault = `\`draws\` must be a whole number from 1 to ${MOST_DRAWS}`;
  else if (!(fineness >= 1 && fineness <= MOST_FINENESS)) fault = `\`fineness\` must be from 1 to ${MOST_FINENESS}`;
  if (fault) throw new InputError(`Observer "${name}": ${fault}.`);
}

/**
 * An observer that sees noisy measurements, infers the scene and responds, ready to simulate and fit.
 * It gains the parameter `lapse`, and `motorSd` if it gives estimates; declare either to change its range.
 */
export function idealObserver<
  Name extends string,
  const Fields extends StimulusFields,
  Vars extends Variables,
  Cue extends string,
>(typed: IdealObserverDefinition<Name, Fields, Vars, Cue>): DefinedObserver<Name | "lapse" | "motorSd", Fields> {
  const definition = typed as unknown as Definition;
  checkDefinition(definition);
  const { name, description, stimulus, parameters: own = {}, respond, draws } = definition;
  const added = "estimate" in respond ? { motorSd: motorSdFor(respond.range), lapse: LAPSE } : { lapse: LAPSE };
  const observer = defineObserver({
    name,
    description,
    stimulus,
    parameters: { ...own, ...added, ...own } as Record<string, Parameter>,
    rough: draws !== undefined,
    predict: createPredictor(definition, false),
    draft: draws === undefined ? createPredictor(definition, true) : undefined,
  });
  return observer as unknown as DefinedObserver<Name | "lapse" | "motorSd", Fields>;
}
