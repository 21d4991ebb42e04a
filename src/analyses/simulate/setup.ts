/** From the options of `simulate` or `recover` to models, designs and a population that fit each other. */
import { hasColumn, numberColumn, type Table } from "../../data/table.ts";
import { createLikelihood, type Likelihood } from "../../inference/likelihood.ts";
import type { StimulusFields } from "../../model/observer.ts";
import type { Trials } from "../../model/trials.ts";
import { CAUSAL_STRATEGIES } from "../../observers/causal.ts";
import { CUE_RULES } from "../../observers/cue-rules.ts";
import { unknownName } from "../../support/errors.ts";
import type { Host } from "../analysis.ts";
import { readEarlierResult } from "../earlier-result.ts";
import { analysis as fitAnalysis } from "../fit/analysis.ts";
import { checkTies } from "../fit/experiment.ts";
import { loadStudy } from "../fit/load-study.ts";
import { createModels, findObservers, loadObserver, type Model } from "../fit/models.ts";
import type { FitResult } from "../fit/result.ts";
import { isModule, type Study, tasksOf } from "../fit/study.ts";
import { readTaskRows } from "../fit/task-rows.ts";
import { splitAssignment } from "../options.ts";
import { findSubjectColumn } from "../subject-column.ts";
import { loadTable } from "../trial-options.ts";
import { withBuiltIns } from "./built-in.ts";
import { completeOptions, usualMedians } from "./defaults.ts";
import { type Designs, readDesigns, type SubjectDesign } from "./designs.ts";
import { type Family, familyOf } from "./family.ts";
import { layoutTable } from "./grid.ts";
import { layoutOf } from "./layouts.ts";
import type { SimulationOptions } from "./options.ts";
import { checkPopulation, fittedValues, lookUp, numbersOf, type Population, populationOf } from "./population.ts";
import { type Reading, readFamily } from "./reading.ts";
import { withoutResponses } from "./respond.ts";

export interface Setup extends Designs {
  family: Family;
  /** With the family's defaults filled in. */
  options: SimulationOptions;
  study: Study;
  fields: StimulusFields;
  /** Cue rules only. */
  cues?: string[];
  models: Model[];
  population: Population;
  /** With `--fitted`: for each model, by subject, their parameters. */
  fitted?: Map<string, Map<string, number>>[];
}

const KNOWN_MODELS = [...CUE_RULES, "psychometric", ...CAUSAL_STRATEGIES];

/** The responses that settle which buttons there are and where lapses fall: the real ones, or else the stimuli. */
function exampleResponses(whole: Table, study: Study, fields: StimulusFields): Trials {
  if (!tasksOf(study).some(({ kind }) => kind === "buttons" || kind === "continuous")) return [];
  const { table, tasks } = readTaskRows(whole, study, fields);
  return tasks.flatMap(({ task: { kind, response = "response", report = 1 }, rows, stimulusAt, factorsAt }) => {
    if (rows.length === 0 || (kind !== "buttons" && kind !== "continuous")) return [];
    const real = hasColumn(table, response) ? numberColumn(table, response) : undefined;
    const values = Array.from(rows, (row, index) => (real ? real[row] : Number(stimulusAt(index)[`s${report}`])));
    const responses = [...new Set(values)].filter(Number.isFinite);
    return [{ stimulus: stimulusAt(0), factors: factorsAt(0), responses, counts: responses.map(() => 1) }];
  });
}

/** A parameter that is set or varied must be free, although it may be held by default. */
function freed({ free, fix }: SimulationOptions, { medians, sds }: Population): string[] {
  const fixed = fix.map((assignment) => splitAssignment(assignment)[0]);
  const held = [...medians.keys(), ...sds.keys()].filter((name) =>
    /^((gain|bias|eccentricity)[12]|priorMean)$/.test(name),
  );
  return [...new Set([...free, ...held.filter((name) => !fixed.includes(name))])];
}

/** The models that the user named, or else those of the study, or else `usual` ones. */
export async function modelNames(
  named: string[] | undefined,
  options: SimulationOptions,
  host: Host,
  usual: { cueRules: string[]; causal: string[] },
): Promise<string[]> {
  if (named) {
    const stray = named.find((name) => !isModule(name) && !KNOWN_MODELS.includes(name.toLowerCase()));
    if (stray !== undefined) throw unknownName("model", stray, [...KNOWN_MODELS, "./your-module.ts"]);
    return [...new Set(named)];
  }
  if (options.study === undefined) return options.task ? usual.causal : usual.cueRules;
  return (await loadStudy(options, host)).models ?? usual.causal;
}

