import type { Channel } from "./channels.ts";
import type { CorrespondenceGeometry } from "./settings.ts";
import { type Spectrum, spectrumIndex } from "./spectrum.ts";

/**
 * Linear responses z of every channel to one image: channel by channel, then site by site in rows, with the even
 * field's response (Re z) followed by the odd field's (Im z).
 */
export type Responses = Float64Array;

/**
 * Responses are needed at a few evenly spaced sites only. There, frequencies that differ by size / spacing are
 * aliases, so a channel's filtered spectrum folds into a small box, and a partial transform of the box gives z.
 */
interface FoldedChannel {
  /** For each frequency passed: its place in the spectrum, its place in the box, and its weight. */
  source: Int32Array;
  target: Int32Array;
  weight: Float64Array;
  across: Phases;
  down: Phases;
}

/** One side of a box: `length` frequencies, an odd number, about a middle one. */
interface Phases {
  length: number;
  /** The place along this side of each frequency passed. */
  places: Int32Array;
  /** For two sites at a time from the centre outward, cosines and sines at each distance from the middle frequency. */
  table: Float64Array;
  /** The cosine and sine of the middle frequency at each site. */
  carrier: Float64Array;
}

export interface SimpleCells {
  sites: number;
  channels: FoldedChannel[];
  box: Float64Array;
  halfway: Float64Array;
  /** One line's values at the sites, and at a spare site at each end. */
  series: Float64Array;
}

function phasesOf(frequencies: Int32Array, { size, sites, spacing }: CorrespondenceGeometry): Phases {
  const lowest = frequencies.reduce((a, b) => Math.min(a, b));
  const span = frequencies.reduce((a, b) => Math.max(a, b)) - lowest + 1;
  const aliases = Number.isInteger(size / spacing) ? size / spacing : size;
  const half = Math.min(span, aliases) >> 1;
  const turn = (k: number, step: number): number[] => {
    const angle = (2 * Math.PI * k * step * spacing) / size;
    return [Math.cos(angle), Math.sin(angle)];
  };
  const table: number[] = [];
  for (let step = 1; step <= sites >> 1; step += 2)
    for (let k = 1; k <= half; k++) table.push(...turn(k, step), ...turn(k, step + 1));
  return {
    length: 2 * half + 1,
    places: frequencies.map((k) => (k - lowest) % aliases),
    table: new Float64Array(table),
    carrier: new Float64Array(
      Array.from({ length: sites }, (_, site) => turn(lowest + half, site - (sites >> 1))).flat(),
    ),
  };
}

function foldChannel({ kx, ky, transfer }: Channel, geometry: CorrespondenceGeometry): FoldedChannel {
  const { size } = geometry;
  const across = phasesOf(kx, geometry);
  const down = phasesOf(ky, geometry);
  return {
    source: kx.map((x, i) => spectrumIndex(size, x, ky[i])),
    target: across.places.map((x, i) => 2 * (down.places[i] * across.length + x)),
    // The alternating sign moves the origin to the centre of the retina.
    weight: transfer.map((height, i) => ((kx[i] + ky[i]) % 2 === 0 ? height : -height) / (size * size)),
    across,
    down,
  };
}

export function createSimpleCells(channels: readonly Channel[], geometry: CorrespondenceGeometry): SimpleCells {
  const { size, sites } = geometry;
  return {
    sites,
    channels: channels.map((channel) => foldChannel(channel, geometry)),
    box: new Float64Array(2 * (size + 1) ** 2),
    halfway: new Float64Array(2 * (size + 1) * sites),
    series: new Float64Array(2 * (sites + 2)),
  };
}

export function createResponses({ sites, channels }: SimpleCells): Responses {
  return new Float64Array(2 * sites * sites * channels.length);
}

/**
 * Evaluates one line's Fourier series at the sites, leaving out the carrier. Frequencies either side of the middle
 * share their cosines and sines, as do sites either side of the centre, which saves three products in four.
 */
function sumSeries(
  from: Float64Array,
  middle: number,
  { length, table }: Phases,
  sites: number,
  to: Float64Array,
): void {
  for (let step = 2, phase = 0; step < sites; step += 4) {
    let re = from[middle];
    let im = from[middle + 1];
    let nearEvenRe = re;
    let nearEvenIm = im;
    let farEvenRe = re;
    let farEvenIm = im;
    let nearOddRe = 0;
    let nearOddIm = 0;
    let farOddRe = 0;
    let farOddIm = 0;
    for (let k = 2; k < length; k += 2, phase += 4) {
      const sumRe = from[middle + k] + from[middle - k];
      const sumIm = from[middle + k + 1] + from[middle - k + 1];
      const gapRe = from[middle + k] - from[middle - k];
      const gapIm = from[middle + k + 1] - from[middle - k + 1];
      re += sumRe;
      im += sumIm;
      nearEvenRe += sumRe * table[phase];
      nearEvenIm += sumIm * table[phase];
      nearOddRe -= gapIm * table[phase + 1];
      nearOddIm += gapRe * table[phase + 1];
      farEvenRe += sumRe * table[phase + 2];
      farEvenIm += sumIm * table[phase + 2];
      farOddRe -= gapIm * table[phase + 3];
      farOddIm += gapRe * table[phase + 3];
    }
    const centre = sites + 1;
    to[centre] = re;
    to[centre + 1] = im;
    to[centre + step] = nearEvenRe + nearOddRe;
    to[centre + step + 1] = nearEvenIm + nearOddIm;
    to[centre - step] = nearEvenRe - nearOddRe;
    to[centre - step + 1] = nearEvenIm - nearOddIm;
    to[centre + step + 2] = farEvenRe + farOddRe;
    to[centre + step + 3] = farEvenIm + farOddIm;
    to[centre - step - 2] = farEvenRe - farOddRe;
    to[centre - step - 1] = farEvenIm - farOddIm;
  }
}

/** Evaluates each line at the sites, and writes the result transposed. */
function transformLines(
  { sites, series }: SimpleCells,
  from: Float64Array,
  lines: number,
  phases: Phases,
  to: Float64Array,
  start: number,
): void {
  const { length, carrier } = phases;
  for (let line = 0; line < lines; line++) {
    sumSeries(from, 2 * line * length + length - 1, phases, sites, series);
    for (let site = 0, at = start + 2 * line; site < 2 * sites; site += 2, at += 2 * lines) {
      const re = series[site + 2];
      const im = series[site + 3];
      to[at] = re * carrier[site] - im * carrier[site + 1];
      to[at + 1] = re * carrier[site + 1] + im * carrier[site];
    }
  }
}

function fold({ source, target, weight }: FoldedChannel, spectrum: Spectrum, box: Float64Array): void {
  for (let i = 0; i < source.length; i++) {
    const from = source[i];
    const to = target[i];
    const height = weight[i];
    box[to] += height * spectrum[from];
    box[to + 1] += height * spectrum[from + 1];
  }
}

/** z(x) = N⁻² Σ F(f) G(f) exp(2πi f·x) at every site of every channel. */
export function respond(cells: SimpleCells, spectrum: Spectrum, responses: Responses): Responses {
  const { sites, channels, box, halfway } = cells;
  for (let index = 0; index < channels.length; index++) {
    const { across, down } = channels[index];
    box.fill(0, 0, 2 * across.length * down.length);
    fold(channels[index], spectrum, box);
    transformLines(cells, box, down.length, across, halfway, 0);
    transformLines(cells, halfway, sites, down, responses, 2 * index * sites * sites);
  }
  return responses;
}
