import { infer } from "../../../bayes/posterior.ts";
import type { Mark } from "../../../figures/figure.ts";
import { linspace } from "../../../numeric/elementary.ts";
import { byCue, rangeAround } from "../../../observers/ideal/linear.ts";
import { heavyTailedModel, huberEstimate, trimmedMean } from "../../../observers/ideal/robust-rules.ts";
import { InputError } from "../../../support/errors.ts";
import { checkSds, defineDemo, linear, positive } from "../demo.ts";
import { line, ruleAt } from "../panels.ts";

const RULES = { linear: "Linear", trimmedMean: "Trimmed mean", huber: "Huber", heavyTailed: "Ideal, with heavy tails" };

export const robustDemo = defineDemo({
  name: "robust",
  title: "Trimmed-mean and Huber combination",
  notice:
    "Three cues agree and a fourth strays. The linear rule follows it without limit. The trimmed mean and Huber's rule cap its pull, but never drop it. An ideal observer that expects heavy-tailed noise lets the pull fade as the conflict grows.",
  settings: {
    stray: linear(6, [-12, 12], "", "Measurement of the fourth cue; the others are -1, 0 and 1"),
    sd: positive(1, [0.3, 4], "", "SD of each cue"),
    huberLimit: positive(1.345, [0.3, 4], "SD", "Error beyond which a cue pulls no harder"),
    degreesOfFreedom: positive(3, [1, 30], "", "Degrees of freedom of the ideal observer's Student t", {
      limits: [0.5, 1e6],
    }),
    trim: linear(1, [0, 1], "", "Measurements dropped from each end", { step: 1, limits: [0, 49] }),
  },
  extras: {
    measurements: { kind: "list", description: "Any number of measurements; the figure moves the last" },
    sds: { kind: "list", description: "Their SDs, in place of sd" },
  },
  outputs: {
    linear: "Reliability-weighted mean",
    trimmedMean: "The same after trimming",
    huber: "Huber's estimate",
    heavyTailed: "Posterior mean under Student t noise",
  },
  compute(s) {
    const { measurements = [-1, 0, 1, s.stray], sds = measurements.map(() => s.sd) } = s;
    checkSds(sds, measurements);
    if (2 * s.trim >= measurements.length) {
      throw new InputError(
        `Trimming ${s.trim} from each end of ${measurements.length} measurements leaves none. Lower "trim".`,
      );
    }
    const [others, last] = [measurements.slice(0, -1), measurements[measurements.length - 1]];
    // Heavy tails need a range far wider than normal curves do.
    const range = rangeAround(measurements, [1000 * Math.max(...sds)]);
    const model = heavyTailedModel(range, sds, s.degreesOfFreedom);
    const combine = (values: number[]): Record<string, number> => ({
      linear: trimmedMean(values, sds, 0),
      trimmedMean: trimmedMean(values, sds, s.trim),
      huber: huberEstimate(values, sds, s.huberLimit),
      heavyTailed: infer(model, byCue(values)).marginal("value").mean,
    });
    return {
      values: combine(measurements),
      figures() {
        const margin = 11 * Math.max(...sds);
        const bulk = others.length > 0 ? others : measurements;
        const places = linspace(
          Math.min(Math.min(...bulk) - margin, last),
          Math.max(Math.max(...bulk) + margin, last),
          73,
        );
        const estimates = places.map((place) => combine([...others, place]));
        const marks: Mark[] = Object.entries(RULES).map(([rule, series], k) =>
          line(places, (_, i) => estimates[i][rule], {
            series,
            colour: k < 3 ? k : "combined",
            dashed: rule === "huber",
          }),
        );
        const panel = {
          x: { label: "Measurement of the last cue" },
          y: { label: "Estimate" },
          marks: [...marks, ruleAt({ x: last })],
        };
        const caption =
          "Each rule's estimate as one cue moves and the others stay. The upright line marks its present value.";
        return [{ id: "robust", title: "The pull of a stray cue", caption, panels: [panel] }];
      },
    };
  },
});
