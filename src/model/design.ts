import { InputError, unknownName } from "../support/errors.ts";
import type { Parameter } from "./parameter.ts";
import type { Factors } from "./trials.ts";

/**
 * Where an observer's parameter gets its value.
 * - A number fixes it.
 * - A name makes it that free parameter; using a name twice ties them.
 * - `{ by }` splits it by a factor: into `name[level]`, or as `cases` says, with `"*"` for any other level.
 * - `{ product }` multiplies terms, as for a noise level and a gain on it.
 */
export type Term =
  number | string | { by: string; cases?: Readonly<Record<string, Term>> } | { product: readonly Term[] };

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

/** The override for a free parameter; `sigma[low]` falls back on that of `sigma`. */
export function overrideFor({ parameters = {} }: Design, name: string): number | Partial<Parameter> | undefined {
  return parameters[name] ?? parameters[name.replace(/\[.*\]$/s, "")];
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
  multiply(design.terms?.[name] ?? name);
  return product;
}

function caseOf({ by, cases }: Extract<Term, { by: string }>, name: string, factors: Factors): Term {
  const level = factors[by];
  if (level === undefined) throw unknownName("factor", by, Object.keys(factors), `Parameter "${name}"`);
  if (!cases) return `${name}[${level}]`;
  const key = Object.keys(cases).find((candidate) => candidate.toLowerCase() === level.toLowerCase());
  const term = cases[key ?? "*"];
  if (term !== undefined) return term;
  throw new InputError(`Parameter "${name}" has no case for ${by} = "${level}". Add one, or "*" for all other levels.`);
}
