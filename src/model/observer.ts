import { InputError } from "../support/errors.ts";
import { type Parameter, parameterFault } from "./parameter.ts";
import type { Prediction } from "./prediction.ts";

/** A number, NaN where it is absent from a trial; or, when `levels` is given, one of those words. */
export interface StimulusField {
  unit?: string;
  description?: string;
  levels?: readonly string[];
}

export type StimulusFields = Readonly<Record<string, StimulusField>>;
export type Stimulus = Readonly<Record<string, number | string>>;
export type ParameterValues<Name extends string = string> = Readonly<Record<Name, number>>;

export type StimulusOf<Fields extends StimulusFields> = string extends keyof Fields
  ? Stimulus
  : { readonly [Name in keyof Fields]: Fields[Name] extends { levels: readonly (infer Level)[] } ? Level : number };

/** All that is needed to simulate, fit, compare and plan for a model of behaviour. */
export interface Observer<Name extends string = string, Fields extends StimulusFields = StimulusFields> {
  name: string;
  description?: string;
  stimulus: Fields;
  parameters: Readonly<Record<Name, Parameter>>;
  /** True when predictions come from simulation or have jumps, so that fitting must do without gradients. */
  rough?: boolean;
  /** Pure. Curried so that work that depends on the parameters alone is done once for all stimuli. */
  predict(parameters: ParameterValues<Name>): (stimulus: StimulusOf<Fields>) => Prediction;
  /** A quicker, rougher `predict`, good enough to tell a search where the peaks are. */
  draft?(parameters: ParameterValues<Name>): (stimulus: StimulusOf<Fields>) => Prediction;
}

/** An observer that keeps its own parameter and stimulus names, and also passes wherever any observer does. */
export type DefinedObserver<Name extends string, Fields extends StimulusFields> = Observer<Name, Fields> & Observer;

/** Checks an observer's declaration, and infers its names so that a misspelt one fails to compile. */
export function defineObserver<Name extends string, const Fields extends StimulusFields>(
  observer: Observer<Name, Fields>,
): DefinedObserver<Name, Fields> {
  if (!observer?.name || !observer.stimulus || !observer.parameters || typeof observer.predict !== "function") {
    throw new InputError("An observer needs a name, stimulus, parameters and a predict function.");
  }
  for (const [name, parameter] of Object.entries<Parameter>(observer.parameters)) {
    const fault = parameterFault(parameter);
    if (fault) throw new InputError(`Observer "${observer.name}", parameter "${name}": ${fault}.`);
  }
  return observer as DefinedObserver<Name, Fields>;
}
