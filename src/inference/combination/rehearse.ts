import type { Observer, ParameterValues } from "../../model/observer.ts";
import type { Random } from "../../numeric/random.ts";
import { drawResponses } from "../simulate.ts";
import type { Cells } from "./cells.ts";
import type { CueSubject } from "./experiment.ts";

/** A cue-conflict experiment by the method of constant stimuli. */
export interface ConflictDesign {
  cues: readonly string[];
  levels: readonly number[];
  /** How far one cue lies above the others. The cues' mean stays at the level. */
  conflicts: readonly number[];
  /** For each psychometric function: each cue alone, and each conflict. */
  trials: number;
}

/** For each function, how far each cue lies from the level. With over two cues, each but the last is displaced in turn. */
function conflictOffsets({ cues, conflicts }: ConflictDesign): number[][] {
  return conflicts.flatMap((conflict) =>
    cues
      .slice(0, conflict === 0 ? 1 : -1)
      .map((_, displaced) => cues.map((__, cue) => (cue === displaced ? conflict : 0) - conflict / cues.length)),
  );
}

/** One simulated subject, from an observer whose stimulus is `cue1`, `cue2`, …. */
export function simulateCueSubject(
  subject: string,
  observer: Observer,
  parameters: ParameterValues,
  design: ConflictDesign,
  random: Random,
): CueSubject {
  const { cues, levels, trials } = design;
  const predict = observer.predict(parameters);
  const run = (shown: number[], offsets: number[][]): Cells => {
    const rows: { values: number[]; response: number; total: number }[] = [];
    for (const offset of offsets) {
      for (const [i, level] of levels.entries()) {
        const total = Math.round((trials * (i + 1)) / levels.length) - Math.round((trials * i) / levels.length);
        const values = cues.map((_, cue) => (shown.includes(cue) ? level + offset[cue] : Number.NaN));
        const prediction = predict(Object.fromEntries(values.map((value, cue) => [`cue${cue + 1}`, value])));
        if (total === 0) continue;
        if (prediction.outcomes) {
          const { responses, counts } = drawResponses(prediction, total, random);
          rows.push({ values, response: counts[responses.indexOf(1)] ?? 0, total });
        } else for (let k = 0; k < total; k++) rows.push({ values, response: prediction.sample(random), total: 1 });
      }
    }
    return {
      values: shown.map((cue) => Float64Array.from(rows, ({ values }) => values[cue])),
      response: Float64Array.from(rows, ({ response }) => response),
      total: Float64Array.from(rows, ({ total }) => total),
    };
  };
  const all = [...cues.keys()];
  return {
    subject,
    singles: cues.map((cue, i) => ({ cue, cells: run([i], [cues.map(() => 0)]) })),
    conditions: [{ group: {}, cues: [...cues], singles: all, cells: run(all, conflictOffsets(design)) }],
  };
}
