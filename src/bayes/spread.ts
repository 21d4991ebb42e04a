/** How an observer's decision variable varies from trial to trial when it is shown one stimulus. */
import { createRandom } from "../numeric/random.ts";
import { InputError, unknownName, withPlace } from "../support/errors.ts";
import { drawFrom, Mixture, PointMass } from "./compound.ts";
import { type Distribution, Normal } from "./distributions.ts";
import { Lattice, type LatticeSettings, MOST_DIMENSIONS, type Purpose, REACH, type Spread, STEP } from "./lattice.ts";
import type { Level, Measurement, Model, Scene } from "./model.ts";

export type Shown = Readonly<Record<string, Partial<Scene> | undefined>>;
type Noise = Distribution<Measurement>;
type Noises = readonly (readonly [cue: string, noise: Noise])[];

/** A scene that names the variable if a cue asks for one that it was not shown. */
function complete(cue: string, scene: Partial<Scene>): Scene {
  return new Proxy(scene as Scene, {
    get(target, name: string): Level {
      if (target[name] !== undefined) return target[name];
      const remedy = Object.hasOwn(scene, name)
        ? "it is undefined. Check the spelling of the stimulus field that it comes from"
        : `does not. Show it a scene such as { ${name}: … }`;
      throw new InputError(`The scene shown to "${cue}" must give "${name}", but ${remedy}.`);
    },
  });
}

/** The distribution of each measurement. A cue is absent if it is shown no scene, or one that holds NaN. */
export function noisesOf(world: Model, shown: Shown): Noises {
  return Object.entries(shown).flatMap(([cue, scene]) => {
    if (!Object.hasOwn(world.cues, cue)) throw unknownName("cue", cue, Object.keys(world.cues));
    if (!scene || Object.values(scene).some(Number.isNaN)) return [];
    try {
      return [[cue, world.cues[cue](complete(cue, scene)) as Noise] as const];
    } catch (error) {
      throw withPlace(error, `The cue "${cue}", at ${JSON.stringify(scene)}`);
    }
  });
}

/** One decision variable under one set of parameters. */
export class Readout {
  private readonly lattices = new Map<string, Lattice>();

  /** With `draws`, trials are simulated from fixed random numbers instead. */
  constructor(
    private readonly valueAt: (measurements: Record<string, Measurement>) => number,
    private readonly settings: LatticeSettings & { draws?: number },
  ) {}

  spreadOf(noises: Noises, purpose: Purpose): Spread {
    if (this.settings.draws) return this.simulate(noises, this.settings.draws);
    const mixed = noises.findIndex(([, noise]) => noise instanceof Mixture);
    if (mixed < 0) return this.integrate(noises, purpose);
    const [cue, { components }] = noises[mixed] as [string, Mixture<Measurement>];
    const parts = Object.values(components)
      .filter(([weight]) => weight > 0)
      .map(([weight, part]) => ({ weight, ...this.spreadOf(noises.with(mixed, [cue, part]), purpose) }));
    return {
      weights: parts.flatMap(({ weight, weights }) => weights.map((own) => own * weight)),
      means: parts.flatMap(({ means }) => means),
      variances: parts.flatMap(({ variances }) => variances),
    };
  }

  private simulate(noises: Noises, draws: number): Spread {
    const streams = noises.map(([cue]) => createRandom(1, "measurement", cue));
    const means = Array.from({ length: draws }, () =>
      this.valueAt(Object.fromEntries(noises.map(([cue, noise], i) => [cue, drawFrom(noise, streams[i])]))),
    );
    return { weights: means.map(() => 1 / draws), means, variances: means.map(() => 0) };
  }

  private integrate(noises: Noises, purpose: Purpose): Spread {
    const exact = noises.flatMap(([cue, noise]) => (noise instanceof PointMass ? [[cue, noise.at] as const] : []));
    const noisy = noises.filter(([, noise]) => !(noise instanceof PointMass));
    const odd = noisy.find(([, noise]) => !noise.fromNormal);
    if (odd || noisy.length > MOST_DIMENSIONS) {
      const reason = odd
        ? `The measurement of cue "${odd[0]}" is not one continuous number`
        : `There are over ${MOST_DIMENSIONS} noisy cues`;
      throw new InputError(`${reason}, so responses have to be simulated. Give the observer \`draws\`, such as 2000.`);
    }
    const axes = noisy.map(([cue, noise]) => axisOf(cue, noise, STEP / this.settings.fineness));
    const key = axes.every((axis) => axis.key) ? JSON.stringify([exact, axes.map((axis) => axis.key)]) : undefined;
    const fixed = Object.fromEntries(exact);
    const valueAt = (coordinates: number[]): number => {
      const measurements: Record<string, number> = { ...fixed };
      for (let i = 0; i < axes.length; i++) measurements[noisy[i][0]] = axes[i].measurementAt(coordinates[i]);
      return this.valueAt(measurements);
    };
    const lattice = this.lattices.get(key ?? "") ?? new Lattice(axes.length, valueAt, this.settings);
    if (key) this.lattices.set(key, lattice);
    const centre = axes.map((axis) => axis.centre);
    return lattice.spreadAround(centre, purpose);
  }
}

interface NoiseAxis {
  /** Axes with the same key have the same nodes. */
  key?: string;
  centre: number;
  measurementAt(coordinate: number): number;
}

/** Normal noise of one SD has one lattice wherever its mean is. Any other noise gets its own, through its quantiles. */
function axisOf(cue: string, noise: Noise, stepInSds: number): NoiseAxis {
  if (!(noise instanceof Normal)) {
    const quantiles = new Map<number, number>();
    const measurementAt = (coordinate: number): number => {
      if (!quantiles.has(coordinate)) quantiles.set(coordinate, noise.fromNormal?.(coordinate * stepInSds) as number);
      return quantiles.get(coordinate) as number;
    };
    return { centre: 0, measurementAt };
  }
  const step = noise.sd * stepInSds;
  const origin = REACH * Math.round(noise.mean / step / REACH);
  return {
    key: `${cue} ${step} ${origin}`,
    centre: noise.mean / step - origin,
    measurementAt: (coordinate) => (origin + coordinate) * step,
  };
}
