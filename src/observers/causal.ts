/** The Gaussian causal-inference observers (Körding et al. 2007; Wozny et al. 2010; Acerbi et al. 2018). */
import { defineObserver, type Observer, type ParameterValues, type Stimulus } from "../model/observer.ts";
import type { Range } from "../model/parameter.ts";
import type { Prediction } from "../model/prediction.ts";
import { InputError, unknownName } from "../support/errors.ts";
import { Belief, CAUSAL_STRATEGIES, type CausalStrategy, type Noise } from "./causal/belief.ts";
import { causalParameters, PLAIN_CUES } from "./causal/parameters.ts";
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
  const sorted = [...new Set(buttons)].sort((a, b) => a - b);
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

interface Cue {
  sigma: number;
  gain: number;
  bias: number;
  eccentricity: number;
}

function noiseAt({ sigma, gain, eccentricity }: Cue, position: number): Noise {
  const assumed = Number.isNaN(position) ? sigma : sigma * Math.sqrt(1 + (eccentricity * position) ** 2);
  return { assumed, actual: gain * assumed };
}

function predictor(
  strategy: CausalStrategy,
  layout: Layout,
  values: ParameterValues,
): (stimulus: Stimulus) => Prediction {
  const { sigma1, sigma2, priorSd, priorMean = 0, pCommon = 0.5, kappa = 0, lapse = 0, motorSd = 0 } = values;
  const { gain1 = 1, gain2 = 1, bias1 = 0, bias2 = 0, eccentricity1 = 0, eccentricity2 = 0 } = values;
  const cue1: Cue = { sigma: sigma1, gain: gain1, bias: bias1, eccentricity: eccentricity1 };
  const cue2: Cue = { sigma: sigma2, gain: gain2, bias: bias2, eccentricity: eccentricity2 };
  const { outcomes, borders, lapseRange } = layout;
  const responding: Responding = { outcomes, borders, lapseRange, priorMean, lapse, motorSd };
  const constantNoise = eccentricity1 === 0 && eccentricity2 === 0;
  const reporters: (Reporter | undefined)[] = [undefined, undefined];

  return (stimulus) => {
    const { task } = stimulus;
    const s1 = stimulus.s1 as number;
    const s2 = stimulus.s2 as number;
    const second = task !== "unity" && (stimulus.report === "2" || stimulus.report === 2);
    let reporter = reporters[second ? 1 : 0];
    if (!reporter) {
      const [noise1, noise2] = [noiseAt(cue1, s1), noiseAt(cue2, s2)];
      const [own, other] = second ? [noise2, noise1] : [noise1, noise2];
      reporter = new Reporter(new Belief(strategy, own, other, { priorSd, pCommon, kappa }), responding);
      if (constantNoise) reporters[second ? 1 : 0] = reporter;
    }
    const mean1 = gain1 * s1 + bias1 - priorMean;
    const mean2 = gain2 * s2 + bias2 - priorMean;
    const own = second ? mean2 : mean1;
    const other = second ? mean1 : mean2;
    if (!Number.isFinite(own) || (task === "unity" && Number.isNaN(other))) {
      throw new InputError(
        `The ${task} task asks about a cue that is absent (s1 = ${s1}, s2 = ${s2}). Leave such trials out.`,
      );
    }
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
    predict: (values) => predictor(strategy, layout, values),
  });
}
