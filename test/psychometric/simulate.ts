import { randomBeta } from "d3-random";
import { linspace } from "../../src/numeric/elementary.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { psychometricCurve } from "../../src/observers/psychometric.ts";

/** Simulated counts: by default 40 trials at each of nine levels, from a standard cumulative Gaussian with lapses. */
export function simulate(
  seed,
  { levels = linspace(-2, 2, 9), trials = 40, shape = {}, overdispersion = 0, ...parameters } = {},
) {
  const random = createRandom(seed);
  const curve = psychometricCurve({ pse: 0, sigma: 1, lapse: 0.02, ...parameters }, shape);
  const v = 1 / overdispersion ** 2 - 1;
  const drift = (p) => (overdispersion ? randomBeta.source(random.uniform)(v * p, v * (1 - p))() : p);
  return {
    levels,
    responses: levels.map((level) => random.binomial(trials, drift(curve(level)))),
    totals: levels.map(() => trials),
  };
}

/** A simulated one-up, one-down staircase whose steps vary, so that every level is distinct. */
export function staircase(seed, trials, parameters = {}) {
  const random = createRandom(seed);
  const curve = psychometricCurve({ pse: 0, sigma: 1, lapse: 0.02, ...parameters });
  const [levels, responses] = [[], []];
  for (let level = 3; levels.length < trials; ) {
    const yes = random.uniform() < curve(level);
    levels.push(level);
    responses.push(Number(yes));
    level += (yes ? -1 : 1) * (0.5 + random.uniform());
  }
  return { levels, responses };
}

export const covers = ({ lower, upper }, truth) => (lower ?? -Infinity) <= truth && truth <= (upper ?? Infinity);
export const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
