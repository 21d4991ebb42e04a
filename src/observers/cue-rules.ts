import { LAPSE_RATE } from "../model/lapse.ts";
import { defineObserver, type Observer, type ParameterValues, type Stimulus } from "../model/observer.ts";
import type { Parameter } from "../model/parameter.ts";
import { choice, normalEstimate, type Prediction } from "../model/prediction.ts";
import { dot, logSumExp } from "../numeric/elementary.ts";
import { fastNormalCdf } from "../numeric/fast-normal.ts";
import { normalCdf } from "../numeric/normal.ts";
import { drawIndex } from "../numeric/random.ts";
import { combinedSigma, optimalWeights } from "./cue-weights.ts";

/** The rival accounts of a trial with several cues (Scarfe 2022). Using one named cue is `free` with fixed weights. */
export const CUE_RULES = ["optimal", "best-cue", "switching", "equal", "free", "correlated"] as const;
export type CueRule = (typeof CUE_RULES)[number];

export interface CueRuleOptions {
  /** How many cues; 2 by default. */
  cues?: number;
  /** Yes or no by default. */
  response?: "choice" | "estimate";
  /** The middle of the stimulus values and their spread, which place the parameters' ranges. 0 and 1 by default. */
  centre?: number;
  spread?: number;
}

/** One way of reading the cues, used on a `share` of trials. */
interface Reading {
  share: number;
  weights: number[];
  sigma: number;
}

const numbered = (stem: string, count: number): string[] => Array.from({ length: count }, (_, i) => `${stem}${i + 1}`);
const only = (cue: number, count: number): number[] => Array.from({ length: count }, (_, i) => (i === cue ? 1 : 0));

function declareParameters(
  rule: CueRule,
  { cues, response, centre, spread }: Required<CueRuleOptions>,
): Record<string, Parameter> {
  const around = (middle: number): Parameter => ({
    range: [middle - 30 * spread, middle + 30 * spread],
    plausible: [middle - spread / 2, middle + spread / 2],
  });
  const sigma: Parameter = { range: [spread / 1000, spread * 1000], plausible: [spread / 2, spread * 2], scale: "log" };
  const each = (stem: string, count: number, parameter: Parameter): Record<string, Parameter> =>
    Object.fromEntries(numbered(stem, count).map((name) => [name, parameter]));
  return {
    ...each("sigma", cues, { ...sigma, description: "SD of the cue's noise, as on a psychometric curve" }),
    ...(response === "choice"
      ? { ...each("bias", cues, around(centre)), lapse: LAPSE_RATE }
      : {
          gain: { range: [-100, 100], plausible: [0.5, 1.2], typical: 1, description: "Below 1 for compression" },
          offset: { ...around(centre), description: "The mean response in the middle of the range" },
          motorSd: { ...sigma, plausible: [spread / 50, spread / 2] },
        }),
    ...(rule === "free" && each("weight", cues - 1, { range: [-1, 2], plausible: [0, 1], typical: 1 / cues })),
    ...(rule === "correlated" && {
      correlation: { range: [-0.9 / (cues - 1), 0.99], plausible: [0, 0.8], typical: 0.3 },
    }),
  };
}

function weightsUnder(rule: CueRule, sigmas: number[], freeWeights: number[], correlation: number): number[] {
  if (rule === "equal") return sigmas.map(() => 1 / sigmas.length);
  if (rule === "best-cue") return only(sigmas.indexOf(Math.min(...sigmas)), sigmas.length);
  if (rule !== "free") return optimalWeights(sigmas, correlation);
  const total = freeWeights.reduce((sum, weight) => sum + weight);
  return freeWeights.map((weight) => (total === 0 ? 1 / sigmas.length : weight / total));
}

/** How the rule reads the cues that are `present`. */
function readingsOf(rule: CueRule, parameters: ParameterValues, present: number[], cues: number): Reading[] {
  const sigmas = present.map((cue) => parameters[`sigma${cue + 1}`]);
  if (sigmas.length === 1) return [{ share: 1, weights: [1], sigma: sigmas[0] }];
  const { correlation = 0 } = parameters;
  const free = numbered("weight", cues - 1).map((name) => parameters[name]);
  free.push(free.reduce((rest, weight) => rest - weight, 1));
  const weights = weightsUnder(
    rule,
    sigmas,
    present.map((cue) => free[cue]),
    correlation,
  );
  if (rule === "switching")
    return weights.map((share, i) => ({ share, weights: only(i, sigmas.length), sigma: sigmas[i] }));
  return [{ share: 1, weights, sigma: combinedSigma(weights, sigmas, correlation) }];
}

function predictEstimate(
  readings: Reading[],
  values: number[],
  { gain, offset, motorSd }: ParameterValues,
): Prediction {
  const parts = readings.map(({ weights, sigma }) =>
    normalEstimate(offset + gain * dot(weights, values), Math.sqrt((gain * sigma) ** 2 + motorSd ** 2)),
  );
  if (parts.length === 1) return parts[0];
  const shares = readings.map(({ share }) => share);
  return {
    logProbability: (response) =>
      logSumExp(parts.map((part, i) => Math.log(shares[i]) + part.logProbability(response))),
    sample: (random) => parts[drawIndex(shares, random)].sample(random),
  };
}

/**
 * A rule of cue combination as an observer. Its stimulus is `cue1`, `cue2`, …: each cue's value less the standard's,
 * and NaN where the cue is absent.
 */
export function cueRuleObserver(rule: CueRule, options: CueRuleOptions = {}): Observer {
  const { cues = 2, response = "choice", centre = 0, spread = 1 } = options;
  const fields = numbered("cue", cues);
  const biasNames = numbered("bias", cues);
  return defineObserver({
    name: rule,
    stimulus: Object.fromEntries(fields.map((field) => [field, {}])),
    parameters: declareParameters(rule, { cues, response, centre, spread }),
    predict(parameters) {
      const origins = biasNames.map((name) => parameters[name] ?? centre);
      const readingsByCueSet: Reading[][] = [];
      return (stimulus: Stimulus) => {
        const values: number[] = [];
        let cueSet = 0;
        for (let cue = 0; cue < cues; cue++) {
          const value = (stimulus[fields[cue]] as number) - origins[cue];
          if (Number.isNaN(value)) continue;
          values.push(value);
          cueSet |= 1 << cue;
        }
        readingsByCueSet[cueSet] ??= readingsOf(
          rule,
          parameters,
          [...fields.keys()].filter((cue) => cueSet & (1 << cue)),
          cues,
        );
        const readings = readingsByCueSet[cueSet];
        if (response === "estimate") return predictEstimate(readings, values, parameters);
        let yes = 0;
        for (let i = 0; i < readings.length; i++) {
          const z = dot(readings[i].weights, values) / readings[i].sigma;
          // The table is quicker, but only the full function keeps a far tail's logarithm.
          yes += readings[i].share * (z > -6 ? fastNormalCdf(z) : normalCdf(z));
        }
        return choice(yes, { lapse: parameters.lapse });
      };
    },
  });
}
