/**
 * The density of pointing responses as a plain sum over a lattice of measurements. This is the cheapest way whenever
 * motor noise is wide enough to blur the lattice. Each node's estimate is spread over four bins by a cubic B-spline,
 * so that a response costs a few bins, however many nodes there are.
 */
import { clamp } from "../../numeric/elementary.ts";
import { fastNormalPdf } from "../../numeric/fast-normal.ts";
import type { Belief, Steepness } from "./belief.ts";
import type { Blurring } from "./blur.ts";
import { fastLogistic } from "./tables.ts";

/** The longest steps: in SDs of a measurement, in SDs of motor noise, and in log odds. */
const STEP = { measurement: 1.2, motor: 1.35, odds: 1.8 };
export const MOST_NODES = 10_000;

export interface Steps {
  x: number;
  y: number;
}

/** The lattice's steps in SDs, for averaging or matching. */
export function scatterSteps({ strategy, k, rest, sdG, sdY }: Belief, odds: Steepness, motorSd: number): Steps {
  // The average moves fastest where the posterior swings from one hypothesis to the other.
  const swing = strategy === "averaging" ? (k * odds.conflict) / 4 : 0;
  const alongX = (sdG + swing * odds.x) / motorSd;
  // Summing along x first blurs the result in y beyond what motor noise does.
  const alongY =
    (k * sdY) ** 2 / (motorSd ** 2 + (rest * sdG) ** 2) + (swing * odds.y) ** 2 / (motorSd ** 2 + sdG ** 2);
  const least = 1 / STEP.measurement ** 2;
  return {
    x: 1 / Math.sqrt(least + (odds.x / STEP.odds) ** 2 + (alongX / STEP.motor) ** 2),
    y: 1 / Math.sqrt(least + (odds.y / STEP.odds) ** 2 + alongY / STEP.measurement ** 2),
  };
}

/** The spline's error averages out over estimates that span a bin. Narrower ones get finer bins. */
function binWidth({ sdG, sdF }: Belief, motorSd: number): number {
  return clamp(2 * Math.min(sdG, sdF), motorSd / 8, motorSd / 4);
}

/** The work for a stimulus with this mean conflict, in nodes. */
export function scatterCost(belief: Belief, steps: Steps, conflict: number, { motorSd, reach }: Blurring): number {
  const { k, sdG, sdY } = belief;
  const bins = (k * Math.abs(conflict) + 2 * reach * (sdG + k * sdY)) / binWidth(belief, motorSd);
  return (Math.PI * reach * reach) / (steps.x * steps.y) + bins / 4;
}

/** Adds six times `mass`. */
function spread(bins: number[], place: number, mass: number): void {
  const bin = place | 0;
  const t = place - bin;
  const s = 1 - t;
  const before = mass * s * s * s;
  const after = mass * t * t * t;
  bins[bin - 1] += before;
  bins[bin] += mass * (4 - 6 * t * t) + 3 * after;
  bins[bin + 1] += mass * (4 - 6 * s * s) + 3 * before;
  bins[bin + 2] += after;
}

const weightsX = new Float64Array(MOST_NODES / 8);

/** Bins the estimates; bin 0 is centred on `origin`. */
function binEstimates(
  belief: Belief,
  meanG: number,
  meanY: number,
  steps: Steps,
  reach: number,
  width: number,
): { origin: number; bins: number[] } {
  const { A, B, c, k, sdG, sdY, sdF } = belief;
  const shift = k * (meanY - meanG);
  // Bins ride on the typical estimate. Were it to slide over them, their error would ripple in a fitter's differences.
  const typical = (shift * fastLogistic(belief.logOdds(meanG, meanY))) / width;
  const below = Math.ceil(Math.max(reach * sdG, reach * sdF - shift) / width + typical) + 2 - typical;
  const above = Math.ceil(Math.max(reach * sdG, reach * sdF + shift) / width) + 3;
  const bins = new Array<number>(Math.ceil(below + above) | 0).fill(-0);
  const averaging = belief.strategy === "averaging";
  const stepG = steps.x * sdG;
  const binsPerStep = stepG / width;
  const pull = k / width;
  const bend = 0.5 / A;
  for (let i = 0; i * steps.x <= reach; i++) weightsX[i] = fastNormalPdf(i * steps.x);
  for (let j = -Math.floor(reach / steps.y); j * steps.y < reach; j++) {
    const z = j * steps.y;
    const y = meanY + z * sdY;
    const peak = c + (y * y) / (2 * B);
    const weightY = (fastNormalPdf(z) * steps.x * steps.y) / 6;
    const last = (Math.sqrt(reach * reach - z * z) / steps.x) | 0;
    for (let i = -last; i <= last; i++) {
      const u = y - meanG - i * stepG;
      const w = fastLogistic(peak - bend * u * u);
      const mass = weightY * weightsX[i < 0 ? -i : i];
      const separate = below + i * binsPerStep;
      if (averaging) spread(bins, separate + w * pull * u, mass);
      else {
        spread(bins, separate, mass * (1 - w));
        spread(bins, separate + pull * u, mass * w);
      }
    }
  }
  return { origin: meanG - below * width, bins };
}

export function scattered(
  belief: Belief,
  g: number,
  y: number,
  steps: Steps,
  { motorSd, reach }: Blurring,
): (response: number) => number {
  const width = binWidth(belief, motorSd);
  // The spline has already added a variance of 1/3 and a fourth cumulant of -1/30, in bins.
  const sd = Math.sqrt((motorSd / width) ** 2 - 1 / 3);
  const kurtosis = 1 / (30 * 24 * sd ** 4);
  const { origin, bins } = binEstimates(belief, g, y, steps, reach, width);
  return (response) => {
    const place = (response - origin) / width;
    const last = Math.min(place + reach * sd, bins.length - 1);
    const perSd = 1 / sd;
    let total = 0;
    for (let bin = Math.max(Math.ceil(place - reach * sd), 0); bin <= last; bin++) {
      const z = (bin - place) * perSd;
      total += bins[bin] * fastNormalPdf(z) * (1 + kurtosis * (3 + z * z * (z * z - 6)));
    }
    return total / (sd * width);
  };
}
