import { createLikelihood } from "../../inference/likelihood.ts";
import { drawResponses } from "../../inference/simulate.ts";
import type { Observer } from "../../model/observer.ts";
import type { Prediction } from "../../model/prediction.ts";
import type { Trials } from "../../model/trials.ts";
import type { Random } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import { formatGroup, formatNumber } from "../../support/format.ts";
import type { Model } from "../fit/models.ts";
import type { SubjectDesign } from "./designs.ts";
import { drawParameters, type Population } from "./population.ts";

/** One simulated subject, before they answer. */
export interface Respondent {
  model: Model;
  population: Population;
  conditions: SubjectDesign["conditions"];
  fitted?: Map<string, number>;
}

export const withoutResponses = (conditions: SubjectDesign["conditions"]): Trials =>
  conditions.map(({ stimulus, factors }) => ({ stimulus, factors, responses: [], counts: [] }));

/** A NaN would otherwise be sampled as a steady "no". */
function isSound(prediction: Prediction | undefined, random: Random): boolean {
  if (typeof prediction?.sample !== "function") return false;
  if (!prediction.outcomes) return Number.isFinite(prediction.sample(random));
  return prediction.outcomes.every((outcome) => !Number.isNaN(prediction.logProbability(outcome)));
}

/** Draws a subject's parameters, and gives their distribution of responses in each condition. */
export function drawRespondent(
  { model, population, conditions, fitted }: Respondent,
  observer: Observer,
  random: Random,
): { parameters: Record<string, number>; predictions: Prediction[] } {
  const likelihood = createLikelihood(observer, withoutResponses(conditions), model.design);
  const values = drawParameters(likelihood, population, fitted, random);
  const parameters = Object.fromEntries(likelihood.names.map((name, i) => [name, values[i]]));
  const list = (record: Readonly<Record<string, number | string>>): string =>
    formatGroup(
      Object.fromEntries(
        Object.entries(record).map(([name, value]) => [
          name,
          typeof value === "number" && !Number.isNaN(value) ? formatNumber(value) : String(value),
        ]),
      ),
    );
  let predictions: Prediction[];
  try {
    predictions = likelihood.predictions(values);
  } catch (error) {
    throw new InputError(`Observer "${model.name}" failed at ${list(parameters)}: ${(error as Error).message}`);
  }
  const bad = predictions.findIndex((prediction) => !isSound(prediction, random));
  if (bad < 0) return { parameters, predictions };
  throw new InputError(
    `Observer "${model.name}" gives no prediction for ${list(conditions[bad].stimulus)} at ${list(parameters)}. Check that predict returns choice(…), categories(…) or normalEstimate(…) of numbers; an absent stimulus is NaN.`,
  );
}

export function drawTrials(conditions: SubjectDesign["conditions"], predictions: Prediction[], random: Random): Trials {
  return conditions.flatMap(({ stimulus, factors, count }, i) =>
    count > 0 ? { stimulus, factors, ...drawResponses(predictions[i], count, random) } : [],
  );
}
