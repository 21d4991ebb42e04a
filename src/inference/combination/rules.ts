import { least } from "d3-array";
import type { Term } from "../../model/design.ts";
import type { ParameterValues } from "../../model/observer.ts";
import { toUnit } from "../../model/parameter.ts";
import { maximise, type Objective } from "../../numeric/maximise.ts";
import { type CueRule, cueRuleObserver } from "../../observers/cue-rules.ts";
import { type Fit, maximiseLikelihood } from "../fit.ts";
import { createLikelihood, type Likelihood } from "../likelihood.ts";
import { likelihoodObjective, valuesAt } from "../objective.ts";
import type { CueSettings, CueSubject } from "./experiment.ts";
import { poseRuleProblem, type RuleProblem, sigmaName } from "./rule-problem.ts";
import { poolSubject } from "./subject.ts";

export interface RuleFit {
  /** One of `CUE_RULES`, or `only CUE`. */
  rule: string;
  logLikelihood: number;
  parameterCount: number;
  aic: number;
  bic: number;
}

type Start = Partial<ParameterValues>;
/** Tight, so that where a climb stops does not hang on the last bit of exp, which differs between Node and browsers. */
const SEARCH = { tolerance: 1e-8 };
/** Log-likelihood lost per squared unit of the search cube by which a "best" cue is not the best. */
const ORDER_STIFFNESS = 1e9;

function likelihoodOf(
  problem: RuleProblem,
  rule: CueRule,
  weightOf?: (condition: number, cue: number) => Term,
): Likelihood {
  const terms = { ...problem.terms };
  for (let cue = 0; weightOf && cue < problem.cues.length - 1; cue++) {
    const cases = problem.subject.conditions.map((_, i) => [`combined${i}`, weightOf(i, cue)]);
    terms[`weight${cue + 1}`] = { by: "set", cases: { ...Object.fromEntries(cases), "*": 0 } };
  }
  return createLikelihood(cueRuleObserver(rule, problem.observerOptions), problem.trials, { terms });
}

/** Among the cues that a condition shows, all weights but one are free. */
function freeWeight({ cues, subject }: RuleProblem, condition: number, cue: number): Term {
  const shown = subject.conditions[condition].cues.map((name) => cues.indexOf(name));
  if (!shown.includes(cue)) return 0;
  return cue === Math.max(...shown) ? 1 / shown.length : `weight[${condition},${cue}]`;
}

/** Where `sigma[chosen]` exceeds a rival's, a stiff spring pulls them level. */
function withOrder(objective: Objective, pairs: [chosen: number, rival: number][]): Objective {
  const excess = (point: Float64Array, [chosen, rival]: [number, number]): number =>
    Math.max(0, point[chosen] - point[rival]);
  return {
    value: (point) =>
      pairs.reduce((value, pair) => value - (ORDER_STIFFNESS * excess(point, pair) ** 2) / 2, objective.value(point)),
    slope(point) {
      const { gradient, curvature } = objective.slope(point);
      for (const pair of pairs.filter((candidate) => excess(point, candidate) > 0)) {
        for (const [k, i] of pair.entries()) {
          gradient[i] += (k === 0 ? -1 : 1) * ORDER_STIFFNESS * excess(point, pair);
          for (const j of pair) curvature[i][j] += i === j ? ORDER_STIFFNESS : -ORDER_STIFFNESS;
        }
      }
      return { gradient, curvature };
    },
  };
}

/**
 * The best-cue likelihood jumps where two sigmas cross, and its maximum often lies on that edge. So each choice of
 * cue is fitted as a smooth model under the constraint that it has the smallest sigma.
 */