/** The table whose rows are the design, and the study that reads it. */
async function loadDesign(
  names: string[],
  family: Family,
  options: SimulationOptions,
  population: Population,
  host: Host,
): Promise<Reading & { study: Study; also: string[] }> {
  const declared = await loadStudy(
    { ...options, models: names, cues: family === "cue rule" ? undefined : options.cues },
    host,
  );
  const copied = options.files.length > 0;
  const medians = new Map([...population.typical, ...numbersOf(options.fix, "--fix"), ...population.medians]);
  const whole = copied
    ? await loadTable({ ...options, columnNames: options.columnNames ?? declared.columns }, host)
    : await layoutTable(layoutOf(family, options, medians));
  const reading = readFamily(family, whole, options);
  const { cues, standard, condition, level, conflict } = options;
  // Many subjects taken for one would make a design look far better than it is.
  const subject = declared.subject ?? (copied ? findSubjectColumn(whole) : undefined);
  return {
    ...reading,
    study: {
      ...declared,
      subject,
      models: names.map(reading.address),
      stimulus: { ...reading.stimulus, ...declared.stimulus },
    },
    also: copied
      ? [cues, standard, condition, level, conflict].flatMap((columns) => columns ?? [])
      : whole.columns.slice(0, -1),
  };
}

/** Adds the parameters of an earlier fit, and names any that have to be made up for want of one. */
async function withFitted(setup: Setup, file: string, free: string[][], host: Host): Promise<Setup> {
  const result = await readEarlierResult<FitResult>(file, fitAnalysis, host);
  const fitted = setup.models.map(({ name }, m) => fittedValues(result, name, free[m], file));
  const isKnown = (name: string, m: number): boolean =>
    lookUp(setup.population.medians, name) !== undefined || [...fitted[m].values()].every((own) => own.has(name));
  const lacking = new Set(free.flatMap((names, m) => names.filter((name) => !isKnown(name, m))));
  const message = `${file} does not give every subject's ${[...lacking].join(", ")}. If any bears on this design, give it with --set.`;
  return {
    ...setup,
    fitted,
    warnings: [...setup.warnings, ...(lacking.size > 0 ? [{ code: "not-fitted", message }] : [])],
  };
}

export async function loadSetup(
  names: string[],
  given: SimulationOptions,
  plainHost: Host,
  otherwise: Population["otherwise"],
): Promise<Setup> {
  const host = withBuiltIns(plainHost);
  const family = familyOf(names);
  const completed = completeOptions(family, given);
  const population = populationOf(completed, otherwise, new Map(usualMedians(family, completed)));
  const options = family === "causal" ? { ...completed, free: freed(completed, population) } : completed;
  const { table, study, also, cues, biasSd = 0, warnings } = await loadDesign(names, family, options, population, host);
  const candidates = await findObservers(study, host);
  checkTies(options.tie, study, candidates);
  const fields: StimulusFields = Object.assign({}, ...candidates.map(({ observer }) => observer.stimulus));
  const designs = readDesigns(table, options.files.length > 0 ? study : { ...study, subject: undefined }, fields, also);
  const conditions = designs.subjects.flatMap((subject) => withoutResponses(subject.conditions));
  const models = createModels(study, candidates, [...conditions, ...exampleResponses(table, study, fields)]);
  const free: Likelihood[] = [];
  for (const model of models)
    free.push(createLikelihood(await loadObserver(model, host.importModule), conditions, model.design));
  checkPopulation(population, free);
  for (const name of otherwise === "plausible" ? (cues ?? []).map((_, cue) => `bias${cue + 1}`) : []) {
    if (!population.sds.has(name) && !population.medians.has(name)) population.sds.set(name, biasSd);
  }
  const setup = {
    ...designs,
    family,
    options,
    study,
    fields,
    cues,
    models,
    population,
    warnings: [...designs.warnings, ...warnings],
  };
  return options.fitted === undefined
    ? setup
    : withFitted(
        setup,
        options.fitted,
        free.map((each) => each.names),
        host,
      );
}

/** The design and fitted values of the simulated subject `index`. Both go round in turn, matched by name if they can be. */
export function castSubject(
  { subjects, fitted }: Pick<Setup, "subjects" | "fitted">,
  model: number,
  index: number,
): { design: SubjectDesign; fitted?: Map<string, number>; source?: string } {
  const design = subjects[index % subjects.length];
  if (!fitted) return { design };
  const names = [...fitted[model].keys()];
  const source = fitted[model].has(design.subject) ? design.subject : names[index % names.length];
  return { design, fitted: fitted[model].get(source), source };
}
