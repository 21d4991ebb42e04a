import { ADVANCED, linear, positive } from "../demo.ts";

/** Shared by the two observers of depth and distance. */
export const DEPTH_SETTINGS = {
  trueDepth: linear(5, [1, 15], "cm", "Depth of the object"),
  trueDistance: positive(60, [35, 180], "cm", "Its distance"),
  disparitySd: positive(0.5, [0.2, 5], "arcmin", "Noise of disparity"),
  velocitySd: positive(1, [0.3, 10], "arcmin/s", "Noise of velocity"),
  vergenceSd: positive(0.5, [0.05, 5], "deg", "Noise of vergence"),
  priorDistance: linear(100, [40, 200], "cm", "Mean of the prior on distance"),
  priorDistanceSd: positive(30, [5, 100], "cm", "SD of the prior on distance"),
  interocular: positive(6.2, [4, 8], "cm", "Distance between the eyes", ADVANCED),
  rotation: positive(0.1, [0.02, 0.5], "rad/s", "Speed at which the object turns", ADVANCED),
  distanceMin: positive(20, [5, 30], "cm", "Nearest distance considered", ADVANCED),
  distanceMax: positive(250, [200, 500], "cm", "Farthest distance considered", ADVANCED),
  depthMin: linear(0, [-10, 0], "cm", "Least depth considered", ADVANCED),
  depthMax: positive(30, [20, 100], "cm", "Greatest depth considered", ADVANCED),
};
