import { csvText } from "../../figures/csv.ts";
import { type Prediction, probabilityOf } from "../../model/prediction.ts";
import type { Condition, Trials } from "../../model/trials.ts";
import type { Random } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import { repeatedName } from "../../support/lists.ts";
import type { SubjectDesign } from "./designs.ts";
import type { Setup } from "./setup.ts";

/** The column that marks every row as simulated. It holds the model's name. */
const LABEL_COLUMN = "simulated";
/** Enough that rounding a continuous response changes no fit. */
const DIGITS = 9;

/** The subject, the design's columns, the responses, and the label. */
export function headerOf({ study, columns, responses }: Setup): string[] {
  const header = [study.subject ?? "subject", ...columns, ...new Set(responses.map(({ name }) => name)), LABEL_COLUMN];
  const repeated = repeatedName(header);
  if (repeated === undefined) return header;
  throw new InputError(`The simulated table would have two columns named "${repeated}". Give each column one role.`);
}

/** One subject's rows as CSV without a header, and the same responses by condition. */
export function answerRows(
  { responses, models: [model] }: Setup,
  header: string[],
  subject: string,
  { rows, conditions }: SubjectDesign,
  predictions: Prediction[],
  random: Random,
): { text: string; trials: Trials } {
  const places = responses.map(({ name }) => header.indexOf(name));
  const trials = conditions.map(
    ({ stimulus, factors }): Condition => ({ stimulus, factors, responses: [], counts: [] }),
  );
  const answered = rows.map(({ cells, slots }) => {
    const row: (string | number | null)[] = [subject, ...cells];
    while (row.length < header.length - 1) row.push(null);
    for (const { task, condition, total } of slots) {
      const prediction = predictions[condition];
      const { labels } = responses[task];
      const { outcomes } = prediction;
      if ((labels || total !== undefined) && outcomes?.join() !== "0,1") {
        throw new InputError(`The model ${model.name} does not answer yes or no here. Drop --yes and --total.`);
      }
      const response =
        total === undefined ? prediction.sample(random) : random.binomial(total, probabilityOf(prediction));
      row[places[task]] =
        labels && total === undefined ? labels[response] : outcomes ? response : Number(response.toPrecision(DIGITS));
      trials[condition].responses.push(...(total === undefined ? [response] : [0, 1]));
      trials[condition].counts.push(...(total === undefined ? [1] : [total - response, response]));
    }
    return [...row, model.name];
  });
  return { text: csvText(header, answered).slice(csvText(header, []).length), trials };
}
