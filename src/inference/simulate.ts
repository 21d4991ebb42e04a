import type { Design } from "../model/design.ts";
import type { Observer, ParameterValues, Stimulus } from "../model/observer.ts";
import { typicalValue } from "../model/parameter.ts";
import { type Prediction, probabilityOf } from "../model/prediction.ts";
import type { Condition, Factors, Trials } from "../model/trials.ts";
import type { Random } from "../numeric/random.ts";
import { unknownName } from "../support/errors.ts";
import { createLikelihood } from "./likelihood.ts";

/** A stimulus to show `count` times. */
export interface PlannedCondition {
  stimulus: Stimulus;
  factors?: Factors;
  count: number;
}

/** Draws `count` responses, pooled. */
export function drawResponses(
  prediction: Prediction,
  count: number,
  random: Random,
): Pick<Condition, "responses" | "counts"> {
  const tally = new Map<number, number>();
  if (prediction.outcomes?.length === 2) {
    const [first, second] = prediction.outcomes;
    const seconds = random.binomial(count, probabilityOf(prediction, second));
    if (seconds < count) tally.set(first, count - seconds);
    if (seconds > 0) tally.set(second, seconds);
  } else {
    for (let trial = 0; trial < count; trial++) {
      const response = prediction.sample(random);
      tally.set(response, (tally.get(response) ?? 0) + 1);
    }
  }
  return { responses: [...tally.keys()], counts: [...tally.values()] };
}

/** One simulated subject. A free parameter that `values` leaves out takes its typical value. */
export function simulateTrials(
  observer: Observer,
  values: Partial<ParameterValues>,
  plan: readonly PlannedCondition[],
  random: Random,
  design?: Design,
): Trials {
  const empty = plan.map(({ stimulus, factors = {} }) => ({ stimulus, factors, responses: [], counts: [] }));
  const { names, parameters, predictions } = createLikelihood(observer, empty, design);
  const stray = Object.keys(values).find((name) => !names.includes(name));
  if (stray !== undefined) throw unknownName("free parameter", stray, names, `Observer "${observer.name}"`);
  return predictions(names.map((name, i) => values[name] ?? typicalValue(parameters[i]))).map((prediction, i) => ({
    ...empty[i],
    ...drawResponses(prediction, plan[i].count, random),
  }));
}
