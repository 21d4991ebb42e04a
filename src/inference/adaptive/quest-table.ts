import type { Observer, Stimulus } from "../../model/observer.ts";
import { probabilityOf } from "../../model/prediction.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { nodeCount, nodeReader } from "./grid.ts";
import { checkSize, type QuestGrid } from "./quest-grid.ts";
import { sumRows } from "./sum-rows.ts";

/** What the observer predicts for every stimulus at every node, computed once. */
export interface QuestTable {
  /** The mutual information, in nats, between the parameters and the response to each stimulus. */
  information(weights: Float64Array): Float64Array;
  /** The responses that a stimulus can draw. */
  outcomesOf(stimulus: Stimulus): readonly number[];
  /** The probability of a response at every node, for any stimulus. The next call overwrites the array. */
  likelihood(stimulus: Stimulus, response: number): Float64Array;
}

/** 8 bytes each: 800 MB, which a browser tab can still hold. */
const MOST_ENTRIES = 100_000_000;
/** Posterior mass that a choice may ignore: about the rounding error of the sums. */
const NEGLIGIBLE = 1e-14;
/** A probability found by subtraction has too few digits below this, and is asked of the observer again. */
const LEAST_REMAINDER = 1e-6;
const SUM_TOLERANCE = 1e-6;

const surprise = (probability: number): number => (probability > 0 ? -probability * Math.log(probability) : 0);

const describe = (values: Stimulus): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

/**
 * A row for each node. A stimulus with K outcomes takes K places in it, from its `start`: the entropy of the response,
 * then the probabilities of all outcomes but the first.
 */
function tabulate(observer: Observer, { stimuli, axes }: QuestGrid, outcomes: (readonly number[])[]): Float64Array {
  const nodes = nodeCount(axes);
  const width = outcomes.reduce((total, { length }) => total + length, 0);
  const makeUp = `${formatCount(nodes, "node")} x ${formatCount(stimuli.length, "stimulus", "stimuli")} x their outcomes`;
  checkSize(nodes * width, MOST_ENTRIES, "prediction", makeUp);
  const table = new Float64Array(nodes * width);
  const parametersAt = nodeReader(axes);
  for (let node = 0, at = 0; node < nodes; node++) {
    const predict = observer.predict(parametersAt(node));
    for (let s = 0; s < stimuli.length; s++) {
      const prediction = predict(stimuli[s]);
      const responses = outcomes[s];
      let total = 0;
      let entropy = 0;
      for (let k = 0; k < responses.length; k++) {
        const logProbability = prediction.logProbability(responses[k]);
        const probability = Math.exp(logProbability);
        if (probability > 0) entropy -= probability * logProbability;
        total += probability;
        table[at + k] = probability;
      }
      if (!(Math.abs(total - 1) < SUM_TOLERANCE)) {
        throw new InputError(
          `QUEST+: the probabilities that "${observer.name}" gives for ${describe(stimuli[s])} at ${describe(parametersAt(node))} sum to ${total}, not 1. Keep the grids where the observer is defined.`,
        );
      }
      table[at] = entropy;
      at += responses.length;
    }
  }
  return table;
}

function informationFrom(means: Float64Array, start: number, outcomes: number): number {
  let [remainder, entropy] = [1, 0];
  for (let k = 1; k < outcomes; k++) {
    remainder -= means[start + k];
    entropy += surprise(means[start + k]);
  }
  return entropy + surprise(remainder) - means[start];
}

/** NaN marks the nodes where the table is not precise enough. */
function copyColumn(table: Float64Array, start: number, outcomes: number, outcome: number, column: Float64Array): void {
  const width = table.length / column.length;
  for (let node = 0, at = start; node < column.length; node++, at += width) {
    if (outcome > 0) column[node] = table[at + outcome];
    else {
      let remainder = 1;
      for (let k = 1; k < outcomes; k++) remainder -= table[at + k];
      column[node] = remainder < LEAST_REMAINDER ? Number.NaN : remainder;
    }
  }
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
  const outcomes = grid.stimuli.map(outcomesOf);
  const table = tabulate(observer, grid, outcomes);
  const starts = [0];
  for (const [s, { length }] of outcomes.entries()) starts.push(starts[s] + length);
  const places = new Map(grid.stimuli.map((stimulus, s) => [JSON.stringify(stimulus), s]));
  const column = new Float64Array(nodeCount(grid.axes));
  return {
    outcomesOf,
    information(weights) {
      const means = sumRows(table, weights, NEGLIGIBLE);
      return Float64Array.from(outcomes, ({ length }, s) => informationFrom(means, starts[s], length));
    },
    likelihood(stimulus, response) {
      const s = places.get(JSON.stringify(stimulus));
      if (s === undefined) column.fill(Number.NaN);
      else copyColumn(table, starts[s], outcomes[s].length, outcomes[s].indexOf(response), column);
      for (let node = 0; node < column.length; node++) {
        if (!Number.isNaN(column[node])) continue;
        column[node] = probabilityOf(observer.predict(parametersAt(node))(stimulus), response);
        if (Number.isNaN(column[node]))
          throw new InputError(`QUEST+: "${observer.name}" gives no probability for ${describe(stimulus)}. Check it.`);
      }
      return column;
    },
  };
}
