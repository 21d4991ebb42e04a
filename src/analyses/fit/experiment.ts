import type { Observer, Stimulus, StimulusFields } from "../../model/observer.ts";
import { typicalValue } from "../../model/parameter.ts";
import type { Prediction } from "../../model/prediction.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import type { Host } from "../analysis.ts";
import { splitAssignment } from "../options.ts";
import { loadTable, type TrialFileOptions } from "../trial-options.ts";
import { namesIn } from "./design.ts";
import { loadStudy } from "./load-study.ts";
import { type Candidate, createModels, findObservers, type Model } from "./models.ts";
import type { StudyOptions } from "./options.ts";
import type { Study, StudyTask } from "./study.ts";
import { readSubjects, type Subject } from "./subjects.ts";

export interface Experiment {
  study: Study;
  models: Model[];
  subjects: Subject[];
  /** The stimulus fields of all the models. */
  fields: StimulusFields;
  /** Whether some trial has two reports. */
  twoReports: boolean;
  warnings: Warning[];
}

type ResponseKind = "yes or no" | "one of several" | "continuous";

const KINDS = {
  leftRight: "yes or no",
  unity: "yes or no",
  buttons: "one of several",
  continuous: "continuous",
} as const;

function typicalPrediction(observer: Observer, stimulus: Stimulus): Prediction {
  const values = Object.entries(observer.parameters).map(([name, parameter]) => [name, typicalValue(parameter)]);
  try {
    const prediction = observer.predict(Object.fromEntries(values))(stimulus);
    if (typeof prediction?.logProbability === "function") return prediction;
  } catch (error) {
    throw new InputError(`Observer "${observer.name}" failed at its typical values: ${(error as Error).message}`);
  }
  const remedy = "Return choice(…), categories(…) or normalEstimate(…).";
  throw new InputError(`Observer "${observer.name}": predict(parameters)(stimulus) gave no prediction. ${remedy}`);
}

/** Models must agree on it, because a probability and a density cannot be compared. */
function responseKind(candidates: Candidate[], stimulus: Stimulus, task: StudyTask): ResponseKind {
  const claims = candidates
    .filter(({ origin }) => "module" in origin)
    .map(({ observer }): [string, ResponseKind] => {
      const { outcomes } = typicalPrediction(observer, stimulus);
      const isChoice = task.kind !== "buttons" && outcomes?.join() === "0,1";
      return [`observer "${observer.name}"`, isChoice ? "yes or no" : outcomes ? "one of several" : "continuous"];
    });
  if (task.kind) claims.unshift([`task "${task.name}"`, KINDS[task.kind]]);
  const [first] = claims;
  const other = claims.find(([, kind]) => kind !== first[1]);
  if (!other) return first[1];
  const clash = `The response is ${first[1]} for ${first[0]}, but ${other[1]} for ${other[0]}.`;
  throw new InputError(`${clash} Their likelihoods cannot be compared; change or drop one.`);
}

/** A study file may rename a parameter, but a `--tie` to a name that nothing else uses is a typing error. */
export function checkTies(ties: string[], { terms = {} }: Study, candidates: Candidate[]): void {
  const declared = candidates.flatMap(({ observer }) => Object.keys(observer.parameters));
  for (const [name, target] of ties.map(splitAssignment)) {
    const named = Object.entries(terms).flatMap(([owner, term]) => (owner === name ? [] : namesIn(term, owner)));
    const known = [...new Set([...declared, ...named])];
    if (!known.includes(target)) throw unknownName("parameter", target, known, `--tie ${name}`);
  }
}

/** Reads the study, its models and the trial files, and checks them against each other. */
export async function loadExperiment(options: StudyOptions & TrialFileOptions, host: Host): Promise<Experiment> {
  const study = await loadStudy(options, host);
  const candidates = await findObservers(study, host);
  checkTies(options.tie, study, candidates);
  const fields: StimulusFields = Object.assign({}, ...candidates.map(({ observer }) => observer.stimulus));
  const table = await loadTable({ ...options, columnNames: options.columnNames ?? study.columns }, host);
  const isChoice = (stimulus: Stimulus, task: StudyTask): boolean =>
    responseKind(candidates, stimulus, task) === "yes or no";
  const { subjects, twoReports, warnings } = readSubjects(table, study, { fields, isChoice });
  const conditions = subjects.flatMap(({ trials }) => trials);
  if (conditions.length === 0) {
    throw new InputError(
      `${table.source}: no row has both a response and the cues that its task asks about. Check the columns with cuekit inspect.`,
    );
  }
  return { study, models: createModels(study, candidates, conditions), subjects, fields, twoReports, warnings };
}
