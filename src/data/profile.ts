import { labelColumn } from "./labels.ts";
import { isMissing, isNumeral } from "./numerals.ts";
import { cellsOf, type Table } from "./table.ts";

/** Different values are counted up to here. */
export const MOST_DISTINCT = 1000;
const MOST_LISTED = 12;

export interface ColumnProfile {
  name: string;
  /** `mixed` is mostly numbers, with some text that an analysis would refuse. */
  type: "number" | "text" | "mixed" | "empty";
  /** Null when there are more than 1,000. */
  distinct: number | null;
  missing: number;
  /** Every value with its number of rows, when there are at most 12. */
  values?: { value: string; count: number }[];
  range?: [lowest: number, highest: number];
  whole?: boolean;
  /** The first text in a mixed column, or why its numbers are in doubt. */
  fault?: string;
}

function hasFewValues(table: Table, name: string): boolean {
  const { texts, numbers } = cellsOf(table, name);
  const seen = new Set<number>();
  for (let index = 0; index < numbers.length && seen.size <= MOST_DISTINCT; index++) seen.add(numbers[index]);
  return seen.size <= MOST_DISTINCT && texts.length <= 4 * MOST_DISTINCT;
}

function countValues(table: Table, name: string): Pick<ColumnProfile, "distinct" | "values"> {
  if (!hasFewValues(table, name)) return { distinct: null };
  const { codes, labels } = labelColumn(table, name);
  const counts = new Int32Array(labels.length);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const values = labels.map((value, code) => ({ value, count: counts[code] })).filter(({ value }) => value !== "");
  if (values.length > MOST_DISTINCT) return { distinct: null };
  return { distinct: values.length, values: values.length <= MOST_LISTED ? values : undefined };
}

/** What a column holds. */
export function profileColumn(table: Table, name: string): ColumnProfile {
  const { codes, texts, numbers, doubt } = cellsOf(table, name);
  const parsed = Float64Array.from(texts, (text) => (isNumeral(text) ? Number(text) : Number.NaN));
  const absent = texts.map(isMissing);
  let [missing, words, firstWord, lowest, highest] = [0, 0, -1, Infinity, -Infinity];
  let whole = true;
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    const value = code < 0 ? numbers[~code] : parsed[code];
    if (Number.isFinite(value)) {
      if (value < lowest) lowest = value;
      if (value > highest) highest = value;
      whole &&= Number.isInteger(value);
    } else if (absent[code]) missing++;
    else if (words++ === 0) firstWord = row;
  }
  const counted = codes.length - missing - words;
  const profile = { name, missing, ...countValues(table, name) };
  if (doubt) return { ...profile, type: "mixed", fault: doubt };
  if (counted <= words) return { ...profile, type: words === 0 ? "empty" : "text" };
  if (words === 0) return { ...profile, type: "number", range: [lowest, highest], whole };
  const word = texts[codes[firstWord]].slice(0, 60);
  return {
    ...profile,
    type: "mixed",
    fault: `${table.locate(firstWord)}, column "${name}": "${word}" is not a number.`,
  };
}
