import { infer } from "../../../bayes/posterior.ts";
import { linspace } from "../../../numeric/elementary.ts";
import { rangeAround } from "../../../observers/ideal/linear.ts";
import { twoSourceModel } from "../../../observers/ideal/two-sources.ts";
import { defineDemo, linear, positive } from "../demo.ts";
import { densityPanel, dotAt, line } from "../panels.ts";

export const causalDemo = defineDemo({
  name: "causal",
  title: "Causal inference as a mixture prior",
  notice:
    "The prior says that two signals either share a source or have nothing to do with each other. Close signals are fused. As they part, one source becomes unlikely, and the pull of the second cue on the first rises, peaks and fades.",
  settings: {
    cue1: linear(0, [-30, 30], "deg", "First measurement, such as a sound's position"),
    cue2: linear(12, [-30, 30], "deg", "Second measurement, such as a flash's position"),
    sigma1: positive(6, [0.5, 15], "deg", "Noise of the first cue"),
    sigma2: positive(2, [0.5, 15], "deg", "Noise of the second cue"),
    pCommon: linear(0.5, [0, 1], "", "Prior probability of one source", { limits: [0, 1] }),
    priorSd: positive(20, [2, 60], "deg", "SD of the prior on a source's position"),
    priorMean: linear(0, [-20, 20], "deg", "Mean of that prior"),
  },
  outputs: {
    pOneSource: "Posterior probability of one source",
    mean1: "Posterior mean of the first source (deg)",
    median1: "Its posterior median (deg)",
    mean2: "Posterior mean of the second source (deg)",
  },
  compute(s) {
    const { cue1, cue2 } = s;
    const reach = Math.max(6 * Math.hypot(s.sigma1, s.sigma2), Math.abs(cue2 - cue1));
    const model = twoSourceModel(
      rangeAround([cue1 - reach, cue1 + reach, s.priorMean], [s.sigma1, s.sigma2, s.priorSd]),
      s,
    );
    const posterior = infer(model, { cue1, cue2 });
    const [first, second] = [posterior.marginal("source1"), posterior.marginal("source2")];
    const pOneSource = posterior.components("source2").common;
    return {
      values: { pOneSource, mean1: first.mean, median1: first.median, mean2: second.mean },
      figures() {
        const gaps = linspace(-reach, reach, 61);
        const seen = gaps.map((gap) => infer(model, { cue1, cue2: cue1 + gap }));
        const x = { label: "Second cue minus first (deg)" };
        const pulls = line(gaps, (_, i) => seen[i].marginal("source1").mean - cue1, { colour: 0 });
        const unities = line(gaps, (_, i) => seen[i].components("source2").common, { colour: "combined" });
        const curves = [
          [first, { series: "First source", colour: 0 }],
          [second, { series: "Second source", colour: 1 }],
        ] as const;
        const panels = [
          densityPanel("Position (deg)", curves, { title: "Posteriors" }),
          {
            title: "Pull on the first cue",
            x,
            y: { label: "Estimate minus measurement (deg)" },
            marks: [pulls, dotAt(cue2 - cue1, first.mean - cue1, { colour: 0 })],
          },
          {
            title: "One source?",
            x,
            y: { label: "Probability of one source", domain: [0, 1] as const },
            marks: [unities, dotAt(cue2 - cue1, pOneSource)],
          },
        ];
        const caption =
          "Each posterior mixes a fused part and a separate part. The dots mark the present measurements.";
        return [{ id: "causal", title: "Causal inference", caption, panels }];
      },
    };
  },
});
