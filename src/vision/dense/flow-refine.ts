// Fractions of a pixel: the most probable continuous flow near a given one. The likelihood is that image gradients move
// with the flow, and the prior that flow changes little except at image edges; both have heavy (Laplace-like) tails.
// Each round linearises the frames, reweights, and relaxes the resulting linear system.
import { createGreyImage, type GreyImage } from "../image.ts";
import { BINOMIAL, DERIVATIVE, filter, IDENTITY, LIGHT_BLUR, sample } from "./filters.ts";
import type { Flow } from "./flow-search.ts";
import type { ImagePair } from "./pair.ts";

const ROUNDS = 4;
const SWEEPS = 8;
const OVER_RELAXATION = 1.7;
/** The weight of the prior against the likelihood, and the share of it that is left across a strong edge. */
const SMOOTHNESS = 1.3;
const SHARE_AT_EDGE = 0.2;
/** Smaller copies have less noise and finer structure, so their prior is weaker. */
const COARSE_SMOOTHNESS = 0.25;
const EDGE_CONTRAST = 10;
/** Residuals are divided by the local slope, to put them in pixels; this is the squared slope that noise alone gives. */
const SLOPE_NOISE = 2;
/** Sizes in pixels below which the penalties are quadratic. */
const RESIDUAL_CORE = 0.2;
const CHANGE_CORE = 0.02;

/** For each pixel, the likelihood's part of the normal equations: uu, uv, vv, and their two right-hand sides. */
const TERMS = 5;

function addLikelihood(system: Float32Array, own: GreyImage, other: GreyImage, { u, v }: Flow): void {
  const { width, height } = own;
  const [mean, change] = [createGreyImage(width, height), new Float32Array(width * height)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const toX = x + u.data[at];
      const toY = y + v.data[at];
      const moved = sample(other, toX, toY);
      mean.data[at] = (moved + own.data[at]) / 2;
      const seen = toX >= 1 && toY >= 1 && toX <= width - 2 && toY <= height - 2;
      change[at] = seen && x > 0 && y > 0 && x < width - 1 && y < height - 1 ? moved - own.data[at] : Number.NaN;
    }
  }
  const [across, down] = [filter(mean, DERIVATIVE, IDENTITY).data, filter(mean, IDENTITY, DERIVATIVE).data];
  for (let at = 0; at < change.length; at++) {
    if (Number.isNaN(change[at])) continue;
    const slope = across[at] * across[at] + down[at] * down[at] + SLOPE_NOISE;
    const weight = 1 / (slope * Math.sqrt((change[at] * change[at]) / slope + RESIDUAL_CORE ** 2));
    const target = across[at] * u.data[at] + down[at] * v.data[at] - change[at];
    system[TERMS * at] += weight * across[at] * across[at];
    system[TERMS * at + 1] += weight * across[at] * down[at];
    system[TERMS * at + 2] += weight * down[at] * down[at];
    system[TERMS * at + 3] += weight * across[at] * target;
    system[TERMS * at + 4] += weight * down[at] * target;
  }
}

/** The prior's weight between each pixel and the one `stride` after it; 0 where there is none. */
function couplings(guide: GreyImage, { u, v }: Flow, stride: number, smoothness: number): Float32Array {
  const weights = new Float32Array(guide.data.length);
  for (let at = 0; at + stride < weights.length; at++) {
    const edge = (guide.data[at + stride] - guide.data[at]) / EDGE_CONTRAST;
    const du = u.data[at + stride] - u.data[at];
    const dv = v.data[at + stride] - v.data[at];
    const share = SHARE_AT_EDGE + (1 - SHARE_AT_EDGE) / (1 + edge * edge);
    weights[at] = (smoothness * share) / Math.sqrt(du * du + dv * dv + CHANGE_CORE ** 2);
  }
  if (stride === 1) for (let at = guide.width - 1; at < weights.length; at += guide.width) weights[at] = 0;
  return weights;
}

/** One sweep of successive over-relaxation, over the pixels of one colour of a chessboard. */
function relax(system: Float32Array, across: Float32Array, down: Float32Array, flow: Flow, colour: number): void {
  const { width, height, data: u } = flow.u;
  const v = flow.v.data;
  for (let y = 0; y < height; y++) {
    for (let x = (y + colour) & 1, at = y * width + x; x < width; x += 2, at += 2) {
      const left = x > 0 ? at - 1 : at;
      const right = x < width - 1 ? at + 1 : at;
      const above = y > 0 ? at - width : at;
      const below = y < height - 1 ? at + width : at;
      const toLeft = x > 0 ? across[left] : 0;
      const toAbove = y > 0 ? down[above] : 0;
      const pull = toLeft + across[at] + toAbove + down[at];
      const forU =
        system[TERMS * at + 3] + toLeft * u[left] + across[at] * u[right] + toAbove * u[above] + down[at] * u[below];
      const forV =
        system[TERMS * at + 4] + toLeft * v[left] + across[at] * v[right] + toAbove * v[above] + down[at] * v[below];
      const uu = system[TERMS * at] + pull;
      const uv = system[TERMS * at + 1];
      const vv = system[TERMS * at + 2] + pull;
      const scale = 1 / (uu * vv - uv * uv);
      u[at] += OVER_RELAXATION * (scale * (vv * forU - uv * forV) - u[at]);
      v[at] += OVER_RELAXATION * (scale * (uu * forV - uv * forU) - v[at]);
    }
  }
}

/** Changes `flow` in place. `fullSize` is false for the smaller copies of the frames. */
export function refineFlow(pair: ImagePair, flow: Flow, fullSize: boolean): void {
  const smoothness = fullSize ? SMOOTHNESS : COARSE_SMOOTHNESS;
  const guide = filter(pair[0], BINOMIAL, BINOMIAL);
  const [own, other] = pair.map((frame) => [
    filter(frame, DERIVATIVE, LIGHT_BLUR),
    filter(frame, LIGHT_BLUR, DERIVATIVE),
  ]);
  const system = new Float32Array(TERMS * guide.data.length);
  for (let round = 0; round < ROUNDS; round++) {
    system.fill(0);
    for (const axis of [0, 1]) addLikelihood(system, own[axis], other[axis], flow);
    const [across, down] = [couplings(guide, flow, 1, smoothness), couplings(guide, flow, guide.width, smoothness)];
    for (let half = 0; half < 2 * SWEEPS; half++) relax(system, across, down, flow, half & 1);
  }
}
