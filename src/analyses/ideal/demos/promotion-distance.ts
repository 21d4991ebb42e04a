import { infer } from "../../../bayes/posterior.ts";
import { linspace } from "../../../numeric/elementary.ts";
import { depthModel } from "../../../observers/ideal/depth-and-distance.ts";
import { disparityOf, velocityOf, vergenceOf } from "../../../observers/ideal/viewing.ts";
import { defineDemo, linear } from "../demo.ts";
import { densityPanel, dotAt, line, ruleAt } from "../panels.ts";
import { DEPTH_SETTINGS } from "./depth-settings.ts";

const IDEAL = { series: "Ideal: distance hidden", colour: "combined" } as const;
const PROMOTED = { series: "Promoted", colour: 1 };

export const promotionDistanceDemo = defineDemo({
  name: "promotion-distance",
  title: "Promotion by viewing distance",
  notice:
    "Promotion first estimates distance from vergence, then uses it to turn disparity and motion into depth. Any error in that distance passes into depth, and the observer is confident all the same. The ideal observer keeps distance uncertain, and lets the two cues correct it.",
  settings: {
    vergenceError: linear(-0.5, [-1.5, 1.5], "deg", "Error of the vergence signal on this trial"),
    ...DEPTH_SETTINGS,
  },
  outputs: {
    idealMean: "Posterior mean of depth, with distance hidden (cm)",
    idealSd: "Its posterior SD (cm)",
    assumedDistance: "Distance from vergence and the prior (cm)",
    promotedMean: "Mean depth after promotion (cm)",
    promotedSd: "The SD that the promoting observer believes it has (cm)",
  },
  compute(s) {
    const model = depthModel(s);
    const disparity = disparityOf(s.trueDepth, s.trueDistance, s.interocular);
    const velocity = velocityOf(s.trueDepth, s.trueDistance, s.rotation);
    const see = (error: number) => {
      const ancillary = infer(model, { vergence: vergenceOf(s.trueDistance, s.interocular) + error });
      const distance = ancillary.marginal("distance").mean;
      const posterior = ancillary.observe({ disparity, velocity });
      return {
        posterior,
        distance,
        ideal: posterior.marginal("depth"),
        promoted: posterior.given({ distance }).marginal("depth"),
      };
    };
    const { posterior, distance, ideal, promoted } = see(s.vergenceError);
    return {
      values: {
        idealMean: ideal.mean,
        idealSd: ideal.sd,
        assumedDistance: distance,
        promotedMean: promoted.mean,
        promotedSd: promoted.sd,
      },
      warnings: posterior.warnings(),
      figures() {
        const reach = Math.max(1.5, Math.abs(s.vergenceError));
        const errors = linspace(-reach, reach, 25);
        const seen = errors.map(see);
        const marks = [
          line(errors, (_, i) => seen[i].promoted.mean, PROMOTED),
          line(errors, (_, i) => seen[i].ideal.mean, IDEAL),
          ruleAt({ y: s.trueDepth }, "Truth"),
          dotAt(s.vergenceError, promoted.mean, { colour: 1 }),
          dotAt(s.vergenceError, ideal.mean),
        ];
        const panels = [
          densityPanel(
            "Depth (cm)",
            [
              [promoted, PROMOTED],
              [ideal, IDEAL],
            ],
            { title: "Belief on this trial", marks: [ruleAt({ x: s.trueDepth }, "Truth")] },
          ),
          {
            title: "The cost of promotion",
            x: { label: "Error of vergence (deg)" },
            y: { label: "Estimated depth (cm)" },
            marks,
          },
        ];
        const caption = "Disparity and motion are measured without error here, so only the vergence signal misleads.";
        return [{ id: "promotion-distance", title: "Promotion by viewing distance", caption, panels }];
      },
    };
  },
});
