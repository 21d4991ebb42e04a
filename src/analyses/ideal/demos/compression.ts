import { infer } from "../../../bayes/posterior.ts";
import type { Panel } from "../../../figures/figure.ts";
import { RADIANS } from "../../../numeric/elementary.ts";
import { compressionModel } from "../../../observers/ideal/compression.ts";
import { ADVANCED, defineDemo, linear, NOT_NEGATIVE, positive } from "../demo.ts";
import { cellCentres, densityPanel, POSTERIOR, ruleAt } from "../panels.ts";

const SLANT = { limits: [0, 90] } as const;
const SHARE = { limits: [0, 1] } as const;

export const compressionDemo = defineDemo({
  name: "compression",
  title: "Circle or ellipse: robust combination",
  notice:
    "An ellipse in the image is probably a slanted circle, but may be an ellipse. Small conflicts with disparity are averaged. At large ones the observer decides that the shape is no circle, and the weight of compression collapses. Give disparity a heavy tail instead, and it is disparity that gets vetoed.",
  settings: {
    compressionSlant: linear(45, [5, 80], "deg", "Slant implied by the outline, if it is a circle", SLANT),
    disparitySlant: linear(35, [5, 80], "deg", "Slant shown by disparity"),
    aspectSd: positive(0.03, [0.005, 0.15], "", "Noise of the image's aspect ratio"),
    disparitySd: positive(3.5, [1, 15], "deg", "Noise of slant from disparity"),
    priorCircle: linear(0.9, [0, 1], "", "Prior probability of a circle", SHARE),
    ellipseSd: linear(0.25, [0.02, 0.6], "", "SD of ellipses' true aspect ratios", { limits: NOT_NEGATIVE }),
    mismatchRate: linear(0, [0, 0.5], "", "Share of disparity measurements that are mismatches", SHARE),
    mismatchSd: positive(30, [10, 60], "deg", "SD of a mismatch", ADVANCED),
    slantMin: linear(0, [0, 30], "deg", "Lowest slant of the flat prior", { ...SLANT, ...ADVANCED }),
    slantMax: linear(90, [60, 90], "deg", "Highest slant of the flat prior", { ...SLANT, ...ADVANCED }),
  },
  outputs: {
    map: "Posterior mode of slant (deg)",
    mean: "Posterior mean (deg)",
    sd: "Posterior SD (deg)",
    pCircle: "Posterior probability of a circle",
  },
  compute(s) {
    const model = compressionModel(s);
    const disparity = s.disparitySlant;
    const see = (slant: number) => infer(model, { aspect: Math.cos(slant * RADIANS), disparity });
    const posterior = see(s.compressionSlant);
    const slant = posterior.marginal("slant");
    return {
      values: { map: slant.mode, mean: slant.mean, sd: slant.sd, pCircle: posterior.probabilities("shape").circle },
      figures() {
        const curves = [
          [
            infer(model, { aspect: Math.cos(s.compressionSlant * RADIANS) }).marginal("slant"),
            { series: "Compression", colour: 0 },
          ],
          [infer(model, { disparity }).marginal("slant"), { series: "Disparity", colour: 1 }],
          [slant, POSTERIOR],
        ] as const;
        const conflicts = cellCentres([s.slantMin - disparity, s.slantMax - disparity], 90);
        const seen = conflicts.map((conflict) => see(disparity + conflict));
        const means = seen.map((each) => each.marginal("slant").mean);
        // Measured from the estimate at no conflict, so that a constant bias does not count as weight.
        const unbiased = see(disparity).marginal("slant").mean;
        const apart = [...conflicts.keys()].filter((i) => Math.abs(conflicts[i]) > 0.01);
        const against = (title: string, label: string, y: (index: number) => number): Panel => ({
          title,
          x: { label: "Compression minus disparity (deg)" },
          y: { label, domain: [-0.05, 1.05] },
          marks: [
            { type: "line", x: apart.map((i) => conflicts[i]), y: apart.map(y), colour: "combined" },
            ruleAt({ x: s.compressionSlant - disparity }, "This conflict"),
          ],
        });
        const panels = [
          densityPanel("Slant (deg)", curves, { title: "Likelihoods and their product" }),
          against("Weight against conflict", "Weight of compression", (i) => (means[i] - unbiased) / conflicts[i]),
          against("Is it a circle?", "Probability of a circle", (i) => seen[i].probabilities("shape").circle),
        ];
        const caption = "The weight is the shift of the posterior mean, over the conflict.";
        return [{ id: "compression", title: "Circle or ellipse", caption, panels }];
      },
    };
  },
});
