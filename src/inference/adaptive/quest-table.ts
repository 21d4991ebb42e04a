import type { Observer, Stimulus } from "../../model/observer.ts";
import { probabilityOf } from "../../model/prediction.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount, formatGroup } from "../../support/format.ts";
import { expectation, nodeCount, nodeReader } from "./grid.ts";
import { checkSize, type QuestGrid } from "./quest-grid.ts";

/** What the observer predicts for every stimulus at every node, computed once. */
export interface QuestTable {
  /** The mutual information, in nats, between the parameters and the response to the stimulus with this number. */
  information(stimulus: number, weights: Float64Array): number;
  /** The responses that a stimulus can draw. */
  outcomesOf(stimulus: Stimulus): readonly number[];
  /** The probability of a response at every node, for any stimulus. Read it before the next call, and do not change it. */
  likelihood(stimulus: Stimulus, response: number): Float64Array;
}

/** 8 bytes each: 800 MB, which a browser tab can still hold. */
const MOST_ENTRIES = 100_000_000;
/** A probability found by subtraction has too few digits below this, and is asked of the observer again. */
const LEAST_REMAINDER = 1e-6;
const SUM_TOLERANCE = 1e-6;

const surprise = (probability: number): number => (probability > 0 ? -probability * Math.log(probability) : 0);

/**
 * A stimulus with K outcomes has K columns, each with a value for every node: the entropy of the response, then the
 * probabilities of all outcomes but the first.
 */
function tabulate(observer: Observer, { stimuli, axes }: QuestGrid, outcomes: (readonly number[])[]): Float64Array[][] {
  const nodes = nodeCount(axes);
  const width = outcomes.reduce((total, { length }) => total + length, 0);
  const makeUp = `${formatCount(nodes, "node")} x ${formatCount(stimuli.length, "stimulus", "stimuli")} x their outcomes`;
  checkSize(nodes * width, MOST_ENTRIES, "prediction", makeUp);
  const table = outcomes.map((responses) => responses.map(() => new Float64Array(nodes)));
  const parametersAt = nodeReader(axes);
  for (let node = 0; node < nodes; node++) {
    const predict = observer.predict(parametersAt(node));
    for (let s = 0; s < stimuli.length; s++) {
      const prediction = predict(stimuli[s]);
      const columns = table[s];
      let total = 0;
      let entropy = 0;
      for (let k = 0; k < columns.length; k++) {
        const logProbability = prediction.logProbability(outcomes[s][k]);
        const probability = Math.exp(logProbability);
        if (probability > 0) entropy -= probability * logProbability;
        total += probability;
        columns[k][node] = probability;
      }
      if (!(Math.abs(total - 1) < SUM_TOLERANCE)) {
        throw new InputError(
          `QUEST+: the probabilities that "${observer.name}" gives for ${formatGroup(stimuli[s])} at ${formatGroup(parametersAt(node))} sum to ${total}, not 1. Keep the grids where the observer is defined.`,
        );
      }
      columns[0][node] = entropy;
    }
  }
  return table;
}

/** The entropy of the predicted response, less the part that would remain if the parameters were known. */
function informationFrom([entropies, ...probabilities]: Float64Array[], weights: Float64Array): number {
  let [remainder, entropy] = [1, 0];
  for (const column of probabilities) {
    const probability = expectation(weights, column);
    remainder -= probability;
    entropy += surprise(probability);
  }
  return entropy + surprise(remainder) - expectation(weights, entropies);
}

function subtract(from: Float64Array, values: Float64Array): void {
  for (let node = 0; node < from.length; node++) from[node] -= values[node];
}

export function createQuestTable(observer: Observer, grid: QuestGrid): QuestTable {
  const parametersAt = nodeReader(grid.axes);
  const predictFirst = observer.predict(parametersAt(0));
  const outcomesOf = (stimulus: Stimulus): readonly number[] => {
    const { outcomes } = predictFirst(stimulus);
    if (outcomes) return outcomes;
    throw new InputError(
      `QUEST+ needs a finite set of responses, but "${observer.name}" gives a continuous one. Bin it with categories().`,
    );
  };
  const table = tabulate(observer, grid, grid.stimuli.map(outcomesOf));
  const columnsOf = new Map(grid.stimuli.map((stimulus, s) => [JSON.stringify(stimulus), table[s]]));
  const scratch = new Float64Array(nodeCount(grid.axes));
  const ask = (node: number, stimulus: Stimulus, response: number): number => {
    const probability = probabilityOf(observer.predict(parametersAt(node))(stimulus), response);
    if (!Number.isNaN(probability)) return probability;
    throw new InputError(`QUEST+: "${observer.name}" gives no probability for ${formatGroup(stimulus)}. Check it.`);
  };
  return {
    outcomesOf,
    information: (stimulus, weights) => informationFrom(table[stimulus], weights),
    likelihood(stimulus, response) {
      const columns = columnsOf.get(JSON.stringify(stimulus));
      const outcome = outcomesOf(stimulus).indexOf(response);
      if (columns && outcome > 0) return columns[outcome];
      scratch.fill(columns ? 1 : 0);
      for (const column of columns?.slice(1) ?? []) subtract(scratch, column);
      for (let node = 0; node < scratch.length; node++) {
        if (scratch[node] < LEAST_REMAINDER) scratch[node] = ask(node, stimulus, response);
      }
      return scratch;
    },
  };
}
