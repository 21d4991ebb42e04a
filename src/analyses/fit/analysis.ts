import { group } from "d3-array";
import { csvText } from "../../figures/csv.ts";
import { countTrials } from "../../model/trials.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { type Attachment, defineAnalysis } from "../analysis.ts";
import { mergeWarnings } from "../warnings.ts";
import { compareModels } from "./comparison.ts";
import { curvesOf } from "./curves.ts";
import { doubtsAbout } from "./doubts.ts";
import { type Experiment, loadExperiment } from "./experiment.ts";
import { options } from "./options.ts";
import { present } from "./present.ts";
import type { FitBody, FitSetting } from "./result.ts";
import { isModule, TASK_FACTOR, tasksOf } from "./study.ts";
import { type FitOutput, type FitTask, fitSubject, type ModelFit } from "./task.ts";
import { planViews } from "./views.ts";

const MOST_PLACES_LISTED = 6;

function settingOf({ study, models, subjects, fields, twoReports, warnings }: Experiment): FitSetting {
  const byTask = group(
    subjects.flatMap(({ trials }) => trials),
    ({ factors }) => factors[TASK_FACTOR],
  );
  const tasks = tasksOf(study).filter(({ name }) => byTask.has(name));
  const views = tasks.flatMap((task) => planViews(task, byTask.get(task.name) ?? [], fields, study.unit));
  const fixed = models
    .flatMap(({ design }) => Object.entries({ ...design.terms, ...design.parameters }))
    .filter(([, value]) => typeof value === "number");
  const [setting] = models.flatMap(({ source }) => ("setting" in source ? source.setting : []));
  const builtIn = study.models?.filter((name) => !isModule(name));
  return {
    study: { ...study, models: builtIn?.length ? builtIn : undefined },
    models: models.map(({ name, source }) => ({ name, builtIn: "strategy" in source })),
    fixed: Object.fromEntries(fixed) as FitSetting["fixed"],
    lapseRange: tasks.some(({ kind }) => kind === "continuous") ? setting?.lapseRange : undefined,
    twoReports,
    views,
    subjects: subjects.map(({ subject, trials }) => ({
      subject,
      trials: countTrials(trials),
      curves: curvesOf(views, trials),
    })),
    warnings: [...warnings, ...doubtsAbout(study, subjects)],
  };
}

/** One line for each distinct warning, naming the fits that have it. Failures come first. */
function gatherWarnings(fits: ModelFit[]): Warning[] {
  const placed = fits
    .toSorted((a, b) => Number(b.logLikelihood === null) - Number(a.logLikelihood === null))
    .flatMap(({ subject, model, warnings }) =>
      warnings.map(({ code, message }) => ({ code, message: `${message}.`, place: `${subject} ${model}` })),
    );
  return mergeWarnings(placed, MOST_PLACES_LISTED, ", ");
}

/** One row a draw, with an empty cell for a parameter that the model lacks. */
function drawsAttachment(outputs: FitOutput[], names: string[]): Attachment[] {
  const rows = outputs.flatMap(({ fit: { subject, model, parameters }, draws = [] }) => {
    const columns = names.map((name) => Object.keys(parameters).indexOf(name));
    return draws.flatMap((chain, index) =>
      chain.map((values) => [subject, model, index + 1, ...columns.map((column) => values[column] ?? null)]),
    );
  });
  return rows.length > 0
    ? [{ name: "posterior-draws.csv", content: csvText(["subject", "model", "chain", ...names], rows) }]
    : [];
}

/** Fits and compares observers: the causal-inference ones, or a user's own. */
export const analysis = defineAnalysis({
  name: "fit",
  options,
  positionals: ["files"],
  long: true,
  examples: [
    "cuekit fit trials.csv --subject subject --cues sound,light --task continuous --report sound --response pointed",
    "cuekit fit trials.csv --study study.json --models averaging,matching,fixed --folds 10 --out report",
    "cuekit fit s01.csv s02.csv --study bci-toolbox-counts",
    "cuekit fit trials.csv --models ./mine.ts --subject subject --response response",
  ],
  async prepare(given, host) {
    const experiment = await loadExperiment(given, host);
    const shared = settingOf(experiment);
    const { starts, intervals, posterior, folds } = given;
    const tasks = experiment.subjects.flatMap((subject) =>
      experiment.models.map((model): { key: string; input: FitTask } => ({
        key: JSON.stringify([subject.subject, model.name]),
        input: { ...subject, model, views: shared.views, starts, intervals, posterior, folds },
      })),
    );
    return { tasks, shared, light: tasks.length === 1 };
  },
  runTask: fitSubject,
  combine(outputs, { warnings, ...setting }): FitBody {
    const fits = outputs.map(({ fit }) => fit);
    const gathered = gatherWarnings(fits);
    if (fits.every(({ logLikelihood }) => logLikelihood === null)) throw new InputError(gathered[0].message);
    const declared = Object.assign({}, ...outputs.map((output) => output.declared));
    return {
      fits,
      comparisons: compareModels(fits),
      declared,
      ...setting,
      warnings: [...warnings, ...gathered],
      attachments: drawsAttachment(outputs, Object.keys(declared)),
    };
  },
  present,
});
