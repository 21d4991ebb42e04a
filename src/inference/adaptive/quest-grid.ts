import * as z from "zod";
import type { Observer, Stimulus } from "../../model/observer.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { type Axes, nodeCount, nodeReader } from "./grid.ts";
import { axisOf, checked } from "./state.ts";

/** A number or one of the field's levels. NaN, which JSON turns into null, marks a field as absent. */
type FieldValue = number | string | null;
export type SavedStimulus = Readonly<Record<string, FieldValue>>;

export interface QuestSettings {
  /** Values of each stimulus field, to be crossed, with a bare value for a constant field; or a list of whole stimuli. */
  stimuli: Readonly<Record<string, FieldValue | readonly FieldValue[]>> | readonly SavedStimulus[];
  /** For each of the observer's parameters: a list of values to choose among, or a number that fixes it. */
  parameters: Readonly<Record<string, number | readonly number[]>>;
  /** Relative prior weights of a parameter's values. Equal by default. */
  prior?: Readonly<Record<string, readonly number[]>>;
}

export interface QuestGrid {
  /** A copy that JSON can hold. */
  settings: QuestSettings;
  stimuli: Stimulus[];
  /** A fixed parameter has one value. */
  axes: Axes;
}

const MOST_NODES = 2_000_000;
const MOST_STIMULI = 100_000;

const PLACE = "QUEST+";
const fieldValue = z.union([z.number(), z.string(), z.null(), z.nan().transform(() => null)]);
const stimulusSchema = z.record(z.string(), fieldValue);
const fieldAxis = axisOf(fieldValue, "give a constant field as a bare value");
const parameterAxis = axisOf(z.number(), "fix a parameter with a bare number");
const stimulusList = z.array(stimulusSchema).min(2, "a list needs at least two stimuli");
const settingsSchema = z.strictObject({
  stimuli: z.union([z.array(z.unknown()), z.looseObject({})], "expected values for each field, or a list of stimuli"),
  parameters: z.looseObject({}),
  prior: z.record(z.string(), z.array(z.number().min(0))).optional(),
});

function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

function checkNames(kind: string, given: object, declared: object): void {
  const known = Object.keys(declared);
  const stray = Object.keys(given).find((name) => !known.includes(name));
  if (stray !== undefined) throw unknownName(kind, stray, known, PLACE);
  const missing = known.find((name) => !Object.hasOwn(given, name));
  if (missing !== undefined) throw new InputError(`${PLACE}: the ${kind} "${missing}" has no value. Give it one.`);
}

/** A stimulus as the observer takes it, with its fields in the declared order. */
export function readStimulus(observer: Observer, given: SavedStimulus): Stimulus {
  checkNames("stimulus field", given ?? {}, observer.stimulus);
  return mapValues(observer.stimulus, ({ levels }, name) => {
    const value = given[name];
    if (levels) {
      if (levels.includes(value as string)) return value as string;
      throw unknownName("level", String(value), levels, `${PLACE}, stimulus field "${name}"`);
    }
    if (value === null || Number.isNaN(value)) return Number.NaN;
    return checked(z.number(), value, `${PLACE}, stimulus field "${name}"`);
  });
}

export function saveStimulus(stimulus: Stimulus): SavedStimulus {
  return mapValues(stimulus, (value) => (Number.isNaN(value) ? null : value));
}

/** Refuses a grid with more than `most` of something, before any of it is made. */
export function checkSize(count: number, most: number, noun: string, makeUp: string): void {
  if (count <= most) return;
  throw new InputError(
    `${PLACE}: ${makeUp} make ${formatCount(count, noun)}, past the limit of ${formatCount(most, noun)}. Use fewer values.`,
  );
}

const describeAxes = (axes: Axes<unknown>): string =>
  Object.entries(axes)
    .map(([name, values]) => `${values.length} ${name}`)
    .join(" x ");

/** Checks each entry as a list or as a bare value, so that the message says which it fails as. */
function readEntries<Value>(
  given: Record<string, unknown>,
  place: string,
  single: z.ZodType<Value>,
  list: z.ZodType<Value[]>,
): Record<string, Value | Value[]> {
  return mapValues(given, (value, name) =>
    Array.isArray(value) || ArrayBuffer.isView(value)
      ? checked(list, Array.from(value as unknown[]), `${PLACE}, ${place}.${name}`)
      : checked(single, value, `${PLACE}, ${place}.${name}`),
  );
}

const asAxes = <Value>(entries: Record<string, Value | Value[]>): Axes<Value> =>
  mapValues(entries, (value) => (Array.isArray(value) ? value : [value]));

function readStimuli(given: unknown[] | Record<string, unknown>): [QuestSettings["stimuli"], SavedStimulus[]] {
  if (Array.isArray(given)) {
    checkSize(given.length, MOST_STIMULI, "candidate", "the listed stimuli");
    const list = checked(stimulusList, given, `${PLACE}, stimuli`);
    return [list, list];
  }
  const fields = readEntries(given, "stimuli", fieldValue, fieldAxis);
  const axes = asAxes(fields);
  checkSize(nodeCount(axes), MOST_STIMULI, "candidate", describeAxes(axes));
  const read = nodeReader(axes);
  return [fields, Array.from({ length: nodeCount(axes) }, (_, node) => read(node))];
}

function checkParameters(observer: Observer, axes: Axes, prior: Axes = {}): void {
  checkNames("parameter", axes, observer.parameters);
  checkSize(nodeCount(axes), MOST_NODES, "node", describeAxes(axes));
  if (nodeCount(axes) === 1) throw new InputError(`${PLACE}: every parameter is fixed. List values for at least one.`);
  for (const [name, values] of Object.entries(axes)) {
    const [lowest, highest] = observer.parameters[name].range;
    const outside = values.find((value) => value < lowest || value > highest);
    if (outside === undefined) continue;
    throw new InputError(
      `${PLACE}, parameters.${name}: ${outside} is outside the observer's range, ${lowest} to ${highest}. Change the values or the range.`,
    );
  }
  for (const [name, weights] of Object.entries(prior)) {
    if (!Object.hasOwn(axes, name)) throw unknownName("parameter", name, Object.keys(axes), `${PLACE}, prior`);
    if (weights.length === axes[name].length && weights.filter((weight) => weight > 0).length > 1) continue;
    throw new InputError(
      `${PLACE}, prior.${name}: give one weight for each of its ${axes[name].length} values, at least two of them above 0.`,
    );
  }
}

/** Checks everything about the grids that needs no prediction. */
export function readQuestGrid(observer: Observer, given: QuestSettings): QuestGrid {
  const { prior, ...unread } = checked(settingsSchema, given, PLACE);
  const [saved, listed] = readStimuli(unread.stimuli);
  const stimuli = listed.map((stimulus) => readStimulus(observer, stimulus));
  if (new Set(stimuli.map((stimulus) => JSON.stringify(stimulus))).size < 2) {
    throw new InputError(`${PLACE}: there is only one stimulus to choose from. List at least two values of a field.`);
  }
  const parameters = readEntries(unread.parameters, "parameters", z.number(), parameterAxis);
  const axes = asAxes(parameters);
  checkParameters(observer, axes, prior);
  return { settings: { stimuli: saved, parameters, ...(prior && { prior }) }, stimuli, axes };
}
