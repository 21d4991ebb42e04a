import { InputError, unknownName } from "../support/errors.ts";
import type { Parameter } from "./parameter.ts";
import type { Factors } from "./trials.ts";

/**
 * Where an observer's parameter gets its value.
 * - A number fixes it.
 * - A name makes it that free parameter; using a name twice ties them.
 * - `{ by }` splits it by a factor: into `name[level]`, under its own name unless one is given, or as `cases` says,
 *   with `"*"` for any other level.
 * - `{ product }` multiplies terms, as for a noise level and a gain on it.
 */
export type Term =
  | number
  | string
  | { by: string; name?: string; cases?: Readonly<Record<string, Term>> }
  | { product: readonly Term[] };

/** Which parameters are fixed, tied, bounded or split by condition. */
export interface Design {
  /** By the observer's parameter. One that is not listed is free, under its own name. */
  terms?: Readonly<Record<string, Term>>;
  /** By free parameter: a number fixes it, and an object overrides what it inherits from the observer. */
  parameters?: Readonly<Record<string, number | Partial<Parameter>>>;
}

/** A term in one condition: a constant times some free parameters. */
export interface Product {
  constant: number;
  names: string[];
}

/** Names and levels come from users' files, so "constructor" must find nothing. */
function own<Value>(record: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** The name that `sigma[low]` was split from. */
export function stemOf(name: string): string {
  return name.replace(/\[.*\]$/s, "");
}

/** The override for a free parameter; `sigma[low]` falls back on that of `sigma`. */
export function overrideFor({ parameters }: Design, name: string): number | Partial<Parameter> | undefined {
  const [exact, inherited] = [own(parameters, name), own(parameters, stemOf(name))];
  return typeof exact === "object" && typeof inherited === "object" ? { ...inherited, ...exact } : (exact ?? inherited);
}

/** What the observer's parameter `name` comes to in a condition with these factors. */
export function resolveTerm(design: Design, name: string, factors: Factors): Product {
  const product: Product = { constant: 1, names: [] };
  const multiply = (term: Term): void => {
    if (typeof term === "number") product.constant *= term;
    else if (typeof term === "string") {
      const override = overrideFor(design, term);
      if (typeof override === "number") product.constant *= override;
      else product.names.push(term);
    } else if ("product" in term) term.product.forEach(multiply);
    else multiply(caseOf(term, name, factors));
  };
  multiply(own(design.terms, name) ?? name);
  return product;
}

/** Whether a key of `cases` stands for a level, whatever its letter case or its spelling as a number. */
export function isCase(key: string, level: string): boolean {
  return key.toLowerCase() === level.toLowerCase() || (key !== "" && level !== "" && Number(key) === Number(level));
}

function caseOf({ by, cases, name: stem }: Extract<Term, { by: string }>, name: string, factors: Factors): Term {
  const level = own(factors, by);
  if (level === undefined) throw unknownName("factor", by, Object.keys(factors), `Parameter "${name}"`);
  if (!cases) return `${stem ?? name}[${level}]`;
  const key = Object.keys(cases).find((candidate) => isCase(candidate, level));
  const term = cases[key ?? "*"];
  if (term !== undefined) return term;
  throw new InputError(`Parameter "${name}" has no case for ${by} = "${level}". Add one, or "*" for all other levels.`);
}
