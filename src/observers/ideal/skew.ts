import { normal, wrappedNormal } from "../../bayes/distributions.ts";
import { defineModel, type Model } from "../../bayes/model.ts";
import type { Range } from "../../model/parameter.ts";
import { RADIANS } from "../../numeric/elementary.ts";

export type SkewConstants = Record<
  "axisSd" | "stereoSlantSd" | "stereoTiltSd" | "slantMin" | "slantMax" | "tiltMin" | "tiltMax",
  number
>;

export type SkewScene = {
  slant: { range: Range };
  tilt: { range: Range };
  spin: { range: Range; circular: true };
};

/** The image angle of a line that lies at `spin` on a slanted plane. All in degrees. */
export function imageAngle(slant: number, tilt: number, spin: number): number {
  return tilt + Math.atan(Math.tan(spin * RADIANS) / Math.cos(slant * RADIANS)) / RADIANS;
}

/**
 * A symmetric figure's two axes are perpendicular, so their skew in the image constrains slant and tilt. Spin is
 * hidden, which leaves a curved ridge; stereo picks a place on it (Saunders & Knill 2001).
 */
export function skewModel(
  constants: SkewConstants,
): Model<SkewScene, "axis1" | "axis2" | "stereoSlant" | "stereoTilt"> {
  const { axisSd, stereoSlantSd, stereoTiltSd, slantMin, slantMax, tiltMin, tiltMax } = constants;
  return defineModel({
    scene: {
      slant: { range: [slantMin, slantMax] },
      spin: { range: [-90, 90], circular: true },
      tilt: { range: [tiltMin, tiltMax] },
    },
    cues: {
      axis1: ({ slant, tilt, spin }) => wrappedNormal(imageAngle(slant, tilt, spin), axisSd, 180),
      axis2: ({ slant, tilt, spin }) => wrappedNormal(imageAngle(slant, tilt, spin + 90), axisSd, 180),
      stereoSlant: ({ slant }) => normal(slant, stereoSlantSd),
      stereoTilt: ({ tilt }) => wrappedNormal(tilt, stereoTiltSd, 360),
    },
  });
}
