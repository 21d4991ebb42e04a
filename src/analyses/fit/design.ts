/** From a study's terms and parameters to the design of one observer. */
import { type Design, isCase, stemOf, type Term } from "../../model/design.ts";
import type { Observer } from "../../model/observer.ts";
import { type Parameter, parameterFault } from "../../model/parameter.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import { type Study, TASK_FACTOR, tasksOf } from "./study.ts";

type Split = Extract<Term, { by: string }>;

/** What a free parameter starts from when it only multiplies another. */
const MULTIPLIER: Parameter = { range: [0.1, 10], scale: "log", plausible: [0.7, 3], typical: 1, unit: "" };

/** A term and every term inside it. */
function partsOf(term: Term): Term[] {
  if (typeof term !== "object") return [term];
  return [term, ...("product" in term ? term.product : Object.values(term.cases ?? {})).flatMap(partsOf)];
}

const isSplit = (term: Term): term is Split => typeof term === "object" && "by" in term;
const splitsIn = ({ terms = {} }: Study): Split[] => Object.values(terms).flatMap(partsOf).filter(isSplit);

/** The free parameters that the term of `owner` names; a split without cases gives their stem. */
export function namesIn(term: Term, owner: string): string[] {
  return partsOf(term).flatMap((part) =>
    typeof part === "string" ? [part] : isSplit(part) && !part.cases ? [part.name ?? owner] : [],
  );
}

/** The columns by which a study splits parameters. */
export function factorsOf(study: Study): string[] {
  return [...new Set(splitsIn(study).map(({ by }) => by))].filter((by) => by !== TASK_FACTOR);
}

/** Whether the study says anything about a parameter. */
function mentions({ terms = {}, parameters = {} }: Study, name: string): boolean {
  const named = Object.entries(terms).flatMap(([owner, term]) => [owner, ...namesIn(term, owner)]);
  return [...named, ...Object.keys(parameters).map(stemOf)].includes(name);
}

function withStem(term: Term, name: string): Term {
  if (typeof term !== "object") return term;
  if ("product" in term) return { product: term.product.map((part) => withStem(part, name)) };
  if (!term.cases) return { ...term, name: term.name ?? name };
  const cases = Object.entries(term.cases).map(([level, part]) => [level, withStem(part, name)]);
  return { ...term, cases: Object.fromEntries(cases) };
}

/** A parameter's term. One that is tied to another shares that one's splits and ties. */
export function termOf({ terms = {} }: Study, name: string): Term {
  const path = [name];
  for (let owner = name; ; ) {
    const term = Object.hasOwn(terms, owner) ? terms[owner] : owner;
    if (typeof term !== "string" || term === owner) return withStem(term, owner);
    if (path.includes(term)) throw new InputError(`The ties ${[...path, term].join(" = ")} form a circle. Drop one.`);
    path.push(term);
    owner = term;
  }
}

/** Refuses a name that would have no effect. `known` lists the parameters of every observer that the study serves. */
export function checkNames(study: Study, known: readonly string[]): void {
  const { terms = {}, parameters = {} } = study;
  const stray = Object.keys(terms).find((name) => !known.includes(name));
  if (stray !== undefined) throw unknownName("observer parameter to tie or split named", stray, known);
  const free = [...new Set(known.flatMap((name) => namesIn(termOf(study, name), name)))];
  const idle = Object.keys(parameters).find((name) => !free.includes(name) && !free.includes(stemOf(name)));
  if (idle !== undefined && known.includes(idle)) {
    const instead = namesIn(termOf(study, idle), idle).join(" or ") || "nothing, as its term is a number";
    throw new InputError(`"${idle}" is tied or renamed, so it cannot be set itself. Set ${instead}.`);
  }
  if (idle !== undefined) throw unknownName("parameter", idle, free);
  const stems = known.flatMap((name) => partsOf(termOf(study, name)).filter(isSplit)).map(({ name }) => name);
  const unsplit = Object.keys(parameters).find((name) => !free.includes(name) && !stems.includes(stemOf(name)));
  if (unsplit !== undefined) {
    throw new InputError(
      `There is no "${unsplit}", as ${stemOf(unsplit)} is not split. Add --split ${stemOf(unsplit)}=COLUMN.`,
    );
  }
  const tasks = tasksOf(study).map(({ name }) => name);
  const noTask = splitsIn(study)
    .flatMap(({ by, cases = {} }) => (by === TASK_FACTOR ? Object.keys(cases) : []))
    .find((key) => key !== "*" && !tasks.some((task) => isCase(key, task)));
  if (noTask !== undefined) throw unknownName("task", noTask, tasks, 'A split by "$task"');
}

/** The study's terms and parameters as they apply to an observer. `held` fixes those that it does not mention. */
export function designFor(study: Study, observer: Observer, held: Readonly<Record<string, number>> = {}): Design {
  const terms = new Map<string, Term>();
  const parameters = new Map(Object.entries<number | Partial<Parameter>>(study.parameters ?? {}));
  for (const [name, declared] of Object.entries(observer.parameters)) {
    const term = termOf(study, name);
    terms.set(name, term);
    if (Object.hasOwn(held, name) && !mentions(study, name)) parameters.set(name, held[name]);
    const multipliers = partsOf(term)
      .flatMap((part) => (typeof part === "object" && "product" in part ? part.product.slice(1) : []))
      .flatMap((part) => namesIn(part, name))
      .filter((each) => !Object.hasOwn(observer.parameters, each));
    for (const free of namesIn(term, name)) {
      const given = parameters.get(free) ?? {};
      if (typeof given === "number") continue;
      const bounds = { ...(multipliers.includes(free) && MULTIPLIER), ...given };
      // A range from 0, as for a lapse rate, does not fit a log scale that was only inherited.
      const misfit = !given.scale && parameterFault({ ...declared, ...bounds });
      parameters.set(free, misfit ? { ...bounds, scale: "linear" } : bounds);
    }
  }
  return { terms: Object.fromEntries(terms), parameters: Object.fromEntries(parameters) };
}

/** The indices of free parameters in the order in which the observer and the study mention them. */
export function readingOrder(names: readonly string[], { terms = {} }: Design): number[] {
  const stems = Object.entries(terms).flatMap(([owner, term]) => namesIn(term, owner));
  return [...names.keys()].sort((a, b) => stems.indexOf(stemOf(names[a])) - stems.indexOf(stemOf(names[b])));
}
