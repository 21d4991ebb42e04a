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

interface Phases {
  length: number;
  /** For each site from the centre outward, the cosine and sine of each of the box's `length` frequencies. */
  table: Float64Array;
}

export interface SimpleCells {
  sites: number;
  channels: FoldedChannel[];
  box: Float64Array;
  halfway: Float64Array;
}

function phasesOf(
  frequencies: Int32Array,
  { size, sites, spacing }: CorrespondenceGeometry,
): Phases & { lowest: number } {
  const lowest = frequencies.reduce((a, b) => Math.min(a, b));
  const span = frequencies.reduce((a, b) => Math.max(a, b)) - lowest + 1;
  const length = Math.min(span, Number.isInteger(size / spacing) ? size / spacing : size);
  const table = new Float64Array((sites + 1) * length);
  for (let step = 0, at = 0; step <= sites >> 1; step++) {
    for (let k = lowest; k < lowest + length; k++) {
      table[at++] = Math.cos((2 * Math.PI * k * step * spacing) / size);
      table[at++] = Math.sin((2 * Math.PI * k * step * spacing) / size);
    }
  }
  return { lowest, length, table };
}

function foldChannel({ kx, ky, transfer }: Channel, geometry: CorrespondenceGeometry): FoldedChannel {
  const { size } = geometry;
  const across = phasesOf(kx, geometry);
  const down = phasesOf(ky, geometry);
  return {
    source: kx.map((x, i) => spectrumIndex(size, x, ky[i])),
    target: kx.map(
      (x, i) => 2 * (((ky[i] - down.lowest) % down.length) * across.length + ((x - across.lowest) % across.length)),
    ),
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
    box: new Float64Array(2 * size * size),
    halfway: new Float64Array(2 * size * sites),
  };
}

export function createResponses({ sites, channels }: SimpleCells): Responses {
  return new Float64Array(2 * sites * sites * channels.length);
}

/** Evaluates each line's Fourier series at the sites, and writes the result transposed. Mirror sites share their sums. */
function transformLines(
  from: Float64Array,
  lines: number,
  { length, table }: Phases,
  sites: number,
  to: Float64Array,
  start: number,
): void {
  const middle = sites >> 1;
  for (let line = 0; line < lines; line++) {
    const first = 2 * line * length;
    for (let step = 0; step <= middle; step++) {
      let reCos = 0;
      let reSin = 0;
      let imCos = 0;
      let imSin = 0;
      for (let at = first, phase = 2 * step * length; at < first + 2 * length; at += 2, phase += 2) {
        const re = from[at];
        const im = from[at + 1];
        const cosine = table[phase];
        const sine = table[phase + 1];
        reCos += re * cosine;
        reSin += re * sine;
        imCos += im * cosine;
        imSin += im * sine;
      }
      const after = start + 2 * ((middle + step) * lines + line);
      const before = start + 2 * ((middle - step) * lines + line);
      to[after] = reCos - imSin;
      to[after + 1] = imCos + reSin;
      to[before] = reCos + imSin;
      to[before + 1] = imCos - reSin;
    }
  }
}

function fold({ source, target, weight }: FoldedChannel, spectrum: Spectrum, box: Float64Array): void {
  for (let i = 0; i < source.length; i++) {
    const from = source[i];
    const to = target[i];
    box[to] += weight[i] * spectrum[from];
    box[to + 1] += weight[i] * spectrum[from + 1];
  }
}

/** z(x) = N⁻² Σ F(f) G(f) exp(2πi f·x) at every site of every channel. */
export function respond(cells: SimpleCells, spectrum: Spectrum, responses: Responses): Responses {
  const { sites, channels, box, halfway } = cells;
  for (let index = 0; index < channels.length; index++) {
    const { across, down } = channels[index];
    box.fill(0, 0, 2 * across.length * down.length);
    fold(channels[index], spectrum, box);
    transformLines(box, down.length, across, sites, halfway, 0);
    transformLines(halfway, sites, down, sites, responses, 2 * index * sites * sites);
  }
  return responses;
}
