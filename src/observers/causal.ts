/** The Gaussian causal-inference observers (Körding et al. 2007; Wozny et al. 2010; Acerbi et al. 2018). */
import { defineObserver, type Observer, type Stimulus } from "../model/observer.ts";
import type { Range } from "../model/parameter.ts";
import type { Prediction } from "../model/prediction.ts";
import { InputError, unknownName } from "../support/errors.ts";
import { distinctRising } from "../support/lists.ts";
import { Belief, CAUSAL_STRATEGIES, type CausalStrategy, type Noise } from "./causal/belief.ts";
import { type CausalValues, causalParameters, completeValues, PLAIN_CUES } from "./causal/parameters.ts";
import { Reporter, type Responding } from "./causal/reporter.ts";

export { CAUSAL_STRATEGIES, type CausalStrategy, PLAIN_CUES };
export const CAUSAL_TASKS = ["leftRight", "unity", "buttons", "continuous"] as const;
export type CausalTask = (typeof CAUSAL_TASKS)[number];

export interface CausalOptions {
  /** For the `buttons` task: the values of the buttons. The one nearest the estimate is pressed. */
  buttons?: readonly number[];
  /** Further buttons that only a lapse presses, such as a count of 0. */
  lapseButtons?: readonly number[];
  /** For the `continuous` task: the range over which lapses fall. */
  lapseRange?: Range;
}

const DESCRIPTIONS: Record<CausalStrategy, string> = {
  averaging: "weights the fused and the separate estimate by the probability of a common source",
  median: "reports the median of the posterior",
  selection: "fuses the cues when a common source is the more probable",
  matching: "fuses the cues with the probability of a common source",
  fixed: "fuses the cues when their measurements differ by less than kappa",
  fusion: "always fuses the cues",
  segregation: "never fuses the cues",
};

const STIMULUS = {
  s1: { description: "cue 1; NaN if absent" },
  s2: { description: "cue 2; NaN if absent" },
  task: { levels: CAUSAL_TASKS, description: "what is reported" },
  report: { levels: ["1", "2"], description: "the cue that is reported" },
} as const;

type Layout = Pick<Responding, "outcomes" | "borders" | "lapseRange">;

function layoutOf({ buttons = [], lapseButtons = [], lapseRange }: CausalOptions): Layout {
  const sorted = distinctRising(buttons);
  const outcomes = [...new Set([...sorted, ...lapseButtons])];
  if (!outcomes.every(Number.isFinite) || sorted.length < buttons.length) {
    throw new InputError(`The buttons ${[...buttons, ...lapseButtons].join(", ")} must be distinct, finite numbers.`);
  }
  if (lapseRange && !(lapseRange[0] < lapseRange[1] && lapseRange.every(Number.isFinite))) {
    throw new InputError(`The lapseRange ${lapseRange.join(", ")} must be two rising, finite numbers.`);
  }
  const borders = sorted.slice(1).map((button, i) => (button + sorted[i]) / 2);
  return { outcomes, borders, lapseRange: lapseRange ?? [0, Number.POSITIVE_INFINITY] };
}

function noiseAt(position: number, sigma: number, gain: number, eccentricity: number): Noise {
  const assumed = Number.isNaN(position) ? sigma : sigma * Math.sqrt(1 + (eccentricity * position) ** 2);
  return { assumed, actual: gain * assumed };
}

/** Finds the reporter for a stimulus. With constant noise, one for each cue serves all stimuli. */
function reporterFinder(
  strategy: CausalStrategy,
  layout: Layout,
  values: CausalValues,
): (s1: number, s2: number, cue: number) => Reporter {
  const { outcomes, borders, lapseRange } = layout;
  const { priorMean, lapse, motorSd } = values;
  const responding: Responding = { outcomes, borders, lapseRange, priorMean, lapse, motorSd };
  const constantNoise = values.eccentricity1 === 0 && values.eccentricity2 === 0;
  const shared: (Reporter | undefined)[] = [undefined, undefined];
  const create = (s1: number, s2: number, cue: number): Reporter => {
    const noises = [
      noiseAt(s1, values.sigma1, values.gain1, values.eccentricity1),
      noiseAt(s2, values.sigma2, values.gain2, values.eccentricity2),
    ];
    const reporter = new Reporter(new Belief(strategy, noises[cue], noises[1 - cue], values), responding);
    if (constantNoise) shared[cue] = reporter;
    return reporter;
  };
  return (s1, s2, cue) => shared[cue] ?? create(s1, s2, cue);
}

/** 0 for cue 1, and 1 for cue 2. */
function reportedCue({ task, report = "1" }: Stimulus): number {
  if (report === "1" || report === 1 || task === "unity") return 0;
  if (report === "2" || report === 2) return 1;
  throw unknownName("report", String(report), STIMULUS.report.levels);
}

function predictor(strategy: CausalStrategy, layout: Layout, values: CausalValues): (stimulus: Stimulus) => Prediction {
  const { gain1, gain2, bias1, bias2, priorMean } = values;
  const reporterFor = reporterFinder(strategy, layout, values);
  return (stimulus) => {
    const { task } = stimulus;
    const s1 = Number(stimulus.s1 ?? Number.NaN);
    const s2 = Number(stimulus.s2 ?? Number.NaN);
    const cue = reportedCue(stimulus);
    const mean1 = gain1 * s1 + bias1 - priorMean;
    const mean2 = gain2 * s2 + bias2 - priorMean;
    const own = cue === 0 ? mean1 : mean2;
    const other = cue === 0 ? mean2 : mean1;
    if (!Number.isFinite(own) || !(Number.isFinite(other) || (Number.isNaN(other) && task !== "unity"))) {
      throw new InputError(
        `The ${task} task needs a cue that is absent or infinite (s1 = ${s1}, s2 = ${s2}). Leave such trials out.`,
      );
    }
    const reporter = reporterFor(s1, s2, cue);
    // The side depends on the stimulus alone: were a parameter to switch it, differences would meet a step.
    const side = s2 < 0 || (s2 === 0 && s1 < 0) ? -1 : 1;
    if (task === "leftRight") return reporter.leftRight(own, other, side);
    if (task === "unity") return reporter.unity(own, other, side);
    if (task === "buttons") return reporter.buttons(own, other);
    if (task === "continuous") return reporter.continuous(own, other);
    throw unknownName("task", String(task), CAUSAL_TASKS);
  };
}

/**
 * An observer who is unsure whether two cues share a source. Its probabilities are integrals, not simulations.
 * A stimulus is `{ s1, s2, task, report }`, with NaN for an absent cue. See docs/causal-observers.md.
 */
export function causalObserver(strategy: CausalStrategy, options: CausalOptions = {}): Observer {
  if (!CAUSAL_STRATEGIES.includes(strategy)) throw unknownName("strategy", strategy, CAUSAL_STRATEGIES);
  const layout = layoutOf(options);
  return defineObserver({
    name: strategy,
    description: `A causal-inference observer that ${DESCRIPTIONS[strategy]}`,
    stimulus: STIMULUS,
    parameters: causalParameters(strategy),
    predict: (values) => predictor(strategy, layout, completeValues(strategy, values)),
  });
}
