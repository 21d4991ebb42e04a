import { infer } from "../../../bayes/posterior.ts";
import { optimalWeights } from "../../../observers/cue-weights.ts";
import { flatnessModel } from "../../../observers/ideal/flatness.ts";
import { rangeAround } from "../../../observers/ideal/linear.ts";
import { defineDemo, linear, positive } from "../demo.ts";
import { barPanel, densityPanel, POSTERIOR } from "../panels.ts";

export const flatnessDemo = defineDemo({
  name: "flatness",
  title: "An unmodelled flatness cue",
  notice:
    "A screen signals that it is flat, whatever is drawn on it. That cue takes weight, so depth is underestimated and the two drawn cues have weights that sum to less than 1. A discrimination task flattens both stimuli alike, and so cannot see it.",
  settings: {
    stereoDepth: linear(10, [0, 20], "cm", "Depth shown by stereo"),
    textureDepth: linear(12, [0, 20], "cm", "Depth shown by texture"),
    stereoSd: positive(1.5, [0.3, 6], "cm", "Noise of stereo"),
    textureSd: positive(2, [0.3, 6], "cm", "Noise of texture"),
    flatnessSd: positive(3, [1, 30], "cm", "Noise of the flatness cue"),
  },
  outputs: {
    estimate: "Posterior mean of depth (cm)",
    expected: "What the two drawn cues alone would give (cm)",
    stereoWeight: "Weight of stereo in an estimation task",
    textureWeight: "Weight of texture in an estimation task",
    weightSum: "Their sum",
    matchedStereoWeight: "Weight of stereo in a discrimination task",
  },
  compute(s) {
    const sds = [s.stereoSd, s.textureSd, s.flatnessSd];
    const model = flatnessModel(rangeAround([0, s.stereoDepth, s.textureDepth], sds), s);
    const drawn = infer(model, { stereo: s.stereoDepth, texture: s.textureDepth });
    const [expected, posterior] = [drawn.marginal("depth"), drawn.observe({ flatness: 0 }).marginal("depth")];
    const weights = optimalWeights(sds);
    const [stereoWeight, textureWeight] = weights;
    const weightSum = stereoWeight + textureWeight;
    return {
      values: {
        estimate: posterior.mean,
        expected: expected.mean,
        stereoWeight,
        textureWeight,
        weightSum,
        matchedStereoWeight: stereoWeight / weightSum,
      },
      figures() {
        const names = ["Stereo", "Texture", "Flatness"];
        const cues = [{ stereo: s.stereoDepth }, { texture: s.textureDepth }, { flatness: 0 }].map(
          (cue, i) => [infer(model, cue).marginal("depth"), { series: names[i], colour: i }] as const,
        );
        const curves = [
          ...cues,
          [expected, { series: "Without flatness", colour: "muted", dashed: true }],
          [posterior, POSTERIOR],
        ] as const;
        const bars = names.map((name, i) => [name, weights[i], i] as const);
        const panels = [
          densityPanel("Depth (cm)", curves, { title: "Likelihoods and their product" }),
          barPanel("Weights", "Weight", bars),
        ];
        const caption = "The experimenter expects the dashed curve; the observer has the solid one.";
        return [{ id: "flatness", title: "A flatness cue", caption, panels }];
      },
    };
  },
});
