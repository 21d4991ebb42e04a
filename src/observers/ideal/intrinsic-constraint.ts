/**
 * Domini and Caudek's rival to Bayesian combination. Cue i gives the signal gain_i × depth, plus noise of one shared
 * SD, and perceived depth is the length of the vector of signals.
 */
export function intrinsicConstraint(
  depth: number,
  gains: readonly number[],
  noise: number,
): { perceived: number; threshold: number } {
  const gain = Math.hypot(...gains);
  // The threshold is the change in depth that moves the length by one SD, for signals well above the noise.
  return { perceived: gain * depth, threshold: noise / gain };
}
