import { maxIndex } from "d3-array";
import type { DefinedObserver, Observer, Stimulus, StimulusFields, StimulusOf } from "../../model/observer.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Estimate, Warning } from "../../support/result.ts";
import { type Axes, marginalOf, nodeReader, priorWeights, reweigh, summariseMarginal } from "./grid.ts";
import { type QuestSettings, readQuestGrid, readStimulus, type SavedStimulus, saveStimulus } from "./quest-grid.ts";
import { createQuestSearch } from "./quest-search.ts";
import { createQuestTable } from "./quest-table.ts";
import { openState, type SavedState, STATE_VERSION } from "./state.ts";

export interface QuestTrial {
  stimulus: SavedStimulus;
  response: number;
}

export interface QuestState extends SavedState<"quest-plus", QuestSettings, QuestTrial> {
  observer: string;
  /** Log probability of the responses so far. A replay that gives another value has a different observer. */
  logEvidence: number;
}

export interface QuestResult {
  /** The posterior mean and 95% interval of each parameter that is not fixed. */
  parameters: Record<string, Estimate>;
  /** The most probable node. */
  mode: Record<string, number>;
  /** Of the posterior, in bits. */
  entropy: number;
  warnings: Warning[];
}

export interface QuestPlus<Shown = Stimulus> {
  /** The stimulus whose response is expected to say most. It stays the same until a response is recorded. */
  next(): Shown;
  /** Takes in a response. The stimulus is the one really shown, which need not be on the grid. */
  record(stimulus: Stimulus, response: number | boolean): void;
  readonly trialCount: number;
  result(): QuestResult;
  /** The probability of each node, with the parameters in the order of the settings and the last changing fastest. */
  posterior(): Float64Array;
  /** The probability of each value of one parameter. */
  marginal(name: string): number[];
  toJSON(): QuestState;
}

/** A trial that yields less than this, in nats, would need a million like it to be of use. */
const LEAST_INFORMATION = 1e-6;

/** The estimate is pulled inwards when much of the posterior presses on an end of the grid that is not a true bound. */
function edgeWarnings(observer: Observer, name: string, values: readonly number[], marginal: number[]): Warning[] {
  const peak = maxIndex(marginal);
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  const presses = (end: number): boolean =>
    !observer.parameters[name].range.includes(values[end]) && marginal[end] > 0.5 * marginal[peak];
  const end = [order[0], order[order.length - 1]].find(presses);
  if (end === undefined) return [];
  const message = `The data do not rule out values of ${name} beyond ${values[end]}, where its grid ends, so its estimate depends on the grid. Widen the grid or run more trials.`;
  return [{ code: "grid-edge", message }];
}

function summarise(observer: Observer, axes: Axes, weights: Float64Array): QuestResult {
  const free = Object.keys(axes).filter((name) => axes[name].length > 1);
  const marginals = free.map((name) => marginalOf(axes, name, weights));
  return {
    parameters: Object.fromEntries(free.map((name, i) => [name, summariseMarginal(axes[name], marginals[i])])),
    mode: nodeReader(axes)(maxIndex(weights)),
    entropy: weights.reduce((total, weight) => (weight > 0 ? total - weight * Math.log2(weight) : total), 0),
    warnings: free.flatMap((name, i) => edgeWarnings(observer, name, axes[name], marginals[i])),
  };
}

function checkResponse(given: unknown, outcomes: readonly number[]): number {
  const response = typeof given === "boolean" ? Number(given) : (given as number);
  if (outcomes.includes(response)) return response;
  const shown = typeof given === "string" ? `"${given}"` : String(given);
  throw new InputError(
    `QUEST+: the response must be one of ${outcomes.join(", ")}, but is ${shown}. Do not record a missed trial.`,
  );
}

/** QUEST+ (Watson 2017): each trial takes the stimulus that minimises the expected entropy of the posterior. */
export function createQuestPlus<Name extends string, Fields extends StimulusFields>(
  observer: DefinedObserver<Name, Fields>,
  given: QuestSettings,
): QuestPlus<StimulusOf<Fields>> {
  const grid = readQuestGrid(observer, given);
  const { settings, stimuli, axes } = grid;
  const table = createQuestTable(observer, grid);
  const weights = priorWeights(axes, settings.prior);
  const trials: QuestTrial[] = [];
  let logEvidence = 0;
  const search = createQuestSearch(stimuli.length, (stimulus) => table.information(stimulus, weights));
  if (search.best().nats < LEAST_INFORMATION) {
    throw new InputError(
      "QUEST+: no stimulus tells the parameter values apart. Check that both grids use the same units and overlap.",
    );
  }
  return {
    next: () => ({ ...stimuli[search.best().index] }) as StimulusOf<Fields>,
    record(shown, answer) {
      const stimulus = readStimulus(observer, shown);
      const response = checkResponse(answer, table.outcomesOf(stimulus));
      const likelihood = table.likelihood(stimulus, response);
      const evidence = reweigh(weights, likelihood);
      search.update(likelihood, evidence);
      logEvidence += Math.log(evidence);
      trials.push({ stimulus: saveStimulus(stimulus), response });
    },
    get trialCount() {
      return trials.length;
    },
    result: () => summarise(observer, axes, weights),
    posterior: () => weights.slice(),
    marginal(name) {
      if (!Object.hasOwn(axes, name)) throw unknownName("parameter", name, Object.keys(axes));
      return marginalOf(axes, name, weights);
    },
    toJSON: () => ({
      procedure: "quest-plus",
      version: STATE_VERSION,
      observer: observer.name,
      ...structuredClone({ settings, trials }),
      logEvidence,
    }),
  };
}

/** Carries on from `JSON.stringify(quest)`. JSON cannot hold an observer, so the same one must be passed again. */
export function resumeQuestPlus<Name extends string, Fields extends StimulusFields>(
  observer: DefinedObserver<Name, Fields>,
  saved: QuestState | string,
): QuestPlus<StimulusOf<Fields>> {
  const state = openState(saved, "quest-plus");
  const changed = `Saved state: it was made with an observer "${state.observer}" that differs from this "${observer.name}". Pass the same observer, with the same options.`;
  if (state.observer !== observer.name) throw new InputError(changed);
  const quest = createQuestPlus<Name, Fields>(observer, state.settings);
  for (const { stimulus, response } of state.trials) quest.record(stimulus as Stimulus, response);
  if (!(Math.abs(quest.toJSON().logEvidence - state.logEvidence) < 1e-6)) throw new InputError(changed);
  return quest;
}
