import { InputError, unknownName } from "../support/errors.ts";
import { pastLimit, TRIAL_LIMITS } from "./limits.ts";
import { foldText, isMissing, isNumeral } from "./numerals.ts";
import { cellsOf, findColumn, rowsWhere, selectRows, type Table } from "./table.ts";

/** A column as categories: row `r` has the label `labels[codes[r]]`. */
export interface Labels {
  codes: Int32Array;
  /** Those that occur, in natural order: empty, numbers by size, then words with S2 before S10. */
  labels: string[];
}

export interface RowGroup {
  group: Record<string, string>;
  rows: Int32Array;
}

/** Numerals that are names, which a number would not spell the same: 007, 12e3, or more digits than a double has. */
const IDENTIFIER = /^(0\d+|\d+e\d+|\d{16,})$/i;

/** Whether 1.10 comes after 1.9, as in numbered sessions, and is not 1.1 with a trailing zero. */
function countsAfterPoint(texts: readonly string[]): boolean {
  const padded = texts.filter((text) => /^\d+\.\d*0$/.test(text));
  if (padded.length === 0) return false;
  const present = new Set(texts);
  return padded.every((text) => {
    const [whole, part] = text.split(".");
    if (whole === "0" || part.startsWith("0")) return false;
    return present.has(`${whole}.${Number(part) - 1}`) || (part === "10" && present.has(`${whole}.1`));
  });
}

/** To 15 digits, so that 0.1 + 0.2, as a script computed it, is 0.3. */
function numberLabel(value: number): string {
  const text = String(value);
  return text.length > 15 && !Number.isInteger(value) ? String(Number(value.toPrecision(15))) : text;
}

function spellings(texts: readonly string[]): string[] {
  const words = texts.filter((text) => !isMissing(text) && !isNumeral(text));
  // Among words, "none" and "null" may name a condition; among initials, NA is a person.
  const initials = words.every((word) => /^[A-Z]{2,3}$/.test(word));
  const isName = (text: string): boolean =>
    words.length > 0 && (/^(none|null|-+)$/i.test(text) || (initials && text === "NA"));
  const asWritten = countsAfterPoint(texts);
  return texts.map((text) => {
    if (isMissing(text)) return isName(text) ? text : "";
    return isNumeral(text) && !asWritten && !IDENTIFIER.test(text) ? numberLabel(Number(text)) : text;
  });
}

function naturalOrder(labels: readonly string[]): number[] {
  const sizes = labels.map((label) => (label === "" ? -Infinity : isNumeral(label) ? Number(label) : Infinity));
  const keys = labels.map((label, index) =>
    Number.isFinite(sizes[index]) ? label : label.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0")),
  );
  const compare = <Key>(a: Key, b: Key): number => (a < b ? -1 : a > b ? 1 : 0);
  return labels
    .map((_, index) => index)
    .sort((a, b) => compare(sizes[a], sizes[b]) || compare(keys[a], keys[b]) || compare(labels[a], labels[b]));
}

/** A column as labels. `0.70` and `0.7` are one label, as are `Left` and `left`; an empty cell is the label `""`. */
export function labelColumn(table: Table, name: string): Labels {
  const cells = cellsOf(table, name);
  const spelled = spellings(cells.texts);
  const found: string[] = [];
  const indexOf = new Map<string | number, number>();
  const add = (label: string): number => {
    const key = foldText(label);
    if (!indexOf.has(key)) indexOf.set(key, found.push(label) - 1);
    if (found.length > TRIAL_LIMITS.labels) {
      const place = `${table.source}, column "${name}"`;
      throw pastLimit(place, TRIAL_LIMITS.labels, "different values", "Name a column of conditions or choices.");
    }
    return indexOf.get(key) as number;
  };
  const addNumber = (value: number): number =>
    indexOf.get(value) ?? (indexOf.set(value, add(numberLabel(value))).get(value) as number);
  const ofText = new Int32Array(spelled.length).fill(-1);
  const codes = new Int32Array(table.rowCount);
  for (let row = 0; row < codes.length; row++) {
    const code = cells.codes[row];
    if (code >= 0 && ofText[code] < 0) ofText[code] = add(spelled[code]);
    codes[row] = code < 0 ? addNumber(cells.numbers[~code]) : ofText[code];
  }
  const order = naturalOrder(found);
  const rank = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) rank[order[place]] = place;
  for (let row = 0; row < codes.length; row++) codes[row] = rank[codes[row]];
  return { codes, labels: order.map((index) => found[index]) };
}

