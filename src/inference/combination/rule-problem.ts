import { deviation, mean } from "d3-array";
import type { Term } from "../../model/design.ts";
import type { Condition, Trials } from "../../model/trials.ts";
import { poolTrials } from "../../model/trials.ts";
import type { CueRuleOptions } from "../../observers/cue-rules.ts";
import { type Cells, centreAndSpread } from "./cells.ts";
import type { CueSettings, CueSubject } from "./experiment.ts";

/** One subject's trials as the rule observers take them. Their factor `set` is `single0`, … or `combined0`, …. */
export interface RuleProblem {
  subject: CueSubject;
  cues: string[];
  trials: Trials;
  observerOptions: Required<CueRuleOptions>;
  /** Each cue and reliability level has its own sigma and bias, shared by the conditions that it serves. */
  terms: Record<string, Term>;
  /** Added to a log-likelihood, it undoes the rescaling of estimates. */
  logJacobian: number;
}

export const sigmaName = (single: number): string => `sigma[${single}]`;

const RESPONSE_BINS = 8;

/**
 * Replaces many responses to one stimulus by two for each of a few bins, with the bin's mean and variance.
 * A normal likelihood is unchanged, and that of a mixture nearly so.
 */
function condense(condition: Condition): Condition {
  if (condition.responses.length <= 3 * RESPONSE_BINS) return condition;
  const sorted = Float64Array.from(
    condition.responses.flatMap((value, i) => Array(condition.counts[i]).fill(value)),
  ).sort();
  const edge = (bin: number): number => Math.round((bin * sorted.length) / RESPONSE_BINS);
  const bins = Array.from({ length: RESPONSE_BINS }, (_, bin) => sorted.subarray(edge(bin), edge(bin + 1)));
  const responses = bins.flatMap((bin) => {
    const centre = mean(bin) as number;
    const sd = Math.sqrt(mean(bin, (value) => (value - centre) ** 2) as number);
    return [centre - sd, centre + sd];
  });
  return { ...condition, responses, counts: bins.flatMap(({ length }) => [length / 2, length / 2]) };
}

function toTrials(
  cells: Cells,
  places: number[],
  cues: number,
  set: string,
  response: CueSettings["response"],
): Trials {
  const factors = { set };
  const stimulusAt = (row: number): Condition["stimulus"] => {
    const stimulus: Record<string, number> = {};
    for (let cue = 0; cue < cues; cue++)
      stimulus[`cue${cue + 1}`] = cells.values[places.indexOf(cue)]?.[row] ?? Number.NaN;
    return stimulus;
  };
  if (response === "estimate")
    return poolTrials(
      Array.from(cells.response, (value, row) => ({ stimulus: stimulusAt(row), factors, response: value })),
    ).map(condense);
  return Array.from(cells.response, (yes, row) => {
    const counts = [cells.total[row] - yes, yes];
    return {
      stimulus: stimulusAt(row),
      factors,
      responses: [0, 1].filter((k) => counts[k] > 0),
      counts: counts.filter((count) => count > 0),
    };
  });
}

/** Nothing if no condition has all its cues measured alone. */
export function poseRuleProblem(whole: CueSubject, { response, lapse, motorSd }: CueSettings): RuleProblem | undefined {
  const { singles } = whole;
  const conditions = whole.conditions.filter((condition) => !condition.singles.includes(-1));
  const scales = conditions.map(({ cells }) => centreAndSpread(cells));
  const spread = mean(scales, (scale) => scale.spread);
  if (!spread) return undefined;
  const cues = [...new Set(conditions.flatMap((condition) => condition.cues))];
  const used = [...new Set(conditions.flatMap((condition) => condition.singles))];
  const sets = [
    ...used.map((single) => ({ name: `single${single}`, singles: [single], cells: singles[single].cells })),
    ...conditions.map((condition, i) => ({ ...condition, name: `combined${i}` })),
  ];
  const centre = mean(scales, (scale) => scale.centre) as number;
  // Estimates may be in any units, so they are moved to the scale of the stimuli, for which the ranges are set.
  const estimates = response === "estimate" ? sets.flatMap(({ cells }) => [...cells.response]) : [];
  const [middle, stretch] = [mean(estimates) ?? centre, spread / (deviation(estimates) || spread)];
  const rescaled = (cells: Cells): Cells =>
    response === "choice"
      ? cells
      : { ...cells, response: cells.response.map((value) => centre + stretch * (value - middle)) };
  const perCue = (cue: string, name: (single: number) => string): Term => {
    const cases = sets.map((set) => {
      const single = set.singles.find((candidate) => singles[candidate].cue === cue);
      return [set.name, single === undefined ? 1 : name(single)];
    });
    return { by: "set", cases: Object.fromEntries(cases) };
  };
  const terms: Record<string, Term> = {
    gain: { by: "set" },
    offset: { by: "set" },
    lapse: lapse ?? "lapse",
    motorSd: motorSd === undefined ? "motorSd" : stretch * motorSd,
  };
  for (const [i, cue] of cues.entries()) {
    terms[`sigma${i + 1}`] = perCue(cue, sigmaName);
    terms[`bias${i + 1}`] = perCue(cue, (single) => `bias[${single}]`);
  }
  return {
    subject: { ...whole, conditions },
    cues,
    trials: sets.flatMap((set) =>
      toTrials(
        rescaled(set.cells),
        set.singles.map((single) => cues.indexOf(singles[single].cue)),
        cues.length,
        set.name,
        response,
      ),
    ),
    observerOptions: { cues: cues.length, response, centre, spread },
    terms,
    logJacobian: estimates.length * Math.log(stretch),
  };
}
