import { countTrials } from "../../model/trials.ts";
import { createRandom } from "../../numeric/random.ts";
import type { TaskContext } from "../analysis.ts";
import { loadObserver, type Model } from "../fit/models.ts";
import { type FitOutput, fitSubject } from "../fit/task.ts";
import { withBuiltIns } from "../simulate/built-in.ts";
import { drawRespondent, drawTrials, type Respondent } from "../simulate/respond.ts";
import type { RecoverOptions } from "./options.ts";
import type { ParameterRecovery, SubjectRecovery } from "./result.ts";

export interface RecoveryTask extends Respondent, Pick<RecoverOptions, "intervals" | "starts"> {
  rivals: Model[];
  run: number;
  subject: number;
}

export interface RecoveryOutput {
  fit: SubjectRecovery;
  scales: Record<string, ParameterRecovery["scale"]>;
  atBound: string[];
  failures: { model: string; message: string }[];
}

/** Simulates one subject and fits every model as `cuekit fit` does, with no knowledge of the truth. */
export async function recoverSubject(task: RecoveryTask, plainContext: TaskContext): Promise<RecoveryOutput> {
  const context = withBuiltIns(plainContext);
  const { model, rivals, run, subject, conditions, starts } = task;
  const { random, seed } = context;
  const { parameters, predictions } = drawRespondent(task, await loadObserver(model, context.importModule), random);
  const trials = drawTrials(conditions, predictions, random);
  const outputs: FitOutput[] = [];
  for (const rival of rivals) {
    const intervals = rival.name === model.name ? task.intervals : "none";
    const request = { subject: "", trials, model: rival, views: [], starts, intervals, posterior: false };
    outputs.push(
      await fitSubject(request, { ...context, random: createRandom(seed, model.name, run, subject, rival.name) }),
    );
  }
  const fits = outputs.map(({ fit }) => fit);
  const own = outputs[rivals.findIndex(({ name }) => name === model.name)];
  const pairs = Object.entries(own.fit.parameters).map(([name, fitted]) => [name, { truth: parameters[name], fitted }]);
  return {
    fit: {
      ...{ model: model.name, run, subject, trials: countTrials(trials), parameters: Object.fromEntries(pairs) },
      aic: fits.map(({ aic }) => aic),
      bic: fits.map(({ bic }) => bic),
    },
    scales: Object.fromEntries(
      Object.entries(own.declared).map(([name, { scale }]) => [name, scale]),
    ) as RecoveryOutput["scales"],
    atBound: own.fit.atBound,
    failures: fits.flatMap((fit) => (fit.aic === null ? { model: fit.model, message: fit.warnings[0].message } : [])),
  };
}
