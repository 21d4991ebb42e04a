/** A look at the simulated responses, so that a slip in the design or the parameters shows at once. */
import { mean } from "d3-array";
import type { Condition, Trials } from "../../model/trials.ts";
import { formatNumber } from "../../support/format.ts";
import { type Curves, curvesOf } from "../fit/curves.ts";
import { TASK_FACTOR, tasksOf } from "../fit/study.ts";
import { planViews, type View } from "../fit/views.ts";
import type { Setup } from "./setup.ts";

export interface Overview {
  views: View[];
  curves: Curves;
}

const MOST_CONFLICTS = 5;

/** Cue-conflict trials as psychometric functions of the cues' mean: one for each cue alone and for each conflict. */
function asFunctions(trials: Trials, cues: string[]): Trials {
  const valuesOf = ({ stimulus }: Condition): number[] => Object.values(stimulus).map(Number);
  const conflictOf = (condition: Condition): string => {
    const [first, second] = valuesOf(condition);
    return formatNumber(Number((first - second).toFixed(9)));
  };
  const few = cues.length === 2 && new Set(trials.map(conflictOf)).size <= MOST_CONFLICTS + 1;
  return trials.map((condition) => {
    const values = valuesOf(condition);
    const shown = cues.filter((_, cue) => !Number.isNaN(values[cue]));
    const series: Condition["factors"] =
      shown.length > 1 && few ? { conflict: conflictOf(condition) } : { cue: shown.join(" + ") };
    const factors = { [TASK_FACTOR]: condition.factors[TASK_FACTOR], ...series };
    return { ...condition, stimulus: { level: mean(values) as number }, factors };
  });
}

export function overviewOf({ study, fields, cues }: Setup, simulated: Trials): Overview {
  const trials = cues ? asFunctions(simulated, cues) : simulated;
  const views = tasksOf(study)
    .flatMap((task) => {
      const own = trials.filter(({ factors }) => factors[TASK_FACTOR] === task.name);
      return own.length > 0 ? planViews(task, [...own], cues ? { level: {} } : fields, study.unit) : [];
    })
    .filter(({ measure }) => measure !== "share");
  return { views, curves: curvesOf(views, trials) };
}
