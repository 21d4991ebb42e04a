import { idealObserver } from "../../bayes/behaviour.ts";
import type { Observer } from "../../model/observer.ts";
import { compressionModel } from "./compression.ts";

/**
 * The circle-or-ellipse observer, to simulate or fit. It is shown a circle whose outline implies the slant
 * `compression`, with disparities that imply the slant `disparity`; either may be absent. It reports the posterior mean
 * slant ("estimate"), or whether that exceeds the slant `reference` ("choice").
 */
export function circleOrEllipseObserver({ task = "estimate" }: { task?: "estimate" | "choice" } = {}): Observer {
  const slant = { unit: "deg" };
  return idealObserver({
    name: "circle-or-ellipse",
    description: "Slant from an outline that may not be a circle, and from disparity",
    stimulus: { compression: slant, disparity: slant, ...(task === "choice" && { reference: slant }) },
    parameters: {
      aspectSd: {
        range: [0.005, 0.2],
        plausible: [0.015, 0.06],
        typical: 0.03,
        scale: "log",
        description: "Noise of the image's aspect ratio",
      },
      disparitySd: {
        range: [0.5, 30],
        plausible: [2, 8],
        typical: 3.5,
        scale: "log",
        unit: "deg",
        description: "Noise of disparity",
      },
      priorCircle: {
        range: [0.01, 0.999],
        plausible: [0.5, 0.98],
        typical: 0.9,
        scale: "logit",
        description: "Prior probability of a circle",
      },
      ellipseSd: {
        range: [0.05, 1],
        plausible: [0.15, 0.4],
        typical: 0.25,
        scale: "log",
        description: "SD of ellipses' aspect ratios",
      },
    },
    model: compressionModel,
    shown: ({ compression, disparity }) => ({
      aspect: { slant: compression, shape: "circle" as const },
      disparity: { slant: disparity },
    }),
    respond:
      task === "choice"
        ? { greater: (posterior) => posterior.marginal("slant").mean, than: ({ reference }) => reference as number }
        : { estimate: (posterior) => posterior.marginal("slant").mean, range: [0, 90] },
  });
}
