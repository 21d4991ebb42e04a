import { infer } from "../../../bayes/posterior.ts";
import { imageAngle, skewModel } from "../../../observers/ideal/skew.ts";
import { InputError } from "../../../support/errors.ts";
import { ADVANCED, defineDemo, linear, positive } from "../demo.ts";
import { densitiesOf, densityPanel, dotAt, mapPanel, POSTERIOR, smoothed } from "../panels.ts";

const SLANT = { limits: [0, 90] } as const;
const TILT_LIMIT = { limits: [-360, 360], ...ADVANCED } as const;
const MAP_SIZE = 32;
/** Good to about 0.003°. */
const FOR_VALUES = { tolerance: 1e-3 };
/** A picture needs only about two digits. */
const FOR_DISPLAY = { tolerance: 0.01 };
const STEREO = { series: "Stereo", colour: 1 };

/** From 0 to 180, with rounding error kept from turning 0 into 179.999. */
const asAxis = (angle: number): number => ((Number(angle.toFixed(9)) % 180) + 180) % 180;

export const skewDemo = defineDemo({
  name: "skew",
  title: "Slant and tilt from skew symmetry and stereo",
  notice:
    "A symmetric figure's skew fits a whole curved ridge of slants and tilts, and stereo picks a place on it. So changing the stereo slant changes the perceived tilt, in a direction that the figure's spin decides. At a spin of 0 it does not.",
  settings: {
    stereoSlant: linear(35, [15, 70], "deg", "Slant shown by stereo"),
    spin: linear(30, [-45, 45], "deg", "Spin of the figure within its plane"),
    axisSd: positive(2, [1, 10], "deg", "Noise of each axis's image angle"),
    stereoSlantSd: positive(5, [2, 20], "deg", "Noise of stereo slant"),
    stereoTiltSd: positive(8, [2, 20], "deg", "Noise of stereo tilt"),
    stereoTilt: linear(90, [70, 110], "deg", "Tilt shown by stereo", ADVANCED),
    figureSlant: linear(45, [10, 70], "deg", "Slant of the figure", { ...SLANT, ...ADVANCED }),
    figureTilt: linear(90, [70, 110], "deg", "Tilt of the figure", ADVANCED),
    slantMin: linear(0, [0, 30], "deg", "Lowest slant of the flat prior", { ...SLANT, ...ADVANCED }),
    slantMax: linear(80, [60, 89], "deg", "Highest slant of the flat prior", { ...SLANT, ...ADVANCED }),
    tiltMin: linear(45, [0, 70], "deg", "Lowest tilt of the flat prior", TILT_LIMIT),
    tiltMax: linear(135, [110, 180], "deg", "Highest tilt of the flat prior", TILT_LIMIT),
  },
  extras: {
    axis1: { kind: "number", unit: "deg", description: "Image angle of one axis, in place of the figure and its spin" },
    axis2: { kind: "number", unit: "deg", description: "Image angle of the other axis" },
  },
  outputs: {
    axis1: "Image angle of one axis (deg)",
    axis2: "Image angle of the other (deg)",
    slantMean: "Posterior mean of slant (deg)",
    slantSd: "Posterior SD of slant (deg)",
    tiltMean: "Posterior mean of tilt (deg)",
    tiltSd: "Posterior SD of tilt (deg)",
  },
  compute(s) {
    if ((s.axis1 === undefined) !== (s.axis2 === undefined)) {
      throw new InputError('Set both "axis1" and "axis2", or neither, so that "spin" makes them.');
    }
    const angleAt = (spin: number): number => asAxis(imageAngle(s.figureSlant, s.figureTilt, spin));
    const { axis1 = angleAt(s.spin), axis2 = angleAt(s.spin + 90), stereoSlant, stereoTilt } = s;
    const model = skewModel(s);
    const posterior = infer(model, { axis1, axis2, stereoSlant, stereoTilt }, FOR_VALUES);
    const [slant, tilt] = [posterior.marginal("slant"), posterior.marginal("tilt")];
    return {
      values: { axis1, axis2, slantMean: slant.mean, slantSd: slant.sd, tiltMean: tilt.mean, tiltSd: tilt.sd },
      warnings: posterior.warnings(),
      figures() {
        const x = { name: "tilt", label: "Tilt (deg)", domain: model.scene.tilt.range } as const;
        const y = { name: "slant", label: "Slant (deg)", domain: model.scene.slant.range } as const;
        const stereo = infer(model, { stereoSlant, stereoTilt }).given({ spin: 0 });
        const ridge = smoothed(densitiesOf(infer(model, { axis1, axis2 }, FOR_DISPLAY), x, y, MAP_SIZE));
        const blob = smoothed(densitiesOf(stereo, x, y, MAP_SIZE));
        const product = ridge.map((density, i) => density * blob[i]);
        const panels = [
          mapPanel("Skew symmetry", x, y, ridge),
          mapPanel("Stereo", x, y, blob),
          mapPanel("Posterior", x, y, product, [dotAt(tilt.mean, slant.mean)]),
          densityPanel(
            y.label,
            [
              [stereo.marginal("slant"), STEREO],
              [slant, POSTERIOR],
            ],
            { title: "Slant" },
          ),
          densityPanel(
            x.label,
            [
              [stereo.marginal("tilt"), STEREO],
              [tilt, POSTERIOR],
            ],
            { title: "Tilt" },
          ),
        ];
        const caption =
          "Each cue's likelihood and their product, with spin integrated out, then the marginals. The dot is the posterior mean.";
        return [{ id: "skew", title: "Skew symmetry and stereo", caption, panels }];
      },
    };
  },
});