function fitBestCue(problem: RuleProblem, start: Fit): Fit {
  const { cues, subject } = problem;
  const fitChoice = (chosen: number[]): Fit => {
    const likelihood = likelihoodOf(problem, "free", (i, cue) =>
      subject.singles[chosen[i]].cue === cues[cue] ? 1 : 0,
    );
    const { names, parameters } = likelihood;
    const place = (single: number): number => names.indexOf(sigmaName(single));
    const pairs = subject.conditions.flatMap(({ singles }, i) =>
      singles.map((rival): [number, number] => [place(chosen[i]), place(rival)]),
    );
    const origin = parameters.map((parameter, i) => toUnit(parameter, start.parameters[names[i]]));
    const values = valuesAt(
      likelihood,
      maximise(withOrder(likelihoodObjective(likelihood), pairs), origin, SEARCH).point,
    );
    return maximiseLikelihood(likelihood, {
      starts: [Object.fromEntries(names.map((name, i) => [name, values[i]]))],
      maxIterations: 0,
    });
  };
  let chosen = subject.conditions.map(
    ({ singles }) => least(singles, (single) => start.parameters[sigmaName(single)]) as number,
  );
  let best = fitChoice(chosen);
  for (let improved = true; improved; ) {
    improved = false;
    for (const [i, { singles }] of subject.conditions.entries()) {
      for (const rival of singles.filter((single) => single !== chosen[i])) {
        const fit = fitChoice(chosen.with(i, rival));
        if (fit.logLikelihood > best.logLikelihood + 0.01)
          [best, chosen, improved] = [fit, chosen.with(i, rival), true];
      }
    }
  }
  return best;
}

/** Fits every rule jointly to all of a subject's trials, by maximum likelihood, and ranks them by AIC. */
export function fitRules(subject: CueSubject, settings: CueSettings): RuleFit[] {
  const problem = poseRuleProblem(settings.response === "choice" ? poolSubject(subject) : subject, settings);
  if (!problem) return [];
  const { cues } = problem;
  const fitFrom = (likelihood: Likelihood, starts: Start[]): Fit =>
    maximiseLikelihood(likelihood, { ...SEARCH, starts });
  const alone = createLikelihood(
    cueRuleObserver("optimal", problem.observerOptions),
    problem.trials.filter(({ factors }) => factors.set.startsWith("single")),
    { terms: problem.terms },
  );
  const fromSingles = fitFrom(alone, [{}]).parameters;
  const optimal = fitFrom(likelihoodOf(problem, "optimal"), [fromSingles, {}]);
  const starts = [optimal.parameters, fromSingles];
  const fits = new Map<string, Fit>([
    ["optimal", optimal],
    ["best-cue", fitBestCue(problem, optimal)],
  ]);
  for (const rule of ["switching", "equal"] as const) fits.set(rule, fitFrom(likelihoodOf(problem, rule), starts));
  const inAll = cues.filter((name) => problem.subject.conditions.every((condition) => condition.cues.includes(name)));
  for (const name of inAll)
    fits.set(
      `only ${name}`,
      fitFrom(
        likelihoodOf(problem, "free", (_, cue) => (cues[cue] === name ? 1 : 0)),
        starts,
      ),
    );

  const free = likelihoodOf(problem, "free", (i, cue) => freeWeight(problem, i, cue));
  const leaningOn = (name: string): Start => {
    const weights = free.names.filter((key) => key.startsWith("weight"));
    return {
      ...fits.get(`only ${name}`)?.parameters,
      ...Object.fromEntries(weights.map((key) => [key, key.endsWith(`,${cues.indexOf(name)}]`) ? 1 : 0])),
    };
  };
  fits.set("free", fitFrom(free, [optimal.parameters, ...inAll.map(leaningOn)]));
  fits.set(
    "correlated",
    fitFrom(likelihoodOf(problem, "correlated"), [
      { ...optimal.parameters, correlation: 0 },
      { ...fromSingles, correlation: 0.7 },
    ]),
  );
  const { logJacobian } = problem;
  const ranked = Array.from(fits, ([rule, { logLikelihood, values, aic, bic }]) => ({
    rule,
    logLikelihood: logLikelihood + logJacobian,
    parameterCount: values.length,
    aic: aic - 2 * logJacobian,
    bic: bic - 2 * logJacobian,
  }));
  return ranked.sort((a, b) => a.aic - b.aic);
}
