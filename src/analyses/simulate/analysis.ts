import { groups, range, sum } from "d3-array";
import { csvText } from "../../figures/csv.ts";
import { effectiveLikelihood } from "../../inference/screening.ts";
import type { Observer } from "../../model/observer.ts";
import type { Condition, Trials } from "../../model/trials.ts";
import { createRandom } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { defineAnalysis, type TaskContext } from "../analysis.ts";
import { loadObserver } from "../fit/models.ts";
import { withBuiltIns } from "./built-in.ts";
import { checkRowCount } from "./grid.ts";
import { nextCommand } from "./next-command.ts";
import { simulateOptions } from "./options.ts";
import { overviewOf } from "./overview.ts";
import { lookUp, variationOf } from "./population.ts";
import { presentSimulation } from "./present.ts";
import { drawRespondent } from "./respond.ts";
import type { SimulateBody, SimulatedSubject } from "./result.ts";
import { castSubject, loadSetup, modelNames, type Setup } from "./setup.ts";
import { answerRows, headerOf } from "./table.ts";

const TABLE_NAME = "simulated-trials.csv";
const USUAL_SUBJECTS = 12;
/** The figure, and the search for idle parameters, use the first subjects up to about this many rows. */
const ROWS_SHOWN = 50_000;
const PROBES_PER_KIND = 50;

interface Request {
  setup: Setup;
  count: number;
  file: string;
}

/** How the parameters that bear on these trials were drawn, and which were fixed. */
function describePopulation(
  setup: Setup,
  observer: Observer,
  trials: Trials,
): Pick<SimulateBody, "population" | "fixed"> & { idle: string[] } {
  const { design } = setup.models[0];
  const kinds = groups(trials, ({ factors, stimulus }) =>
    JSON.stringify([factors, Object.values(stimulus).map(Number.isNaN)]),
  );
  const probes = kinds.flatMap(([, alike]) =>
    alike.filter((_, i) => i % Math.ceil(alike.length / PROBES_PER_KIND) === 0),
  );
  const { likelihood, dropped } = effectiveLikelihood(
    observer,
    probes.map((each) => ({ ...each, responses: each.responses.slice(0, 2), counts: each.counts.slice(0, 2) })),
    design,
  );
  const drawn = likelihood.names.map((name, i) => {
    const parameter = likelihood.parameters[i];
    const { median, sd } = variationOf(setup.population, name, parameter);
    const asFitted =
      lookUp(setup.population.medians, name) === undefined &&
      [...(setup.fitted?.[0].values() ?? [])].some((own) => own.has(name));
    return [name, { median: asFitted ? undefined : median, sd, scale: parameter.scale ?? "linear" }];
  });
  const fixed = Object.entries({ ...design.terms, ...design.parameters }).filter(
    ([, value]) => typeof value === "number",
  );
  return {
    population: Object.fromEntries(drawn),
    fixed: Object.fromEntries(fixed) as SimulateBody["fixed"],
    idle: dropped,
  };
}

function warningsOf({ warnings, subjects, population }: Setup, idle: string[]): Warning[] {
  const unused = idle.filter((name) => population.medians.has(name) || population.sds.has(name));
  const faults: [boolean, string, string][] = [
    [unused.length > 0, "no-effect", `${unused.join(" and ")} had no effect on the responses in this design.`],
    [
      subjects.some(({ rows }) => rows.some(({ slots }) => slots.length > 1)),
      "reports-independent",
      "The two reports of a trial were drawn independently, as cuekit fit scores them. A real observer's would share their noise.",
    ],
  ];
  return [...warnings, ...faults.filter(([holds]) => holds).map(([, code, message]) => ({ code, message }))];
}

async function simulateStudy({ setup, count, file }: Request, context: TaskContext): Promise<SimulateBody> {
  const {
    population,
    options,
    models: [model],
  } = setup;
  const observer = await loadObserver(model, withBuiltIns(context).importModule);
  const header = headerOf(setup);
  const texts = [csvText(header, [])];
  const shown: Condition[] = [];
  let rows = 0;
  const subjects = range(count).map((index): SimulatedSubject => {
    const subject = `sim${String(index + 1).padStart(Math.max(2, String(count).length), "0")}`;
    const random = createRandom(context.seed, "simulate", index);
    const { design, fitted, source } = castSubject(setup, 0, index);
    const { parameters, predictions } = drawRespondent(
      { model, population, conditions: design.conditions, fitted },
      observer,
      random,
    );
    const { text, trials } = answerRows(setup, header, subject, design, predictions, random);
    texts.push(text);
    if (rows < ROWS_SHOWN) for (const condition of trials) shown.push(condition);
    rows += design.rows.length;
    const designOf = options.files.length > 0 ? design.subject : undefined;
    return {
      subject,
      designOf,
      parametersOf: source,
      trials: sum(design.conditions, (each) => each.count),
      parameters,
    };
  });
  const { idle, ...described } = describePopulation(setup, observer, shown);
  for (const { parameters } of subjects) for (const name of idle) delete parameters[name];
  return {
    ...{ simulated: true, model: model.name, cues: setup.cues, table: { name: file, columns: header, rows } },
    ...{ next: nextCommand(setup, file, header), ...described, subjects },
    overview: overviewOf(setup, shown),
    warnings: warningsOf(setup, idle),
    attachments: [{ name: TABLE_NAME, option: "table", content: texts.join("") }],
  };
}

/** Trials from any observer, as a table that the other commands read. */
export const analysis = defineAnalysis({
  name: "simulate",
  options: simulateOptions,
  positionals: ["files"],
  examples: [
    "cuekit simulate --rule optimal --sigmas 1,1.5 --subjects 12 --trials 180 --table simulated.csv",
    "cuekit simulate --model psychometric --set pse=0.3 --set sigma=2 --table simulated.csv",
    "cuekit simulate --model averaging --task unity --grid sound=-20:20:5 --grid light=-20:20:5 --table simulated.csv",
    "cuekit simulate trials.csv --study study.json --model matching --fitted report/results.json --table simulated.csv",
    "cuekit simulate --model ./mine.ts --grid contrast=0.1:1:10 --repeats 40 --table simulated.csv",
  ],
  async prepare(options, host) {
    if (options.rule && options.model !== undefined)
      throw new InputError("--rule and --model both name the observer. Drop one.");
    const named = options.rule ?? options.model;
    const [name] = await modelNames(named === undefined ? undefined : [named], options, host, {
      cueRules: ["optimal"],
      causal: ["averaging"],
    });
    const setup = await loadSetup([name], options, host, "typical");
    if (setup.models.length > 1) {
      const names = setup.models.map((model) => model.name).join(", ");
      throw new InputError(`${name} exports several observers: ${names}. Simulate from a module that exports one.`);
    }
    const { subjects, fitted } = setup;
    const count =
      options.subjects ?? (options.files.length > 0 ? subjects.length : (fitted?.[0].size ?? USUAL_SUBJECTS));
    checkRowCount(sum(range(count), (index) => subjects[index % subjects.length].rows.length));
    const input: Request = { setup, count, file: options.table ?? TABLE_NAME };
    return { tasks: [{ key: "trials", input }], shared: {}, light: true };
  },
  runTask: simulateStudy,
  combine: ([body]) => body,
  present: presentSimulation,
});
