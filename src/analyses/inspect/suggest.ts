import { defaultYes } from "../../data/choices.ts";
import { groupRows } from "../../data/labels.ts";
import { foldText } from "../../data/numerals.ts";
import { type ColumnProfile, profileColumn } from "../../data/profile.ts";
import { hasColumn, missingIn, type Table } from "../../data/table.ts";
import {
  findCondition,
  findCues,
  findFactors,
  findLevel,
  findResponse,
  isNamed,
  labelsOf,
  occursWithout,
  type ResponseRole,
  withoutScreens,
} from "./roles.ts";

export type OptionValues = Record<string, string | string[] | boolean | undefined>;

/** A guess at the analysis that suits a table. */
export interface Suggestion {
  analysis: "psychometric" | "analyze" | "fit";
  /** The analysis's options, without the files. `where` adds to the conditions that the table was read with. */
  options: OptionValues;
  /** What it is for. */
  purpose: string;
  /** What the table cannot tell, and the user should check. */
  notes: string[];
}

interface Roles {
  table: Table;
  response: ResponseRole;
  subject?: string;
  /** The columns that have no role yet. */
  rest: ColumnProfile[];
}

const namesOf = (columns: readonly ColumnProfile[]): string[] => columns.map(({ name }) => name);
const except = (columns: readonly ColumnProfile[], taken: readonly (ColumnProfile | undefined)[]): ColumnProfile[] =>
  columns.filter((column) => !taken.includes(column));

/** The bundled study that reads this table as it stands. */
function bundledStudy(table: Table, columns: readonly ColumnProfile[]): string | undefined {
  const has = (...names: string[]): boolean => names.every((name) => hasColumn(table, name));
  if (has("subject", "task", "coherence", "s_vest", "s_vis", "response")) return "acerbi2018";
  if (has("subject", "task", "reliability", "s_aud", "s_vis", "response")) return "liu";
  const four = columns.slice(0, -1);
  if (namesOf(four).join() !== "1,2,3,4" || !four.every(({ type }) => type === "number")) return undefined;
  // Both are stimulus, stimulus, response, response, so all four columns span much the same range.
  if (four.every(({ whole, range }) => whole && range?.[0] === 0 && range[1] > 1 && range[1] < 10)) {
    return "bci-toolbox-counts";
  }
  return four.every(({ missing }) => missing > 0) ? "bci-toolbox-positions" : undefined;
}

function responseOptions({ column, total, answers, rare = [] }: ResponseRole): Pick<Suggestion, "options" | "notes"> {
  const yes = answers && defaultYes(answers) === undefined ? answers[1] : undefined;
  const notes = [];
  if (yes !== undefined) notes.push(`Check --yes: it takes "${yes}", not "${answers?.[0]}", to mean "greater".`);
  if (rare.length > 0) notes.push(`Check --where: it takes the rare response ${rare.join(", ")} for a missed trial.`);
  const where = rare.map((code) => `${column.name}!=${code}`);
  return { options: { response: column.name, total: total?.name, yes, where }, notes };
}

