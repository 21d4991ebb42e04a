import { infer } from "../../../bayes/posterior.ts";
import { depthModel, productOfMarginals } from "../../../observers/ideal/depth-and-distance.ts";
import { disparityOf, velocityOf, vergenceOf } from "../../../observers/ideal/viewing.ts";
import { InputError } from "../../../support/errors.ts";
import { defineDemo, toggle } from "../demo.ts";
import { densitiesOf, densityPanel, mapPanel, POSTERIOR, ruleAt, windowOf } from "../panels.ts";
import { DEPTH_SETTINGS } from "./depth-settings.ts";

const MAP_SIZE = 110;

export const disambiguationDemo = defineDemo({
  name: "disambiguation",
  title: "Depth from disparity and motion, at an unknown distance",
  notice:
    "Each cue alone fits a ridge of depths and distances. The ridges cross at one place, so together the cues give both. Integrating distance out of each cue before multiplying throws that away, and leaves depth at the mercy of the prior on distance.",
  settings: { ...DEPTH_SETTINGS, useVergence: toggle(0, "Use vergence; on when vergence or its SD is set") },
  extras: {
    disparity: { kind: "number", unit: "arcmin", description: "Measured disparity, in place of the true scene's" },
    velocity: { kind: "number", unit: "arcmin/s", description: "Measured velocity, in place of the true scene's" },
    vergence: { kind: "number", unit: "deg", description: "Measured vergence, in place of the true scene's" },
  },
  outputs: {
    disparity: "Measured disparity (arcmin)",
    velocity: "Measured velocity (arcmin/s)",
    vergence: "Measured vergence (deg), if used",
    vergenceSd: "Its SD (deg), if used",
    depthMean: "Posterior mean of depth (cm)",
    depthSd: "Posterior SD of depth (cm)",
    distanceMean: "Posterior mean of distance (cm)",
    distanceSd: "Posterior SD of distance (cm)",
    productOfMarginalsMean: "Mean depth if distance is integrated out of each cue first (cm)",
    productOfMarginalsSd: "Its SD (cm)",
  },
  compute(s, { given }) {
    const useVergence = given.has("useVergence") ? s.useVergence : given.has("vergence") || given.has("vergenceSd");
    const missing = ["disparity", "velocity", ...(useVergence ? ["vergence"] : [])].filter((cue) => !given.has(cue));
    const measured = given.has("disparity") || given.has("velocity");
    if (measured && missing.length > 0 && !given.has("trueDistance") && !given.has("trueDepth")) {
      throw new InputError(
        `Set "${missing[0]}" too, or set "trueDepth" and "trueDistance", which make the measurements that are left out.`,
      );
    }
    const { disparity = disparityOf(s.trueDepth, s.trueDistance, s.interocular) } = s;
    const { velocity = velocityOf(s.trueDepth, s.trueDistance, s.rotation) } = s;
    const vergence = useVergence ? (s.vergence ?? vergenceOf(s.trueDistance, s.interocular)) : undefined;
    const model = depthModel(s);
    const posterior = infer(model, { disparity, velocity, vergence });
    const [depth, distance] = [posterior.marginal("depth"), posterior.marginal("distance")];
    const mistaken = productOfMarginals(s, { disparity, velocity, vergence });
    return {
      values: {
        disparity,
        velocity,
        vergence: vergence ?? null,
        vergenceSd: useVergence ? s.vergenceSd : null,
        depthMean: depth.mean,
        depthSd: depth.sd,
        distanceMean: distance.mean,
        distanceSd: distance.sd,
        productOfMarginalsMean: mistaken.mean,
        productOfMarginalsSd: mistaken.sd,
      },
      warnings: posterior.warnings(),
      figures() {
        const farthest = Math.min(s.distanceMax, Math.max(1.7 * distance.mean, windowOf([distance])[1]));
        const deepest = Math.min(s.depthMax, Math.max(2.5 * depth.mean, windowOf([depth])[1]));
        const x = { name: "distance", label: "Distance (cm)", domain: [s.distanceMin, farthest] } as const;
        const y = { name: "depth", label: "Depth (cm)", domain: [s.depthMin, deepest] } as const;
        const flat = { ...model, priors: undefined };
        const truth = (place: number) => (measured ? [] : [ruleAt({ x: place }, "Truth")]);
        const panels = [
          mapPanel("Disparity", x, y, densitiesOf(infer(flat, { disparity }), x, y, MAP_SIZE)),
          mapPanel("Motion", x, y, densitiesOf(infer(flat, { velocity }), x, y, MAP_SIZE)),
          mapPanel("Posterior", x, y, densitiesOf(posterior, x, y, MAP_SIZE)),
          densityPanel(
            y.label,
            [
              [mistaken, { series: "Product of marginals", colour: 1 }],
              [depth, POSTERIOR],
            ],
            { title: "Depth", marks: truth(s.trueDepth) },
          ),
          densityPanel(
            x.label,
            [
              [infer(model).marginal("distance"), { series: "Prior", colour: 0 }],
              [distance, POSTERIOR],
            ],
            { title: "Distance", marks: truth(s.trueDistance) },
          ),
        ];
        const caption = "Each cue's likelihood over depth and distance, the posterior, and its two marginals.";
        return [{ id: "disambiguation", title: "Disparity and motion", caption, panels }];
      },
    };
  },
});
