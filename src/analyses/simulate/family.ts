import { InputError } from "../../support/errors.ts";
import { isModule } from "../fit/study.ts";
import { cueRuleNamed } from "./built-in.ts";

export type Family = "cue rule" | "psychometric" | "causal" | "own";

/** A user's module may join any family, if it takes the same stimulus. */
export function familyOf(models: readonly string[]): Family {
  const named = models.filter((name) => !isModule(name));
  const families = named.map((name) =>
    cueRuleNamed(name) ? "cue rule" : /^psychometric$/i.test(name) ? "psychometric" : "causal",
  );
  const other = families.findIndex((family) => family !== families[0]);
  if (other < 0) return families[0] ?? "own";
  throw new InputError(
    `The models ${named[0]} and ${named[other]} do not take the same stimuli. Compare one kind at a time.`,
  );
}
