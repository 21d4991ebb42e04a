import { infer } from "../../../bayes/posterior.ts";
import { combinedSigma, optimalWeights } from "../../../observers/cue-weights.ts";
import { byCue, linearModel, rangeAround } from "../../../observers/ideal/linear.ts";
import { checkSds, defineDemo, linear, positive, toggle } from "../demo.ts";
import { barPanel, densityPanel, POSTERIOR, windowOf } from "../panels.ts";

export const linearDemo = defineDemo({
  name: "linear",
  title: "Linear combination, with a prior",
  notice:
    "The posterior is the product of the curves. It lies nearer the more reliable cue and is narrower than either. A prior pulls like one more cue, but it has no trial-to-trial noise, so responses vary less than the posterior's width suggests.",
  settings: {
    cue1: linear(50, [30, 70], "", "First cue's measurement"),
    sd1: positive(2, [0.5, 10], "", "First cue's SD"),
    cue2: linear(56, [30, 70], "", "Second cue's measurement"),
    sd2: positive(4, [0.5, 10], "", "Second cue's SD"),
    usePrior: toggle(0, "Use a prior; on when its mean or SD is set"),
    priorMean: linear(45, [30, 70], "", "Mean of the prior"),
    priorSd: positive(6, [0.5, 20], "", "SD of the prior"),
  },
  extras: {
    measurements: { kind: "list", description: "Any number of measurements, in place of cue1 and cue2" },
    sds: { kind: "list", description: "Their SDs, in place of sd1 and sd2" },
  },
  outputs: {
    estimate: "Posterior mean",
    sd: "Posterior SD",
    weights: "Weight of each cue",
    priorWeight: "Weight of the prior",
    responseSd: "SD of the estimate from trial to trial",
  },
  compute(s, { given }) {
    const { measurements = [s.cue1, s.cue2], sds = [s.sd1, s.sd2] } = s;
    checkSds(sds, measurements);
    const usePrior = given.has("usePrior") ? s.usePrior : given.has("priorMean") || given.has("priorSd");
    const prior = usePrior ? { mean: s.priorMean, sd: s.priorSd } : undefined;
    const allSds = prior ? [...sds, prior.sd] : sds;
    const range = rangeAround(prior ? [...measurements, prior.mean] : measurements, allSds);
    const posterior = infer(linearModel(range, sds, prior), byCue(measurements)).marginal("value");
    const shares = optimalWeights(allSds);
    const weights = shares.slice(0, sds.length);
    const priorWeight = shares[sds.length] ?? 0;
    return {
      values: {
        estimate: posterior.mean,
        sd: posterior.sd,
        weights,
        priorWeight,
        responseSd: combinedSigma(weights, sds),
      },
      figures() {
        const cues = measurements.map((cue1, i) => infer(linearModel(range, [sds[i]]), { cue1 }).marginal("value"));
        const curves = cues.map((cue, i) => [cue, { series: `Cue ${i + 1}`, colour: i }] as const);
        const priors = prior ? [infer(linearModel(range, [], prior)).marginal("value")] : [];
        const priorCurves = priors.map((curve) => [curve, { series: "Prior", colour: "muted", dashed: true }] as const);
        const bars = shares.map((share, i) =>
          i < sds.length ? ([`Cue ${i + 1}`, share, i] as const) : (["Prior", share, "muted"] as const),
        );
        const panels = [
          densityPanel("Scene value", [...curves, ...priorCurves, [posterior, POSTERIOR]], {
            title: "Likelihoods and their product",
            window: windowOf([...cues, posterior]),
          }),
          barPanel("Weights", "Weight", bars),
        ];
        const caption =
          "Each likelihood is scaled to unit area. A weight is the cue's share of the summed reliability, 1 / SD².";
        return [{ id: "linear", title: "Linear combination", caption, panels }];
      },
    };
  },
});
