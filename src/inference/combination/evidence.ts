import { mean, variance } from "d3-array";
import { studentCdf, studentQuantile } from "../../numeric/student.ts";
import { type Estimate, estimateOf } from "../../support/result.ts";
import { momentsOf, type Quantity, summarise, UNKNOWN } from "./quantity.ts";

/** One subject's measurement of a quantity, as the group analysis takes it. */
export interface Evidence {
  value: number;
  variance: number;
  /** The subject's own interval, and two-sided tail probability of zero. */
  own: Estimate;
  p: number;
}

/** A group mean with its interval, and the two-sided p value against zero. */
export interface GroupMean extends Estimate {
  p: number | null;
  subjects: number;
  /** The SD of one subject's value: measurement error and spread between subjects together. */
  sd: number | null;
}

/**
 * A curved function of noisy estimates is biased by about as much as its draws' mean exceeds it. That is small
 * beside one subject's error, but it does not average out over a group, so `debias` subtracts it.
 */
export function evidenceOf(quantity: Quantity, debias = false): Evidence | undefined {
  if (!Number.isFinite(quantity.value)) return undefined;
  const moments = momentsOf(quantity);
  let above = 0;
  for (const draw of quantity.draws) if (draw > 0) above++;
  return {
    value: debias ? 2 * quantity.value - moments.mean : quantity.value,
    variance: moments.variance,
    own: summarise(quantity),
    p: 2 * Math.min(above / quantity.draws.length, 1 - above / quantity.draws.length),
  };
}

/**
 * The unweighted mean over subjects, with a t interval. The subjects' scatter holds both measurement error and
 * true spread, so it is not allowed to fall below the known measurement error. One subject keeps their own interval.
 */
export function groupMean(candidates: readonly (Evidence | undefined)[]): GroupMean {
  const evidence = candidates.filter((item) => item !== undefined);
  const subjects = evidence.length;
  if (subjects === 0) return { ...UNKNOWN, p: null, subjects, sd: null };
  if (subjects === 1) return { ...evidence[0].own, p: evidence[0].p, subjects, sd: Math.sqrt(evidence[0].variance) };
  const centre = mean(evidence, ({ value }) => value) as number;
  const sd = Math.sqrt(
    Math.max(variance(evidence, ({ value }) => value) as number, mean(evidence, (item) => item.variance) ?? 0),
  );
  const error = sd / Math.sqrt(subjects);
  const half = error * studentQuantile(0.975, subjects - 1);
  return {
    ...estimateOf(centre, centre - half, centre + half),
    p: 2 * studentCdf(-Math.abs(centre) / error, subjects - 1),
    subjects,
    sd,
  };
}
