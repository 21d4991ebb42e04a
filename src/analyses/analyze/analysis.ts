import { group as groupBy, sum } from "d3-array";
import { type DescribedCondition, describeSubject } from "../../inference/combination/describe.ts";
import type { CueSettings, CueSubject, Group } from "../../inference/combination/experiment.ts";
import { summariseGroup } from "../../inference/combination/group-summary.ts";
import { orientSubject } from "../../inference/combination/orient.ts";
import { rankRules, type SubjectRules } from "../../inference/combination/rule-ranking.ts";
import { fitRules } from "../../inference/combination/rules.ts";
import type { Random } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import { formatGroup } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";
import { defineAnalysis } from "../analysis.ts";
import { loadTable } from "../trial-options.ts";
import { mergeWarnings } from "../warnings.ts";
import { analyzeOptions } from "./options.ts";
import { presentAnalysis } from "./present.ts";
import { readExperiment } from "./read.ts";
import type { AnalyzeBody } from "./result.ts";

interface SubjectOutput {
  conditions: DescribedCondition[];
  rules: SubjectRules;
  /** Why the subject was left out, if they were. */
  refusal?: Warning;
}

function analyseSubject(given: CueSubject, settings: CueSettings, random: Random): SubjectOutput {
  const { subject, reversed, contrary } = orientSubject(given, settings.response);
  if (contrary.length > 0) {
    const message = `Left out subject ${subject.subject}, whose responses to ${contrary.join(" and ")} run against the others. Code all cues so that their values rise in the same direction.`;
    return {
      conditions: [],
      rules: { subject: subject.subject, fits: [] },
      refusal: { code: "cues-opposed", message },
    };
  }
  const conditions = describeSubject(subject, settings, random);
  const message = "The responses fall as the level rises, so they were reversed. Sigmas and weights are unaffected.";
  if (reversed) for (const { observer } of conditions) observer.warnings.push({ code: "reversed", message });
  return { conditions, rules: { subject: subject.subject, fits: fitRules(subject, settings) } };
}

/** One line for each distinct warning, naming all the places where it holds. */
function gatherWarnings(results: { subject?: string; group: Group; warnings: Warning[] }[]): Warning[] {
  const placed = results.flatMap(({ subject, group, warnings }) => {
    const factors = formatGroup(group);
    const place = subject === undefined ? factors : factors ? `${subject} (${factors})` : subject;
    return warnings.map((warning) => ({ ...warning, place }));
  });
  return mergeWarnings(placed, 8);
}

/** The test of optimal cue combination, from trial files to findings. */
export const analysis = defineAnalysis({
  name: "analyze",
  options: analyzeOptions,
  positionals: ["files"],
  examples: [
    "cuekit analyze trials.csv --subject subject --cues vision,touch --response taller --by noise:vision --out report",
    "cuekit analyze trials.csv --subject subject --condition cue --combined both --level heading --response right",
  ],
  async prepare(options, host) {
    const { subjects, design, warnings } = readExperiment(await loadTable(options, host), options);
    const { method, lapse, motorSd, draws } = options;
    const settings: CueSettings = {
      method,
      lapse,
      motorSd,
      draws,
      response: design.response,
      intervals: design.intervals,
    };
    return {
      tasks: subjects.map((subject) => ({ key: subject.subject, input: { subject, settings } })),
      shared: { design, warnings },
      light: sum(subjects, ({ conditions }) => conditions.length) <= 2 && design.trials < 20_000,
    };
  },
  runTask: ({ subject, settings }, { random }) => analyseSubject(subject, settings, random),
  combine(outputs, { design, warnings }): AnalyzeBody {
    const conditions = outputs.flatMap((output) => output.conditions);
    const refusals = outputs.flatMap(({ refusal }) => refusal ?? []);
    if (conditions.length === 0) throw new InputError(refusals[0].message);
    const observers = conditions.map(({ observer }) => observer);
    const groups = Array.from(
      groupBy(conditions, ({ observer }) => JSON.stringify(observer.group)).values(),
      summariseGroup,
    );
    const subjects = outputs.map(({ rules }) => rules);
    return {
      design,
      groups,
      observers,
      rules: { ranking: rankRules(subjects), subjects },
      // Those about the table come first: they may explain the rest, and the terminal prints only so many.
      warnings: [...warnings, ...refusals, ...gatherWarnings(groups), ...gatherWarnings(observers)],
    };
  },
  present: presentAnalysis,
});