/** The index of the label that a user typed, whatever its letter case or its spelling as a number; -1 if none. */
export function findLabel(labels: readonly string[], typed: string): number {
  const folded = foldText(typed);
  const index = labels.findIndex((label) => foldText(label) === folded);
  if (index >= 0) return index;
  if (isMissing(folded)) return labels.indexOf("");
  const numeral = folded.replace(",", ".");
  return isNumeral(numeral) ? labels.findIndex((label) => isNumeral(label) && Number(label) === Number(numeral)) : -1;
}

/** A stable counting sort of rows by their label. */
function sortRows(rows: Int32Array, { codes, labels }: Labels): Int32Array {
  const next = new Int32Array(labels.length + 1);
  for (let row = 0; row < codes.length; row++) next[codes[row] + 1]++;
  for (let code = 1; code < next.length; code++) next[code] += next[code - 1];
  const sorted = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) sorted[next[codes[rows[index]]]++] = rows[index];
  return sorted;
}

/** The rows of each combination of labels, in natural order. Keys are spelled as in `columns`; none gives one group. */
export function groupRows(table: Table, columns: readonly string[]): RowGroup[] {
  const factors = columns.map((name) => labelColumn(table, name));
  const all = rowsWhere(table.rowCount, () => true);
  const rows = factors.reduceRight(sortRows, all);
  const startsGroup = new Uint8Array(rows.length + 1).fill(1, rows.length);
  for (const { codes } of factors) {
    for (let at = 1; at < rows.length; at++) if (codes[rows[at]] !== codes[rows[at - 1]]) startsGroup[at] = 1;
  }
  const groups: RowGroup[] = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    end = startsGroup.indexOf(1, start + 1);
    const entries = factors.map(({ codes, labels }, index) => [columns[index], labels[codes[rows[start]]]]);
    groups.push({ group: Object.fromEntries(entries), rows: rows.slice(start, end) });
  }
  return groups;
}

export interface RowCondition {
  column: string;
  value: string;
  /** Leave out the rows with this value. */
  exclude?: boolean;
}

/** The rows that meet the conditions. Several values for one column mean any of them. */
export function filterRows(table: Table, conditions: readonly RowCondition[]): Table {
  if (conditions.length === 0) return table;
  const kept = new Uint8Array(table.rowCount).fill(1);
  for (const name of new Set(conditions.map(({ column }) => findColumn(table, column)))) {
    const { codes, labels } = labelColumn(table, name);
    const own = conditions.filter(({ column }) => findColumn(table, column) === name);
    const passes = new Uint8Array(labels.length).fill(own.every(({ exclude }) => exclude) ? 1 : 0);
    for (const { value, exclude } of own.sort((a, b) => Number(a.exclude ?? false) - Number(b.exclude ?? false))) {
      const code = findLabel(labels, value);
      if (code < 0) throw unknownName("value", value, labels, `${table.source}, column "${name}"`);
      passes[code] = exclude ? 0 : 1;
    }
    for (let row = 0; row < kept.length; row++) kept[row] &= passes[codes[row]];
  }
  const rows = rowsWhere(table.rowCount, (row) => kept[row] === 1);
  if (rows.length === 0) throw new InputError(`${table.source}: no row meets every --where. Drop one of them.`);
  return selectRows(table, rows);
}
