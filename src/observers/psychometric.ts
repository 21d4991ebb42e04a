import { LAPSE_RATE } from "../model/lapse.ts";
import { defineObserver, type Observer } from "../model/observer.ts";
import type { Parameter, Range } from "../model/parameter.ts";
import { choice } from "../model/prediction.ts";
import { InputError, unknownName } from "../support/errors.ts";
import { SIGMOID_SHAPES, SIGMOIDS, type SigmoidName, weibullLogSigma } from "./sigmoids.ts";

/**
 * Where the curve starts and ends.
 * - `equal`: at `lapse / 2` and `1 - lapse / 2`, so that `lapse` is the share of random answers.
 * - `free`: at `guess` and `1 - lapse`.
 * - `2afc`, `3afc`, …: at chance and `1 - lapse`.
 */
export type Asymptotes = "equal" | "free" | `${number}afc`;
export type Direction = "rising" | "falling";

export interface CurveShape {
  /** `normal` by default. */
  sigmoid?: SigmoidName;
  /** `equal` by default. */
  asymptotes?: Asymptotes;
  /** `rising` by default. */
  direction?: Direction;
}

/** In the units of the level, for every sigmoid. */
export interface CurveParameters {
  /** The level halfway between the asymptotes. */
  pse: number;
  /** Half the distance from 15.87% to 84.13% of the way between the asymptotes. */
  sigma: number;
  lapse?: number;
  /** The lower asymptote, when the asymptotes are free. */
  guess?: number;
}

export interface PsychometricObserverOptions extends CurveShape {
  /** The lowest and highest level, which place the parameters' ranges. -3 to 3 by default; 0.01 to 1 for a Weibull. */
  range?: Range;
}

/** The rate of correct guesses in a forced choice; nothing for equal or free asymptotes. */
export function chanceRate(asymptotes: string): number | undefined {
  if (asymptotes === "equal" || asymptotes === "free") return undefined;
  const alternatives = Number(/^(\d+)afc$/.exec(asymptotes)?.[1]);
  if (alternatives >= 2) return 1 / alternatives;
  throw new InputError(`The asymptotes cannot be "${asymptotes}". Choose equal, free, 2afc, 3afc and so on.`);
}

export function checkShape({ sigmoid = "normal", asymptotes = "equal", direction = "rising" }: CurveShape): void {
  if (!SIGMOIDS.includes(sigmoid)) throw unknownName("sigmoid", sigmoid, SIGMOIDS);
  if (direction !== "rising" && direction !== "falling")
    throw unknownName("direction", direction, ["rising", "falling"]);
  chanceRate(asymptotes);
}

/** The probability of "yes" as a function of the level. */
export function psychometricCurve(parameters: CurveParameters, shape: CurveShape = {}): (level: number) => number {
  checkShape(shape);
  const { sigmoid = "normal", asymptotes = "equal", direction } = shape;
  const { pse, sigma, lapse = 0, guess = 0 } = parameters;
  const floor = asymptotes === "equal" ? lapse / 2 : (chanceRate(asymptotes) ?? guess);
  const span = 1 - floor - (asymptotes === "equal" ? lapse / 2 : lapse);
  const height = SIGMOID_SHAPES[sigmoid][direction === "falling" ? "complement" : "value"];
  if (sigmoid !== "weibull") return (level) => floor + span * height((level - pse) / sigma);
  const logSigma = weibullLogSigma(sigma / pse);
  return (level) => floor + span * height(Math.log(Math.max(level, 0) / pse) / logSigma);
}

function placeParameters(sigmoid: SigmoidName, [lowest, highest]: Range): Record<"pse" | "sigma", Parameter> {
  const width = highest - lowest;
  if (sigmoid === "weibull") {
    return {
      pse: { range: [lowest / 10, highest * 10], plausible: [lowest, highest], scale: "log" },
      sigma: { range: [lowest / 1000, highest * 100], plausible: [lowest / 2, highest / 2], scale: "log" },
    };
  }
  return {
    pse: { range: [lowest - 2 * width, highest + 2 * width], plausible: [lowest, highest] },
    sigma: { range: [width / 1e4, width * 100], plausible: [width / 50, width], typical: width / 6, scale: "log" },
  };
}

/**
 * A psychometric function as an observer. Its stimulus is `level`, and its parameters are `pse`, `sigma`, `lapse`
 * and, with free asymptotes, `guess`: the same that `fitPsychometric` reports.
 */
export function psychometricObserver(options: PsychometricObserverOptions = {}): Observer {
  checkShape(options);
  const { sigmoid = "normal", asymptotes = "equal", range = sigmoid === "weibull" ? [0.01, 1] : [-3, 3] } = options;
  if (!(range[0] < range[1]) || (sigmoid === "weibull" && !(range[0] > 0))) {
    throw new InputError(`The range ${JSON.stringify(range)} must be two rising levels, above 0 for a Weibull.`);
  }
  const { pse, sigma } = placeParameters(sigmoid, range);
  const lapse = asymptotes === "equal" ? "Share of random answers" : "One less the upper asymptote";
  const parameters: Record<string, Parameter> = {
    pse: { ...pse, description: "Level halfway between the asymptotes" },
    sigma: { ...sigma, description: "Spread of the curve; the SD of a cumulative Gaussian" },
    lapse: { ...LAPSE_RATE, description: lapse },
    ...(asymptotes === "free" && { guess: { ...LAPSE_RATE, description: "The lower asymptote" } }),
  };
  return defineObserver({
    name: "psychometric",
    description: `A ${sigmoid} psychometric function with ${asymptotes} asymptotes`,
    stimulus: { level: { description: "Stimulus level" } },
    parameters,
    predict(values) {
      const curve = psychometricCurve({ ...values, pse: values.pse, sigma: values.sigma }, options);
      return ({ level }) => choice(curve(level));
    },
  });
}
