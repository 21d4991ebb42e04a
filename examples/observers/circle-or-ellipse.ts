// Slant from disparity and from an outline that is probably, but not surely, a circle.
import { categorical, defineModel, idealObserver, normal } from "cuekit";

const cosine = (degrees: number): number => Math.cos((degrees * Math.PI) / 180);

export default idealObserver({
  name: "circle-or-ellipse",
  stimulus: { compression: { unit: "deg" }, disparity: { unit: "deg" } },
  parameters: {
    aspectSd: { range: [0.01, 0.1], scale: "log", typical: 0.03 },
    disparitySd: { range: [1, 12], scale: "log", typical: 3.5, unit: "deg" },
    priorCircle: { range: [0.05, 0.999], scale: "logit", typical: 0.9 },
  },
  model: ({ aspectSd, disparitySd, priorCircle }) =>
    defineModel({
      scene: { slant: { range: [0, 90] }, shape: { levels: ["circle", "ellipse"] } },
      priors: { shape: categorical({ circle: priorCircle, ellipse: 1 - priorCircle }) },
      cues: {
        aspect({ slant, shape }) {
          // An ellipse's own aspect ratio has SD 0.25, which adds to the noise of the image's.
          const [mean, ratioSd] = [cosine(slant), shape === "circle" ? 0 : 0.25];
          return normal(mean, Math.sqrt(aspectSd ** 2 + (ratioSd * mean) ** 2));
        },
        disparity: ({ slant }) => normal(slant, disparitySd),
      },
    }),
  shown: ({ compression, disparity }) => ({
    aspect: { slant: compression, shape: "circle" },
    disparity: { slant: disparity },
  }),
  respond: { estimate: (posterior) => posterior.marginal("slant").mean, range: [0, 90] },
});
