import { infer } from "../../../bayes/posterior.ts";
import { correlatedModel, correlatedWeights } from "../../../observers/ideal/correlated.ts";
import { byCue, linearModel, rangeAround } from "../../../observers/ideal/linear.ts";
import { ADVANCED, defineDemo, linear, positive } from "../demo.ts";
import { barPanel, densityPanel, POSTERIOR } from "../panels.ts";

const CORRELATION = { limits: [-1, 1] } as const;

export const correlatedDemo = defineDemo({
  name: "correlated",
  title: "Cues with correlated noise",
  notice:
    "Shared noise makes two cues worth less than two independent ones. Raise the correlation far enough and the worse cue's weight turns negative: it is then used to cancel the better cue's noise, and the estimate can lie outside all the measurements.",
  settings: {
    correlation12: linear(0.6, [-0.95, 0.95], "", "Correlation of cues 1 and 2", CORRELATION),
    cue1: linear(50, [40, 60], "", "First cue's measurement"),
    cue2: linear(53, [40, 60], "", "Second cue's measurement"),
    cue3: linear(47, [40, 60], "", "Third cue's measurement"),
    sd1: positive(2, [0.5, 6], "", "First cue's SD"),
    sd2: positive(1, [0.5, 6], "", "Second cue's SD"),
    sd3: positive(3, [0.5, 6], "", "Third cue's SD"),
    correlation13: linear(0, [-0.15, 0.15], "", "Correlation of cues 1 and 3", { ...CORRELATION, ...ADVANCED }),
    correlation23: linear(0.1, [-0.15, 0.15], "", "Correlation of cues 2 and 3", { ...CORRELATION, ...ADVANCED }),
  },
  extras: {
    measurements: { kind: "list", description: "Any number of measurements, in place of cue1 to cue3" },
    covariance: { kind: "matrix", description: "Their noise covariance, in place of the SDs and correlations" },
  },
  outputs: { weights: "Weight of each cue", estimate: "Posterior mean", variance: "Posterior variance" },
  compute(s) {
    const own = [s.sd1, s.sd2, s.sd3];
    const correlations = [
      [1, s.correlation12, s.correlation13],
      [s.correlation12, 1, s.correlation23],
      [s.correlation13, s.correlation23, 1],
    ];
    const { measurements = [s.cue1, s.cue2, s.cue3] } = s;
    const { covariance = correlations.map((row, i) => row.map((correlation, j) => correlation * (own[i] * own[j]))) } =
      s;
    const weights = correlatedWeights(covariance, measurements.length);
    const sds = covariance.map((row, i) => Math.sqrt(row[i]));
    // Negative weights can carry the estimate outside the measurements, so the range has to allow for them.
    const reach = weights.reduce((sum, weight, i) => sum + Math.abs(weight * (measurements[i] - measurements[0])), 0);
    const range = rangeAround([...measurements, measurements[0] - reach, measurements[0] + reach], sds);
    const posterior = infer(correlatedModel(range, covariance), { cues: measurements }).marginal("value");
    return {
      values: { weights, estimate: posterior.mean, variance: posterior.sd ** 2 },
      figures() {
        const independent = linearModel(range, sds);
        const cues = measurements.map(
          (value, i) =>
            [
              infer(independent, { [`cue${i + 1}`]: value }).marginal("value"),
              { series: `Cue ${i + 1}`, colour: i },
            ] as const,
        );
        const naive = infer(independent, byCue(measurements)).marginal("value");
        const curves = [
          ...cues,
          [naive, { series: "If independent", colour: "muted", dashed: true }],
          [posterior, POSTERIOR],
        ] as const;
        const bars = weights.map((weight, i) => [`Cue ${i + 1}`, weight, i] as const);
        const panels = [
          densityPanel("Scene value", curves, { title: "Likelihoods and posterior" }),
          barPanel("Weights", "Weight", bars),
        ];
        const caption =
          "With correlated noise the posterior is not the product of the single-cue likelihoods (dashed).";
        return [{ id: "correlated", title: "Correlated cues", caption, panels }];
      },
    };
  },
});
