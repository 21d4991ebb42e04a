import acerbi2018 from "../../../examples/studies/acerbi2018.json";
import counts from "../../../examples/studies/bci-toolbox-counts.json";
import positions from "../../../examples/studies/bci-toolbox-positions.json";
import liu from "../../../examples/studies/liu.json";
import { findLabel } from "../../data/labels.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Host } from "../analysis.ts";
import { splitAssignment } from "../options.ts";
import type { StudyOptions } from "./options.ts";
import { checkStudy, parseStudy, STUDY_FORMAT, STUDY_VERSION, type Study } from "./study.ts";

const BUNDLED: Readonly<Record<string, unknown>> = {
  acerbi2018,
  liu,
  "bci-toolbox-counts": counts,
  "bci-toolbox-positions": positions,
};

function numberIn(text: string, flag: string, example: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InputError(`${flag}: "${text}" is not a number. Write it as in ${example}.`);
}

/** The tasks of a simple design. With one response, a trial that shows only the other cue is a report of that cue. */
function tasksFromFlags({ cues, response = ["response"], report, task, absent }: StudyOptions): Study["tasks"] {
  if (!cues) {
    if (response.length === 1 && report === undefined) return undefined;
    throw new InputError("--report and a second --response column go with --cues. Name the two cues' columns.");
  }
  if (task === undefined)
    throw new InputError("Say what is reported with --task leftRight, unity, buttons or continuous.");
  if (response.length === 2) {
    if (task === "unity" || report)
      throw new InputError("Two --response columns report one cue each. Drop one, or drop --report or --task unity.");
    return ([1, 2] as const).map((cue) => ({ name: cues[cue - 1], report: cue, response: response[cue - 1] }));
  }
  if (task === "unity") return undefined;
  if (report === undefined)
    throw new InputError(`Say which cue is reported: --report ${cues[0]} or --report ${cues[1]}.`);
  const index = findLabel(cues, report);
  if (index < 0) throw unknownName("cue", report, cues, "--report");
  const asked = { name: cues[index], report: index === 0 ? 1 : 2 } as const;
  const alone = {
    name: `${cues[1 - index]} alone`,
    report: index === 0 ? 2 : 1,
    where: { [cues[index]]: "" },
  } as const;
  return absent === undefined ? [asked, alone] : [asked];
}

function parametersFromFlags(given: Study["parameters"], options: StudyOptions): Study["parameters"] {
  const parameters = new Map(Object.entries(given ?? {}));
  const boundsOf = (name: string): object => {
    const declared = parameters.get(name);
    return typeof declared === "object" ? declared : {};
  };
  for (const name of options.free) parameters.set(name, boundsOf(name));
  for (const [name, text] of options.range.map(splitAssignment)) {
    const [from, to = ""] = text.split(/:(.*)/s);
    const range = [from, to].map((end) => numberIn(end, `--range ${name}`, `--range ${name}=0.5:80`));
    parameters.set(name, { ...boundsOf(name), range: [range[0], range[1]] });
  }
  for (const [name, text] of options.fix.map(splitAssignment)) {
    parameters.set(name, numberIn(text, `--fix ${name}`, `--fix ${name}=0`));
  }
  return Object.fromEntries(parameters);
}

function withFlags(study: Study, options: StudyOptions): unknown {
  const { cues, task, response, report, subject, yes, total, buttons, lapseRange, absent, models } = options;
  if (study.tasks && (cues || task || response || report)) {
    throw new InputError(
      "The study has tasks of its own, so drop --cues, --task, --response and --report. To fit one task, use --where.",
    );
  }
  const flags = { kind: task, response: response?.[0], subject, yes, total, buttons, lapseRange, absent, models };
  const assigned = (assignments: string[]): Record<string, string> =>
    Object.fromEntries(assignments.map(splitAssignment));
  const splits = Object.entries(assigned(options.split)).map(([name, by]) => [name, { by }]);
  return {
    ...study,
    ...Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined)),
    tasks: study.tasks ?? tasksFromFlags({ ...options, task: task ?? study.kind }),
    stimulus: { ...study.stimulus, ...(cues && { s1: cues[0], s2: cues[1] }), ...assigned(options.stimulus) },
    terms: { ...study.terms, ...assigned(options.tie), ...Object.fromEntries(splits) },
    parameters: parametersFromFlags(study.parameters, options),
  };
}

async function namedStudy(name: string | undefined, host: Pick<Host, "readFile">): Promise<Study> {
  if (name === undefined) return { format: STUDY_FORMAT, version: STUDY_VERSION };
  if (Object.hasOwn(BUNDLED, name)) return checkStudy(BUNDLED[name]);
  const file = await host.readFile(name).catch((error: unknown) => {
    throw /[.\\/]/.test(name) ? error : unknownName("study", name, Object.keys(BUNDLED));
  });
  return parseStudy(file);
}

/** The study that the options describe: a file or a bundled one, if given, with the flags laid over it. */
export async function loadStudy(options: StudyOptions, host: Pick<Host, "readFile">): Promise<Study> {
  return checkStudy(withFlags(await namedStudy(options.study, host), options), "The flags");
}
