import { infer } from "../../../bayes/posterior.ts";
import { linspace } from "../../../numeric/elementary.ts";
import { combinedSigma, optimalWeights } from "../../../observers/cue-weights.ts";
import { gazeModel } from "../../../observers/ideal/gaze.ts";
import { rangeAround } from "../../../observers/ideal/linear.ts";
import { defineDemo, linear, positive } from "../demo.ts";
import { densityPanel, dotAt, line } from "../panels.ts";

const IDEAL = { series: "Ideal: gaze hidden", colour: "combined" } as const;
const PROMOTED = { series: "Promoted", colour: 2 };

export const promotionGazeDemo = defineDemo({
  name: "promotion-gaze",
  title: "Promotion by gaze direction",
  notice:
    "To combine a seen position with a heard one, gaze must be added to the retinal position. Taking the gaze signal as exact overrates vision. The ideal observer adds the uncertainty of gaze to vision's own, and so never does worse than hearing alone.",
  settings: {
    retinal: linear(-5, [-20, 20], "deg", "Position on the retina"),
    eyeSignal: linear(10, [-20, 20], "deg", "Signalled gaze direction"),
    heard: linear(12, [-20, 20], "deg", "Heard position, about the head"),
    retinalSd: positive(1, [0.2, 10], "deg", "Noise on the retina"),
    gazeSd: positive(3, [0.2, 10], "deg", "Noise of the gaze signal"),
    heardSd: positive(4, [0.5, 15], "deg", "Noise of hearing"),
  },
  outputs: {
    idealMean: "Posterior mean of position, with gaze hidden (deg)",
    idealSd: "Its posterior SD, which is also its RMS error (deg)",
    promotedMean: "Mean position after promotion (deg)",
    promotedSd: "The SD that the promoting observer believes it has (deg)",
    promotedError: "Its true RMS error (deg)",
  },
  compute(s) {
    const { retinal, eyeSignal, heard, retinalSd, gazeSd, heardSd } = s;
    const places = [retinal + eyeSignal, eyeSignal, heard, heard - retinal];
    const model = gazeModel(rangeAround(places, [Math.hypot(retinalSd, gazeSd), heardSd]), s);
    const posterior = infer(model, { retinal, eyeSignal, heard });
    const ideal = posterior.marginal("position");
    const promoted = posterior.given({ gaze: eyeSignal }).marginal("position");
    const errorOf = (assumedSd: number, trueSd: number): number =>
      combinedSigma(optimalWeights([Math.hypot(retinalSd, assumedSd), heardSd]), [
        Math.hypot(retinalSd, trueSd),
        heardSd,
      ]);
    const promotedError = errorOf(0, gazeSd);
    return {
      values: {
        idealMean: ideal.mean,
        idealSd: ideal.sd,
        promotedMean: promoted.mean,
        promotedSd: promoted.sd,
        promotedError,
      },
      figures() {
        const curves = [
          [infer(model, { retinal, eyeSignal }).marginal("position"), { series: "Vision", colour: 0 }],
          [infer(model, { heard }).marginal("position"), { series: "Hearing", colour: 1 }],
          [promoted, PROMOTED],
          [ideal, IDEAL],
        ] as const;
        const sds = linspace(0, Math.max(10, gazeSd), 51);
        const marks = [
          line(sds, (sd) => errorOf(0, sd), PROMOTED),
          line(sds, (sd) => errorOf(sd, sd), IDEAL),
          dotAt(gazeSd, promotedError, { colour: 2 }),
          dotAt(gazeSd, ideal.sd),
        ];
        const panels = [
          densityPanel("Position about the head (deg)", curves, { title: "Belief on this trial" }),
          {
            title: "The cost of promotion",
            x: { label: "Noise of the gaze signal (deg)" },
            y: { label: "RMS error (deg)" },
            marks,
          },
        ];
        return [
          { id: "promotion-gaze", title: "Promotion by gaze", caption: "The dots mark the present noise.", panels },
        ];
      },
    };
  },
});
