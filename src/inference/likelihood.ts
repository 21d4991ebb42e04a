import { type Design, overrideFor, type Product, resolveTerm } from "../model/design.ts";
import type { Observer, ParameterValues } from "../model/observer.ts";
import { type Parameter, parameterFault } from "../model/parameter.ts";
import type { Prediction } from "../model/prediction.ts";
import type { Condition, Trials } from "../model/trials.ts";
import { dot } from "../numeric/elementary.ts";
import { InputError } from "../support/errors.ts";

/** An observer, a design and one subject's trials, as a function of the free parameters in the order of `names`. */
export interface Likelihood {
  observer: Observer;
  trials: Trials;
  design: Design;
  names: string[];
  parameters: Parameter[];
  /** Trials in each cell, a cell being one response to one condition. */
  counts: Float64Array;
  /** The cells that each free parameter can change. */
  cellsOf: Int32Array[];
  /** Writes each cell's log probability; given `only`, just the cells of that free parameter. */
  fillCells(values: ArrayLike<number>, cells: Float64Array, only?: number): void;
  /** Summed over trials, with no binomial coefficients. */
  logLikelihood(values: ArrayLike<number>): number;
  /** One prediction for each condition of `trials`. */
  predictions(values: ArrayLike<number>): Prediction[];
  /** The first values seen at which a prediction was NaN. A search avoids them, so it may miss a peak there. */
  undefinedAt(): number[] | undefined;
}

/** Conditions whose parameters resolve alike, and so share one call of `predict`. */
interface Block {
  terms: { name: string; constant: number; free: number[] }[];
  conditions: number[];
}

/** The score of an impossible response: below the log of any double, yet finite, so that a search can leave it. */
export const LOG_IMPOSSIBLE = -750;

function declare(design: Design, name: string, inherited: Parameter): Parameter {
  const override = overrideFor(design, name) as Partial<Parameter> | undefined;
  const parameter = { ...inherited, ...override };
  const fault = parameterFault(parameter);
  if (fault) throw new InputError(`Parameter "${name}": ${fault}.`);
  return parameter;
}

function groupIntoBlocks(
  observer: Observer,
  trials: Trials,
  design: Design,
): { blocks: Block[]; free: Map<string, Parameter> } {
  const free = new Map<string, Parameter>();
  const indices = new Map<string, number>();
  const indexOf = (freeName: string, inherited: Parameter): number => {
    if (!free.has(freeName)) {
      indices.set(freeName, free.size);
      free.set(freeName, declare(design, freeName, inherited));
    }
    return indices.get(freeName) as number;
  };
  const toTerm = (name: string, { constant, names }: Product): Block["terms"][number] => ({
    name,
    constant,
    free: names.map((freeName) => indexOf(freeName, observer.parameters[name])),
  });
  const byFactors = new Map<string, Block>();
  const byTerms = new Map<string, Block>();
  for (const [index, { factors }] of trials.entries()) {
    const factorKey = JSON.stringify(factors);
    let block = byFactors.get(factorKey);
    if (!block) {
      const terms = Object.keys(observer.parameters).map((name) => toTerm(name, resolveTerm(design, name, factors)));
      const termKey = JSON.stringify(terms);
      block = byTerms.get(termKey) ?? { terms, conditions: [] };
      byTerms.set(termKey, block);
      byFactors.set(factorKey, block);
    }
    block.conditions.push(index);
  }
  return { blocks: [...byTerms.values()], free };
}

function valuesIn({ terms }: Block, values: ArrayLike<number>): ParameterValues {
  const bound: Record<string, number> = {};
  for (const { name, constant, free } of terms) {
    let value = constant;
    for (const index of free) value *= values[index];
    bound[name] = value;
  }
  return bound;
}

export function createLikelihood(observer: Observer, trials: Trials, design: Design = {}): Likelihood {
  const { blocks, free } = groupIntoBlocks(observer, trials, design);
  const firstCell = new Int32Array(trials.length + 1);
  for (const [index, { responses }] of trials.entries()) firstCell[index + 1] = firstCell[index] + responses.length;
  const counts = Float64Array.from(trials.flatMap((condition: Condition) => condition.counts));
  const names = [...free.keys()];
  const blocksOf = names.map((_, index) =>
    blocks.filter(({ terms }) => terms.some((term) => term.free.includes(index))),
  );
  const cellsIn = ({ conditions }: Block): number[] =>
    conditions.flatMap((index) => trials[index].responses.map((_, k) => firstCell[index] + k));

  let undefinedAt: number[] | undefined;
  const fillCells = (values: ArrayLike<number>, cells: Float64Array, only?: number): void => {
    for (const block of only === undefined ? blocks : blocksOf[only]) {
      const predict = observer.predict(valuesIn(block, values));
      for (const index of block.conditions) {
        const { stimulus, responses } = trials[index];
        if (responses.length === 0) continue;
        const prediction = predict(stimulus);
        for (let k = 0; k < responses.length; k++) {
          const logProbability = prediction.logProbability(responses[k]);
          cells[firstCell[index] + k] = Number.isFinite(logProbability) ? logProbability : LOG_IMPOSSIBLE;
          if (!(logProbability < Number.POSITIVE_INFINITY)) undefinedAt ??= Array.from(values);
        }
      }
    }
  };
  const scratch = new Float64Array(counts.length);
  return {
    observer,
    trials,
    design,
    names,
    parameters: [...free.values()],
    counts,
    cellsOf: blocksOf.map((affected) => Int32Array.from(affected.flatMap(cellsIn))),
    fillCells,
    undefinedAt: () => undefinedAt,
    logLikelihood(values) {
      fillCells(values, scratch);
      return dot(counts, scratch);
    },
    predictions(values) {
      const predictions = new Array<Prediction>(trials.length);
      for (const block of blocks) {
        const predict = observer.predict(valuesIn(block, values));
        for (const index of block.conditions) predictions[index] = predict(trials[index].stimulus);
      }
      return predictions;
    },
  };
}
