import type { Estimate } from "./result.ts";

/** A number for reading: three significant digits, but never fewer than its whole part. */
export function formatNumber(value: number | null, digits = 3): string {
  if (value === null || Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  if (size >= 10 ** digits && size < 1e9) return value.toFixed(0);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(digits - 1);
  return String(Number(value.toPrecision(digits)));
}

/** As in `0.17 [0.12, 0.23]`. A narrow interval gets as many more digits as it takes to show its width. */
export function formatEstimate({ estimate, lower, upper }: Estimate, fewestDigits = 3): string {
  const width = (upper ?? Number.NaN) - (lower ?? Number.NaN);
  const needed =
    estimate && width > 0 ? Math.floor(Math.log10(Math.abs(estimate))) - Math.floor(Math.log10(width)) + 1 : 0;
  const digits = Math.min(10, needed >= fewestDigits && needed > 2 ? needed + 1 : fewestDigits);
  const centre = formatNumber(estimate, digits);
  if (lower === null && upper === null) return centre;
  return `${centre} [${formatNumber(lower, digits)}, ${formatNumber(upper, digits)}]`;
}

/** As in `cue = form, old = 1`; empty for no factors. */
export function formatGroup(group: Readonly<Record<string, string | number>>): string {
  return Object.entries(group)
    .map(([column, value]) => `${column} = ${value === "" ? "(empty)" : value}`)
    .join(", ");
}

/** As in `1 trial` and `1,200 trials`. */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}
