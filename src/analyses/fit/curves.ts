import { bisectCenter, extent, sum } from "d3-array";
import { maximiseLikelihood } from "../../inference/fit.ts";
import { createLikelihood } from "../../inference/likelihood.ts";
import type { Observer } from "../../model/observer.ts";
import { choice, type Prediction, probabilityOf } from "../../model/prediction.ts";
import { type Condition, countTrials, type Trials } from "../../model/trials.ts";
import { normalCdf } from "../../numeric/normal.ts";
import type { Random } from "../../numeric/random.ts";
import { TASK_FACTOR } from "./study.ts";
import { placeOf, seriesOf, type View } from "./views.ts";

/** By view, series and bin; null where there are no trials. */
export type Curves = (number | null)[][][];

/** Continuous responses drawn for each fit's curves. */
const DRAWS = 60_000;

/** The same trials with the counts that a model expects: exact for discrete responses, simulated for continuous ones. */
export function expectedTrials(trials: Trials, predictions: Prediction[], random: Random): Trials {
  const drawsPerTrial = DRAWS / countTrials(trials);
  return trials.map((condition, index) => {
    const prediction = predictions[index];
    const total = sum(condition.counts);
    const { outcomes } = prediction;
    const responses = outcomes
      ? [...outcomes]
      : Array.from({ length: Math.ceil(total * drawsPerTrial) }, () => prediction.sample(random));
    const counts = responses.map((each) => total * (outcomes ? probabilityOf(prediction, each) : 1 / responses.length));
    return { ...condition, responses, counts };
  });
}

/** Minus the point of subjective equality of a cumulative Gaussian, if that lies near the stimuli. */
function shiftOf(conditions: Condition[], field: string): number {
  const [from = 0, to = 0] = extent(conditions, ({ stimulus }) => Number(stimulus[field]));
  const span = to - from;
  if (span === 0) return Number.NaN;
  const curve: Observer = {
    name: "cumulative Gaussian",
    stimulus: {},
    parameters: {
      pse: { range: [from - span / 2, to + span / 2] },
      sd: { range: [span / 50, 2 * span], scale: "log" },
    },
    predict:
      ({ pse, sd }) =>
      (stimulus) =>
        choice(normalCdf((Number(stimulus[field]) - pse) / sd), { lapse: 0.01 }),
  };
  const [pse] = maximiseLikelihood(createLikelihood(curve, conditions), { tolerance: 1e-4 }).values;
  return curve.parameters.pse.range.includes(pse) ? Number.NaN : -pse;
}

function curveOf(view: View, conditions: Condition[]): number[] {
  const { measure, x, field = "" } = view;
  const bins = x.map(() => ({ trials: 0, total: 0, conditions: [] as Condition[] }));
  const [first, last] = x.length > 1 ? [1.5 * x[0] - x[1] / 2, 1.5 * x[x.length - 1] - x[x.length - 2] / 2] : [];
  for (const condition of conditions) {
    for (const [k, response] of condition.responses.entries()) {
      const place = placeOf(view, condition, response);
      if (Number.isNaN(place) || (measure === "share" && (place < (first as number) || place > (last as number))))
        continue;
      const bin = bins[bisectCenter(x, place)];
      bin.trials += condition.counts[k];
      bin.total += condition.counts[k] * (measure === "bias" ? response - Number(condition.stimulus[field]) : response);
      if (k === 0) bin.conditions.push(condition);
    }
  }
  const all = countTrials(conditions);
  return bins.map((bin) =>
    measure === "share"
      ? bin.trials / all
      : measure === "shift"
        ? shiftOf(bin.conditions, field)
        : bin.total / bin.trials,
  );
}

/** What observed or expected trials come to in each view. */
export function curvesOf(views: readonly View[], trials: Trials): Curves {
  return views.map((view) => {
    const inTask = trials.filter(({ factors }) => factors[TASK_FACTOR] === view.task);
    const labels = view.series.length > 1 ? inTask.map((condition) => seriesOf(view, condition)) : undefined;
    return view.series.map((series) => {
      const conditions = inTask.filter((_, index) => !labels || labels[index] === series);
      return curveOf(view, conditions).map((value) => (Number.isFinite(value) ? Number(value.toPrecision(4)) : null));
    });
  });
}
