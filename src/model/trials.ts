import type { Stimulus } from "./observer.ts";

/** Labels, such as a reliability level, by which a design may split parameters. */
export type Factors = Readonly<Record<string, string>>;

/** One stimulus, with the distinct responses it drew and how often each came. */
export interface Condition {
  stimulus: Stimulus;
  factors: Factors;
  responses: number[];
  counts: number[];
}

/** One subject's data, pooled. Plain data, so it can be sent to a worker. */
export type Trials = readonly Condition[];

export interface Trial {
  stimulus: Stimulus;
  factors?: Factors;
  response: number;
  /** How many trials this row stands for; 1 by default. */
  count?: number;
}

/** Pools repeated rows into counts. Every row must list its stimulus fields and factors in the same order. */
export function poolTrials(rows: Iterable<Trial>): Trials {
  const pools = new Map<string, { stimulus: Stimulus; factors: Factors; tally: Map<number, number> }>();
  for (const { stimulus, factors = {}, response, count = 1 } of rows) {
    if (count === 0) continue;
    const key = `${Object.values(stimulus).join("\0")}\0${Object.values(factors).join("\0")}`;
    let pool = pools.get(key);
    if (!pool) {
      pool = { stimulus, factors, tally: new Map() };
      pools.set(key, pool);
    }
    pool.tally.set(response, (pool.tally.get(response) ?? 0) + count);
  }
  return Array.from(pools.values(), ({ stimulus, factors, tally }) => ({
    stimulus,
    factors,
    responses: [...tally.keys()],
    counts: [...tally.values()],
  }));
}

export function countTrials(trials: Trials): number {
  let total = 0;
  for (const { counts } of trials) for (const count of counts) total += count;
  return total;
}
