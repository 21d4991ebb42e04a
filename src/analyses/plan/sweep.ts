import { sum } from "d3-array";
import { conflictStimuli } from "../../inference/combination/rehearse.ts";
import { conflictDesign } from "../../inference/planning/cohort.ts";
import type { Rehearsal } from "../../inference/planning/power.ts";
import { InputError } from "../../support/errors.ts";
import { distinct, distinctRising } from "../../support/lists.ts";
import { type PlanOptions, USUAL } from "./options.ts";
import type { Population, Scenario } from "./result.ts";

const MOST_SCENARIOS = 2000;

function checkRuleOptions({ rule, weights, correlation }: PlanOptions, cues: number): void {
  if (weights && !rule.includes("free")) throw new InputError("--weights goes with --rule free. Add that, or drop it.");
  if (rule.includes("free") && weights?.length !== cues - 1) {
    throw new InputError(`--rule free needs --weights, with one for each of the ${cues} cues but the last.`);
  }
  if (rule.includes("correlated") !== (correlation !== undefined)) {
    throw new InputError("--rule correlated and --correlation go together. Give both, as with --correlation 0.5.");
  }
  if ((correlation ?? 0) * (cues - 1) < -0.9) {
    throw new InputError(`${cues} cues cannot all have a --correlation of ${correlation}. Raise it.`);
  }
}

/** The flags, then the pilot, then the usual values. */
export function populationOf(options: PlanOptions, pilot: Partial<Population> = {}): Population {
  const sigmas = options.sigmas ?? pilot.sigmas ?? USUAL.sigmas;
  const response = options.estimates ? "estimate" : (pilot.response ?? "choice");
  checkRuleOptions(options, sigmas.length);
  if (response === "choice" && options.motorSd !== undefined) {
    throw new InputError("--motor-sd goes with --estimates; choices have no motor noise. Add that, or drop it.");
  }
  if (response === "estimate" && (options.lapse ?? options.assumeLapse) !== undefined) {
    throw new InputError(
      "Continuous estimates are simulated and analysed without lapses. Drop --lapse and --assume-lapse.",
    );
  }
  return {
    ...{ sigmas, response, pilot: pilot.pilot },
    spread: options.spread ?? pilot.spread ?? USUAL.spread,
    sharedSpread: options.sharedSpread ?? pilot.sharedSpread ?? USUAL.sharedSpread,
    lapse: response === "choice" ? (options.lapse ?? pilot.lapse ?? USUAL.lapse) : 0,
    weights: options.weights ?? [],
    correlation: options.correlation ?? 0,
    motorSd: options.motorSd ?? pilot.motorSd ?? 0,
  };
}

/** The sizes asked for, and those below: every one up to 40, then steps of about 5%. */
export function sizesOf(subjects: readonly number[]): number[] {
  const sizes = [...subjects];
  for (let size = 2; size < Math.max(...subjects); size += Math.max(1, Math.floor(size / 20))) sizes.push(size);
  return distinctRising(sizes);
}

/** Every combination of the swept options, with the study that stands for it. */
export function sweepOf(options: PlanOptions, population: Population): { scenario: Scenario; rehearsal: Rehearsal }[] {
  const { levels, reach, method, draws } = options;
  const [first, second] = population.sigmas;
  const [rules, ratios] = [distinct(options.rule), distinct(options.ratio ?? [second / first])];
  const [conflicts, counts] = [distinct(options.conflict), distinctRising(options.trials)];
  const size = rules.length * ratios.length * conflicts.length * counts.length;
  if (size > MOST_SCENARIOS) {
    throw new InputError(`The sweep has ${size} combinations, over the limit of ${MOST_SCENARIOS}. Shorten its lists.`);
  }
  if (counts[0] < levels) {
    throw new InputError(
      `--trials ${counts[0]} cannot cover ${levels} levels. It counts the trials of a whole psychometric function; raise it or lower --levels.`,
    );
  }
  const { response, motorSd } = population;
  const known = options.motorSd ?? (motorSd || undefined);
  const settings = { method, draws, response, intervals: 1, lapse: options.assumeLapse, motorSd: known } as const;
  const sizes = sizesOf(options.subjects);
  const points = ratios.flatMap((ratio) =>
    conflicts.flatMap((conflict) =>
      rules.flatMap((rule) => counts.map((trials) => ({ rule, trials, ratio, conflict }))),
    ),
  );
  return points.map((point) => {
    const sigmas = options.ratio ? population.sigmas.with(1, first * point.ratio) : population.sigmas;
    const design = conflictDesign(sigmas, { ...point, levels, reach });
    return {
      scenario: { ...point, trialsPerSubject: sum(conflictStimuli(design).flat(), ({ count }) => count) },
      rehearsal: { cohort: { ...population, rule: point.rule, sigmas }, design, settings, sizes },
    };
  });
}
