import FFT from "fft.js";
import type { Channel } from "./channels.ts";
import { matchPrior } from "./match.ts";
import { type CorrespondenceModel, spectraOf } from "./model.ts";
import { peakIndex } from "./readout.ts";
import { gridReach } from "./settings.ts";
import { type ContrastImage, createSpectrum, fromSpectrum, spectrumIndex } from "./spectrum.ts";
import type { ImagePair, SpectrumPair } from "./stimulus.ts";

/**
 * The even field passes (G(f) + G(-f)) / 2. A real image's cross-spectrum is conjugate at f and -f, so only the
 * frequencies of G need be visited, with these weights: G(f)² + G(f) G(-f), up to a constant.
 */
function evenPower({ kx, ky, transfer }: Channel, size: number): Float64Array {
  const heights = new Map(Array.from(transfer, (height, i) => [spectrumIndex(size, kx[i], ky[i]), height]));
  return transfer.map((height, i) => height * (height + (heights.get(spectrumIndex(size, -kx[i], -ky[i])) ?? 0)));
}

/** Adds each frequency's weighted F₁* F₂ to `into` at `places`. Gives the factor that scales the correlation to ±1. */
function addCrossSpectrum(
  [first, second]: SpectrumPair,
  sources: Int32Array,
  weights: Float64Array,
  into: Float64Array,
  places: Int32Array,
): number {
  let firstPower = 0;
  let secondPower = 0;
  for (let i = 0; i < sources.length; i++) {
    const at = sources[i];
    const a = first[at];
    const b = first[at + 1];
    const c = second[at];
    const d = second[at + 1];
    firstPower += weights[i] * (a * a + b * b);
    secondPower += weights[i] * (c * c + d * d);
    into[places[i]] += weights[i] * (a * c + b * d);
    into[places[i] + 1] += weights[i] * (a * d - b * c);
  }
  const power = Math.sqrt(firstPower * secondPower);
  return power > 0 ? 1 / power : 0;
}

const sourcesOf = ({ kx, ky }: Channel, size: number): Int32Array => kx.map((x, i) => spectrumIndex(size, x, ky[i]));

/**
 * The correlation, from -1 to 1, of two square images after filtering by one channel's even field, at every (Δx, Δy).
 * No displacement is at the pixel (size / 2, size / 2).
 */
export function channelCrossCorrelation(images: ImagePair, channel: Channel): ContrastImage {
  const size = images[0].width;
  const sources = sourcesOf(channel, size);
  const cross = createSpectrum(size);
  const scale =
    addCrossSpectrum(spectraOf(images, size), sources, evenPower(channel, size), cross, sources) * size ** 2;
  for (const [i, at] of sources.entries()) {
    const factor = (channel.kx[i] + channel.ky[i]) % 2 === 0 ? scale : -scale;
    cross[at] *= factor;
    cross[at + 1] *= factor;
  }
  return fromSpectrum(cross);
}

/** What the plain cross-correlation observer sees. Rows run over `displacements`, at Δy = 0. */
export interface CrossCorrelationReading {
  /** Every whole pixel within the model's reach. */
  displacements: number[];
  /** Each channel's row, with its highest peak after weighting by the prior, and that peak's weighted height. */
  channels: { row: Float64Array; estimate: number; weight: number }[];
  /** The mean of the channels' rows. */
  row: Float64Array;
  /** The highest weighted peak of that mean. */
  summed: number;
  /** The channels' own estimates, averaged by their weights. */
  perChannel: number;
}

/** The rival observer for a model's channels and prior, as a function of two spectra. */
export function createCrossCorrelator({
  channels,
  settings,
}: CorrespondenceModel): (spectra: SpectrumPair) => CrossCorrelationReading {
  const { size } = settings;
  const reach = Math.ceil(gridReach(settings));
  const displacements = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
  const priors = displacements.map((shift) => matchPrior(Math.abs(shift), settings));
  const filters = channels.map((channel) => ({
    sources: sourcesOf(channel, size),
    weights: evenPower(channel, size),
    places: channel.kx.map((x) => spectrumIndex(size, x, 0)),
  }));
  const fft = new FFT(size);
  const [cross, line] = [new Float64Array(2 * size), new Float64Array(2 * size)];
  const at = (values: Float64Array, shift: number): number => values[shift & (size - 1)];
  const read = (whole: Float64Array): CrossCorrelationReading["channels"][number] => {
    const peaks = displacements.map((shift, i) => {
      const height = at(whole, shift);
      return height > at(whole, shift - 1) && height >= at(whole, shift + 1) ? Math.max(0, height) * priors[i] : 0;
    });
    const best = peakIndex(peaks);
    const row = new Float64Array(displacements.map((shift) => at(whole, shift)));
    return { row, estimate: displacements[best], weight: peaks[best] };
  };
  return (spectra) => {
    const mean = new Float64Array(size);
    const readings = filters.map(({ sources, weights, places }) => {
      const scale = addCrossSpectrum(spectra, sources, weights, cross.fill(0), places) * size;
      fft.inverseTransform(line, cross);
      const whole = mean.map((_, shift) => scale * line[2 * shift]);
      for (let shift = 0; shift < size; shift++) mean[shift] += whole[shift] / filters.length;
      return read(whole);
    });
    const weights = readings.reduce((sum, { weight }) => sum + weight, 0);
    const weighted = readings.reduce((sum, { weight, estimate }) => sum + weight * estimate, 0);
    const { row, estimate } = read(mean);
    return {
      displacements,
      channels: readings,
      row,
      summed: estimate,
      perChannel: weights > 0 ? weighted / weights : 0,
    };
  };
}

/** The plain cross-correlation observer: the highest peak at Δy = 0 after weighting by the model's prior. */
export function runCrossCorrelation(images: ImagePair, model: CorrespondenceModel): CrossCorrelationReading {
  return createCrossCorrelator(model)(spectraOf(images, model.settings.size));
}
