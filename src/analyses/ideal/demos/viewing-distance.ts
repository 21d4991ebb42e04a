import { infer } from "../../../bayes/posterior.ts";
import { linspace } from "../../../numeric/elementary.ts";
import { optimalWeights } from "../../../observers/cue-weights.ts";
import { rangeAround } from "../../../observers/ideal/linear.ts";
import { stereoTextureModel } from "../../../observers/ideal/stereo-texture.ts";
import { disparityOf } from "../../../observers/ideal/viewing.ts";
import { ADVANCED, defineDemo, linear, positive } from "../demo.ts";
import { densityPanel, dotAt, line, POSTERIOR } from "../panels.ts";

const STEREO = { series: "Stereo", colour: 0 };
const TEXTURE = { series: "Texture", colour: 1 };

export const viewingDistanceDemo = defineDemo({
  name: "viewing-distance",
  title: "Stereo and texture against viewing distance",
  notice:
    "The disparity made by a given depth falls with the square of distance, while texture is as good at any distance. Move the surface away, and the weight passes from stereo to texture.",
  settings: {
    distance: positive(150, [30, 500], "cm", "Viewing distance"),
    stereoDepth: linear(10, [0, 20], "cm", "Depth shown by disparity"),
    textureDepth: linear(12, [0, 20], "cm", "Depth shown by texture"),
    disparitySd: positive(0.5, [0.1, 3], "arcmin", "Noise of disparity"),
    textureSd: positive(1, [0.2, 5], "cm", "Noise of texture"),
    interocular: positive(6.2, [4, 8], "cm", "Distance between the eyes", ADVANCED),
  },
  outputs: {
    estimate: "Posterior mean of depth (cm)",
    sd: "Posterior SD (cm)",
    stereoSd: "SD of depth from stereo alone (cm)",
    stereoWeight: "Weight of stereo",
    textureWeight: "Weight of texture",
    equalDistance: "Distance at which the weights are equal (cm)",
  },
  compute(s) {
    const stereoSdAt = (distance: number): number => s.disparitySd / disparityOf(1, distance, s.interocular);
    const weightsAt = (distance: number): number[] => optimalWeights([stereoSdAt(distance), s.textureSd]);
    const stereoSd = stereoSdAt(s.distance);
    const model = stereoTextureModel(rangeAround([s.stereoDepth, s.textureDepth], [stereoSd, s.textureSd]), s);
    const disparity = disparityOf(s.stereoDepth, s.distance, s.interocular);
    const posterior = infer(model, { disparity, texture: s.textureDepth }).marginal("depth");
    const [stereoWeight, textureWeight] = weightsAt(s.distance);
    const equalDistance = s.distance * Math.sqrt(s.textureSd / stereoSd);
    return {
      values: { estimate: posterior.mean, sd: posterior.sd, stereoSd, stereoWeight, textureWeight, equalDistance },
      figures() {
        const distances = linspace(0, Math.max(500, 1.1 * s.distance), 101).slice(1);
        const curves = [
          [infer(model, { disparity }).marginal("depth"), STEREO],
          [infer(model, { texture: s.textureDepth }).marginal("depth"), TEXTURE],
          [posterior, POSTERIOR],
        ] as const;
        const marks = [STEREO, TEXTURE].flatMap((style, i) => [
          line(distances, (distance) => weightsAt(distance)[i], style),
          dotAt(s.distance, weightsAt(s.distance)[i], { colour: i }),
        ]);
        const panels = [
          densityPanel("Depth (cm)", curves, { title: "Likelihoods and their product" }),
          {
            title: "Weights",
            x: { label: "Viewing distance (cm)" },
            y: { label: "Weight", domain: [0, 1] as const },
            marks,
          },
        ];
        return [
          {
            id: "viewing-distance",
            title: "Stereo and texture",
            caption: "The dots mark the present distance.",
            panels,
          },
        ];
      },
    };
  },
});
