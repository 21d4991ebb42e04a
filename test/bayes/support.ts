import fc from "fast-check";

/** Evenly spread, unlike `fc.double`, which crowds round zero. */
export const between = (low, high) => fc.integer({ min: 0, max: 1e6 }).map((k) => low + ((high - low) * k) / 1e6);
export const logBetween = (low, high) => between(Math.log(low), Math.log(high)).map(Math.exp);

/** Takes arbitraries, then the property, then optionally the number of runs. */
export function check(...args) {
  const numRuns = typeof args.at(-1) === "number" ? args.pop() : 100;
  fc.assert(fc.property(...args), {
    seed: 1,
    numRuns: numRuns * Number(process.env.MORE_RUNS ?? 1),
    endOnFailure: true,
  });
}

/** The midpoint rule. */
export function bruteForce(logAt, from, to, count) {
  const xs = Array.from({ length: count }, (_, i) => from + ((to - from) * (i + 0.5)) / count);
  const logs = xs.map((x) => logAt(x));
  const peak = logs.reduce((a, b) => Math.max(a, b));
  const weights = logs.map((log) => Math.exp(log - peak));
  const total = weights.reduce((a, b) => a + b);
  const average = (f) => weights.reduce((sum, weight, i) => sum + weight * f(xs[i]), 0) / total;
  const mean = average((x) => x);
  return {
    peak,
    mean,
    sd: Math.sqrt(average((x) => (x - mean) ** 2)),
    logMass: peak + Math.log((total * (to - from)) / count),
  };
}
