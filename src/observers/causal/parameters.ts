import type { ParameterValues } from "../../model/observer.ts";
import type { Parameter } from "../../model/parameter.ts";
import { InputError } from "../../support/errors.ts";
import type { CausalStrategy } from "./belief.ts";

function cueParameters(cue: number): Record<string, Parameter> {
  return {
    [`gain${cue}`]: {
      range: [1 / 3, 3],
      scale: "log",
      plausible: [0.7, 1.5],
      typical: 1,
      description: `gain on cue ${cue}'s measurement, unknown to the observer`,
    },
    [`bias${cue}`]: {
      range: [-30, 30],
      plausible: [-3, 3],
      typical: 0,
      description: `shift of cue ${cue}'s measurement, unknown to the observer`,
    },
    [`eccentricity${cue}`]: {
      range: [0, 1],
      plausible: [0, 0.1],
      typical: 0,
      description: `growth of cue ${cue}'s noise with distance from 0`,
    },
  };
}

function noiseParameter(cue: number, typical: number): Parameter {
  return { range: [0.1, 80], scale: "log", plausible: [1, 20], typical, description: `SD of cue ${cue}'s noise` };
}

/** The values at which gains, biases and eccentricity have no effect. As a design's `parameters`, it fixes them there. */
export const PLAIN_CUES = { gain1: 1, gain2: 1, bias1: 0, bias2: 0, eccentricity1: 0, eccentricity2: 0 } as const;

type Domain = readonly [words: string, holds: (value: number) => boolean];
const POSITIVE: Domain = ["above 0", (value) => value > 0];
const NOT_NEGATIVE: Domain = ["0 or more", (value) => value >= 0];
const SHARE: Domain = ["from 0 to 1", (value) => value >= 0 && value <= 1];
const ANY: Domain = ["", () => true];

const DOMAINS = {
  sigma1: POSITIVE,
  sigma2: POSITIVE,
  priorMean: ANY,
  priorSd: POSITIVE,
  pCommon: SHARE,
  kappa: NOT_NEGATIVE,
  lapse: SHARE,
  motorSd: NOT_NEGATIVE,
  gain1: POSITIVE,
  gain2: POSITIVE,
  bias1: ANY,
  bias2: ANY,
  eccentricity1: NOT_NEGATIVE,
  eccentricity2: NOT_NEGATIVE,
};
const CHECKS = Object.entries(DOMAINS);

export type CausalValues = Record<keyof typeof DOMAINS, number>;

/** Fills in the parameters that may be left out, and refuses values that have no meaning. */
export function completeValues(strategy: CausalStrategy, given: ParameterValues): CausalValues {
  const { sigma1, sigma2, priorSd, priorMean = 0, lapse = 0, motorSd = 0 } = given;
  const { gain1 = 1, gain2 = 1, bias1 = 0, bias2 = 0, eccentricity1 = 0, eccentricity2 = 0 } = given;
  const kappa = strategy === "fixed" ? given.kappa : 0;
  const pCommon = strategy === "fixed" || strategy === "fusion" || strategy === "segregation" ? 0.5 : given.pCommon;
  const values = {
    sigma1,
    sigma2,
    priorMean,
    priorSd,
    pCommon,
    kappa,
    lapse,
    motorSd,
    gain1,
    gain2,
    bias1,
    bias2,
    eccentricity1,
    eccentricity2,
  };
  for (const [name, [words, holds]] of CHECKS) {
    const value = values[name as keyof CausalValues];
    if (!Number.isFinite(value) || !holds(value)) {
      throw new InputError(
        `Observer "${strategy}": ${name} is ${value ?? "missing"}. Give a finite number${words && `, ${words}`}.`,
      );
    }
  }
  return values;
}

/** The ranges suit positions in degrees. */
export function causalParameters(strategy: CausalStrategy): Record<string, Parameter> {
  const criterion: Record<string, Parameter> =
    strategy === "fixed"
      ? {
          kappa: {
            range: [0.25, 180],
            scale: "log",
            plausible: [3, 40],
            typical: 10,
            description: "largest difference between the measurements that seems to have one source",
          },
        }
      : {
          pCommon: {
            range: [1e-4, 0.9999],
            scale: "logit",
            plausible: [0.1, 0.9],
            typical: 0.5,
            description: "prior probability of a common source",
          },
        };
  return {
    sigma1: noiseParameter(1, 6),
    sigma2: noiseParameter(2, 2),
    priorMean: { range: [-90, 90], plausible: [-10, 10], typical: 0, description: "mean of the prior over sources" },
    priorSd: {
      range: [0.1, 180],
      scale: "log",
      plausible: [2, 60],
      typical: 15,
      description: "SD of the prior over sources",
    },
    ...(strategy === "fusion" || strategy === "segregation" ? {} : criterion),
    lapse: {
      range: [1e-4, 0.5],
      scale: "log",
      plausible: [0.002, 0.1],
      typical: 0.02,
      description: "share of trials with a random response",
    },
    motorSd: {
      range: [0.05, 20],
      scale: "log",
      plausible: [0.3, 4],
      typical: 1,
      description: "SD of the noise in pointing",
    },
    ...cueParameters(1),
    ...cueParameters(2),
  };
}
