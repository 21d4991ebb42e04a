/** Checks that keep a fit honest: parameters that do nothing, and responses that a model cannot score. */

import { sum } from "d3-array";
import type { Design } from "../model/design.ts";
import type { Observer } from "../model/observer.ts";
import { fromUnit, typicalValue } from "../model/parameter.ts";
import { probabilityOf } from "../model/prediction.ts";
import type { Trials } from "../model/trials.ts";
import { createRandom } from "../numeric/random.ts";
import { formatCount, formatGroup, formatNumber } from "../support/format.ts";
import { createLikelihood, type Likelihood, LOG_IMPOSSIBLE } from "./likelihood.ts";
import { plausiblePoint, valuesAt } from "./objective.ts";

const PROBES = 6;
const PLACES = [0.03, 0.5, 0.97];
/** Changes this small, in both a probability and its log, are rounding and quadrature error. */
const NO_CHANGE = 1e-6;

function hasEffect(likelihood: Likelihood, index: number, probes: (() => [number[], Float64Array])[]): boolean {
  const moved = new Float64Array(likelihood.counts.length);
  return probes.some((probe) => {
    const [values, cells] = probe();
    return PLACES.some((place) => {
      likelihood.fillCells(values.with(index, fromUnit(likelihood.parameters[index], place)), moved, index);
      return likelihood.cellsOf[index].some((cell) => {
        const highest = Math.max(moved[cell], cells[cell]);
        const change = Math.abs(moved[cell] - cells[cell]);
        // Far in a tail, the log of a probability magnifies its rounding error.
        return change > (highest > -20 ? NO_CHANGE * Math.max(1, Math.exp(-highest) / 100) : 40);
      });
    });
  });
}

/**
 * The likelihood without the free parameters that change no prediction for these trials, such as a cue's noise when
 * that cue is never shown. Each is moved across its range at several settings of the others.
 */
export function effectiveLikelihood(
  observer: Observer,
  trials: Trials,
  design: Design = {},
): { likelihood: Likelihood; dropped: string[] } {
  const full = createLikelihood(observer, trials, design);
  const random = createRandom(1);
  const probes = Array.from({ length: PROBES }, (_, k) => {
    const values = k === 0 ? full.parameters.map(typicalValue) : valuesAt(full, plausiblePoint(full, random));
    let cells: Float64Array | undefined;
    return (): [number[], Float64Array] => {
      if (!cells) {
        cells = new Float64Array(full.counts.length);
        full.fillCells(values, cells);
      }
      return [values, cells];
    };
  });
  const idle = [...full.names.keys()].filter((index) => !hasEffect(full, index, probes));
  const fixed = Object.fromEntries(idle.map((index) => [full.names[index], typicalValue(full.parameters[index])]));
  const reduced = { ...design, parameters: { ...design.parameters, ...fixed } };
  return {
    likelihood: idle.length > 0 ? createLikelihood(observer, trials, reduced) : full,
    dropped: Object.keys(fixed),
  };
}

/** Probabilities that do not add up to 1 would give an observer an unearned lead over its rivals. */
function unnormalised(likelihood: Likelihood, values: ArrayLike<number>): { code: string; reason: string } | undefined {
  const total = likelihood
    .predictions(values)
    .map((prediction) =>
      prediction.outcomes ? sum(prediction.outcomes, (each) => probabilityOf(prediction, each)) : 1,
    )
    .find((each) => Math.abs(each - 1) > 0.01);
  if (total === undefined) return undefined;
  const reason = `its probabilities for one stimulus add up to ${formatNumber(total)}. Divide them by their sum.`;
  return { code: "not-normalised", reason };
}

/** Says which responses the observer cannot score at these values, if there are any. A fit with such has no meaning. */
export function unscorable(
  likelihood: Likelihood,
  values: ArrayLike<number>,
): { code: string; reason: string } | undefined {
  const cells = new Float64Array(likelihood.counts.length);
  likelihood.fillCells(values, cells);
  const first = cells.indexOf(LOG_IMPOSSIBLE);
  if (first < 0) return unnormalised(likelihood, values);
  const count = cells.reduce(
    (total, score, cell) => total + (score === LOG_IMPOSSIBLE ? likelihood.counts[cell] : 0),
    0,
  );
  const [index, response] = likelihood.trials.flatMap(({ responses }, k) => responses.map((each) => [k, each]))[first];
  const shown = Object.entries(likelihood.trials[index].stimulus).map(([name, value]) => [name, String(value)]);
  const prediction = likelihood.predictions(values)[index];
  const example = `${formatCount(count, "trial")}, such as the response ${response} to ${formatGroup(Object.fromEntries(shown)) || "the stimulus"}`;
  if (prediction.logProbability(response) !== Number.NEGATIVE_INFINITY) {
    const remedy = "Check that predict handles that stimulus (an empty cell is NaN) and the fixed parameters.";
    return { code: "undefined-prediction", reason: `its prediction is not a number for ${example}. ${remedy}` };
  }
  const remedy =
    prediction.outcomes?.includes(response) === false
      ? `Its responses are ${prediction.outcomes.join(", ")}: correct the data, or leave such trials out.`
      : "Allow a lapse rate above 0, or leave such trials out.";
  return { code: "impossible-response", reason: `it gives zero probability to ${example}. ${remedy}` };
}
