import { InputError, unknownName } from "../support/errors.ts";
import { CellsBuilder } from "./cells.ts";
import { GridReader } from "./grid.ts";
import { checkTableSize, pastLimit, TRIAL_LIMITS } from "./limits.ts";
import { foldText } from "./numerals.ts";
import type { ReadOptions, Sheet } from "./sheet.ts";

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [...'"\\,[]{}'].map((mark) =>
  mark.charCodeAt(0),
);

/** A list of trials is parsed about this many characters at a time, which keeps few of its objects alive. */
const PIECE_LENGTH = 2 ** 16;

/**
 * Each top-level value, or piece of a long list of objects, once it is known to be within the limits: `JSON.parse`
 * has none of its own.
 */
function* documents(name: string, text: string): Generator<{ start: number; end: number; json: string }> {
  let [start, depth, containers, values] = [0, 0, 0, 0];
  let divisible = false;
  let opening = "";
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    let closing: string | undefined;
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === COMMA) {
      values++;
      if (depth === 1 && divisible && at - start > PIECE_LENGTH) closing = "]";
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth === 0) divisible = code === OPEN_LIST && /^\[\s*\{/.test(text.slice(at, at + 100));
      if (++depth > TRIAL_LIMITS.nesting) throw pastLimit(name, TRIAL_LIMITS.nesting, "levels of nesting", AS_LINES);
      containers++;
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === 0) closing = text[at];
    if (closing === undefined) continue;
    if (containers > TRIAL_LIMITS.rows) throw pastLimit(name, TRIAL_LIMITS.rows, "objects and lists", AS_LINES);
    if (values > TRIAL_LIMITS.jsonValues) throw pastLimit(name, TRIAL_LIMITS.jsonValues, "values", AS_LINES);
    yield { start, end: at + 1, json: opening + text.slice(start, at) + closing };
    [start, containers, values, opening] = [at + 1, 0, 0, depth > 0 ? "[" : ""];
  }
  if (depth > 0 || text.slice(start).trim() !== "") {
    throw syntaxError(name, text, start, "it is cut off, or a bracket or quote is missing");
  }
}

const AS_LINES = "Save it as CSV, or as JSON Lines with one flat trial a line.";

function syntaxError(name: string, text: string, at: number, cause: string): InputError {
  const first = at + Math.max(0, text.slice(at, at + 1000).search(/\S/));
  let line = 1;
  for (let end = text.indexOf("\n"); end >= 0 && end < first; end = text.indexOf("\n", end + 1)) line++;
  return new InputError(`${name}, from line ${line}, is not valid JSON: ${cause}. Mend it, or export it again.`);
}

/** Python writes NaN and Infinity bare. Strings are matched too, so that they are passed over. */
const PYTHON_NUMBERS = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

const asJson = (word: string): string => (word[0] === '"' ? word : word === "NaN" ? "null" : `"${word}"`);

function parse(name: string, text: string, start: number, document: string): unknown {
  try {
    return JSON.parse(/NaN|Infinity/.test(document) ? document.replace(PYTHON_NUMBERS, asJson) : document);
  } catch (error) {
    throw syntaxError(name, text, start, (error as Error).message);
  }
}

/** Collects objects as rows. Nested objects give columns such as `response.Q0`, and lists stay text. */
class RecordReader {
  private readonly builders = new Map<string, CellsBuilder>();
  private rowCount = 0;

  constructor(private readonly name: string) {}

  add(record: unknown, constants?: Fields): void {
    if (!isFields(record)) {
      throw new InputError(`${this.name}, row ${this.rowCount + 1} is not an object. Give one object for each trial.`);
    }
    if (constants) this.addFields(constants, "");
    this.addFields(record, "");
    checkTableSize(this.name, ++this.rowCount, this.builders.size);
  }

  finish(): Sheet {
    const { builders, rowCount } = this;
    const cells = [...builders.values()].map((builder) => builder.finish(rowCount));
    const columns = [...builders.keys()].map((key) => key.trim());
    return { columns, cells, rowCount: cells.length && rowCount, rowNumber: (row) => row + 1, skipped: [] };
  }

  private addFields(fields: Fields, prefix: string): void {
    for (const key in fields) {
      const value = fields[key];
      if (isFields(value)) {
        this.addFields(value, `${prefix}${key}.`);
        continue;
      }
      const builder = this.builderOf(prefix + key);
      if (typeof value === "number" || typeof value === "string") builder.setValue(this.rowCount, value);
      else builder.setText(this.rowCount, value === null ? "" : JSON.stringify(value));
    }
  }

  private builderOf(column: string): CellsBuilder {
    const known = this.builders.get(column);
    if (known) return known;
    checkTableSize(this.name, this.rowCount + 1, this.builders.size + 1);
    const builder = new CellsBuilder(true);
    this.builders.set(column, builder);
    return builder;
  }
}

function pick(name: string, document: unknown, path: string): unknown {
  return path.split(".").reduce((value, step) => {
    const keys = isFields(value) ? Object.keys(value) : [];
    const key = keys.find((candidate) => foldText(candidate) === foldText(step));
    if (key === undefined) throw unknownName("key", step, keys, name);
    return (value as Fields)[key];
  }, document);
}

/** Adds an object that holds a whole table: a list of trials under some key, or a list for each column. */
function addWrapped(name: string, reader: RecordReader, wrapper: Fields): void {
  const entries = Object.entries(wrapper);
  const lists = entries.filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const constants = Object.fromEntries(entries.filter(([, value]) => typeof value !== "object"));
  const tables = lists.filter(([, list]) => isFields(list[0]));
  const sameLength = lists.length > 1 && lists.every(([, list]) => list.length === lists[0][1].length);
  if (tables.length === 1) for (const record of tables[0][1]) reader.add(record, constants);
  else if (tables.length === 0 && sameLength) {
    for (const row of lists[0][1].keys()) {
      reader.add(Object.fromEntries(lists.map(([key, list]) => [key, list[row]])), constants);
    }
  } else if (entries.every(([, value]) => typeof value !== "object" || value === null)) reader.add(wrapper);
  else {
    const keys = (tables.length > 0 ? tables : entries).slice(0, 10).map(([key]) => key);
    throw new InputError(
      `${name} is not one list of trials, nor lists of equal length. Name the key that holds the trials with --variable: ${keys.join(", ")}.`,
    );
  }
}

function listSheet(name: string, rows: readonly unknown[][]): Sheet {
  const grid = new GridReader(name, { usualDecimal: "point" });
  const text = (cell: unknown): string => (typeof cell === "string" ? cell : JSON.stringify(cell));
  for (const [index, row] of rows.entries()) grid.add(row.map(text), index + 1);
  return grid.finish();
}

/** Reads JSON, or JSON Lines with a trial or a list of trials on each line. */
export function readJson(name: string, text: string, { variable }: ReadOptions): Sheet {
  const reader = new RecordReader(name);
  const last = text.trimEnd().length;
  for (const { start, end, json } of documents(name, text)) {
    const parsed = parse(name, text, start, json);
    const value = variable === undefined ? parsed : pick(name, parsed, variable);
    const alone = start === 0 && end === last;
    if (Array.isArray(value)) {
      const records = value.flat();
      if (alone && value.every(Array.isArray) && !isFields(records[0])) return listSheet(name, value);
      for (const record of records) reader.add(record);
    } else if (alone && isFields(value)) addWrapped(name, reader, value);
    else reader.add(value);
  }
  return reader.finish();
}
