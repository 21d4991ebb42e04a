import { createLikelihood } from "../../inference/likelihood.ts";
import { type Design, stemOf } from "../../model/design.ts";
import { defineObserver, type Observer } from "../../model/observer.ts";
import type { Trials } from "../../model/trials.ts";
import { CAUSAL_STRATEGIES, type CausalStrategy, causalObserver } from "../../observers/causal.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Host } from "../analysis.ts";
import { type CausalSetting, causalModel, causalSetting, checkDomains, heldByDefault } from "./causal-models.ts";
import { checkNames, designFor } from "./design.ts";
import { isModule, type Study, tasksOf } from "./study.ts";

interface ModuleExport {
  module: string;
  exportName: string;
}

/** An observer that the study asks for, before the data are known. */
export interface Candidate {
  observer: Observer;
  origin: { strategy: CausalStrategy } | ModuleExport;
}

/** An observer with its design. Plain data, so it can be sent to a worker, which calls `loadObserver`. */
export interface Model {
  name: string;
  source: { strategy: CausalStrategy; setting: CausalSetting } | ModuleExport;
  design: Design;
}

const DEFAULT_MODELS = ["averaging", "selection", "matching", "fixed", "fusion", "segregation"];

async function observersIn(module: string, host: Host): Promise<Candidate[]> {
  const exports = Object.entries(await host.importModule(module));
  // Reading it records its hash, so that a run does not resume with fits of an earlier version. One in memory has none.
  await host.readFile(module).catch(() => undefined);
  const found = exports
    .filter(([, value]) => typeof (value as Partial<Observer> | null)?.predict === "function")
    .filter(([, value], index, all) => all.findIndex(([, other]) => other === value) === index);
  if (found.length === 0) {
    throw new InputError(`${module} exports no observer. Add: export const mine = defineObserver({ … }).`);
  }
  return found.map(([exportName, value]) => ({
    observer: defineObserver(value as Observer),
    origin: { module, exportName },
  }));
}

/** The study's observers: built-in ones by name, and every one that a module exports. */
export async function findObservers(study: Study, host: Host): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const name of new Set(study.models ?? DEFAULT_MODELS)) {
    const strategy = CAUSAL_STRATEGIES.find((each) => each === name.toLowerCase());
    if (strategy) candidates.push({ observer: causalObserver(strategy), origin: { strategy } });
    else if (isModule(name)) candidates.push(...(await observersIn(name, host)));
    else throw unknownName("model", name, [...CAUSAL_STRATEGIES, "./your-module.ts"]);
  }
  const names = candidates.map(({ observer }) => observer.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new InputError(`Two models are named "${repeated}". Rename or drop one.`);
  const isCausal = tasksOf(study).every(({ kind }) => kind);
  if (!isCausal && candidates.some(({ origin }) => "strategy" in origin)) {
    throw new InputError(
      'Say what the columns mean: give --cues, --task and --response, or a --study in which every task has a "kind". For your own observer, give --models ./mine.ts.',
    );
  }
  // A study may declare kappa although the fixed criterion is not among today's models.
  const served = [
    ...candidates.map(({ observer }) => observer),
    ...(isCausal ? CAUSAL_STRATEGIES : []).map((each) => causalObserver(each)),
  ];
  checkNames(study, [...new Set(served.flatMap(({ parameters }) => Object.keys(parameters)))]);
  return candidates;
}

/** Refuses a setting for one level of a split, such as `sigma[low]`, when there is no such level. */
function checkLevels({ parameters = {} }: Study, observer: Observer, conditions: Trials, design: Design): void {
  const { names } = createLikelihood(observer, conditions, { terms: design.terms });
  for (const name of Object.keys(parameters)) {
    const siblings = names.filter((each) => stemOf(each) === stemOf(name));
    if (name !== stemOf(name) && siblings.length > 0 && !siblings.includes(name))
      throw unknownName("parameter", name, siblings);
  }
}

/** Gives each observer its design, checked against `conditions`: those of all subjects, or of a planned experiment. */
export function createModels(study: Study, candidates: readonly Candidate[], conditions: Trials): Model[] {
  const distinct = [...new Map(conditions.map((each) => [JSON.stringify(each.factors), each])).values()];
  let setting: CausalSetting | undefined;
  const build = ({ observer, origin }: Candidate): [Observer, Omit<Model, "name">] => {
    if ("module" in origin) return [observer, { source: origin, design: designFor(study, observer) }];
    setting ??= causalSetting(study, conditions);
    const sized = causalModel(origin.strategy, setting);
    checkDomains(study, sized);
    return [sized, { source: { ...origin, setting }, design: designFor(study, sized, heldByDefault(study)) }];
  };
  return candidates.map((candidate) => {
    const [observer, model] = build(candidate);
    checkLevels(study, observer, distinct, model.design);
    // Throws now for a bad range or a level with no case, and not once for every subject.
    createLikelihood(observer, distinct, model.design);
    return { name: candidate.observer.name, ...model };
  });
}

export async function loadObserver({ source }: Model, importModule: Host["importModule"]): Promise<Observer> {
  if ("strategy" in source) return causalModel(source.strategy, source.setting);
  return (await importModule(source.module))[source.exportName] as Observer;
}
