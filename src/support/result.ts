/** A value with its 95% interval. `null` marks what the data cannot give, and comes with a warning. */
export interface Estimate {
  estimate: number | null;
  lower: number | null;
  upper: number | null;
}

export interface Warning {
  /** Stable, in kebab case, for programs to test. */
  code: string;
  message: string;
}

/** A file's name and content, wherever it came from. */
export interface InputFile {
  name: string;
  bytes: Uint8Array;
}

/** An estimate in which anything infinite or undefined is `null`. */
export function estimateOf(estimate: number, lower = Number.NaN, upper = Number.NaN): Estimate {
  const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return { estimate: finite(estimate), lower: finite(lower), upper: finite(upper) };
}

/** Both ends, unless either is unknown. */
export function intervalOf({ lower, upper }: Estimate): [lower: number, upper: number] | undefined {
  return lower === null || upper === null ? undefined : [lower, upper];
}
