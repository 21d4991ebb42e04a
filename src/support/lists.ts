/** Each value once, in order of first appearance. */
export function distinct<Value>(values: Iterable<Value>): Value[] {
  return [...new Set(values)];
}

/** Each number once, from the lowest up. */
export function distinctRising(values: Iterable<number>): number[] {
  return distinct(values).sort((a, b) => a - b);
}

/** The first name that repeats an earlier one, whatever their case. */
export function repeatedName(names: readonly string[]): string | undefined {
  return names.find((name, i) => names.findIndex((each) => each.toLowerCase() === name.toLowerCase()) < i);
}
