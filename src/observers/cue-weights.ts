/**
 * The weights that give the least variance, for noises with one correlation between every pair of cues.
 * Without correlation they are the normalised reliabilities, 1 / sigma² (Cochran 1937; Oruç, Maloney & Landy 2003).
 */
export function optimalWeights(sigmas: readonly number[], correlation = 0): number[] {
  let summedInverses = 0;
  for (const sigma of sigmas) summedInverses += 1 / sigma;
  const shared = (correlation * summedInverses) / (1 + (sigmas.length - 1) * correlation);
  const raw = sigmas.map((sigma) => (1 / sigma - shared) / sigma);
  let total = 0;
  for (const value of raw) total += value;
  return raw.map((value) => value / total);
}

/** The SD of a weighted sum of noisy cues. A cue with no weight adds nothing, even if its sigma is infinite. */
export function combinedSigma(weights: readonly number[], sigmas: readonly number[], correlation = 0): number {
  let [sum, sumOfSquares] = [0, 0];
  for (let i = 0; i < weights.length; i++) {
    const part = weights[i] === 0 ? 0 : weights[i] * sigmas[i];
    sum += part;
    sumOfSquares += part * part;
  }
  return Math.sqrt((1 - correlation) * sumOfSquares + correlation * sum * sum);
}