function suggestion(
  roles: Roles,
  analysis: Suggestion["analysis"],
  purpose: string,
  own: OptionValues,
  notes: string[] = [],
): Suggestion {
  const response = responseOptions(roles.response);
  const where = [own.where ?? [], response.options.where ?? []].flat() as string[];
  const options = Object.entries({ ...own, ...response.options, where }).filter(
    ([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0),
  );
  return { analysis, options: Object.fromEntries(options), purpose, notes: [...notes, ...response.notes] };
}

const CUE_PURPOSE = "Test whether the cues are combined optimally";

/** A factor that is empty whenever other cues are shown alone changes only the remaining cue. */
function cueFactors(
  factors: readonly ColumnProfile[],
  cuesWith: (factor: ColumnProfile) => string[],
): { by: string[]; notes: string[] } {
  const owners = factors.map(cuesWith);
  return {
    by: factors.map(({ name }, index) => (owners[index].length === 1 ? `${name}:${owners[index][0]}` : name)),
    notes: factors
      .filter((_, index) => owners[index].length !== 1)
      .map(({ name }) => `If "${name}" changes only one cue, write --by ${name}:CUE to pool the other cues over it.`),
  };
}

function cueColumnsSuggestion(roles: Roles, cues: ColumnProfile[]): Suggestion {
  const { table, subject } = roles;
  const without = occursWithout(table);
  const marked = roles.rest.filter((column) => column.type === "number" && isNamed("standard", column));
  const own = cues.map((cue) => marked.find((column) => !without(column, cue) && !without(cue, column)));
  const standard = own.includes(undefined) ? marked.slice(0, 1) : (own as ColumnProfile[]);
  const described = findCondition(roles.rest)?.column;
  const free = except(roles.rest, [...cues, ...marked, described]).filter(
    (column) => !isNamed("conflict", column) && !isNamed("level", column) && !/^(cues?|modality)$/i.test(column.name),
  );
  const { by, notes } = cueFactors(findFactors(free), (factor) =>
    namesOf(
      cues.filter((cue) => cues.every((other) => other === cue || without(factor, other)) && !without(factor, cue)),
    ),
  );
  return suggestion(
    roles,
    "analyze",
    CUE_PURPOSE,
    { subject, cues: namesOf(cues), standard: namesOf(standard), by },
    notes,
  );
}

function conditionSuggestion(roles: Roles, level: ColumnProfile): Suggestion | undefined {
  const { table, subject } = roles;
  const condition = findCondition(roles.rest);
  if (!condition) return undefined;
  const { column, combined } = condition;
  const conflict = roles.rest.find((each) => isNamed("conflict", each) && each !== level && each.distinct !== 1);
  const single = groupRows(table, [column.name]).filter(({ group }) => ![combined, ""].includes(group[column.name]));
  const { by, notes } = cueFactors(findFactors(except(roles.rest, [column, level, conflict])), ({ name }) => {
    const missing = missingIn(table, name);
    return single.filter(({ rows }) => !rows.every(missing)).map(({ group }) => group[column.name]);
  });
  const options = { subject, condition: column.name, combined, level: level.name, by };
  if (!conflict) return suggestion(roles, "analyze", CUE_PURPOSE, options, notes);
  notes.push(
    `The table does not say which cue carries "${conflict.name}", so conflict trials are left out. To get weights, replace that --where with --conflict ${conflict.name} --conflict-cue CUE --conflict-in judged|standard --conflict-shift whole|half.`,
  );
  const where = [`${conflict.name}=0`, ...(conflict.missing > 0 ? [`${conflict.name}=`] : [])];
  return labelsOf(conflict).includes("0")
    ? suggestion(roles, "analyze", CUE_PURPOSE, { ...options, where }, notes)
    : undefined;
}

function psychometricSuggestion(roles: Roles, level: ColumnProfile): Suggestion {
  const by = [...(roles.subject ? [roles.subject] : []), ...namesOf(findFactors(except(roles.rest, [level])))];
  const accuracy = isNamed("accuracy", roles.response.column);
  const options = { level: level.name, by, asymptotes: accuracy ? "2afc" : undefined };
  const notes = accuracy ? ["Check --asymptotes: it takes the responses for accuracy with two alternatives."] : [];
  return suggestion(roles, "psychometric", "Fit a psychometric function for each condition", options, notes);
}

const UNITY_TASK = /unity|common|same/i;

/** The analyses that suit a table, best first, guessed from its columns' names and values. There may be none. */
export function suggestAnalyses(
  table: Table,
  columns: readonly ColumnProfile[] = table.columns.map((name) => profileColumn(table, name)),
): Suggestion[] {
  const study = bundledStudy(table, columns);
  if (study) {
    const notes = [`Check that the bundled study "${study}" describes your experiment; if not, edit a copy of it.`];
    return [{ analysis: "fit", options: { study }, purpose: "Fit and compare causal-inference observers", notes }];
  }
  const trials = withoutScreens(table, columns);
  if (trials !== table) return suggestAnalyses(trials);
  const file = columns.at(-1) as ColumnProfile;
  const named = columns.find((column) => isNamed("subject", column) && column.type !== "empty");
  // Lists of columns are split at commas.
  const usable = except(columns, [named, file]).filter(({ name }) => !name.includes(","));
  const response = findResponse(table, usable);
  if (!response) return [];
  const subject = (named ?? (file.distinct === 1 ? undefined : file))?.name;
  const roles = { table, response, subject, rest: except(usable, [response.column, response.total]) };
  // Same-or-different judgements need a study file, and would be nonsense as "greater".
  if (
    roles.rest.some(
      (column) => foldText(column.name) === "task" && labelsOf(column).some((task) => UNITY_TASK.test(task)),
    )
  ) {
    return [];
  }
  const cues = findCues(table, roles.rest);
  const level = findLevel(
    table,
    except(roles.rest, cues).filter((column) => !isNamed("conflict", column)),
    response,
  );
  const combination = cues.length > 0 ? cueColumnsSuggestion(roles, cues) : level && conditionSuggestion(roles, level);
  const isChoice = response.answers !== undefined || response.total !== undefined;
  const curves = level && isChoice && cues.length === 0 ? psychometricSuggestion(roles, level) : undefined;
  return [combination, curves].filter((each) => each !== undefined);
}
