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

/** A stimulus and how often it is shown. A cue that is absent is NaN. */
export interface ConflictStimulus {
  values: number[];
  count: number;
}

/** The design's stimuli: a set for each cue alone, then one for the cues together. */
export function conflictStimuli(design: ConflictDesign): ConflictStimulus[][] {
  const { cues, levels, trials } = design;
  const upTo = (level: number): number => Math.round((trials * level) / levels.length);
  const curve = (offsets: number[]): ConflictStimulus[] =>
    levels
      .map((level, i) => ({ values: offsets.map((offset) => level + offset), count: upTo(i + 1) - upTo(i) }))
      .filter(({ count }) => count > 0);
  const alone = cues.map((_, shown) => curve(cues.map((__, cue) => (cue === shown ? 0 : Number.NaN))));
  return [...alone, conflictOffsets(design).flatMap(curve)];
}

/** One simulated subject, from an observer whose stimulus is `cue1`, `cue2`, …. */
export function simulateCueSubject(
  subject: string,
  observer: Observer,
  parameters: ParameterValues,
  design: ConflictDesign,
  random: Random,
): CueSubject {
  const { cues } = design;
  const predict = observer.predict(parameters);
  const run = (shown: number[], stimuli: ConflictStimulus[]): Cells => {
    const rows: { values: number[]; response: number; total: number }[] = [];
    for (const { values, count } of stimuli) {
      const prediction = predict(Object.fromEntries(values.map((value, cue) => [`cue${cue + 1}`, value])));
      if (prediction.outcomes) {
        const { responses, counts } = drawResponses(prediction, count, random);
        rows.push({ values, response: counts[responses.indexOf(1)] ?? 0, total: count });
      } else for (let k = 0; k < count; k++) rows.push({ values, response: prediction.sample(random), total: 1 });
    }
    return {
      values: shown.map((cue) => Float64Array.from(rows, ({ values }) => values[cue])),
      response: Float64Array.from(rows, ({ response }) => response),
      total: Float64Array.from(rows, ({ total }) => total),
    };
  };
  const all = [...cues.keys()];
  const sets = conflictStimuli(design);
  return {
    subject,
    singles: cues.map((cue, i) => ({ cue, cells: run([i], sets[i]) })),
    conditions: [{ group: {}, cues: [...cues], singles: all, cells: run(all, sets[cues.length]) }],
  };
}
