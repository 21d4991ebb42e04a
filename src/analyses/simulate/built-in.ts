/** Gives the cue rules and the psychometric function addresses, so that they load wherever a user's module does. */
import type { Observer } from "../../model/observer.ts";
import { CUE_RULES, type CueRule, type CueRuleOptions, cueRuleObserver } from "../../observers/cue-rules.ts";
import { type PsychometricObserverOptions, psychometricObserver } from "../../observers/psychometric.ts";
import type { Host } from "../analysis.ts";

type BuiltIn = { rule: CueRule; options: CueRuleOptions } | { curve: PsychometricObserverOptions };

const PREFIX = "cuekit:/";

export const addressOf = (builtIn: BuiltIn): string => PREFIX + JSON.stringify(builtIn);

export const cueRuleNamed = (name: string): CueRule | undefined =>
  CUE_RULES.find((rule) => rule === name.toLowerCase());

function observerOf(builtIn: BuiltIn): Observer {
  return "curve" in builtIn ? psychometricObserver(builtIn.curve) : cueRuleObserver(builtIn.rule, builtIn.options);
}

export function withBuiltIns<Place extends Pick<Host, "importModule">>(place: Place): Place {
  const importModule: Host["importModule"] = async (name) =>
    name.startsWith(PREFIX)
      ? { observer: observerOf(JSON.parse(name.slice(PREFIX.length))) }
      : place.importModule(name);
  return { ...place, importModule };
}
