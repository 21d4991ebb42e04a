import { groups, range } from "d3-array";
import { createRandom } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { defineAnalysis, type Host, type Task } from "../analysis.ts";
import { loadObserver } from "../fit/models.ts";
import { TASK_FACTOR } from "../fit/study.ts";
import { withBuiltIns } from "../simulate/built-in.ts";
import { drawRespondent } from "../simulate/respond.ts";
import { castSubject, loadSetup, modelNames, type Setup } from "../simulate/setup.ts";
import { type RecoverOptions, recoverOptions } from "./options.ts";
import { presentRecovery } from "./present.ts";
import type { RecoverBody } from "./result.ts";
import { confusionBy, correlationWarnings, failureWarnings, parametersOf } from "./summary.ts";
import { type RecoveryTask, recoverSubject } from "./task.ts";

const USUAL_MODELS = {
  cueRules: ["optimal", "best-cue", "switching", "equal"],
  causal: ["averaging", "matching", "fixed", "fusion"],
};
const MOST_SUBJECTS = 200_000;

/** Refuses models whose responses differ in kind, because a probability and a density cannot be compared. */
async function checkComparable({ models, population, subjects }: Setup, host: Host): Promise<void> {
  const conditions = groups(subjects[0].conditions, ({ factors }) => factors[TASK_FACTOR]).map(([, [first]]) => first);
  const kinds: string[] = [];
  for (const model of models) {
    const observer = await loadObserver(model, withBuiltIns(host).importModule);
    const { predictions } = drawRespondent({ model, population, conditions }, observer, createRandom(1));
    kinds.push(predictions.map(({ outcomes }) => (outcomes ? "discrete" : "continuous")).join(" and "));
  }
  const other = kinds.findIndex((kind) => kind !== kinds[0]);
  if (other < 0) return;
  throw new InputError(
    `Responses are ${kinds[0]} for ${models[0].name}, but ${kinds[other]} for ${models[other].name}. Their likelihoods cannot be compared; change or drop one.`,
  );
}

/** Runs come before models, so that every row of the matrix has early entries. */
function tasksOf(setup: Setup, { runs, subjects, intervals, starts }: RecoverOptions): Task<RecoveryTask>[] {
  const { models, population } = setup;
  const count = runs * subjects * models.length;
  if (count > MOST_SUBJECTS) {
    throw new InputError(
      `That is ${formatCount(count, "simulated subject")}, over the limit of ${formatCount(MOST_SUBJECTS, "subject")}. Lower --runs.`,
    );
  }
  return range(runs * subjects).flatMap((index) =>
    models.map((model, m) => {
      const { design, fitted } = castSubject(setup, m, index);
      const [run, subject] = [Math.floor(index / subjects) + 1, (index % subjects) + 1];
      return {
        key: `${model.name}, run ${run}, subject ${subject}`,
        input: {
          model,
          rivals: models,
          population,
          conditions: design.conditions,
          fitted,
          run,
          subject,
          intervals,
          starts,
        },
      };
    }),
  );
}

/** Whether a design can give back the parameters and the model that made its data. */
export const analysis = defineAnalysis({
  name: "recover",
  options: recoverOptions,
  positionals: ["files"],
  long: true,
  examples: [
    "cuekit recover --models optimal,best-cue,switching --sigmas 1,1.5 --trials 180 --out recovery",
    "cuekit recover --models averaging,matching,fusion --task continuous --repeats 10 --out recovery",
    "cuekit recover trials.csv --study study.json --models averaging,fixed --fitted report/results.json --out recovery",
    "cuekit recover --models ./mine.ts --grid contrast=0.1:1:10 --repeats 40",
  ],
  async prepare(options, host) {
    const names = await modelNames(options.models, options, host, USUAL_MODELS);
    const setup = await loadSetup(names, options, host, "plausible");
    await checkComparable(setup, host);
    const tasks = tasksOf(setup, options);
    const shared = { models: setup.models.map(({ name }) => name), warnings: setup.warnings };
    return { tasks, shared, light: tasks.length === 1 };
  },
  runTask: recoverSubject,
  combine(outputs, { models, warnings }, options): RecoverBody {
    const fits = outputs.map(({ fit }) => fit);
    if (fits.every(({ aic }) => aic.every((score) => score === null)))
      throw new InputError(`${outputs[0].failures[0].message}.`);
    const parameters = groups(outputs, ({ fit }) => fit.model).flatMap(([, own]) =>
      parametersOf(own, options.intervals === "profile"),
    );
    return {
      simulated: true,
      models,
      confusion:
        models.length > 1 ? { aic: confusionBy("aic", fits, models), bic: confusionBy("bic", fits, models) } : null,
      parameters,
      fits,
      warnings: [...warnings, ...failureWarnings(outputs), ...correlationWarnings(parameters)],
    };
  },
  present: presentRecovery,
});
