import { InputError } from "../support/errors.ts";
import type { CorrespondenceGeometry } from "./settings.ts";
import { type ContrastImage, createSpectrum, fromSpectrum, spectrumIndex } from "./spectrum.ts";

/** A complex Gabor wrapped round the retina, with its mean removed: the even field is its real part. */
export interface Channel {
  /** In pixels. */
  period: number;
  /** In degrees; 0 prefers vertical stripes, and it turns from +x to +y. */
  orientation: number;
  /** Makes the mean of G² equal 2, so that each field's response to noise has the noise's own variance. */
  gain: number;
  /** The frequencies that the channel passes, in cycles per image, and its transfer function G at each. */
  kx: Int32Array;
  ky: Int32Array;
  transfer: Float64Array;
}

/** G is dropped below e^-21 of its peak, which is under 1e-9. */
const NEGLIGIBLE_EXPONENT = 21;
const HALF_HEIGHT = Math.sqrt(2 * Math.LN2) / (2 * Math.PI);

function createChannel(geometry: CorrespondenceGeometry, period: number, orientation: number): Channel {
  const { size, channelOctaves, channelDegrees } = geometry;
  const sdAcross = (period * HALF_HEIGHT * (2 ** channelOctaves + 1)) / (2 ** channelOctaves - 1);
  const sdAlong = (period * HALF_HEIGHT) / Math.tan((channelDegrees * Math.PI) / 360);
  const cosine = Math.cos((orientation * Math.PI) / 180) / size;
  const sine = Math.sin((orientation * Math.PI) / 180) / size;
  const radius = Math.sqrt(NEGLIGIBLE_EXPONENT / 2) / (Math.PI * Math.min(sdAcross, sdAlong));
  const last = Math.min(size / 2, Math.ceil(size * (1 / period + radius)) + 1);
  const [kx, ky, heights]: number[][] = [[], [], []];
  let power = 0;
  for (let y = -last; y < last; y++) {
    for (let x = -last; x < last; x++) {
      const across = sdAcross * (x * cosine + y * sine - 1 / period);
      const along = sdAlong * (y * cosine - x * sine);
      const exponent = 2 * Math.PI * Math.PI * (across * across + along * along);
      if (exponent > NEGLIGIBLE_EXPONENT || (x === 0 && y === 0)) continue;
      const height = Math.exp(-exponent);
      kx.push(x);
      ky.push(y);
      heights.push(height);
      power += height * height;
    }
  }
  if (power === 0)
    throw new InputError(`A channel of period ${period} px sees nothing on a ${size} px retina. Use a larger size.`);
  const gain = size * Math.sqrt(2 / power);
  const transfer = new Float64Array(heights).map((height) => gain * height);
  return { period, orientation, gain, kx: new Int32Array(kx), ky: new Int32Array(ky), transfer };
}

/** Every channel: period by period, and within each, orientation by orientation. */
export function createChannels(geometry: CorrespondenceGeometry): Channel[] {
  const { periods, orientations } = geometry;
  return periods.flatMap((period) =>
    Array.from({ length: orientations }, (_, index) => createChannel(geometry, period, (180 * index) / orientations)),
  );
}

/** Noise beyond this many cycles per image gives each channel under 1e-8 of its noise variance. */
export function noiseReach(channels: readonly Channel[]): number {
  let furthest = 0;
  for (const { kx, ky, transfer, gain } of channels) {
    const least = transfer.length > 100 ? 1e-4 * gain : 0;
    for (let i = 0; i < kx.length; i++) if (transfer[i] > least) furthest = Math.max(furthest, kx[i] ** 2 + ky[i] ** 2);
  }
  return Math.ceil(Math.sqrt(furthest));
}

/** The weights that a channel's even and odd simple cells at the centre of the retina give to each pixel. */
export function receptiveFields(
  { kx, ky, transfer }: Channel,
  size: number,
): { even: ContrastImage; odd: ContrastImage } {
  const [even, odd] = [0, 1].map((part) => {
    const spectrum = createSpectrum(size);
    for (let i = 0; i < kx.length; i++) {
      const sign = (kx[i] + ky[i] + part) % 2 === 0 ? 1 : -1;
      spectrum[spectrumIndex(size, -kx[i], -ky[i]) + part] = sign * transfer[i];
    }
    return fromSpectrum(spectrum);
  });
  return { even, odd };
}
