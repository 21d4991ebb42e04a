import * as z from "zod";
import { foldText } from "../../data/numerals.ts";
import type { Term } from "../../model/design.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";

export const STUDY_FORMAT = "cuekit-study";
export const STUDY_VERSION = 1;
/** The factor that holds the name of a trial's task, for splitting parameters by it. */
export const TASK_FACTOR = "$task";
export const TASK_KINDS = ["leftRight", "unity", "buttons", "continuous"] as const;

const LARGEST_STUDY_BYTES = 1_000_000;
const DEEPEST_NESTING = 32;

const name = z.string().min(1);
const range = z.tuple([z.number(), z.number()]).refine(([from, to]) => from < to, "The lower end comes first");
const label = z.union([z.string(), z.number()], "Expected a word or a number");

const term: z.ZodType<Term> = z.lazy(() =>
  z.union(
    [
      z.number(),
      name,
      z.strictObject({ by: name, name: name.optional(), cases: z.record(z.string(), term).optional() }),
      z.strictObject({ product: z.array(term).min(1) }),
    ],
    'Expected a number, a name, {"by": …} or {"product": […]}',
  ),
);

const bounds = z.strictObject({
  range: range.optional(),
  scale: z.enum(["linear", "log", "logit"]).optional(),
  plausible: range.optional(),
  typical: z.number().optional(),
  unit: z.string().optional(),
  description: z.string().optional(),
});

/** What a task may set for itself, and the study for all its tasks. */
const reading = {
  stimulus: z.record(name, z.union([name, z.number()], "Expected a column's name or a number")).optional(),
  kind: z.enum(TASK_KINDS).optional(),
  report: z.literal([1, 2]).optional(),
  response: name.optional(),
  yes: label.optional(),
  total: name.optional(),
};

const task = z.strictObject({
  name,
  where: z.record(name, z.union([label, z.array(label).min(1)], "Expected a value or a list of them")).optional(),
  ...reading,
});

const schema = z.strictObject({
  format: z.literal(STUDY_FORMAT),
  version: z.literal(STUDY_VERSION, `This release reads version ${STUDY_VERSION}; a later one needs a newer cuekit`),
  description: z.string().optional(),
  columns: z.array(name).min(1).optional(),
  subject: name.optional(),
  unit: z.string().optional(),
  absent: z.number().optional(),
  ...reading,
  tasks: z.array(task).min(1).optional(),
  buttons: z.array(z.number()).min(2).optional(),
  lapseButtons: z.array(z.number()).optional(),
  lapseRange: range.optional(),
  models: z.array(name).min(1).optional(),
  terms: z.record(name, term).optional(),
  parameters: z.record(name, z.union([z.number(), bounds], 'Expected a number or {"range": […]}')).optional(),
});

const KEYS = [...new Set([schema, task, bounds].flatMap(({ shape }) => Object.keys(shape))), "by", "cases", "product"];

/** What a table's columns mean, and which parameters are fixed, bounded, tied or split. See docs/fitting.md. */
export type Study = z.output<typeof schema>;
export type StudyTask = z.output<typeof task>;

/** Whether a model's name is the path of a module. */
export const isModule = (model: string): boolean => /[\\/]|\.[cm]?[jt]s$/.test(model);

/** A study's tasks, each with what it inherits. */
export function tasksOf(study: Study): StudyTask[] {
  const { kind, report, response, yes, total } = study;
  return (study.tasks ?? [{ name: kind ?? response ?? "response" }]).map((own) => ({
    ...{ kind, report, response, yes, total },
    ...own,
    stimulus: { ...study.stimulus, ...own.stimulus },
  }));
}

/** Of a union's branches, the one whose type fitted has the useful complaint. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const near = issue.errors.filter((faults) =>
    faults.every(({ code, path }) => code !== "invalid_type" || path.length),
  );
  const faults = near.sort((a, b) => a.length - b.length)[0];
  if (!faults) return issue;
  const inner = innermost(faults.find(({ code }) => code === "unrecognized_keys") ?? faults[0]);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

function describeIssue(issue: z.core.$ZodIssue, source: string): string {
  const place = issue.path.length > 0 ? `${source}, at ${z.core.toDotPath(issue.path)}` : source;
  if (issue.code !== "unrecognized_keys") return `${place}: ${issue.message}.`;
  const [key] = issue.keys;
  if (KEYS.includes(key)) return `${place}: "${key}" does not belong here. See docs/fitting.md for its place.`;
  return unknownName("key", key, KEYS, place).message.replace(/ Choose from.*/s, "");
}

function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, depth - 1));
}

/** Checks a study's form. `source` names it in messages. */
export function checkStudy(content: unknown, source = "The study"): Study {
  if ((content as Partial<Study> | null)?.format !== STUDY_FORMAT) {
    throw new InputError(`${source} is not a study. One starts {"format": "${STUDY_FORMAT}", "version": 1, …}.`);
  }
  if (nestsDeeperThan(content, DEEPEST_NESTING)) {
    throw new InputError(`${source} nests deeper than the limit of ${DEEPEST_NESTING} levels. Flatten its terms.`);
  }
  const parsed = schema.safeParse(content);
  if (!parsed.success) {
    throw new InputError(parsed.error.issues.map((issue) => describeIssue(innermost(issue), source)).join("\n"));
  }
  const names = tasksOf(parsed.data).map((each) => each.name);
  const repeated = names.find((each, index) => names.indexOf(each) !== index);
  if (repeated !== undefined) throw new InputError(`${source}: two tasks are named "${repeated}". Rename one.`);
  const twice = tasksOf(parsed.data).find(
    ({ stimulus: { s1, s2 } = {} }) => typeof s1 === "string" && foldText(s1) === foldText(String(s2)),
  );
  if (twice)
    throw new InputError(`${source}: both cues are the same column, "${twice.stimulus?.s1}". Give each its own.`);
  return parsed.data;
}

/** Reads and checks a study file. */
export function parseStudy(file: InputFile): Study {
  if (file.bytes.length > LARGEST_STUDY_BYTES) {
    throw new InputError(`${file.name} is larger than the limit of 1 MB for a study. Is it the trial file?`);
  }
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(file.bytes));
  } catch (error) {
    throw new InputError(`${file.name} is not JSON in UTF-8: ${(error as Error).message}. Mend it in a text editor.`);
  }
  const study = checkStudy(content, file.name);
  // Study files are passed around as data, so opening one must not run code.
  const module = study.models?.find(isModule);
  if (module === undefined) return study;
  throw new InputError(`${file.name}, at models: a study cannot name the module "${module}". Give it with --models.`);
}
