import type { CorrespondenceStimulus } from "../../observers/correspondence.ts";
import type { CorrespondenceTrials } from "../../vision/experiment.ts";

const TRIAL_COLUMNS =
  "system,pattern,correlation,displacement,trial,correct,level,response,firstEstimate,secondEstimate";

/** The +d interval comes second on odd trials. `level` is the second one's displacement, and `response` says it was chosen. */
function trialRows(
  { system, pattern, correlation, displacement }: CorrespondenceStimulus,
  blocks: CorrespondenceTrials[],
): string {
  let trial = 0;
  const rows = blocks.flatMap(({ positive, negative, correct }) =>
    correct.map((right, i) => {
      const estimates = [negative[i], positive[i]].map((estimate) => Number(estimate.toFixed(6)));
      const shown =
        ++trial % 2 === 1 ? [displacement, right, ...estimates] : [-displacement, 1 - right, ...estimates.reverse()];
      return `${[system, pattern, correlation, displacement, trial, right, ...shown].join(",")}\n`;
    }),
  );
  return rows.join("");
}

/** One row a trial, as CSV. `blocksOf` gives the trials of the condition with that index. */
export function trialTable(
  conditions: readonly CorrespondenceStimulus[],
  blocksOf: (index: number) => CorrespondenceTrials[],
): string {
  return `${TRIAL_COLUMNS}\n${conditions.map((condition, index) => trialRows(condition, blocksOf(index))).join("")}`;
}
